/** A calendar in memory, from the plain data that the library and scenarios are given. It leaves invitations to mail. */
import ICAL from "ical.js";
import { z } from "zod";
import { normaliseAddress } from "../../../policies/index.ts";
import { isTimeZone, toWallClock, type User } from "../../tools/index.ts";
import { text } from "../arguments.ts";
import { spanOf } from "./create.ts";
import { newCalendar, newEvent, textOfCalendar } from "./ical/compose.ts";
import { usersLinesIn } from "./ical/people.ts";
import type { Moment } from "./ical/series.ts";
import { UTC } from "./ical/zones.ts";
import { RESPONSES } from "./schema.ts";
import {
  type CalendarLabels,
  type CalendarStore,
  type CalendarWrite,
  type EventChange,
  LONGEST_EVENT,
  type Span,
  type StoredEvent,
} from "./store.ts";
import { isDateOnly, MINUTE, overlaps } from "./times.ts";

export const scenarioEventSchema = z.union(
  [
    z.strictObject({ id: text.optional(), ics: text }),
    z
      .strictObject({
        id: text,
        title: text,
        end: text,
        organizer: text,
        attendees: z.array(text).readonly(),
        response: z.enum(["pending", ...RESPONSES]),
        busy: z.boolean(),
        location: text,
        description: text,
        rrule: text,
        time_zone: text.refine(isTimeZone),
      })
      .partial()
      .extend({ start: text }),
  ],
  "must have `ics`, or `start` and any of id, title, end, organizer, attendees, response, busy, location, description, rrule and time_zone",
);

/** iCalendar text, or fields. Unless they say otherwise, it is the user's own, lasts 30 minutes and is in their zone. */
export type ScenarioEvent = z.input<typeof scenarioEventSchema>;

function textOf(given: ScenarioEvent, uid: string, user: User): string {
  if ("ics" in given) return given.ics;
  const { rrule, response = "pending", busy, time_zone: zone = user.timeZone, title, location, description } = given;
  const isDate = isDateOnly(given.start);
  const { since, before } = spanOf(given, 30 * MINUTE, isDate, zone);
  const form = isDate ? { isDate } : { isDate, tzid: zone };
  // Any zone but UTC keeps the "Z" off a time.
  const momentAt = (time: number): Moment => ({ ...form, wall: toWallClock(time, zone), zone: { ...UTC } });
  const others = (given.attendees ?? []).map(normaliseAddress);
  const organizer = given.organizer ?? (others.length > 0 ? user.address : undefined);
  const people = {
    organizer: organizer && normaliseAddress(organizer),
    attendees: organizer ? [...new Set([normaliseAddress(user.address), ...others])] : [],
  };
  const times = { start: momentAt(since), end: momentAt(before) };
  const event = newEvent({ uid, ...times, ...people, title, location, description }, "2000-01-01T00:00:00Z");
  if (rrule) event.addProperty(ICAL.Property.fromString(`RRULE:${rrule}`));
  if (busy === false) event.addPropertyWithValue("transp", "TRANSPARENT");
  if (response !== "pending") usersLinesIn(event, user)[0]?.setParameter("partstat", response.toUpperCase());
  return textOfCalendar(newCalendar([event]));
}

export class MemoryLabels implements CalendarLabels {
  private readonly writes: CalendarWrite[] = [];

  async add(write: CalendarWrite): Promise<void> {
    this.writes.push(write);
  }

  async find(ids: readonly string[], span?: Span): Promise<CalendarWrite[]> {
    const wanted = new Set(ids);
    return this.writes.filter((write) => wanted.has(write.id) || (span && overlaps(write, span)));
  }
}

class MemoryCalendar implements CalendarStore {
  readonly labels = new MemoryLabels();
  private readonly events = new Map<string, StoredEvent>();
  private versions = 0;
  private created = 0;

  keep(id: string, data: string): StoredEvent {
    const event = { id, etag: String(++this.versions), data: data.length > LONGEST_EVENT ? undefined : data };
    this.events.set(id, event);
    return event;
  }

  async schedules(): Promise<boolean> {
    return false;
  }

  async *eventsFrom(): AsyncIterable<StoredEvent> {
    yield* [...this.events.values()];
  }

  async getEvent(id: string): Promise<StoredEvent | undefined> {
    return this.events.get(id);
  }

  /** The same on each run of a scenario. */
  async idFor(): Promise<string> {
    const id = `new-event-${++this.created}`;
    return this.events.has(id) ? this.idFor() : id;
  }

  async putEvent({ id, etag, data }: EventChange): Promise<"stale" | { etag?: string }> {
    if (this.events.get(id)?.etag !== etag) return "stale";
    if (data !== undefined) return { etag: this.keep(id, data).etag };
    this.events.delete(id);
    return {};
  }
}

/** Throws a `TypeError` that says which event is wrong. */
export function memoryCalendar(events: readonly ScenarioEvent[], user: User): CalendarStore {
  const calendar = new MemoryCalendar();
  const ids = new Set<string>();
  for (const [index, event] of events.entries()) {
    const problem = (text: string): TypeError => new TypeError(`Bad event at calendar[${index}]: ${text}`);
    const { error } = scenarioEventSchema.safeParse(event);
    if (error) throw problem(`${error.issues[0]?.message}.`);
    const { id = `event-${index + 1}` } = event;
    if (ids.has(id)) throw problem("has the id of an earlier event.");
    try {
      calendar.keep(id, textOf(event, id, user));
      ids.add(id);
    } catch {
      throw problem("must have ISO times, an end after its start, and a valid rrule if any.");
    }
  }
  return calendar;
}

export const calendarFrom = (given: readonly ScenarioEvent[] | CalendarStore, user: User): CalendarStore =>
  "eventsFrom" in given ? given : memoryCalendar(given, user);
