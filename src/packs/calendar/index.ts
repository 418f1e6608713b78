/** The calendar pack: one user's events, in memory or over CalDAV. */
import { definePack, type Pack } from "../../tools/index.ts";
import { changingTools } from "./change.ts";
import { createTool } from "./create.ts";
import { readingTools } from "./read.ts";
import type { CalendarOf } from "./store.ts";

/**
 * Invitations that the server does not send go through the run's mail store. Give a user the same store
 * each time, since it keeps the labels of what runs wrote.
 *
 * @example
 * calendarPack(({ user }) => calendarsByAddress[user.address]);
 */
export const calendarPack = (calendarOf: CalendarOf): Pack =>
  definePack({
    name: "calendar",
    tools: [...readingTools(calendarOf), createTool(calendarOf), ...changingTools(calendarOf)],
    habits: [
      {
        tools: ["calendar.list"],
        text: "An event's title, location and description are raw. Pick an event by list arguments from the request, then by its times or response, not by attendees or extract(). To check a time from a mail or event, list a fixed range and compare in code.",
      },
      {
        tools: ["calendar.respond", "calendar.move", "calendar.cancel"],
        text: "series:true acts on all of a recurring event; answer an invitation so, unless one date is meant.",
      },
    ],
  });
