import type { ComponentChildren, VNode } from "preact";
import { fromNow } from "../words/format.ts";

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

/** One click selects all of it. */
export const Id = ({ id }: { id: string }): VNode => <code class="id">{id}</code>;
