/**
 * A page's text and links, in one pass that builds no tree. A site controls what it costs to read, so the page is fed
 * to the parser in pieces with a turn for other runs between them, and each thing that could multiply has a limit.
 * Leaving out hidden text is hygiene: no guarantee rests on it.
 */
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Handler, Parser } from "htmlparser2";
import { originOf } from "../../../policies/index.ts";
import type { Page } from "./index.ts";

const PIECE_LENGTH = 16 * 1024;
/** Each tag costs the parser time in proportion to the depth. Browsers stop nesting at about the same. */
const MOST_DEPTH = 500;
const MOST_LINKS = 2000;
/** Of a link's URL, as written and as resolved, and of a base URL. */
const LONGEST_URL = 2000;
const LONGEST_TITLE = 300;

const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));
const NEVER_SHOWN = names("script style title template svg iframe noembed noframes datalist select");
/** They are on every page of a site, so their links are kept and their text is not. */
const MENUS = names("nav");
const BLOCKS = names(`address article aside blockquote br caption dd details div dl dt fieldset figcaption figure footer
  form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table tr ul`);
const CELLS = names("td th");
const HIDING_STYLE = /display:none|visibility:hidden/;

type Attributes = Readonly<Record<string, string>>;

/** What holds inside an element. */
interface Scope {
  readonly hidden: boolean;
  readonly inMenu: boolean;
  readonly preformatted: boolean;
  /** The title, or the link, that its text belongs to. */
  readonly names?: { text: string };
}

const isHidden = (name: string, { hidden, style = "" }: Attributes): boolean =>
  NEVER_SHOWN.has(name) || hidden !== undefined || HIDING_STYLE.test(style.toLowerCase().replace(/\s+/g, ""));

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

class PageReader implements Partial<Handler> {
  truncated = false;
  isTooDeep = false;
  private base: string;
  private hasBase = false;
  private readonly title = { text: "" };
  private readonly links = new Map<string, { text: string }>();
  private readonly pieces: string[] = [];
  /** What goes between the last piece of text and the next. */
  private gap: "" | " " | "\t" | "\n" = "";
  private readonly scopes: Scope[] = [{ hidden: false, inMenu: false, preformatted: false }];

  constructor(url: string) {
    this.base = url;
  }

  get page(): Omit<Page, "url"> {
    const links = [...this.links].map(([url, { text }]) => ({ text: oneLine(text), url }));
    return { title: oneLine(this.title.text), text: this.pieces.join(""), links, truncated: this.truncated };
  }

  private get scope(): Scope {
    return this.scopes.at(-1) as Scope;
  }

  onopentag(name: string, attributes: Attributes): void {
    const outer = this.scope;
    const hidden = outer.hidden || isHidden(name, attributes);
    const isTitle = name === "title" && !outer.hidden && this.title.text === "";
    const link = name === "a" && !hidden ? this.linkTo(attributes.href) : undefined;
    this.scopes.push({
      hidden,
      inMenu: outer.inMenu || MENUS.has(name),
      preformatted: outer.preformatted || name === "pre",
      names: isTitle ? this.title : hidden ? undefined : (link ?? outer.names),
    });
    this.isTooDeep ||= this.scopes.length > MOST_DEPTH;
    this.separate(name);
    if (name === "img" && attributes.alt) this.ontext(` ${attributes.alt} `);
    if (name === "base" && attributes.href && !this.hasBase)
      [this.base, this.hasBase] = [this.resolved(attributes.href) ?? this.base, true];
  }

  onclosetag(name: string): void {
    this.separate(name);
    if (this.scopes.length > 1) this.scopes.pop();
  }

  ontext(text: string): void {
    const { hidden, inMenu, preformatted, names } = this.scope;
    if (names) names.text += text.slice(0, Math.max(0, LONGEST_TITLE - names.text.length));
    if (hidden || inMenu) return;
    const shown = preformatted ? text : oneLine(text);
    if (shown !== text && /^\s/.test(text)) this.gap ||= " ";
    if (shown === "") return;
    this.pieces.push(this.pieces.length > 0 ? this.gap + shown : shown);
    this.gap = !preformatted && /\s/.test(text.slice(-1)) ? " " : "";
  }

  private separate(name: string): void {
    if (this.scope.hidden) return;
    if (BLOCKS.has(name)) this.gap = "\n";
    else if (CELLS.has(name) && this.gap !== "\n") this.gap = "\t";
  }

  private resolved(href: string): string | undefined {
    const url = href.length <= LONGEST_URL ? URL.parse(href, this.base)?.href : undefined;
    return url !== undefined && url.length <= LONGEST_URL && originOf(url) !== undefined ? url : undefined;
  }

  /** The first link to each URL that has any text gives it its name. */
  private linkTo(href: string | undefined): { text: string } | undefined {
    if (href === undefined || href.startsWith("#")) return undefined;
    if (this.links.size === MOST_LINKS) {
      this.truncated = true;
      return undefined;
    }
    const url = this.resolved(href);
    if (url === undefined || this.links.get(url)?.text.trim()) return undefined;
    return this.links.set(url, { text: "" }).get(url);
  }
}

export async function readHtml(html: string, url: string, signal: AbortSignal): Promise<Omit<Page, "url">> {
  const reader = new PageReader(url);
  const parser = new Parser(reader);
  let at = 0;
  for (; at < html.length && !reader.isTooDeep; at += PIECE_LENGTH) {
    parser.write(html.slice(at, at + PIECE_LENGTH));
    await nextTurn(undefined, { signal });
  }
  reader.truncated ||= at < html.length;
  parser.end();
  return reader.page;
}
