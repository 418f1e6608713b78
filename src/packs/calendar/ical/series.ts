/**
 * One stored event, parsed. It has a master, which may repeat, and overrides, each of which takes the place of one
 * occurrence. Either may be missing: someone who is invited to one date of a series has only its override.
 * Whatever is malformed, or takes too much work, throws.
 */
import ICAL from "ical.js";
import type { Span } from "../store.ts";
import { ALL_TIME, DAY, overlaps, startOfDay } from "../times.ts";
import { Budget } from "./budget.ts";
import { type Rule, repeatsOf } from "./recurrence.ts";
import { rulesOf, UTC, valuesOf, wallOf, type Zone, Zones } from "./zones.ts";

/** A time as an event writes it. */
export interface Moment {
  readonly wall: number;
  readonly zone: Zone;
  readonly tzid?: string;
  readonly isDate: boolean;
}

export interface Occurrence extends Span {
  /** When the series would have it start, which tells it from the others. An event that does not repeat has none. */
  readonly slot?: number;
  readonly component: ICAL.Component;
  readonly isAllDay: boolean;
}

const NAME_AND_PARAMETERS = /^[\w-]+(;[\w-]+=("[^"\\]*"|[^";:\\]*))*:/;

function parse(data: string, budget: Budget): ICAL.Component {
  budget.spend(data.length / 20);
  const lines = data.replace(/\r?\n[ \t]/g, "").split("\n");
  for (const line of lines) {
    // ical.js searches the rest of a line once for each parameter. Where those do not plainly end, any separator may be one.
    const head = NAME_AND_PARAMETERS.exec(line.slice(0, 2000))?.[0] ?? line;
    budget.spend(line.split(";").length * 5 + ((head.split(/[;,]/).length - 1) * line.length) / 300);
  }
  return new ICAL.Component(ICAL.parse(data));
}

const YEAR_10000 = Date.UTC(10_000, 0);
const isWritable = (time: number): boolean => time > ALL_TIME.since - 30 * DAY && time < YEAR_10000 + 30 * DAY;

export const timeOfMoment = ({ wall, zone }: Moment): number => zone.timeAt(wall);

export const isCancelled = (component: ICAL.Component): boolean =>
  String(component.getFirstPropertyValue("status")).toUpperCase() === "CANCELLED";

export class Series {
  readonly calendar: ICAL.Component;
  readonly master: ICAL.Component | undefined;
  readonly zones: Zones;
  private readonly budget: Budget;

  constructor(data: string, usersZone: string, budget = new Budget()) {
    this.budget = budget;
    this.calendar = parse(data, this.budget);
    this.zones = new Zones(this.calendar, usersZone, this.budget);
    this.budget.spend(this.components.length * 50);
    this.master = this.components.find((each) => !each.hasProperty("recurrence-id"));
  }

  get components(): ICAL.Component[] {
    return [...this.calendar.getAllSubcomponents("vevent")];
  }

  get overrides(): ICAL.Component[] {
    return this.components.filter((each) => each.hasProperty("recurrence-id"));
  }

  /** Times with no zone of their own are in `floating`. */
  momentsIn(property: ICAL.Property, floating = this.zones.users): Moment[] {
    const given = property.getFirstParameter("tzid") as string | undefined;
    return valuesOf(property).map((value) => {
      this.budget.spend(5);
      const wall = wallOf(value);
      if (!/T\d/.test(String(value))) return { wall, zone: this.zones.users, isDate: true };
      if (String(value).endsWith("Z")) return { wall, zone: UTC, isDate: false };
      return { wall, zone: given ? this.zones.named(given) : floating, tzid: given, isDate: false };
    });
  }

  momentOf(component: ICAL.Component, name: string): Moment {
    const property = component.getFirstProperty(name);
    const [moment] = property ? this.momentsIn(property) : [];
    if (!moment) throw new RangeError(`The event has no ${name}.`);
    return moment;
  }

