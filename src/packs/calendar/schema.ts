/** An event as a plan sees it. The package exports this type, so it must not lead to those of ical.js, which do not compile. */
import { z } from "zod";
import { text } from "../arguments.ts";

export const RESPONSES = ["accepted", "declined", "tentative"] as const;

export const eventSchema = z
  .object({
    id: text,
    title: text,
    start: text,
    end: text,
    all_day: z.boolean(),
    recurring: z.boolean(),
    busy: z.boolean(),
    response: z.enum(["own", "pending", ...RESPONSES]),
    organizer: text.nullable(),
    attendees: z.array(text),
    location: text,
    description: text,
  })
  .meta({ title: "Event" });

export type CalendarEvent = z.output<typeof eventSchema>;
