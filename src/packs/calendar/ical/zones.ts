/** What a TZID means: an IANA name, a Windows name, or else what the event's own VTIMEZONE says. */
import type ICAL from "ical.js";
import { findIana } from "windows-iana";
import { fromWallClock, isTimeZone, toWallClock } from "../../../tools/index.ts";
import { DAY } from "../times.ts";
import type { Budget } from "./budget.ts";
import { type Rule, repeatsOf } from "./recurrence.ts";

export interface Zone {
  timeAt(wall: number): number;
  wallAt(time: number): number;
}

/** In steps of the budget. */
const COST = { conversion: 25, newZone: 2000 };

export const UTC: Zone = { timeAt: (wall) => wall, wallAt: (time) => time };

/** A date or a time in jCal's form, with its zone left aside. */
export function wallOf(value: unknown): number {
  const [, date, time = "T00:00:00"] = /^([1-9]\d{3}-\d\d-\d\d)(T\d\d:\d\d:\d\d)?/.exec(String(value)) ?? [];
  const wall = Date.parse(`${date}${time}Z`);
  if (Number.isNaN(wall)) throw new RangeError("The event has a time that is none.");
  return wall;
}

/** Each value of each such property, as it is written. A period stands for its start. */
export const valuesOf = (property: ICAL.Property): unknown[] =>
  property.jCal.slice(3).map((value) => (Array.isArray(value) ? value[0] : value));

export const rulesOf = (component: ICAL.Component): Rule[] =>
  component.getAllProperties("rrule").flatMap(valuesOf) as Rule[];

function namedZone(name: string, budget: Budget): Zone {
  const paid = (convert: typeof toWallClock) => (time: number) => {
    budget.spend(COST.conversion);
    return convert(time, name);
  };
  return { timeAt: paid(fromWallClock), wallAt: paid(toWallClock) };
}

interface Onset {
  readonly wall: number;
  readonly offset: number;
}

/** When one kind of time, such as summer time, began: at least each onset of this year, and the last one before it. */
function onsetsOf(observance: ICAL.Component, year: number, budget: Budget): Onset[] {
  const offset = (observance.getFirstPropertyValue("tzoffsetto") as ICAL.UtcOffset).toSeconds() * 1000;
  const listed = ["dtstart", "rdate"].flatMap((name) => observance.getAllProperties(name).flatMap(valuesOf));
  budget.spend(listed.length);
  const repeated = rulesOf(observance).flatMap((rule) => {
    const last = Math.min(Date.UTC(year + 1, 0), rule.until ? wallOf(rule.until) + DAY : Number.POSITIVE_INFINITY);
    return repeatsOf(rule, wallOf(listed[0]), last - 740 * DAY, last, budget);
  });
  return [...listed.map(wallOf), ...repeated].map((wall) => ({ wall, offset }));
}

function definedZone(definition: ICAL.Component, budget: Budget): Zone {
  const byYear = new Map<number, Onset[]>();
  function offsetAt(wall: number): number {
    const year = new Date(wall).getUTCFullYear();
    const onsets =
      byYear.get(year) ??
      definition
        .getAllSubcomponents()
        .flatMap((observance) => onsetsOf(observance, year, budget))
        .sort((a, b) => a.wall - b.wall);
    byYear.set(year, onsets);
    budget.spend(onsets.length);
    return (onsets.findLast((onset) => onset.wall <= wall) ?? onsets[0])?.offset ?? 0;
  }
  return { timeAt: (wall) => wall - offsetAt(wall), wallAt: (time) => time + offsetAt(time + offsetAt(time)) };
}

/** The zones of one event. */
export class Zones {
  /** That of dates, of times with no zone, and of a TZID that means nothing. */
  readonly users: Zone;
  private readonly known = new Map<string, Zone>();
  private readonly calendar: ICAL.Component;
  private readonly budget: Budget;

  constructor(calendar: ICAL.Component, usersZone: string, budget: Budget) {
    this.users = namedZone(usersZone, budget);
    this.calendar = calendar;
    this.budget = budget;
  }

  named(tzid: string): Zone {
    const zone = this.known.get(tzid) ?? this.find(tzid);
    this.known.set(tzid, zone);
    return zone;
  }

  private find(tzid: string): Zone {
    const definitions = this.calendar.getAllSubcomponents("vtimezone");
    this.budget.spend(COST.newZone + definitions.length);
    // Some programs put a path before the name, as in /mozilla.org/20050126_1/Europe/Berlin.
    const names = [...findIana(tzid, "001"), tzid, tzid.split("/").slice(-2).join("/")];
    const name = names.find((each) => each.length < 100 && isTimeZone(each));
    if (name) return namedZone(name, this.budget);
    const definition = definitions.find((each) => each.getFirstPropertyValue("tzid") === tzid);
    return definition ? definedZone(definition, this.budget) : this.users;
  }
}
