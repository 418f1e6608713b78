/**
 * An outsider can plant an event that names the user as its organiser. To move or cancel it would then send their text, in
 * the user's name, to the people whom they listed. So unless a run wrote the text, which the policy has then judged, our
 * own mail defuses its links, and P9 asks before more than a heading of it leaves.
 */
import { hash } from "node:crypto";
import type ICAL from "ical.js";
import { domainOf, makeLinksInert } from "../../../policies/index.ts";
import type { Reference, User } from "../../tools/index.ts";
import { holdsLink } from "../mail/letter.ts";
import { textsOf } from "./event.ts";
import { TEXT_PROPERTIES, type Texts } from "./ical/compose.ts";
import { addressesOf } from "./ical/people.ts";
import type { Method } from "./messages.ts";
import type { CalendarWrite } from "./store.ts";

type Writes = readonly Pick<CalendarWrite, "text">[];

/** A way into a video call, on a host and path where its maker alone decides what is shown. */
const MEETING_LINK =
  /^https:\/\/(meet\.google\.com\/[a-z-]+$|([a-z0-9-]+\.)?zoom\.us\/j\/\d+(\?pwd=[\w.-]+)?$|teams\.microsoft\.com\/(l\/meetup-join|meet)\/(?!.*(\.\.|%2e|\\)))/i;

export const digestOf = (component: ICAL.Component): string =>
  hash(
    "sha256",
    JSON.stringify([textsOf(component), addressesOf(component.getAllProperties("attendee"))]),
    "base64url",
  );

function isWrittenByRun(component: ICAL.Component, writes: Writes): boolean {
  const digest = digestOf(component);
  return writes.some(({ text }) => text?.digest === digest);
}

const WORD = /[^\s<>"]+/g;

/** For our own mail. */
export function textsToSend(component: ICAL.Component, method: Method, writes: Writes, user: User): Texts {
  const all = textsOf(component);
  const texts = method === "REQUEST" ? all : { title: all.title };
  if (isWrittenByRun(component, writes)) return texts;
  const inside = user.domains ?? [domainOf(user.address)];
  const defuse = (text: string): string => {
    const meetings = new Set(text.match(WORD)?.filter((word) => MEETING_LINK.test(word)));
    return makeLinksInert(text, meetings, (address) => inside.includes(domainOf(address)));
  };
  return Object.fromEntries(Object.entries(texts).map(([field, text]) => [field, defuse(text)]));
}

const TEXTS = Object.values(TEXT_PROPERTIES);
/** Calendar programs show these too, and a server passes them on. */
const EXTRAS = ["url", "attach", "comment", "conference", "x-alt-desc"];

/** In characters, for all of an event's texts together. A reply repeats as much of a forged mail, in its subject. */
const LONGEST_HEADING = 100;

const textsIn = (component: ICAL.Component, names: readonly string[]): string[] =>
  names.flatMap((name) => component.getAllProperties(name)).map(({ jCal }) => String(jCal[3]));

/** What the rules must know of the text that leaves with a change to these components. */
export function passedOn(
  components: readonly ICAL.Component[],
  method: Method,
  serverSchedules: boolean,
  writes: Writes,
): Pick<Reference, "holdsLinks" | "unattributed"> & { readonly texts: string[] } {
  const own = serverSchedules || method === "REQUEST" ? TEXTS : [TEXT_PROPERTIES.title];
  const extras = serverSchedules ? EXTRAS : [];
  const texts = components.flatMap((each) => textsIn(each, [...own, ...extras]));
  const unjudged = components.flatMap((each) =>
    textsIn(each, isWrittenByRun(each, writes) ? extras : [...own, ...extras]),
  );
  // The occurrences of a series repeat its text.
  const words = [...new Set(unjudged)].join("\n").replace(WORD, (word) => (MEETING_LINK.test(word) ? "" : word));
  const isLetter = words.length > LONGEST_HEADING || (serverSchedules && holdsLink(words, () => true));
  return {
    texts,
    // Our own mail keeps a link only in an update.
    holdsLinks: (serverSchedules || method === "REQUEST") && holdsLink(texts.join("\n"), () => false),
    // An answer goes to the organiser, as their event.
    unattributed: method !== "REPLY" && isLetter,
  };
}
