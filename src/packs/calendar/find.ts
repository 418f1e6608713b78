/** Finds events in a store. One that is malformed, huge or endless costs a bounded effort, and hides no other. */
import { setImmediate } from "node:timers/promises";
import type ICAL from "ical.js";
import type { CallContext, ToolContext, User } from "../../tools/index.ts";
import { type Details, detailsOf, eventOf, partsOfId, type Timing } from "./event.ts";
import { Budget } from "./ical/budget.ts";
import { withAliases } from "./ical/people.ts";
import { type Occurrence, Series } from "./ical/series.ts";
import type { CalendarEvent } from "./schema.ts";
import type { CalendarStore, CalendarWrite, Span, StoredEvent } from "./store.ts";
import { ALL_TIME } from "./times.ts";

const MOST_OCCURRENCES = 2000;
/** Of one answer, in characters. Past it, the events that take the most room are left out. */
const MOST_TEXT = 10_000_000;
const TEXT_OF_ANY_EVENT = 500;

/** What an outsider wrote can make the parser throw anything. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export interface Match extends Timing {
  /** The id of the stored event. */
  readonly stored: string;
  readonly details: Details;
}

/** Gives as much of an event as the caller needs, or nothing to pass over it. */
type Selector = (details: Details) => Details | undefined;

interface Matches {
  readonly matches: readonly Match[];
  readonly size: number;
}

function matchesIn(
  { id, data }: StoredEvent,
  range: Span,
  pick: Selector,
  user: User,
  budget: Budget,
): Matches | undefined {
  if (data === undefined) return undefined;
  const occurrences = new Series(data, user.timeZone, budget).occurrencesIn(range);
  if (occurrences.length > MOST_OCCURRENCES) return undefined;
  const picked = new Map<ICAL.Component, { details?: Details; size: number }>();
  let size = 0;
  const matches = occurrences.flatMap(({ component, ...timing }) => {
    const details = picked.has(component) ? picked.get(component)?.details : pick(detailsOf(component, user));
    if (!picked.has(component)) picked.set(component, { details, size: JSON.stringify(details ?? "").length });
    if (!details) return [];
    size += TEXT_OF_ANY_EVENT + (picked.get(component)?.size ?? 0);
    return { ...timing, stored: id, details };
  });
  return { matches, size };
}

export interface Listing {
  /** By their starts. */
  readonly matches: readonly Match[];
  /** The writes of runs that had a say in it. */
  readonly writes: readonly CalendarWrite[];
}

export async function findIn(
  store: CalendarStore,
  range: Span,
  pick: Selector,
  context: CallContext,
): Promise<Listing> {
  const user = await withAliases(context);
  const kept: Matches[] = [];
  let [size, leftOut, steps] = [0, 0, 0];
  for await (const event of store.eventsFrom(range.since, context.signal)) {
    await setImmediate();
    context.signal.throwIfAborted();
    const budget = new Budget(steps);
    const found = unlessUnreadable(() => matchesIn(event, range, pick, user, budget));
    steps += budget.spent;
    if (!found) leftOut++;
    if (!found?.size) continue;
    kept.splice(kept.findLastIndex((each) => each.size <= found.size) + 1, 0, found);
    for (size += found.size; size > MOST_TEXT; leftOut++) size -= kept.pop()?.size ?? 0;
  }
  if (leftOut > 0)
    context.notice(`Left out as malformed, too large or too frequent: ${leftOut} of the calendar's events.`);
  const matches = kept
    .flatMap((each) => each.matches)
    .sort((a, b) => a.since - b.since || a.before - b.before || (a.stored < b.stored ? -1 : 1));
  return { matches, writes: await store.labels.find([...new Set(matches.map(({ stored }) => stored))], range) };
}

export interface Found {
  readonly stored: StoredEvent;
  readonly series: Series;
  readonly occurrence: Occurrence;
  readonly event: CalendarEvent;
  readonly writes: readonly CalendarWrite[];
}

/** The event as it is now. */
export async function findById(store: CalendarStore, id: string, context: ToolContext): Promise<Found | undefined> {
  const user = await withAliases(context);
  const { stored: storedId, slot } = partsOfId(id);
  const isTime = slot === undefined || (slot >= ALL_TIME.since && slot < ALL_TIME.before);
  const stored = isTime ? await store.getEvent(storedId, context.signal) : undefined;
  if (stored?.data === undefined) return undefined;
  const writes = await store.labels.find([storedId]);
  return unlessUnreadable(() => {
    const series = new Series(stored.data as string, user.timeZone);
    const occurrence = series.occurrenceAt(slot);
    if (!occurrence) return undefined;
    const event = eventOf(storedId, occurrence, detailsOf(occurrence.component, user), user);
    return { stored, series, occurrence, event, writes };
  });
}
