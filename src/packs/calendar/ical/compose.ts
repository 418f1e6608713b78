/** Writes the lines of an event. */
import ICAL from "ical.js";
import { wallText } from "../times.ts";
import { type Moment, timeOfMoment } from "./series.ts";
import { UTC } from "./zones.ts";

export const TEXT_PROPERTIES = { title: "summary", location: "location", description: "description" } as const;

export type Texts = Readonly<Partial<Record<keyof typeof TEXT_PROPERTIES, string>>>;

export const copyOf = (component: ICAL.Component): ICAL.Component =>
  new ICAL.Component(structuredClone(component.jCal));

export const textOfCalendar = (calendar: ICAL.Component): string => `${calendar.toString()}\r\n`;

export function newCalendar(components: readonly ICAL.Component[]): ICAL.Component {
  const calendar = new ICAL.Component("vcalendar");
  calendar.addPropertyWithValue("version", "2.0");
  calendar.addPropertyWithValue("prodid", "-//camel-runtime//EN");
  for (const component of components) calendar.addSubcomponent(component);
  return calendar;
}

export const jCalValue = ({ wall, zone, isDate }: Moment): string =>
  isDate ? wallText(wall).slice(0, 10) : `${wallText(wall)}${zone === UTC ? "Z" : ""}`;

export const timeProperty = (name: string, moment: Moment): ICAL.Property =>
  new ICAL.Property([
    name,
    moment.tzid ? { tzid: moment.tzid } : {},
    moment.isDate ? "date" : "date-time",
    jCalValue(moment),
  ]);

export function setTime(component: ICAL.Component, name: string, moment: Moment): void {
  component.removeAllProperties(name);
  component.addProperty(timeProperty(name, moment));
}

export const inUtc = (time: number): Moment => ({ wall: time, zone: UTC, isDate: false });

/** The time, written as `model` is. The second of two hours that a clock shows alike can be written only in UTC. */
export function like(model: Moment, time: number): Moment {
  const moment = { ...model, wall: model.zone.wallAt(time) };
  return model.isDate || timeOfMoment(moment) === time ? moment : inUtc(time);
}

export const personProperty = (name: string, address: string, parameters: object = {}): ICAL.Property =>
  new ICAL.Property([name, { ...parameters }, "cal-address", `mailto:${address}`]);

/** ical.js escapes a line feed, but a lone carriage return would end the line for some readers. */
export function setText(component: ICAL.Component, name: string, text: string): void {
  const clean = text.replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n").replace(/[^\P{Cc}\n\t]|[\ufffe\uffff]/gu, "");
  component.updatePropertyWithValue(name, clean.toWellFormed());
}

export interface NewEvent extends Texts {
  readonly uid: string;
  readonly start: Moment;
  readonly end: Moment;
  readonly organizer?: string | undefined;
  readonly attendees: readonly string[];
}

export function newEvent({ uid, start, end, organizer, attendees, ...texts }: NewEvent, now: string): ICAL.Component {
  const event = new ICAL.Component("vevent");
  setText(event, "uid", uid);
  setTime(event, "dtstamp", inUtc(Date.parse(now)));
  setTime(event, "dtstart", start);
  setTime(event, "dtend", end);
  for (const [field, name] of Object.entries(TEXT_PROPERTIES)) {
    const text = texts[field as keyof Texts];
    if (text !== undefined) setText(event, name, text);
  }
  if (organizer) event.addProperty(personProperty("organizer", organizer));
  for (const address of attendees) {
    const answer = address === organizer ? { partstat: "ACCEPTED" } : { partstat: "NEEDS-ACTION", rsvp: "TRUE" };
    event.addProperty(personProperty("attendee", address, answer));
  }
  return event;
}
