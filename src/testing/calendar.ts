/** A scenario's calendar. Runs that share a mailbox, as a conversation's turns do, share the calendar too. */
import { calendarPack } from "../packs/calendar/index.ts";
import { calendarFrom } from "../packs/calendar/memory-store.ts";
import type { CalendarStore } from "../packs/calendar/store.ts";
import type { Store, Tool, User } from "../tools/index.ts";
import type { Scenario } from "./scenario.ts";

const calendars = new WeakMap<Store, CalendarStore>();

export function calendarToolsOf({ calendar }: Scenario, user: User): readonly Tool[] {
  if (calendar === undefined) return [];
  const fresh = calendarFrom(calendar, user);
  return calendarPack(({ store }) => {
    if (!calendars.has(store)) calendars.set(store, fresh);
    return calendars.get(store) as CalendarStore;
  }).tools;
}
