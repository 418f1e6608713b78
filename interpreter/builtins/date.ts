/** Dates, local to the user's time zone. A local method is its UTC twin, applied to the time on the user's wall clock. */
import { machine } from "../runtime/machine.ts";
import {
  dateString,
  dateTimeString,
  fromWallClock,
  parseDate,
  timeString,
  timezoneOffset,
  toWallClock,
} from "../time/index.ts";
import { PlanDate } from "../values/opaque.ts";
import { type Builtin, builtinType, each, type Table } from "./builtin.ts";
import { derived, derivedChange } from "./derived.ts";
import { DEFAULT_LOCALE, INTL_STEPS, inUserZone } from "./intl.ts";

const zone = (): string => machine.session.options.user.timeZone;
const now = (): number => machine.session.options.now;
const COST = { steps: 10 };

type NativeDate = Record<string, (...args: unknown[]) => unknown>;
const onDate = (time: number, method: string, args: unknown[] = []): unknown =>
  (new Date(time) as unknown as NativeDate)[method]?.(...args);

const utcTwin = (method: string): string => `${method.slice(0, 3)}UTC${method.slice(3)}`;

function setLocal(date: PlanDate, method: string, args: unknown[]): number {
  const wall = onDate(toWallClock(date.time, zone()), utcTwin(method), args) as number;
  return fromWallClock(wall, zone());
}

const setter = (takes: string, compute: (date: PlanDate, args: unknown[]) => number): Builtin =>
  derivedChange(takes, (date: PlanDate, ...args) => {
    date.time = compute(date, args);
    return date.time;
  });

/** Each field that can be set, and how many numbers its setter takes. */
const FIELDS = { FullYear: 3, Month: 2, Date: 1, Hours: 4, Minutes: 3, Seconds: 2, Milliseconds: 1 };

const setters = Object.entries(FIELDS).flatMap(([field, count]) => {
  const takes = "number ".repeat(count);
  return [
    [`set${field}`, setter(takes, (date, args) => setLocal(date, `set${field}`, args))],
    [`setUTC${field}`, setter(takes, (date, args) => onDate(date.time, `setUTC${field}`, args) as number)],
  ];
});

function getter(name: string, timeOf: (date: PlanDate) => number): Builtin {
  const method: () => unknown = Reflect.get(Date.prototype, name);
  return derived("", (date: PlanDate) => method.call(new Date(timeOf(date))), COST);
}

const getters = [...Object.keys(FIELDS), "Day"].map((field) => `get${field}`);

export const dateMethods: Table = {
  ...each(getters.join(" "), (name) => getter(utcTwin(name), (date) => toWallClock(date.time, zone()))),
  ...each(`${getters.map(utcTwin).join(" ")} toISOString toJSON toUTCString`, (name) =>
    getter(name, (date) => date.time),
  ),
  ...each("getTime valueOf", () => derived("", (date: PlanDate) => date.time, COST)),
  ...Object.fromEntries(setters),
  setTime: setter("number", (date, args) => onDate(date.time, "setTime", args) as number),
  getTimezoneOffset: derived("", (date: PlanDate) => timezoneOffset(date.time, zone()), COST),
  toString: derived("", (date: PlanDate) => dateTimeString(date.time, zone()), { steps: 50 }),
  toDateString: derived("", (date: PlanDate) => dateString(date.time, zone()), COST),
  toTimeString: derived("", (date: PlanDate) => timeString(date.time, zone()), { steps: 50 }),
  ...each("toLocaleString toLocaleDateString toLocaleTimeString", (name) =>
    derived(
      "locale options",
      (date: PlanDate, locale = DEFAULT_LOCALE, options) => onDate(date.time, name, [locale, inUserZone(options)]),
      { steps: INTL_STEPS * 2 },
    ),
  ),
};

function timeFrom(args: unknown[]): number {
  const [first] = args;
  if (args.length === 0) return now();
  if (args.length > 1) return fromWallClock(Date.UTC(...(args as [number, number])), zone());
  return typeof first === "string" ? parseDate(first, zone()) : new Date(first as number).getTime();
}

const SEVEN_NUMBERS = "number ".repeat(7);
const PARSING = { steps: (_self: unknown, text: unknown): number => 10 + (typeof text === "string" ? text.length : 0) };

export const DateType = builtinType("Date", {
  called: derived("", () => dateTimeString(now(), zone()), COST),
  constructed: derived(SEVEN_NUMBERS, (_self, ...args) => new PlanDate(timeFrom(args)), PARSING),
  recognises: (raw) => raw instanceof PlanDate,
  functions: {
    now: derived("", now),
    parse: derived("text", (_self, text) => parseDate(String(text), zone()), PARSING),
    UTC: derived(SEVEN_NUMBERS, (_self, ...args) => Date.UTC(...(args as [number, number]))),
  },
});
