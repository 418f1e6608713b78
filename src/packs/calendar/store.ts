/** What the calendar tools ask of the place where events are kept. It deals in iCalendar text, and reads none of it. */
import type { StoredLabel, ToolContext } from "../../tools/index.ts";

/** An event with more iCalendar text than this is left out of a list. */
export const LONGEST_EVENT = 5_000_000;

/** One event, or one series with its exceptions. */
export interface StoredEvent {
  /** The store's own word for it. Plans trust it, so it holds nothing that the event's author chose. */
  readonly id: string;
  readonly etag: string;
  /** Missing if it is longer than `LONGEST_EVENT`. */
  readonly data?: string;
}

/** In milliseconds since 1970. `since` is inclusive and `before` is not. */
export interface Span {
  readonly since: number;
  readonly before: number;
}

/** One write of a run. Its span covers the times that the write filled or freed. */
export interface CalendarWrite extends Span {
  readonly id: string;
  /** An answer changes no times, and unless it declines or takes that back, leaves the user as busy as before. */
  readonly changes: "times" | "busy" | "response";
  readonly decision: StoredLabel;
  /** If an outsider's text gave the times: the clock of the run that wrote them. */
  readonly timedByOutsiderAt?: string;
  /** If the run wrote the event's text: its label, and a digest by which to tell that nobody has changed it. */
  readonly text?: { readonly label: StoredLabel; readonly digest: string };
}

/** L10. Labels are kept apart from the events, where attendees would read them and outsiders could forge them. */
export interface CalendarLabels {
  add(write: CalendarWrite): Promise<void>;
  /** The writes to these events, and any others that overlap the span. */
  find(ids: readonly string[], span?: Span): Promise<CalendarWrite[]>;
}

/** One user's events. A read that fails, and a write that did nothing, throw a `ToolError`. */
export interface CalendarStore {
  readonly labels: CalendarLabels;
  /** Whether the server itself tells attendees and organisers of each write. */
  schedules(signal: AbortSignal): Promise<boolean>;
  /** At least the events that end after this time. */
  eventsFrom(since: number, signal: AbortSignal): AsyncIterable<StoredEvent>;
  /** An id is any text that a plan made up, so an unknown one finds nothing. */
  getEvent(id: string, signal: AbortSignal): Promise<StoredEvent | undefined>;
  /** The id under which to put a new event with this UID. */
  idFor(uid: string, signal: AbortSignal): Promise<string>;
  /**
   * Replaces the version `etag`, or with none creates the event. With no `data` it deletes it. If another version is
   * there, it does nothing and gives "stale". Otherwise it gives the new ETag, if it knows it.
   */
  putEvent(event: EventChange, signal: AbortSignal): Promise<"stale" | { readonly etag?: string }>;
}

/** Gives the calendar of the user on whose behalf a tool is called. */
export type CalendarOf = (context: ToolContext) => CalendarStore | Promise<CalendarStore>;

export type EventChange = Partial<StoredEvent> & Pick<StoredEvent, "id">;

/** Each says that the call did nothing. A store throws the first three, as `new ToolError({ code })`. */
export const CALENDAR_ERRORS = {
  no_calendar: "The user has connected no calendar.",
  refused: "The calendar server refused the request.",
  unavailable: "The calendar server could not be read.",
  no_event: "There is no such event.",
  not_organizer: "Only its organizer can move or cancel this event. The user can decline it.",
  not_invited: "This event is the user's own, and no invitation.",
  changed: "The event has changed in the meantime.",
  fixed_rule: "This series repeats by a rule that cannot be moved so. Move one occurrence.",
  too_complex: "This event is too large or too irregular to change from here.",
  bad_time: "Times are in ISO form, an end comes after its start, and a range is at most 400 days.",
} as const;
