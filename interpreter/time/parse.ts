/**
 * `Date.parse` for a given zone. The host's parser does the reading, so every format that it takes is taken here, but
 * its answer is used only for text that states its zone. Other text is given one, which yields the wall clock reading.
 */
import { fromWallClock } from "./wall-clock.ts";
import { HOUR } from "./zone.ts";

/** An ISO date with no time is UTC by definition. */
const ISO_DATE = /^(?:\d{4}|[+-]\d{6})(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?$/;
const ISO_LOCAL_TIME = /^(?:\d{4}|[+-]\d{6})(?:-\d\d){0,2}T[\d:.]+$/i;
/** The form of a mail's date. */
const ISO_INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;
/** This is no year: the parser drops its digits and reads on. */
const MINUS_ZERO_YEAR = /^-0{6}(?!\d)/;
/** The parser takes everything from "A" upwards for a letter, except spaces. */
const WORD = /(?:[^\0-@\s]|[\u2028\u2029])+/g;
const ZONE_NAME = /^(?:z|utc?|gmt|[ecmp][sd]t)$/i;
/** The last two reach readings that lie just outside the range of dates, though the time itself is inside it. */
const TRIAL_OFFSETS = [
  ["+00:00", 0],
  ["+23:00", 23 * HOUR],
  ["-23:00", -23 * HOUR],
] as const;

export function parseDate(text: string, zone: string): number {
  if (ISO_INSTANT.test(text)) return Date.parse(text);
  const wall = readWallClock(withoutComments(text).replace(MINUS_ZERO_YEAR, "- "));
  return Number.isNaN(wall) ? Date.parse(text) : fromWallClock(wall, zone);
}

/** NaN if the text states a zone or is no date. In both cases the host's zone plays no part in parsing it. */
function readWallClock(text: string): number {
  if (ISO_DATE.test(text)) return Number.NaN;
  if (ISO_LOCAL_TIME.test(text)) return parseBeforeOffset(text);
  return namesZone(text) ? Number.NaN : parseBeforeOffset(`${spoilOffsets(text)} UTC`);
}

function parseBeforeOffset(text: string): number {
  for (const [suffix, offset] of TRIAL_OFFSETS) {
    const time = Date.parse(text + suffix);
    if (!Number.isNaN(time)) return time + offset;
  }
  return Number.NaN;
}

/** Words before the first number are ignored, even the names of zones. */
function namesZone(text: string): boolean {
  const firstDigit = text.search(/\d/);
  for (const [word] of text.slice(firstDigit).matchAll(WORD)) {
    if (ZONE_NAME.test(word)) return true;
  }
  return false;
}

/**
 * After the time, a sign is an offset ("10:00-05") or a separator ("10:00 12-Mar-2026"). A space after it makes an
 * offset invalid and leaves a separator as it was, so the parser itself tells them apart.
 */
function spoilOffsets(text: string): string {
  const time = text.search(/\d:/);
  return time < 0 ? text : text.slice(0, time) + text.slice(time).replace(/[+-]/g, "$& ");
}

/** Empties and closes the comments, and stops at a NUL as the parser does, so that what is appended gets read. */
function withoutComments(text: string): string {
  if (!/[(\0]/.test(text)) return text;
  let kept = "";
  let depth = 0;
  for (const [piece] of text.matchAll(/[()\0]|[^()\0]+/g)) {
    if (piece === "\0") break;
    if (depth === 0) kept += piece === "(" ? "()" : piece;
    if (piece === "(") depth++;
    else if (piece === ")" && depth > 0) depth--;
  }
  return kept;
}
