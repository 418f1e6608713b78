/** The tools that read the calendar. */
import { z } from "zod";
import { normaliseAddress } from "../../../policies/index.ts";
import {
  defineTool,
  type Facts,
  fromWallClock,
  Labelled,
  type StoredLabel,
  sentence,
  ToolError,
  toWallClock,
} from "../../tools/index.ts";
import { fields, LONGEST_FILTER, requireShort, text } from "../arguments.ts";
import { fold } from "../words.ts";
import { type Details, decisionsOn, eventOf, labelEvent, RAW_FIELDS } from "./event.ts";
import { findById, findIn } from "./find.ts";
import { eventSchema } from "./schema.ts";
import { CALENDAR_ERRORS, type CalendarOf, type CalendarWrite, type Span } from "./store.ts";
import { badTime, DAY, HOUR, localText, MINUTE, rangeOf, startOfDay } from "./times.ts";

const READS = { effect: "read", audience: "nobody", errors: CALENDAR_ERRORS } as const;
const GIVES_EVENTS = { ...READS, lookup: true, rawFields: RAW_FIELDS } as const;

/** Which times are taken is the user's alone. Outsiders have a say in it, but can put no question that way. */
const labelTimes = (decidedBy: readonly StoredLabel[]): Facts => ({ envelope: true, readers: [], decidedBy });

function matcher(query = "", email?: string): (details: Details) => Details | undefined {
  const words = fold(query).match(/\S+/g) ?? [];
  const person = email === undefined ? undefined : normaliseAddress(email);
  return (details) => {
    const { title, location, description, organizer, attendees } = details;
    const searched = words.length === 0 ? "" : fold([title, location, description].join("\n"));
    const isWith = person === undefined || person === organizer || attendees.includes(person);
    return isWith && words.every((word) => searched.includes(word)) ? details : undefined;
  };
}

const ifBusy = (details: Details): Details | undefined =>
  details.busy ? { ...details, title: "", location: "", description: "", attendees: [] } : undefined;

/** Meetings start on the quarter of an hour. */
const STEP = 15 * MINUTE;

/** The working hours of each day, as far as they lie in the range. */
function openSpans(range: Span, [from, to]: readonly [number, number], weekends: boolean, zone: string): Span[] {
  const spans: Span[] = [];
  for (let day = startOfDay(toWallClock(range.since, zone)); day < toWallClock(range.before, zone); day += DAY) {
    if (!weekends && [0, 6].includes(new Date(day).getUTCDay())) continue;
    const since = Math.max(range.since, fromWallClock(day + from * HOUR, zone));
    spans.push({ since, before: Math.min(range.before, fromWallClock(day + to * HOUR, zone)) });
  }
  return spans;
}

/** `busy` is in the order of its starts. */
function gapsIn(open: Span, busy: readonly Span[]): Span[] {
  const gaps: Span[] = [];
  let { since } = open;
  for (const taken of busy) {
    if (taken.since >= open.before) break;
    if (taken.before <= since || taken.before === taken.since) continue;
    gaps.push({ since, before: taken.since });
    since = taken.before;
  }
  gaps.push({ since, before: open.before });
  return gaps.map((gap) => ({ ...gap, since: Math.ceil(gap.since / STEP) * STEP }));
}

export const readingTools = (calendarOf: CalendarOf) => [
  defineTool({
    ...GIVES_EVENTS,
    name: "calendar.list",
    description: "By start. Times are ISO, local if without offset. email is an attendee's or the organizer's.",
    args: fields({ since: text, before: text, query: text.optional(), email: text.optional() }),
    result: z.array(eventSchema),
    describe: () => sentence`Look at the calendar`,
    async run(args, context) {
      requireShort(args, LONGEST_FILTER);
      const range = rangeOf(args, context.user.timeZone);
      const { matches, writes } = await findIn(
        await calendarOf(context),
        range,
        matcher(args.query, args.email),
        context,
      );
      const writesTo = new Map<string, CalendarWrite[]>();
      for (const write of writes) writesTo.set(write.id, [...(writesTo.get(write.id) ?? []), write]);
      const events = matches.map((match) => eventOf(match.stored, match, match.details, context.user));
      const items = events.map((event, at) =>
        labelEvent(event, writesTo.get(matches[at]?.stored ?? "") ?? [], context.now),
      );
      const found = new Set(args.query === undefined ? [] : matches.map(({ stored }) => stored));
      const searched = writes.flatMap(({ id, text }) => (text && found.has(id) ? text.label : []));
      const shape = labelTimes([...decisionsOn(writes, "times"), ...searched]);
      return new Labelled(events, { shape, items, onlyObjects: true });
    },
  }),

  defineTool({
    ...GIVES_EVENTS,
    name: "calendar.get",
    description: "",
    fetches: { kind: "event", title: ["title"], date: "start" },
    args: fields({ id: text }),
    result: eventSchema,
    describe: () => sentence`Read an event`,
    async run({ id }, context) {
      const found = await findById(await calendarOf(context), id, context);
      if (!found) throw new ToolError({ code: "no_event" });
      return new Labelled(found.event, labelEvent(found.event, found.writes, context.now));
    },
  }),

  defineTool({
    ...READS,
    name: "calendar.free",
    description: "The user's future gaps of at least minutes (30), in hours ([9,17]) on weekdays.",
    args: fields({
      since: text,
      before: text,
      minutes: z.number().optional(),
      hours: z.array(z.number()).optional(),
      weekends: z.boolean().optional(),
    }),
    result: z.array(z.object({ start: text, end: text })),
    describe: () => sentence`Look for free times`,
    async run({ minutes = 30, hours = [9, 17], weekends = false, ...given }, context) {
      const zone = context.user.timeZone;
      const [from = 0, to = 0] = hours;
      if (hours.length !== 2 || !(from >= 0 && from < to && to <= 24 && minutes > 0)) throw badTime();
      const range = rangeOf(given, zone);
      const { matches, writes } = await findIn(await calendarOf(context), range, ifBusy, context);
      const future = { ...range, since: Math.max(range.since, Date.parse(context.now)) };
      const gaps = openSpans(future, [from, to], weekends, zone)
        .flatMap((open) => gapsIn(open, matches))
        .filter(({ since, before }) => before - since >= minutes * MINUTE)
        .map(({ since, before }) => ({ start: localText(since, zone), end: localText(before, zone) }));
      return new Labelled(gaps, labelTimes(decisionsOn(writes, "times", "busy")));
    },
  }),
];
