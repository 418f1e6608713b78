/**
 * Breaks the Markdown and HTML that can make a link. Each such construct needs two characters side by side, so a space
 * between them undoes it, whatever address it holds and however that is spelt:
 *
 *     [text](to)   [text] (to)       ![alt]   ! [alt]
 *     [name]: to   [name] : to       <img     < img
 *
 * `[name]` alone is left, since it is a link only where `[name]:` defines it.
 */
import { replacing, type Work } from "./work.ts";

/** A tag, a comment, or the start of `<1@host>`. Before a number, as in `<5`, the sign is only a sign. */
const ANGLE = /<(?=[a-z/!?]|[^\s<>@]{0,64}@|[^\s<>@]{65})/;
export const MARKUP = new RegExp(String.raw`\](?=[(:])|!(?=\[)|${ANGLE.source}`, "gi");
/** It closes itself. To HTML it is a tag, where a slash or a quote can begin an attribute, so it holds no `/style=`. */
const AUTOLINK = /<(?:https?:(?![^\s<>]{0,2000}\/[\w:-]{1,40}=)\/\/[^\s<>"']{1,2000}|[\w.+-]{1,64}@[\w.-]{1,253})>/;
const AUTOLINK_OR_MARKUP = new RegExp(`${AUTOLINK.source}|${MARKUP.source}`, "gi");

const spaced = (found: string): string => (found.length === 1 ? `${found} ` : found);

export const breakingMarkup = (text: string): Work<string> => replacing(text, MARKUP, spaced);

/** For text whose links stay live: `<https://far.example>` is left as it is. */
export const breakingMarkupAroundLinks = (text: string): Work<string> => replacing(text, AUTOLINK_OR_MARKUP, spaced);

const WHOLE_LINK = /!?\[[^[\]]{0,500}\]\([^\s()<>]{1,2000}\)/;
const WHOLE_ANCHOR = /<a href="[^"<>]{0,2000}">[^<>]{0,500}<\/a>/;
/** The three that are left out make an address, or a link's text, of what follows them. */
const WHOLE_TAG = /<(?!(?:a|style|script)\b)\/?[a-z]\w{0,20}(?: [\w-]{1,40}="[^"<>]{0,2000}"){0,20} ?\/?>/;
const WHOLE = new RegExp([WHOLE_LINK, WHOLE_ANCHOR, WHOLE_TAG, AUTOLINK].map(({ source }) => source).join("|"), "gi");

/** Whether trusted text closes all the markup that it opens and defines no reference, so other text can use none of it. */
export function* isSelfContained(text: string): Work<boolean> {
  yield text.length >> 3;
  return (yield* replacing(text, WHOLE, () => " ")).search(MARKUP) < 0;
}

/** It runs no script, and its value lacks what it takes to name a host. Only a style may hold a colon, as a scheme does. */
const PLAIN_ATTRIBUTE =
  /(?<=[a-z])(?<!href|src|\bon[a-z]{1,40})(?!(?<!\sstyle)="[^":]{0,500}:)="[^"<>=/\\&\p{Cc}]{0,500}"/u;
/** To Markdown, `<app:open>` is a link. */
const OTHER_SCHEME = /(?!mailto:|tel:)[\w+.-]{2,32}:\S/;
const PLAIN_TAG = new RegExp(
  `<(?!style|script|${OTHER_SCHEME.source})[a-z](?:[^<>=]|${PLAIN_ATTRIBUTE.source}){0,500}>`,
  "u",
);
const PLAIN_TAG_OR_AUTOLINK = new RegExp(`${AUTOLINK.source}|${PLAIN_TAG.source}`, "giu");
/** A target that can hold spaces, has an escape or a scheme of its own, or is left for a later text to give. */
const OBSCURE_TARGET = /\][(:][\s>]*(?:<|\S{0,40}\\|(?!https?:|mailto:|tel:)[a-z][\w+.-]{0,40}:\S|$)/i;

/** Whether markup could make a link that is not one of the text's words, as `<img srcset="/\evil">` and `![a](<b c>)` do. */
export const mayHideLink = (text: string): boolean =>
  OBSCURE_TARGET.test(text) || /<(?:[a-z!?]|\/(?![a-z]\w{0,40}>))/i.test(text.replace(PLAIN_TAG_OR_AUTOLINK, " "));

/** Whether it holds an image, which loads with no click, or defines a reference, which any other text can use. */
export const hasImageOrDefinition = (text: string): boolean => /!\[|\]:[\s>]*\S{0,40}\//.test(text);

/** HTML shows `evil.</b>example` as one word, which a mail client then makes a link of. The four tags that are left start a line. */
export const withoutInlineTags = (text: string): string =>
  text.replace(/<(?!(?:p|br|div|li)[ />])\/?[a-z][^<>]*>/gi, "");
