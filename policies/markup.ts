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

/** A browser does not show what these hold, so the text on either side of one is joined. */
const UNSHOWN_ELEMENT =
  /<(?:audio|canvas|datalist|details|dialog|head|iframe|math|meter|noembed|noframes|noscript|object|option|progress|rp|rt|select|svg|template|textarea|title|video)[\s/>]/;
/** It can hide any element, or keep a paragraph from starting a line. */
const HIDING_ATTRIBUTE = /<[a-z][^<>]*?\b(?:hidden|popover|(?:display|visibility|all)\s{0,500}:)/;
/** A browser moves what stands between a table's cells to before the table. */
const BETWEEN_CELLS =
  /<(?:table|\/t[dh]|\/caption|\/?(?:tr|thead|tbody|tfoot|col|colgroup))\b[^<>]*>(?!\s*<\/?(?:t[abdfhr]|col|cap))/;
const HIDING_TAG = new RegExp(
  [UNSHOWN_ELEMENT, HIDING_ATTRIBUTE, BETWEEN_CELLS].map(({ source }) => source).join("|"),
  "i",
);

/** Of a Markdown link only the text is shown, and of an image nothing. So neither may stand inside a word. */
const BRACKET_IN_WORD = /[\p{L}\p{N}.。．｡:/@)\]-]!?\[|[)\]][.。．｡:/@-]{0,3}[\p{L}\p{N}]/u;
const splitsWordByLink = (text: string): boolean =>
  /\][(:]/.test(text) && BRACKET_IN_WORD.test(withoutInlineTags(withoutPadding(text)).replace(/[*_~`\\\p{Cf}]/gu, ""));

/**
 * Whether markup could make a link that is not one of the text's words, as `<img srcset="/\evil">`, `![a](<b c>)` and
 * `evil.<i hidden> </i>example` do.
 */
export const mayHideLink = (text: string): boolean =>
  OBSCURE_TARGET.test(text) ||
  /<(?:[a-z!?]|\/(?![a-z]\w{0,40}>))/i.test(text.replace(PLAIN_TAG_OR_AUTOLINK, " ")) ||
  HIDING_TAG.test(text) ||
  splitsWordByLink(text);

/** Whether it holds an image, which loads with no click, or defines a reference, which any other text can use. */
export const hasImageOrDefinition = (text: string): boolean => /!\[|\]:[\s>]*\S{0,40}\//.test(text);

/** HTML shows `evil.</b>example` as one word, which a mail client then makes a link of. The four tags that are left start a line. */
const withoutInlineTags = (text: string): string => text.replace(/<(?!(?:p|br|div|li)[ />])\/?[a-z][^<>]*>/gi, "");

/** A fence on a line of its own, or code with no space just inside its marks, and no end of other markup. */
const UNPADDED_CODE = /^```\w*$|(?<![\\`])`(?!\s)[^`|>)\n\r]{1,500}(?<!\s)`(?!`)/gm;

/** Markdown drops a space at each end of code. Which marks pair up is hard to tell, unless all of them plainly do. */
export const mayHavePaddedCode = (text: string): boolean =>
  text.includes("`") && text.replace(UNPADDED_CODE, "").includes("`");

const withoutPadding = (text: string): string =>
  mayHavePaddedCode(text) ? text.replace(/(?:\r\n|\s)?`(?:\r?\n[ \t>]*|\s)?/g, "`") : text;

/** The text as it is written, and as HTML and Markdown may join its words. */
export const readingsOf = (text: string): ReadonlySet<string> =>
  new Set([text, withoutInlineTags(text), withoutInlineTags(withoutPadding(text))]);
