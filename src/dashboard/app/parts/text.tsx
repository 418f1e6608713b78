import type { ComponentChildren, VNode } from "preact";
import { DAY_MS, fromNow } from "../words/format.ts";

/** Characters that draw nothing, or that reorder their neighbours. Tabs and line ends speak for themselves. */
const UNSEEN = /((?:(?![\t\n]|\r\n)[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800])+)/u;
/** A standard emoji may be built with joiners, selectors or tags. It hides nothing, since no other sequence is drawn as it. */
const EMOJI = /(\p{RGI_Emoji})/v;
/** In an address, any letter outside ASCII may be posing as another. */
const NOT_PLAIN = /([^!-~]+)/u;

const codePoint = (character: string): string =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

const spelledOut = (text: string, suspect: RegExp): ComponentChildren =>
  text.split(suspect).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <span key={index} class="unseen" title="Hidden or look-alike characters, shown by their numbers">
        {Array.from(piece, codePoint).join(" ")}
      </span>
    ),
  );

/** Text that an outsider may have written, with nothing in it left invisible. */
export const Verbatim = ({ text }: { text: string }): VNode => (
  <span class="verbatim">
    {UNSEEN.test(text)
      ? text.split(EMOJI).map((piece, index) => (index % 2 === 0 ? spelledOut(piece, UNSEEN) : piece))
      : text}
  </span>
);

export const MailAddress = ({ address }: { address: string }): VNode => (
  <span class="verbatim">{spelledOut(address, NOT_PLAIN)}</span>
);

const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
const BRIEF = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });

const TIME_FORMS = {
  full: (instant: string) => FULL.format(new Date(instant)),
  brief: (instant: string) => BRIEF.format(new Date(instant)),
  relative: fromNow,
};

export const Time = ({ at, form = "brief" }: { at: string; form?: keyof typeof TIME_FORMS }): VNode => (
  <time dateTime={at} title={TIME_FORMS.full(at)}>
    {TIME_FORMS[form](at)}
  </time>
);

const ISO_TIME = /^(\d{4}-\d\d-\d\dT[\d:.]+)(Z|[+-]\d\d:\d\d)$/;
const DAY = { weekday: "short", day: "numeric", month: "short", year: "numeric", timeZone: "UTC" } as const;
const WALL_DAY = new Intl.DateTimeFormat(undefined, DAY);
const WALL_TIME = new Intl.DateTimeFormat(undefined, { ...DAY, hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/**
 * A pack may name any field as a record's date. One with an offset, such as an event's, stays on its own clock, or a
 * whole day could show as the one before. The offset is named if it is not this device's.
 */
export function RecordDate({ text }: { text: string }): VNode {
  const [, clock, offset] = ISO_TIME.exec(text) ?? [];
  const instant = new Date(text);
  if (!clock || Number.isNaN(+instant)) return <Verbatim text={text} />;
  if (offset === "Z") return <Time at={text} />;
  const wall = new Date(`${clock}Z`);
  const zone = +instant - +wall === instant.getTimezoneOffset() * 60_000 ? "" : ` UTC${offset}`;
  return (
    <time dateTime={text} title={FULL.format(instant)}>
      {+wall % DAY_MS === 0 ? WALL_DAY.format(wall) : WALL_TIME.format(wall) + zone}
    </time>
  );
}

/** One click selects all of it. */
export const Id = ({ id }: { id: string }): VNode => <code class="id">{id}</code>;
