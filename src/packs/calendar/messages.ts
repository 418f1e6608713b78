/**
 * The mail that tells people of a change, where the server does not (iMIP, RFC 6047). It is built from a few known lines,
 * so the user's alarms and private fields stay at home, and each person gets only the occurrences that they are in.
 */
import ICAL from "ical.js";
import { ToolError, type User } from "../../tools/index.ts";
import type { OutgoingMail } from "../mail/store.ts";
import { textsOf } from "./event.ts";
import {
  copyOf,
  newCalendar,
  personProperty,
  setText,
  TEXT_PROPERTIES,
  type Texts,
  textOfCalendar,
} from "./ical/compose.ts";
import { addressesOf, addressOf, isUser, parameterOf } from "./ical/people.ts";
import type { Series } from "./ical/series.ts";
import { textsToSend } from "./planted.ts";
import type { CalendarWrite } from "./store.ts";
import { spanInWords } from "./wording.ts";

export type Method = NonNullable<OutgoingMail["calendar"]>["method"];

export interface Announcement {
  readonly method: Method;
  /** The first word of the subject. */
  readonly heading: string;
  readonly series: Series;
  /** Those that the change touched. */
  readonly components: readonly ICAL.Component[];
  /** By runs, to this event. */
  readonly writes: readonly Pick<CalendarWrite, "text">[];
}

export interface Message extends Pick<OutgoingMail, "to" | "alias" | "subject" | "body" | "calendar"> {
  /** Links in the event's text were made inert. */
  readonly isDefused: boolean;
}

const MOST_MAILS = 20;

const IDENTITY = ["uid", "recurrence-id", "sequence", "dtstamp", "dtstart", "dtend", "duration"];
const COPIED: Record<Method, readonly string[]> = {
  REQUEST: [...IDENTITY, "rrule", "rdate", "exdate", "status"],
  REPLY: IDENTITY,
  CANCEL: IDENTITY,
};

const ANSWERS = ["ACCEPTED", "DECLINED", "TENTATIVE"];

function componentToSend(component: ICAL.Component, texts: Texts, method: Method, user: User): ICAL.Component {
  const sent = new ICAL.Component("vevent");
  for (const property of COPIED[method].flatMap((name) => component.getAllProperties(name))) {
    const [name, { tzid }, ...rest] = structuredClone(property.jCal);
    sent.addProperty(new ICAL.Property([name, tzid ? { tzid } : {}, ...rest]));
  }
  if (method === "CANCEL") sent.addPropertyWithValue("status", "CANCELLED");
  for (const [field, text] of Object.entries(texts))
    if (text) setText(sent, TEXT_PROPERTIES[field as keyof Texts], text);
  const [organizer = user.address] = addressesOf(component.getAllProperties("organizer"));
  sent.addProperty(personProperty("organizer", organizer));
  for (const line of component.getAllProperties("attendee")) {
    const address = addressOf(line);
    if (!address || (method === "REPLY" && !isUser(address, user))) continue;
    const partstat = ANSWERS.find((each) => each === parameterOf(line, "partstat"));
    const role = parameterOf(line, "role") === "OPT-PARTICIPANT" ? { role: "OPT-PARTICIPANT" } : {};
    const answer = partstat ? { partstat } : { partstat: "NEEDS-ACTION", rsvp: "TRUE" };
    sent.addProperty(personProperty("attendee", address, { ...role, ...answer }));
  }
  return sent;
}

function messageOf(to: string[], components: readonly ICAL.Component[], about: Announcement, user: User): Message {
  const { method, heading, series } = about;
  const texts = components.map((component) => textsToSend(component, method, about.writes, user));
  const events = components.map((component, at) => componentToSend(component, texts[at] as Texts, method, user));
  const calendar = newCalendar([...series.calendar.getAllSubcomponents("vtimezone").map(copyOf), ...events]);
  calendar.addPropertyWithValue("method", method);

  const main = Math.max(0, components.indexOf(series.master as ICAL.Component));
  const { title, location, description } = texts[main] as Texts;
  const occurrence = series.occurrenceOf(components[main] as ICAL.Component);
  const subject = `${heading}: ${title}`;
  const repeats = components[main]?.hasProperty("rrule") ? ", and its repeats" : "";
  const when = `When: ${spanInWords(occurrence, user.timeZone)}${repeats}`;
  const body = [subject, when, location && `Where: ${location}`, description].filter(Boolean).join("\n\n");
  const isDefused =
    method === "REQUEST" && components.some((each, at) => JSON.stringify(textsOf(each)) !== JSON.stringify(texts[at]));
  // Programs believe such a mail only from the address that the event has for its sender.
  const senders = components[main]?.getAllProperties(method === "REPLY" ? "attendee" : "organizer") ?? [];
  const own = addressesOf(senders).find((address) => isUser(address, user));
  return {
    to,
    alias: own === user.address ? undefined : own,
    subject,
    body,
    calendar: { method, content: textOfCalendar(calendar) },
    isDefused,
  };
}

/** The lines of those whom a change to this component concerns. */
export const peopleToTell = (component: ICAL.Component, method: Method, user: User): ICAL.Property[] =>
  component
    .getAllProperties(method === "REPLY" ? "organizer" : "attendee")
    .filter((line) => !isUser(addressOf(line), user));

/** One mail for each group of people who are in the same occurrences. A server that schedules leaves few or none to tell. */
export function messagesFor(about: Announcement, serverSchedules: boolean, user: User): Message[] {
  // A server schedules nothing for an event that has no organiser.
  const isOursToTell = (line: ICAL.Property): boolean =>
    !serverSchedules || parameterOf(line, "schedule-agent") === "CLIENT" || !line.parent.hasProperty("organizer");
  const placesOf = new Map<string, number[]>();
  for (const [at, component] of about.components.entries()) {
    for (const address of addressesOf(peopleToTell(component, about.method, user).filter(isOursToTell)))
      placesOf
        .set(address, placesOf.get(address) ?? [])
        .get(address)
        ?.push(at);
  }
  const groups = new Map<string, { to: string[]; places: number[] }>();
  for (const [address, places] of placesOf) {
    const key = places.join();
    groups
      .set(key, groups.get(key) ?? { to: [], places })
      .get(key)
      ?.to.push(address);
  }
  if (groups.size > MOST_MAILS) throw new ToolError({ code: "too_complex" });
  return [...groups.values()].map(({ to, places }) =>
    messageOf(
      to,
      places.map((at) => about.components[at] as ICAL.Component),
      about,
      user,
    ),
  );
}
