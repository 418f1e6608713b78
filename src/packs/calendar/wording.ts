/** Times as people read them, in approvals and in invitations. Text that is no time is shown as it is, and its call fails later. */
import { type Sentence, sentence } from "../../tools/index.ts";
import type { Span } from "./store.ts";
import { DAY, localText, wallText } from "./times.ts";

const PARTS = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::00(?:\.0+)?|(:[\d.]+))?(Z|[+-]\d\d:?\d\d)?)?$/;

const isDay = (text: string): boolean => new Date(text).toJSON()?.slice(0, 10) === text;

/** Such as `Thu 12 Mar 2026, 10:00`. An offset is named, since it need not be the user's. */
function readable(text: string): string {
  const [, day = "", time, seconds = "", offset] = PARTS.exec(text) ?? [];
  if (!isDay(day)) return text;
  const date = new Date(day).toUTCString().replace(/, 0?(.*) 00:00:00 GMT/, " $1");
  if (!time) return date;
  return `${date}, ${time}${seconds}${offset ? ` UTC${offset.replace(/^(Z|[+-]00:?00)$/, "")}` : ""}`;
}

/** An event's `start` is on the user's own clock, and that of a whole day is its midnight. */
export const theStart = (start: string): string => readable(start.slice(0, 19).replace("T00:00:00", ""));

/** For a mail, whose reader may be in any zone. Whole days are in none. */
export function spanInWords({ since, before, isAllDay }: Span & { readonly isAllDay: boolean }, zone: string): string {
  const textOf = (time: number): string => localText(time, zone).slice(0, isAllDay ? 10 : undefined);
  return theTime({ start: textOf(since), end: textOf(before) })
    .phrases.map(({ text }) => text)
    .join("");
}

export interface NewTimes {
  readonly start: string;
  readonly end?: string | undefined;
  readonly minutes?: number | undefined;
}

export function theTime({ start, end, minutes }: NewTimes): Sentence {
  // An end is exclusive, but a person takes "until Friday" to include Friday.
  if (end && isDay(start) && isDay(end) && end > start) {
    const last = wallText(Date.parse(end) - DAY).slice(0, 10);
    return sentence`${readable(start)}${last > start ? sentence` through ${readable(last)}` : undefined}`;
  }
  const length = end ? sentence` until ${readable(end)}` : minutes ? sentence` for ${minutes} minutes` : undefined;
  return sentence`${readable(start)}${length}`;
}
