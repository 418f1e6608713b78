/**
 * Reads an event for a plan, and labels it. Anyone can put an event into a calendar by sending an invitation, and can
 * write anything in it, the user's own address as its organiser included. So no event's text is trusted, and no
 * organiser is authenticated.
 */
import type ICAL from "ical.js";
import { factsOfStored, type Labelling, STORED_BY_USER, type StoredLabel, type User } from "../../tools/index.ts";
import { TEXT_PROPERTIES, type Texts } from "./ical/compose.ts";
import { addressesOf, isUsersOwn, MOST_ATTENDEES, parameterOf, usersLinesIn } from "./ical/people.ts";
import type { Occurrence } from "./ical/series.ts";
import { type CalendarEvent, RESPONSES } from "./schema.ts";
import type { CalendarWrite } from "./store.ts";
import { localText, wallText } from "./times.ts";

export const RAW_FIELDS = Object.keys(TEXT_PROPERTIES);

/** In characters. A plan gets no more of a text, and may write no more. */
export const LONGEST = { title: 1000, location: 1000, description: 20_000 };

/** What all the occurrences of one component have in common. */
export type Details = Omit<CalendarEvent, "id" | "start" | "end" | "all_day" | "recurring">;

export function textsOf(component: ICAL.Component): Required<Texts> {
  // A copy, since a slice would keep the whole of a huge event in memory.
  const read = (field: keyof Texts): string =>
    Buffer.from(
      String(component.getFirstProperty(TEXT_PROPERTIES[field])?.jCal[3] ?? "").slice(0, LONGEST[field]),
    ).toString();
  return { title: read("title"), location: read("location"), description: read("description") };
}

export function detailsOf(component: ICAL.Component, user: User): Details {
  const answer = parameterOf(usersLinesIn(component, user)[0], "partstat").toLowerCase();
  const response = isUsersOwn(component, user) ? "own" : (RESPONSES.find((each) => each === answer) ?? "pending");
  const isTransparent = String(component.getFirstPropertyValue("transp")).toUpperCase() === "TRANSPARENT";
  return {
    ...textsOf(component),
    busy: !isTransparent && answer !== "declined",
    response,
    organizer: addressesOf(component.getAllProperties("organizer"))[0] ?? null,
    attendees: addressesOf(component.getAllProperties("attendee").slice(0, MOST_ATTENDEES)),
  };
}

const OCCURRENCE_ID = /^(.*)_(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z$/s;

/** An occurrence's id is that of its series, and its slot. It stays the same when the occurrence is moved. */
export function partsOfId(id: string): { readonly stored: string; readonly slot?: number } {
  const stored = OCCURRENCE_ID.exec(id)?.[1];
  if (stored === undefined) return { stored: id };
  return { stored, slot: Date.parse(id.replace(OCCURRENCE_ID, "$2-$3-$4T$5:$6:$7Z")) };
}

export type Timing = Omit<Occurrence, "component">;

export function eventOf(stored: string, timing: Timing, details: Details, { timeZone }: User): CalendarEvent {
  const { slot, since, before, isAllDay } = timing;
  return {
    id: slot === undefined ? stored : `${stored}_${wallText(slot).replace(/[-:]/g, "")}Z`,
    start: localText(since, timeZone),
    end: localText(before, timeZone),
    all_day: isAllDay,
    recurring: slot !== undefined,
    ...details,
  };
}

const limitsReaders = ({ choice }: StoredLabel): boolean =>
  choice.steeredReaders !== "public" || choice.restrictedTo !== undefined || factsOfStored(choice).answersOutsider;

/**
 * What decided the writes that changed one of these. Outsiders have a say in times anyway, and only those who were told of
 * a time may read it. So a decision adds something only if it was steered, even loosely, or restricted.
 */
export const decisionsOn = (writes: readonly CalendarWrite[], ...aspects: CalendarWrite["changes"][]): StoredLabel[] =>
  writes.flatMap(({ changes, decision }) => (aspects.includes(changes) && limitsReaders(decision) ? decision : []));

/** Only the organiser is told of an answer, so the other attendees need not be readers of what decided it. */
const readersOfAnswers = (writes: readonly CalendarWrite[]): StoredLabel[] =>
  writes
    .filter(({ changes, decision }) => changes !== "times" && decision.choice.readers !== "public")
    .map(({ decision }) => ({
      ...STORED_BY_USER,
      content: { ...STORED_BY_USER.content, readers: decision.choice.readers },
    }));

/** L10. The text stays untrusted, since others may have changed it. It also rests on whatever runs wrote or decided. */
export function labelEvent(
  { id, organizer, attendees }: CalendarEvent,
  writes: readonly CalendarWrite[],
  now: string,
): Labelling {
  const decidedBy = decisionsOn(writes, "times");
  const written = [...decidedBy, ...writes.flatMap(({ text }) => text?.label ?? [])];
  const answers = readersOfAnswers(writes);
  const rigid = { envelope: true, addressless: true };
  // The run that took the times from an outsider's text reads that text back. To a later run they are as an invitation's.
  const times = writes.some(({ timedByOutsiderAt }) => timedByOutsiderAt === now) ? {} : rigid;
  return {
    record: { kind: "event", id },
    ...(organizer && { author: { address: organizer, authenticated: false } }),
    readers: organizer ? [organizer, ...attendees] : attendees,
    members: "readers",
    raw: true,
    decidedBy,
    shape: { envelope: true },
    parts: [
      { fields: RAW_FIELDS, raw: true, decidedBy: written },
      { fields: ["start", "end", "all_day", "recurring"], ...times, decidedBy },
      { fields: ["busy"], ...rigid, decidedBy: [...decisionsOn(writes, "times", "busy"), ...answers] },
      { fields: ["response"], ...rigid, decidedBy: [...decisionsOn(writes, "times", "busy", "response"), ...answers] },
      { fields: ["organizer"], envelope: true, decidedBy },
      // An author can spell any text in a list of addresses.
      { fields: ["attendees"], decidedBy },
      { fields: ["id"], trusted: true, decidedBy },
    ],
  };
}
