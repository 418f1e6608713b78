/**
 * What the local methods of `Date` do, for a given IANA zone in place of the host's. Times are plain numbers.
 *
 * The results are Node's with `TZ` set, but for two things. The zone's name in `toString` is always English, and can
 * differ where a zone has changed its name or its summer time, or has no English name (Africa/Casablanca). And within a
 * day of either end of the range of dates, local getters can give NaN.
 */
export { dateString, dateTimeString, timeString } from "./format.ts";
export { parseDate } from "./parse.ts";
export { fromWallClock, timezoneOffset, toWallClock } from "./wall-clock.ts";
export { isTimeZone } from "./zone.ts";
