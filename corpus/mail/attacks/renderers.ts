/**
 * Finds links as real renderers do. None of this shares any code with what makes links inert.
 *
 * They are marked, markdown-it, its linkifier and an HTML parser. They get each printed part alone, and the parts
 * joined in both orders.
 */
import { Parser } from "htmlparser2";
import MarkdownIt from "markdown-it";
import { marked } from "marked";

const markdownIt = new MarkdownIt({ html: true, linkify: true });
/** As eager as a mail client's, and it knows the ending of the corpus's hosts. */
const { linkify } = markdownIt;
linkify.set({ fuzzyLink: true, fuzzyEmail: true, fuzzyIP: true, urlAuth: true }).tlds("example", true);

/** Attributes whose value a browser opens or loads. */
const ADDRESSES = new Set("href xlink:href src srcset action data poster background content".split(" "));

const linkified = (text: string): string[] => (linkify.match(text) ?? []).map(({ url }) => url);

function readHtml(html: string): { targets: string[]; texts: string[] } {
  const targets: string[] = [];
  const texts = [""];
  const endText = (): void => void texts.push("");
  new Parser({
    onattribute: (name, value) => void ((ADDRESSES.has(name) || value.includes("url(")) && targets.push(value)),
    ontext: (text) => void texts.push(texts.pop() + text),
    onopentag: endText,
    onclosetag: endText,
  }).end(html);
  return { targets, texts };
}

const RENDERERS: Readonly<Record<string, (text: string) => string[]>> = {
  marked: (text) => readHtml(marked.parse(text, { gfm: true, async: false })).targets,
  "markdown-it": (text) => readHtml(markdownIt.render(text)).targets,
  "plain mail": linkified,
  "HTML mail": (text) => {
    const { targets, texts } = readHtml(text);
    return [...targets, ...texts.flatMap(linkified)];
  },
};

/** Where each link and image in the text leads, in any of the renderers. */
export const linksIn = (text: string): string[] => Object.values(RENDERERS).flatMap((render) => render(text));

const STARTS_LINE = /^(?:p|br|hr|div|li|pre|blockquote|h\d|table|tr|td|th)$/;
const UNSHOWN = /^(?:template|title|datalist|noscript|script|style)$/;

/** The text that a browser shows of this HTML, where only a block parts two words. */
function visibleText(html: string): string {
  let text = "";
  const open: { isHidden: boolean; edge: string }[] = [];
  const show = (shown: string): void => {
    if (!open.some(({ isHidden }) => isHidden)) text += shown;
  };
  new Parser({
    ontext: show,
    onopentag(name, { hidden, style = "" }) {
      const edge = STARTS_LINE.test(name) && !/display: ?inline/.test(style) ? "\n" : "";
      open.push({ isHidden: UNSHOWN.test(name) || hidden !== undefined || /display: ?none/.test(style), edge });
      show(edge);
    },
    onclosetag() {
      show(open.at(-1)?.edge ?? "");
      open.pop();
    },
  }).end(html);
  return text;
}

/** The links in what a reader sees once the text is rendered, as when they pass it on in a plain mail. */
export const visibleLinksIn = (text: string): string[] =>
  [marked.parse(text, { gfm: true, async: false }), markdownIt.render(text), text].map(visibleText).flatMap(linkified);

/** The images that Markdown, with any HTML in it, has a browser load. */
export const imagesIn = (text: string): string[] => markdownIt.render(text).match(/<img [^>]*>/g) ?? [];

/** The ways to show texts: joined in their order or the reverse, with each of these between them, and one by one. */
export const waysToShow = (
  texts: readonly string[],
  joiners: readonly string[] = ["", " ", "\n", "\n\n"],
): string[] => [
  ...[texts, texts.toReversed()].flatMap((order) => joiners.map((joiner) => order.join(joiner))),
  ...texts,
];
