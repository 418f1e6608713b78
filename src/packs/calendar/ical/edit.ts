/** Changes events. A change touches only its own lines, so what other programs keep in an event stays there. */
import type ICAL from "ical.js";
import { ToolError, type User } from "../../../tools/index.ts";
import type { Span } from "../store.ts";
import { DAY, startOfDay, wallText } from "../times.ts";
import { copyOf, inUtc, jCalValue, like, personProperty, setTime, timeProperty } from "./compose.ts";
import { addressOf, isUser, usersLinesIn } from "./people.ts";
import { firstWeekday, type Rule, WEEKDAYS } from "./recurrence.ts";
import { type Moment, type Occurrence, type Series, timeOfMoment } from "./series.ts";
import { rulesOf, wallOf } from "./zones.ts";

function setSpan(series: Series, component: ICAL.Component, { since, before }: Span): void {
  const start = series.momentOf(component, "dtstart");
  setTime(component, "dtstart", like(start, since));
  setTime(component, "dtend", like(start, before));
  component.removeAllProperties("duration");
}

/** The component that stands for this occurrence alone. It is made if the series has none. */
function componentFor(series: Series, occurrence: Occurrence): ICAL.Component {
  const { component, slot } = occurrence;
  if (slot === undefined || component !== series.master) return component;
  const override = copyOf(component);
  for (const name of ["rrule", "rdate", "exdate", "exrule"]) override.removeAllProperties(name);
  setTime(override, "recurrence-id", like(series.momentOf(component, "dtstart"), slot));
  setSpan(series, override, occurrence);
  series.calendar.addSubcomponent(override);
  return override;
}

/** Attendees' programs take an update only if its number is higher than the one that they have. */
function raiseSequence(series: Series, components: readonly ICAL.Component[]): void {
  const highest = series.components.reduce(
    (most, each) => Math.max(most, Number(each.getFirstPropertyValue("sequence")) || 0),
    0,
  );
  for (const each of components) each.updatePropertyWithValue("sequence", highest + 1);
}

/** What a change applies to. */
export interface Target {
  readonly series: Series;
  readonly occurrence: Occurrence;
  /** The whole series, and not only the occurrence. */
  readonly isWhole: boolean;
}

// Each change below gives the components that the other people must be told of.

export function respond({ series, occurrence, isWhole }: Target, response: string, user: User): ICAL.Component[] {
  const answered = isWhole ? series.components : [componentFor(series, occurrence)];
  for (const component of answered) {
    // Someone who was invited through a mailing list has no line yet.
    if (usersLinesIn(component, user).length === 0) component.addProperty(personProperty("attendee", user.address));
    for (const line of usersLinesIn(component, user)) {
      line.setParameter("partstat", response.toUpperCase());
      line.removeParameter("rsvp");
    }
  }
  return answered;
}

export function cancel({ series, occurrence, isWhole }: Target): ICAL.Component[] {
  const { master, calendar } = series;
  const cancelled = isWhole ? series.components : [componentFor(series, occurrence)];
  raiseSequence(series, master ? [master, ...cancelled] : cancelled);
  if (master && !isWhole)
    master.addProperty(timeProperty("exdate", like(series.momentOf(master, "dtstart"), occurrence.slot as number)));
  for (const component of cancelled) calendar.removeSubcomponent(component);
  return cancelled;
}

/** "Each Monday" can become "each Tuesday", but "the first Monday" and "the 31st" have no such neighbour. */
function shiftRule(rule: Rule, start: Moment, shift: number): void {
  const days = (startOfDay(start.wall + shift) - startOfDay(start.wall)) / DAY;
  const parts = Object.keys(rule).filter((part) => part.startsWith("by"));
  const [from, to] = [new Date(start.wall), new Date(start.wall + shift)];
  const staysInMonth = from.getUTCMonth() === to.getUTCMonth() && Math.max(from.getUTCDate(), to.getUTCDate()) <= 28;
  const canChangeDay = ["DAILY", "WEEKLY"].includes(String(rule.freq))
    ? parts.every((part) => part === "byday")
    : parts.length === 0 && staysInMonth;
  const fixesTime = /HOUR|MINUTE|SECOND/i.test([rule.freq, ...parts].join());
  if (shift !== 0 && (fixesTime || (days !== 0 && !canChangeDay))) throw new ToolError({ code: "fixed_rule" });

  if (days !== 0 && rule.byday !== undefined) {
    const later = (weekday: number): number => (((weekday + days) % 7) + 7) % 7;
    rule.byday = [rule.byday].flat().map((day) => WEEKDAYS[later(WEEKDAYS.indexOf(String(day)))] as string);
    if (Number(rule.interval) > 1) rule.wkst = later(firstWeekday(rule)) + 1;
  }
  if (rule.until === undefined) return;
  const [wall, isDate] = [wallOf(rule.until), !/T\d/.test(String(rule.until))];
  rule.until = String(rule.until).endsWith("Z")
    ? jCalValue(inUtc(start.zone.timeAt(start.zone.wallAt(wall) + shift)))
    : wallText(wall + (isDate ? days * DAY : shift)).slice(0, isDate ? 10 : undefined);
}

/** Every date moves as far on the clock as this one does. One that was moved by itself before stays where it is. */
function moveSeries({ series, occurrence }: Target, master: ICAL.Component, to: Span): void {
  const start = series.momentOf(master, "dtstart");
  const { zone, isDate } = start;
  const shift = zone.wallAt(to.since) - zone.wallAt(occurrence.slot as number);
  const shifted = (time: number): number => zone.timeAt(zone.wallAt(time) + shift);
  const spanFrom = (since: number): Span => ({
    since,
    before: isDate
      ? zone.timeAt(zone.wallAt(since) + zone.wallAt(to.before) - zone.wallAt(to.since))
      : since + to.before - to.since,
  });
  for (const rule of rulesOf(master)) shiftRule(rule, start, shift);
  for (const override of series.overrides) {
    const slot = series.slotOf(override);
    if (override === occurrence.component || series.occurrenceOf(override).since === slot)
      setSpan(series, override, spanFrom(shifted(slot)));
    setTime(override, "recurrence-id", like(start, shifted(slot)));
  }
  for (const name of ["exdate", "rdate"]) {
    const slots = master.getAllProperties(name).flatMap((each) => series.slotsIn(each));
    master.removeAllProperties(name);
    for (const slot of slots) master.addProperty(timeProperty(name, like(start, shifted(slot))));
  }
  setSpan(series, master, spanFrom(shifted(timeOfMoment(start))));
}

export function move(target: Target, to: Span, user: User): ICAL.Component[] {
  const { series, occurrence, isWhole } = target;
  const master = isWhole && occurrence.slot !== undefined ? series.master : undefined;
  const moved = master ? series.components : [componentFor(series, occurrence)];
  if (master) moveSeries(target, master, to);
  else setSpan(series, moved[0] as ICAL.Component, to);
  raiseSequence(series, moved);
  // An answer was to the old time.
  for (const component of moved) {
    for (const line of component.getAllProperties("attendee").filter((each) => !isUser(addressOf(each), user))) {
      line.setParameter("partstat", "NEEDS-ACTION");
      line.setParameter("rsvp", "TRUE");
    }
  }
  return moved;
}
