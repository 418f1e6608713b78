/** Finds a user's calendars from the URL of one, of their principal, or of the server (RFC 4791, 5397 and 6638). */
import { ToolError } from "../tools/index.ts";
import type { Resource } from "./multistatus.ts";
import { failureOf, type Server, unavailable } from "./server.ts";

export interface Calendars {
  /** New events go into the first. */
  readonly urls: readonly URL[];
  readonly schedules: boolean;
}

const KIND = "<resourcetype/><c:supported-calendar-component-set/>";
const COMPONENTS = "supported-calendar-component-set";

const holdsEvents = ({ properties }: Resource): boolean =>
  properties.has("resourcetype/calendar") &&
  (properties.has(`${COMPONENTS}/VEVENT`) || ![...properties.keys()].some((key) => key.startsWith(`${COMPONENTS}/`)));

const asFolder = (url: URL): URL => new URL(url.pathname.replace(/\/?$/, "/"), url);

async function calendarUrls(server: Server, signal: AbortSignal): Promise<URL[]> {
  /** Follows a property that holds a URL. */
  async function follow(from: URL | undefined, element: string): Promise<URL | undefined> {
    const [resource] = from ? await server.properties(from, 0, `<${element}/>`, signal) : [];
    const href = resource?.properties.get(element.replace("c:", ""));
    return resource && href ? server.resolve(href, resource.url) : undefined;
  }
  const [given] = await server.properties(server.url, 0, KIND, signal);
  if (given && holdsEvents(given)) return [given.url];

  const principal = (await follow(server.url, "current-user-principal")) ?? server.url;
  const home = await follow(principal, "c:calendar-home-set");
  const inHome = home ? await server.properties(home, 1, `${KIND}<owner/>`, signal) : [];
  // A colleague's calendar that is shared with the user says nothing of when the user is free.
  const isOwn = ({ properties, url }: (typeof inHome)[number]): boolean =>
    asFolder(new URL(properties.get("owner") || principal, url)).href === asFolder(principal).href;
  const urls = inHome.filter((each) => holdsEvents(each) && isOwn(each)).map(({ url }) => asFolder(url));
  const preferred =
    urls.length > 1 &&
    (await follow(await follow(principal, "c:schedule-inbox-URL"), "c:schedule-default-calendar-URL"));
  const rank = (url: URL): string => (preferred && url.href === asFolder(preferred).href ? "" : url.href);
  return urls.sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
}

export async function discover(server: Server, signal: AbortSignal): Promise<Calendars> {
  const urls = (await calendarUrls(server, signal)).map(asFolder);
  if (!urls[0]) throw new ToolError({ code: "no_calendar" });
  const options = await server.request(urls[0], { method: "OPTIONS", signal }).catch(unavailable);
  await options.body?.cancel();
  // Without this answer, people would be told twice or not at all.
  if (!options.ok) throw failureOf(options);
  return { urls, schedules: /(^|,)\s*calendar-auto-schedule\s*(,|$)/i.test(options.headers.get("dav") ?? "") };
}
