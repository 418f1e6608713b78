/** Times as plans give and get them. A "wall" time is what a clock in some zone shows, held as if that zone were UTC. */
import { fromWallClock, parseDate, ToolError, toWallClock } from "../../tools/index.ts";
import type { Span } from "./store.ts";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const LONGEST_RANGE = 400 * DAY;
const ISO = /^(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$/;
/** iCalendar has four digits for the year. */
export const ALL_TIME: Span = { since: Date.parse("1000-01-02"), before: Date.parse("9999-01-01") };

export const startOfDay = (wall: number): number => Math.floor(wall / DAY) * DAY;
export const isDateOnly = (text: string): boolean => text.length === 10;
export const badTime = (): ToolError => new ToolError({ code: "bad_time" });

/** A time with no offset, and a date alone, are in the user's zone. */
export function timeOf(text: string, zone: string): number {
  const date = ISO.exec(text)?.[1];
  // `Date` would take the 30th of February for a day in March.
  if (date === undefined || new Date(date).toJSON()?.slice(0, 10) !== date) throw badTime();
  const time = isDateOnly(text) ? fromWallClock(Date.parse(date), zone) : parseDate(text.replace(" ", "T"), zone);
  if (!(time >= ALL_TIME.since && time < ALL_TIME.before)) throw badTime();
  return time;
}

export function rangeOf(given: { readonly since: string; readonly before: string }, zone: string): Span {
  const [since, before] = [timeOf(given.since, zone), timeOf(given.before, zone)];
  if (before <= since || before - since > LONGEST_RANGE) throw badTime();
  return { since, before };
}

/** An event that takes no time is within a range that starts with it. */
export const overlaps = (event: Span, range: Span): boolean =>
  event.since < range.before && (event.before > range.since || event.since >= range.since);

export const wallText = (wall: number): string => new Date(wall).toISOString().slice(0, 19);

/** Such as `2026-03-11T15:00:00+01:00`, which a person and `new Date()` both read rightly. */
export function localText(time: number, zone: string): string {
  const offset = Math.round((toWallClock(time, zone) - time) / MINUTE) * MINUTE;
  return `${wallText(time + offset)}${offset < 0 ? "-" : "+"}${wallText(Math.abs(offset)).slice(11, 16)}`;
}
