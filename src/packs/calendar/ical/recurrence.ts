/**
 * The wall times of a recurrence rule (RFC 5545, 3.3.10). The libraries search for the next match, which for the 30th of
 * February never ends. This walks the rule's periods that touch a range instead, tests each day of them, and pays for
 * each step.
 */
import { DAY, HOUR, MINUTE, startOfDay } from "../times.ts";
import type { Budget } from "./budget.ts";

/** A rule in jCal's form, where a part that has one value is no list. */
export type Rule = Record<string, string | number | (string | number)[] | undefined>;

export const WEEKDAYS = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];

const PERIOD_LENGTHS: Record<string, number> = {
  SECONDLY: 1000,
  MINUTELY: MINUTE,
  HOURLY: HOUR,
  DAILY: DAY,
  WEEKLY: 7 * DAY,
};
const PERIOD_MONTHS: Record<string, number> = { MONTHLY: 1, YEARLY: 12 };

const numbersIn = (part: Rule[string]): Set<number> | undefined =>
  part === undefined ? undefined : new Set([part].flat().map(Number));

const weekdayOf = (wall: number): number => new Date(wall).getUTCDay();

/** ical.js gives WKST as a number, with 1 for Sunday. */
export const firstWeekday = ({ wkst = "MO" }: Rule): number =>
  typeof wkst === "number" ? wkst - 1 : WEEKDAYS.indexOf(String(wkst));

const startOfWeek = (wall: number, rule: Rule): number =>
  startOfDay(wall) - ((weekdayOf(wall) - firstWeekday(rule) + 7) % 7) * DAY;

interface Periods {
  indexOf(wall: number): number;
  startOf(index: number): number;
}

/** The years, months, weeks and so on, numbered from the one in which the series starts. */
function periodsOf(rule: Rule, start: number): Periods {
  const [length, months] = [PERIOD_LENGTHS[String(rule.freq)], PERIOD_MONTHS[String(rule.freq)]];
  if (length) {
    const first = rule.freq === "WEEKLY" ? startOfWeek(start, rule) : Math.floor(start / length) * length;
    return { indexOf: (wall) => Math.floor((wall - first) / length), startOf: (index) => first + index * length };
  }
  if (!months || (rule.rscale ?? "GREGORIAN") !== "GREGORIAN") throw new RangeError("The rule is of an unknown kind.");
  const numberOf = (wall: number): number =>
    Math.floor((new Date(wall).getUTCFullYear() * 12 + new Date(wall).getUTCMonth()) / months);
  const first = numberOf(start);
  return {
    indexOf: (wall) => numberOf(wall) - first,
    startOf: (index) => Date.UTC(2000, (first + index) * months - 24_000),
  };
}

/** Whether a part names this place among so many, counting from the start or, with a minus, from the end. */
const hasPlace = (part: Set<number> | undefined, place: number, count: number): boolean =>
  part === undefined || part.has(place) || part.has(place - count - 1);

function isInWeeks(day: number, weeks: Set<number> | undefined, rule: Rule): boolean {
  if (!weeks) return true;
  // A week belongs to the year that holds its fourth day.
  const week = startOfWeek(day, rule);
  const year = new Date(week + 3 * DAY).getUTCFullYear();
  const [first, next] = [startOfWeek(Date.UTC(year, 0, 4), rule), startOfWeek(Date.UTC(year + 1, 0, 4), rule)];
  return hasPlace(weeks, (week - first) / (7 * DAY) + 1, (next - first) / (7 * DAY));
}

/** What the rule leaves open is as in the first occurrence. */
function withDefaults(rule: Rule, start: number): Rule {
  if ([rule.byday, rule.bymonthday, rule.byyearday].some((part) => part !== undefined)) return rule;
  const first = new Date(start);
  if (rule.freq === "WEEKLY" || rule.byweekno !== undefined) return { ...rule, byday: WEEKDAYS[first.getUTCDay()] };
  if (rule.freq === "MONTHLY") return { ...rule, bymonthday: first.getUTCDate() };
  if (rule.freq !== "YEARLY") return rule;
  return { ...rule, bymonth: rule.bymonth ?? first.getUTCMonth() + 1, bymonthday: first.getUTCDate() };
}

