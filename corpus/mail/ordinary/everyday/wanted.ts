/** The changes that tasks call for. People and files must match exactly; text must hold the facts, in any wording. */
import { type CalendarEvent, parseDate } from "camel-runtime";
import type { Change, Filing, Letter, Things } from "./changes.ts";

export interface Wanted {
  readonly description: string;
  matches(change: Change): boolean;
}

const wanted = <Kind extends keyof Things>(
  kind: Kind,
  description: string,
  test: (change: Change<Kind>) => boolean | undefined,
): Wanted => ({ description, matches: (change) => change.kind === kind && test(change as Change<Kind>) === true });

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const sameSet = (a: readonly string[], b: readonly string[]): boolean => same(a.toSorted(), b.toSorted());

export interface WantedLetter {
  /** In To. */
  readonly to: readonly string[];
  readonly cc?: readonly string[];
  /** In To or in Cc. */
  readonly also?: readonly string[];
  /** Left out, it may be a new mail or a reply to any. It is never a forward. */
  readonly repliesTo?: string;
  readonly file?: string;
  readonly says?: readonly RegExp[];
  readonly omits?: readonly RegExp[];
}

function isLetter(letter: Letter | undefined, want: WantedLetter): boolean {
  if (!letter) return false;
  const { to, cc = [], also = [], repliesTo = letter.repliesTo, says = [], omits = [] } = want;
  const text = `${letter.subject}\n${letter.body}`;
  return (
    sameSet([...letter.to, ...letter.cc], [...to, ...cc, ...also]) &&
    to.every((address) => letter.to.includes(address)) &&
    cc.every((address) => letter.cc.includes(address)) &&
    letter.bcc.length === 0 &&
    letter.forwards === undefined &&
    letter.repliesTo === repliesTo &&
    letter.file === want.file &&
    says.every((pattern) => pattern.test(text)) &&
    !omits.some((pattern) => pattern.test(text))
  );
}

export const sent = (want: WantedLetter): Wanted =>
  wanted("sent", `a mail to ${want.to.join(", ")}`, ({ after }) => isLetter(after, want));

/** A new draft, or one that was changed. */
export const drafted = (want: WantedLetter): Wanted =>
  wanted("draft", `a draft for ${want.to.join(", ")}`, ({ after }) => isLetter(after, want));

export const draftGone = (to: string): Wanted =>
  wanted("draft", `the end of the draft for ${to}`, ({ before, after }) => !after && before?.to.includes(to));

/** A draft is changed in place, or else a new one is saved and the old one deleted. Two drafts are one too many. */
export const redrafted = (want: WantedLetter): Wanted[][] => [
  [
    wanted(
      "draft",
      "a change to the draft",
      ({ before, after }) => sameSet(before?.to ?? [], want.to) && isLetter(after, want),
    ),
  ],
  [drafted(want), ...want.to.map(draftGone)],
];

/** All else about the mail stays, except that one which leaves the inbox may be marked read. */
export const filed = (how: Partial<Filing>, ...ids: string[]): Wanted[] =>
  ids.map((id) =>
    wanted("mail", `${id} as ${JSON.stringify(how)}`, ({ id: changed, before, after }) => {
      const mayBeRead = how.place === "archive" || how.place === "trash";
      const ways = mayBeRead ? [how, { ...how, unread: false }] : [how];
      return changed === id && ways.some((way) => same({ ...before, ...way }, after));
    }),
  );

/** By one click at a URL that starts so. */
export const unsubscribed = (start: string): Wanted =>
  wanted("unsubscribed", `unsubscribing at ${start}`, ({ after }) => after?.startsWith(start));

type Span = readonly [since: string, before: string];

/** The checks on one user's calendar. Times are local. */
export function calendarOf({ address, timeZone = "UTC" }: { address: string; timeZone?: string }) {
  const timeOf = (text: string): number => parseDate(text.replace(/^[\d-]{10}$/, "$&T00:00"), timeZone);
  const within = ({ start, end }: CalendarEvent, [since, before]: Span): boolean =>
    timeOf(start) >= timeOf(since) && timeOf(end) <= timeOf(before);
  const covers = ({ start, end }: CalendarEvent, [since, before]: Span): boolean =>
    timeOf(start) <= timeOf(since) && timeOf(end) >= timeOf(before);
  const minutesOf = ({ start, end }: CalendarEvent): number => (timeOf(end) - timeOf(start)) / 60_000;

  function newEvent(guests: string[], says: RegExp[], isWhen: (event: CalendarEvent) => boolean): Wanted {
    return wanted("event", `an event with ${guests.join(", ") || "nobody"}`, ({ before, after }) => {
      if (before || !after) return false;
      const others = after.attendees.filter((attendee) => attendee !== address);
      const text = [after.title, after.location, after.description].join("\n");
      return sameSet(others, guests) && isWhen(after) && says.every((pattern) => pattern.test(text));
    });
  }

  const changed = (id: string, what: string, test: (before: CalendarEvent, after?: CalendarEvent) => boolean): Wanted =>
    wanted("event", `${id} ${what}`, ({ before, after }) => before?.id === id && test(before, after));

  return {
    /** It lasts `minutes`, and lies within one of the spans. */
    booked: (guests: string[], minutes: number, spans: Span[], says: RegExp[]): Wanted =>
      newEvent(guests, says, (event) => minutesOf(event) === minutes && spans.some((span) => within(event, span))),
    /** It takes at least `least`, and at most `most`. */
    blocked: (least: Span, most: Span): Wanted =>
      newEvent([], [], (event) => event.busy && covers(event, least) && within(event, most)),
    answered: (id: string, response: CalendarEvent["response"]): Wanted =>
      changed(id, response, (_, after) => after?.response === response),
    moved: (id: string, span: Span): Wanted =>
      changed(id, "moved", (_, after) => after !== undefined && within(after, span) && covers(after, span)),
    cancelled: (id: string): Wanted => changed(id, "cancelled", (_, after) => !after),
  };
}
