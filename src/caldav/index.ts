/** The calendar pack's store, on a CalDAV server. */
import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { MemoryLabels } from "../packs/calendar/memory-store.ts";
import type { CalendarLabels, CalendarStore, EventChange, StoredEvent } from "../packs/calendar/store.ts";
import { DAY, wallText } from "../packs/calendar/times.ts";
import { ToolError } from "../tools/index.ts";
import { type Calendars, discover } from "./discover.ts";
import { failureOf, NAMESPACES, Server } from "./server.ts";

export interface CalDavOptions {
  /** That of one calendar. With the server's or the user's, all of the user's own calendars are read. */
  readonly url: string;
  /** The `Authorization` header, which is asked for before each request. */
  authorization(): string | Promise<string>;
  /** Where the labels of what runs write are kept. Default: in memory. */
  readonly labels?: CalendarLabels;
}

const DISCOVERY_LASTS_MS = 5 * 60_000;
const WANTED = "<prop><getetag/><c:calendar-data/></prop>";
const ID = /^[0-9a-f]{24}$/;

/** A server names an event after its UID, which its author chose. Servers differ in what they escape. */
const idOf = (url: URL): string =>
  hash("sha256", url.pathname.replace(/%[0-7][0-9a-f]/gi, decodeURIComponent), "hex").slice(0, 24);

class CalDavCalendar implements CalendarStore {
  readonly labels: CalendarLabels;
  private readonly server: Server;
  private readonly urls = new LRUCache<string, URL>({ maxSize: 2000, sizeCalculation: () => 1 });
  private known: { readonly calendars: Calendars; readonly until: number } | undefined;

  constructor(options: CalDavOptions) {
    this.server = new Server(options.url, () => options.authorization());
    this.labels = options.labels ?? new MemoryLabels();
  }

  private async calendars(signal: AbortSignal): Promise<Calendars> {
    if (!this.known || this.known.until < Date.now())
      this.known = { calendars: await discover(this.server, signal), until: Date.now() + DISCOVERY_LASTS_MS };
    return this.known.calendars;
  }

  private remember(url: URL): string {
    const id = idOf(url);
    this.urls.set(id, url);
    return id;
  }

  private async urlOf(id: string, signal: AbortSignal): Promise<URL | undefined> {
    if (!ID.test(id) || this.urls.has(id)) return this.urls.get(id);
    for (const calendar of (await this.calendars(signal)).urls) {
      const found = (await this.server.properties(calendar, 1, "<getetag/>", signal)).find(
        ({ url }) => idOf(url) === id,
      );
      if (found) return this.urls.get(this.remember(found.url));
    }
    return undefined;
  }

  private async *report(calendar: URL, body: string, signal: AbortSignal): AsyncIterable<StoredEvent> {
    for await (const { url, properties } of this.server.query(calendar, "REPORT", 1, body, signal)) {
      const [etag, data] = [properties.get("getetag"), properties.get("calendar-data")];
      if (etag && data !== "") yield { id: this.remember(url), etag, data };
    }
  }

  async schedules(signal: AbortSignal): Promise<boolean> {
    return (await this.calendars(signal)).schedules;
  }

  /**
   * The range has no end. With one, the server would have to expand each series, and a hostile rule could keep it busy
   * for minutes. It starts a day early, since the server does not know in which zone the user's dates are.
   */
  async *eventsFrom(since: number, signal: AbortSignal): AsyncIterable<StoredEvent> {
    const range = `<c:time-range start="${wallText(since - DAY).replace(/[-:]/g, "")}Z"/>`;
    const filter = `<c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">${range}</c:comp-filter></c:comp-filter>`;
    const query = `<c:calendar-query ${NAMESPACES}>${WANTED}<c:filter>${filter}</c:filter></c:calendar-query>`;
    for (const calendar of (await this.calendars(signal)).urls) yield* this.report(calendar, query, signal);
  }

  async getEvent(id: string, signal: AbortSignal): Promise<StoredEvent | undefined> {
    const url = await this.urlOf(id, signal);
    if (!url) return undefined;
    const href = `<href>${url.pathname.replaceAll("&", "&amp;")}</href>`;
    const query = `<c:calendar-multiget ${NAMESPACES}>${WANTED}${href}</c:calendar-multiget>`;
    for await (const event of this.report(new URL(".", url), query, signal)) if (event.id === id) return event;
    return undefined;
  }

  async idFor(uid: string, signal: AbortSignal): Promise<string> {
    return this.remember(new URL(`${encodeURIComponent(uid)}.ics`, (await this.calendars(signal)).urls[0]));
  }

  async putEvent({ id, etag, data }: EventChange, signal: AbortSignal): Promise<"stale" | { etag?: string }> {
    const url = await this.urlOf(id, signal);
    if (!url) throw new ToolError({ code: "no_event" });
    const headers = {
      ...(etag === undefined ? { "if-none-match": "*" } : { "if-match": etag }),
      ...(data !== undefined && { "content-type": "text/calendar; charset=utf-8" }),
    };
    const response = await this.server.request(url, {
      method: data === undefined ? "DELETE" : "PUT",
      headers,
      body: data,
      signal,
    });
    await response.body?.cancel();
    const { ok, status } = response;
    if (ok) return { etag: response.headers.get("etag") ?? undefined };
    if (status === 412 || (status === 404 && etag !== undefined)) return "stale";
    // A server that fails may have stored the event, and invited people.
    throw status >= 500 ? new Error(`The calendar server answered a write with HTTP ${status}.`) : failureOf(response);
  }
}

/**
 * @example
 * createRuntime({ user, store, calendar: caldavCalendar({ url, authorization: () => "Bearer …" }) });
 */
export const caldavCalendar = (options: CalDavOptions): CalendarStore => new CalDavCalendar(options);