function dayTest(rule: Rule): (day: number) => boolean {
  const [months, monthDays, yearDays, weeks] = [rule.bymonth, rule.bymonthday, rule.byyearday, rule.byweekno].map(
    numbersIn,
  );
  const weekdays = new Set([rule.byday ?? WEEKDAYS].flat().map((each) => String(each).replace("+", "")));
  const countsInYear = rule.freq === "YEARLY" && !months;
  return (day) => {
    const date = new Date(day);
    const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
    if (months && !months.has(month + 1)) return false;
    const placeIn = (from: number, to: number): [number, number] => [(day - from) / DAY + 1, (to - from) / DAY];
    const inMonth = placeIn(Date.UTC(year, month), Date.UTC(year, month + 1));
    const inYear = placeIn(Date.UTC(year, 0), Date.UTC(year + 1, 0));
    const [place, count] = countsInYear ? inYear : inMonth;
    const ordinals = ["", Math.ceil(place / 7), -Math.ceil((count - place + 1) / 7)];
    return (
      ordinals.some((ordinal) => weekdays.has(`${ordinal}${WEEKDAYS[date.getUTCDay()]}`)) &&
      hasPlace(monthDays, ...inMonth) &&
      hasPlace(yearDays, ...inYear) &&
      isInWeeks(day, weeks, rule)
    );
  };
}

/** The times of day within a period. A part that is finer than the period adds times, and any other takes them away. */
function timesOfDay(rule: Rule, start: number, budget: Budget): (period: number) => number[] {
  const length = PERIOD_LENGTHS[String(rule.freq)] ?? DAY;
  const units = [
    { unit: HOUR, within: DAY, part: numbersIn(rule.byhour) },
    { unit: MINUTE, within: HOUR, part: numbersIn(rule.byminute) },
    { unit: 1000, within: MINUTE, part: numbersIn(rule.bysecond) },
  ];
  return (period) =>
    units.reduce(
      (times, { unit, within, part }) => {
        const readingAt = (wall: number): number => Math.floor(((wall - startOfDay(wall)) % within) / unit);
        const readings =
          unit < length ? [...(part ?? [readingAt(start)])] : [readingAt(period)].filter((at) => part?.has(at) ?? true);
        budget.spend(times.length * readings.length);
        return times.flatMap((time) => readings.map((reading) => time + reading * unit));
      },
      [0],
    );
}

/** The wall times after `start` at which the rule repeats, from `first` to `last`. The caller lowers `last` to UNTIL. */
export function repeatsOf(rule: Rule, start: number, first: number, last: number, budget: Budget): number[] {
  const periods = periodsOf(rule, start);
  const isDay = dayTest(withDefaults(rule, start));
  const timesIn = timesOfDay(rule, start, budget);
  const positions = numbersIn(rule.bysetpos);
  const interval = Math.max(1, Math.floor(Number(rule.interval)) || 1);
  // The start counts as the first occurrence. Only a rule that counts has to be walked from there.
  let left = rule.count === undefined ? Number.POSITIVE_INFINITY : Number(rule.count) - 1;
  const skipped = rule.count === undefined ? Math.max(0, Math.floor(periods.indexOf(first) / interval)) : 0;

  const found: number[] = [];
  for (let index = skipped * interval; left > 0 && periods.startOf(index) <= last; index += interval) {
    const [period, next] = [periods.startOf(index), periods.startOf(index + 1)];
    const times = timesIn(period).sort((a, b) => a - b);
    const candidates: number[] = [];
    for (let day = startOfDay(period); day < next; day += DAY) {
      budget.spend(4);
      if (!isDay(day)) continue;
      budget.spend(times.length);
      for (const time of times) candidates.push(day + time);
    }
    for (const [at, wall] of candidates.entries()) {
      if (wall <= start || !hasPlace(positions, at + 1, candidates.length)) continue;
      if (left-- > 0 && wall >= first && wall <= last) found.push(wall);
    }
  }
  return found;
}
