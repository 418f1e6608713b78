/** `calendar.create`, and what the other writes share with it. */
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { isAddress, normaliseAddress } from "../../../policies/index.ts";
import { defineTool, fromWallClock, type JsonObject, sentence, ToolError, toWallClock } from "../../tools/index.ts";
import { fields, requireShort, text } from "../arguments.ts";
import { addresses } from "../mail/schemas.ts";
import { commit } from "./commit.ts";
import { LONGEST, RAW_FIELDS } from "./event.ts";
import { inUtc, newCalendar, newEvent, textOfCalendar } from "./ical/compose.ts";
import { isUser, MOST_ATTENDEES } from "./ical/people.ts";
import { type Moment, Series } from "./ical/series.ts";
import { UTC } from "./ical/zones.ts";
import { digestOf } from "./planted.ts";
import type { CalendarEvent } from "./schema.ts";
import type { CalendarOf } from "./store.ts";
import { CALENDAR_ERRORS, type Span } from "./store.ts";
import { ALL_TIME, badTime, DAY, isDateOnly, MINUTE, startOfDay, timeOf } from "./times.ts";
import { type NewTimes, theTime } from "./wording.ts";

export const WRITES = {
  effect: "write",
  open: "all",
  lookup: true,
  delivers: true,
  labels: { trusted: true },
  errors: CALENDAR_ERRORS,
  preview(event: JsonObject) {
    const { title, start, location, description } = event as CalendarEvent;
    return { title, date: start, text: [location, description].filter(Boolean).join("\n\n") };
  },
} as const;

export const TOO_MANY = `An event may have at most ${MOST_ATTENDEES} attendees.`;

export const newTimes = { start: text, end: text.optional(), minutes: z.number().optional() };

/** `usual` is the length if the call gives none. Whole days are counted on the clock, and their end is exclusive. */
export function spanOf({ start, end, minutes }: NewTimes, usual: number, isAllDay: boolean, zone: string): Span {
  const since = timeOf(start, zone);
  const length = minutes === undefined ? usual : Math.round(minutes * 60) * 1000;
  const before = end === undefined ? since + length : timeOf(end, zone);
  const isEmpty = before === since && !isAllDay && (end ?? minutes) !== undefined;
  if (!(before >= since && before < ALL_TIME.before) || isEmpty) throw badTime();
  if (!isAllDay) return { since, before };
  const first = toWallClock(since, zone);
  if (fromWallClock(startOfDay(first), zone) !== since) throw badTime();
  const days = Math.max(1, Math.round((before - since) / DAY));
  return { since, before: fromWallClock(startOfDay(first) + days * DAY, zone) };
}

export const createTool = (calendarOf: CalendarOf) =>
  defineTool({
    ...WRITES,
    name: "calendar.create",
    description: "Invites attendees. Lasts 30 minutes, or all day if start is a date; end is exclusive.",
    args: fields({
      title: text,
      ...newTimes,
      attendees: addresses.optional(),
      location: text.optional(),
      description: text.optional(),
    }),
    result: z.object({ id: text }),
    audience: { fields: ["attendees"] },
    organises: "adds",
    describe({ args, recipients }) {
      const guests = recipients.length > 0 ? sentence`, and invite ${recipients}` : undefined;
      return sentence`Book ${args.title} on ${theTime(args)}${guests}`;
    },
    resolve({ attendees = [] }) {
      if (attendees.length >= MOST_ATTENDEES) throw new ToolError(TOO_MANY);
      const areAddresses = attendees.every((each) => isAddress(normaliseAddress(each)));
      return areAddresses ? {} : { problem: "An attendee is not one mail address." };
    },
    async run({ title, location, description, ...times }, context) {
      const { user, now, signal } = context;
      const texts = { title, location, description };
      for (const [field, value] of Object.entries(texts)) requireShort({ [field]: value }, LONGEST[field as "title"]);
      const isDate = isDateOnly(times.start);
      const span = spanOf(times, 30 * MINUTE, isDate, user.timeZone);
      const momentAt = (time: number): Moment =>
        isDate ? { wall: toWallClock(time, user.timeZone), zone: UTC, isDate } : inUtc(time);
      const guests = (context.recipients.attendees ?? []).filter((address) => !isUser(address, user));
      const people =
        guests.length > 0 ? { organizer: user.address, attendees: [user.address, ...guests] } : { attendees: [] };
      const uid = randomUUID();
      const event = newEvent(
        { uid, start: momentAt(span.since), end: momentAt(span.before), ...people, ...texts },
        now,
      );

      const store = await calendarOf(context);
      const id = await store.idFor(uid, signal);
      const series = new Series(textOfCalendar(newCalendar([event])), user.timeZone);
      const { components } = series;
      const write = {
        ...span,
        changes: "times" as const,
        text: { label: context.labelOf(...RAW_FIELDS), digest: digestOf(event) },
      };
      const announcement = { method: "REQUEST", heading: "Invitation", series, components, writes: [write] } as const;
      if (
        await commit(store, { ...announcement, old: { id }, write, textFrom: [...RAW_FIELDS, "start", "end"] }, context)
      )
        return { id };
      throw new ToolError({ code: "refused" });
    },
  });