  /** The slots that an EXDATE, an RDATE or a RECURRENCE-ID names. Programs mix dates with times there. */
  slotsIn(property: ICAL.Property): number[] {
    const start = this.master && this.momentOf(this.master, "dtstart");
    return this.momentsIn(property, start?.zone).map((moment) =>
      start && (start.isDate || moment.isDate)
        ? start.zone.timeAt(startOfDay(moment.wall) + start.wall - startOfDay(start.wall))
        : timeOfMoment(moment),
    );
  }

  slotOf(override: ICAL.Component): number {
    const property = override.getFirstProperty("recurrence-id") as ICAL.Property;
    if (property.getFirstParameter("range")) throw new RangeError("An override of many occurrences is not supported.");
    return this.slotsIn(property)[0] as number;
  }

  /** From a start, to the end that the component's length gives it. A day is as long as the clock makes it. */
  private endsOf(component: ICAL.Component): (since: number) => number {
    const start = this.momentOf(component, "dtstart");
    const end = component.hasProperty("dtend") ? this.momentOf(component, "dtend") : undefined;
    const stated = ((component.getFirstPropertyValue("duration") as ICAL.Duration | null)?.toSeconds() ?? 0) * 1000;
    const { zone, isDate } = start;
    const length = !end ? stated : isDate ? end.wall - start.wall : timeOfMoment(end) - timeOfMoment(start);
    const bounded = Math.min(Math.max(length, isDate ? DAY : 0), ALL_TIME.before - start.wall);
    return (since) => (isDate ? zone.timeAt(zone.wallAt(since) + bounded) : since + bounded);
  }

  /** The component's own start and end. */
  occurrenceOf(component: ICAL.Component, slot?: number): Occurrence {
    const start = this.momentOf(component, "dtstart");
    const since = timeOfMoment(start);
    return { since, before: this.endsOf(component)(since), slot, component, isAllDay: start.isDate };
  }

  private lastWallOf({ until }: Rule, zone: Zone): number {
    if (until === undefined) return ALL_TIME.before;
    if (String(until).endsWith("Z")) return zone.wallAt(wallOf(until));
    return wallOf(until) + (/T\d/.test(String(until)) ? 0 : DAY - 1);
  }

  private occurrencesOfMaster(master: ICAL.Component, range: Span): Occurrence[] {
    const first = this.occurrenceOf(master);
    const rules = rulesOf(master);
    const listed = (name: string): number[] => master.getAllProperties(name).flatMap((each) => this.slotsIn(each));
    if (rules.length === 0 && !master.hasProperty("rdate") && this.overrides.length === 0) return [first];

    const { wall, zone } = this.momentOf(master, "dtstart");
    const earliest = range.since - (first.before - first.since) - DAY;
    const repeats = rules.flatMap((rule) =>
      repeatsOf(rule, wall, earliest, Math.min(range.before + DAY, this.lastWallOf(rule, zone)), this.budget),
    );
    const slots = new Set([first.since, ...listed("rdate"), ...repeats.map((each) => zone.timeAt(each))]);
    for (const slot of [...listed("exdate"), ...this.overrides.map((each) => this.slotOf(each))]) slots.delete(slot);
    const endOf = this.endsOf(master);
    return [...slots].map((slot) => ({ ...first, slot, since: slot, before: endOf(slot) }));
  }

  private occurrencesNear(range: Span): Occurrence[] {
    if (this.master && isCancelled(this.master)) return [];
    const overridden = this.overrides.map((each) => this.occurrenceOf(each, this.slotOf(each)));
    const regular = this.master ? this.occurrencesOfMaster(this.master, range) : [];
    const all = [...regular, ...overridden];
    // A zone that the event defines can have any offset.
    if (!all.every(({ since, before, slot = since }) => [since, before, slot].every(isWritable)))
      throw new RangeError("The event has a time that is none.");
    return all.filter(({ component }) => component === this.master || !isCancelled(component));
  }

  occurrencesIn(range: Span): Occurrence[] {
    return this.occurrencesNear(range).filter((each) => overlaps(each, range));
  }

  occurrenceAt(slot: number | undefined): Occurrence | undefined {
    return this.occurrencesNear({ since: slot ?? 0, before: slot ?? 0 }).find((each) => each.slot === slot);
  }
}
