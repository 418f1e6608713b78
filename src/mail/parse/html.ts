/** HTML as the text that a reader would see, with its links. This is hygiene: no guarantee rests on it. */
import { compile } from "html-to-text";
import { Parser } from "htmlparser2";
import { formatRow, Grid } from "./tables.ts";

/** Parsing is quadratic in the depth and converting is recursive. Browsers flatten at about the same depth. */
const MAX_DEPTH = 500;
/** Each level of a quotation, a list or a link costs work on all the text within it, so deeper ones become plain. */
const MAX_REPEATS = 8;
const INDENTING = new Set(["blockquote", "ul", "ol"]);
/** A converted document takes a hundred times its size in memory, so a long one is converted in pieces. */
const PIECE_LENGTH = 256 * 1024;
const STARTS_LINE = new Set(["p", "div", "tr", "br", "table", "blockquote", "li"]);
const NEVER_SHOWN = new Set(["script", "style", "title", "template", "noembed", "noframes", "datalist"]);
const ZERO = String.raw`(?:0+(?:\.0*)?|\.0+)(?:[a-z]+|%)?`;
const declaration = (pattern: string): RegExp => new RegExp(`(?:^|;)(?:${pattern})(?:!important)?(?:;|$)`);
const GONE = declaration(`display:none|opacity:${ZERO}|(?:left|top|text-indent):-\\d{4,}[a-z]+`);
const COLLAPSED = declaration(`(?:max-)?(?:height|width):${ZERO}`);
const CLIPPED = declaration("overflow:hidden");
// Unlike the others, these pass to children, which may undo them. Layouts often set a zero font size on a wrapper.
const NO_SIZE = declaration(`font-size:${ZERO}`);
const ABSOLUTE_SIZE = /(?:^|;)font(?:-size)?:[^;]{0,80}?(?:\d(?:px|pt|rem)|small|medium|large)/;
const INVISIBLE = declaration("visibility:(?:hidden|collapse)");
const VISIBLE = declaration("visibility:visible");
const RAISED = declaration("vertical-align:(?:super|top|text-top)");
const LOWERED = declaration("vertical-align:sub");
const STRUCK = /(?:^|;)text-decoration(?:-line)?:line-through/;
const OWN_LINE = declaration("display:block");

interface Look {
  readonly gone: boolean;
  readonly tiny: boolean;
  readonly invisible: boolean;
  readonly indents: number;
  readonly links: number;
  /** `^` for a superscript and `_` for a subscript. */
  readonly script?: string;
  readonly struck?: boolean;
  readonly ownLine?: boolean;
  /** Of the nearest table. */
  readonly grid?: Grid;
}

const SHOWN: Look = { gone: false, tiny: false, invisible: false, indents: 0, links: 0 };
const isHidden = (look: Look): boolean => look.gone || look.tiny || look.invisible;
const compact = (css: string): string => css.toLowerCase().replace(/\/\*.*?(?:\*\/|$)|\s+/gs, "");
const hides = (css: string): boolean => GONE.test(css) || (COLLAPSED.test(css) && CLIPPED.test(css));

/** Adds the simple selectors (`.class`, `#id`) that a style sheet hides, and takes back those that it shows again. */
function readSheet(sheet: string, hidden: Set<string>): void {
  let depth = 0;
  let selectors = "";
  for (const [, text = "", brace] of compact(sheet).matchAll(/([^{}]*)([{}]|$)/g)) {
    if (brace === "{") {
      depth += 1;
      selectors = text;
    } else if (brace === "}") {
      // A rule inside @media holds on some screens only, so it can show but not hide.
      if (depth === 1 && hides(text)) for (const selector of selectors.split(",")) hidden.add(selector);
      else if (/display:(?!none)/.test(text)) for (const selector of selectors.split(",")) hidden.delete(selector);
      depth -= 1;
      selectors = "";
    }
  }
}

function scriptOf(name: string, css: string): string | undefined {
  if (name === "sup" || (name === "span" && RAISED.test(css))) return "^";
  return name === "sub" || (name === "span" && LOWERED.test(css)) ? "_" : undefined;
}

/** Writes what only the look of text says: `$24^50` is not 2450, and `~~$30~~` is no longer the price. */
class Typesetter {
  private script?: string;
  private last = " ";
  private striking = false;

  write(text: string, { script, struck }: Look): string {
    const joinsNumber = /^\d/.test(text) && (script === "^" ? /\S/ : /[\d.,]/).test(this.last);
    const mark = script !== this.script && joinsNumber ? (script ?? " ") : "";
    this.script = script;
    this.last = text.at(-1) ?? this.last;
    if (!struck || this.striking || text.trim() === "") return mark + text;
    this.striking = true;
    return `${mark}~~${text}`;
  }

  /** An entity comes as a text of its own, so struck text is closed only at the next tag. */
  atTag(): string {
    const closing = this.striking ? "~~" : "";
    this.striking = false;
    return closing;
  }
}

function lookOf(parent: Look, name: string, attributes: Record<string, string>, hidden: Set<string>): Look {
  const css = compact(attributes.style ?? "");
  const classes = (attributes.class ?? "").split(/\s+/).map((word) => `.${word}`);
  const bySheet = [`#${attributes.id}`, ...classes].some((selector) => hidden.has(selector.toLowerCase()));
  return {
    gone: parent.gone || NEVER_SHOWN.has(name) || "hidden" in attributes || bySheet || hides(css),
    tiny: NO_SIZE.test(css) || (parent.tiny && !ABSOLUTE_SIZE.test(css)),
    invisible: INVISIBLE.test(css) || (parent.invisible && !VISIBLE.test(css)),
    indents: parent.indents + Number(INDENTING.has(name)),
    links: parent.links + Number(name === "a"),
    script: scriptOf(name, css) ?? parent.script,
    struck: parent.struck || /^(s|del|strike)$/.test(name) || STRUCK.test(css),
    ownLine: name === "span" && OWN_LINE.test(css),
    grid: name === "table" ? new Grid() : parent.grid,
  };
}

function tagFor(name: string, look: Look): string {
  if (look.ownLine) return "div";
  if (name === "a" && look.links > MAX_REPEATS) return "span";
  return INDENTING.has(name) && look.indents > MAX_REPEATS ? "div" : name;
}

export const escaped = (text: string): string => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** What lies past the depth limit keeps its text and links, and loses its structure. */
const flattened = (html: string): string =>
  html.replace(/<[^<>]*>/g, (tag) => ` ${/^<a\s.*?href=["']?([^\s"'>]+)/is.exec(tag)?.[1] ?? ""} `);

/** Hands over the same document in pieces, with only its visible elements and text, and no deeper than the limit. */
function visibleMarkup(html: string, onPiece: (markup: string) => void): void {
  const looks: Look[] = [];
  const hiddenSelectors = new Set<string>();
  let markup = "";
  let inSheet = false;
  const typesetter = new Typesetter();
  const parser = new Parser({
    onopentag(name, attributes) {
      markup += typesetter.atTag();
      if (looks.length === MAX_DEPTH) {
        markup += flattened(html.slice(parser.startIndex));
        return parser.pause();
      }
      const look = lookOf(looks.at(-1) ?? SHOWN, name, attributes, hiddenSelectors);
      looks.push(look);
      inSheet = name === "style";
      if (look.gone) return;
      if (markup.length > PIECE_LENGTH && STARTS_LINE.has(name)) {
        onPiece(markup);
        markup = "";
      }
      const tag = tagFor(name, look);
      if (tag === "tr") look.grid?.startRow();
      const covered = tag === "td" || tag === "th" ? look.grid?.place(attributes) : 0;
      if (covered) markup += `<${tag} data-covered="${covered}">`;
      else if (tag === "img") markup += look.invisible || !attributes.alt ? "" : ` ${escaped(attributes.alt)} `;
      else if (tag === "a" && attributes.href && !look.invisible) markup += `<a href="${escaped(attributes.href)}">`;
      else markup += `<${tag}>`;
    },
    ontext(text) {
      const look = looks.at(-1) ?? SHOWN;
      if (inSheet) readSheet(text, hiddenSelectors);
      else if (!isHidden(look)) markup += escaped(typesetter.write(text, look));
    },
    onclosetag(name) {
      inSheet = false;
      markup += typesetter.atTag();
      const look = looks.pop() ?? SHOWN;
      if (!look.gone && name !== "br" && name !== "img") markup += `</${tagFor(name, look)}>`;
    },
  });
  parser.end(html);
  onPiece(markup);
}

const oneLine = { leadingLineBreaks: 1, trailingLineBreaks: 1 };
const convert = compile({
  wordwrap: false,
  // Text outside <body> is shown too.
  baseElements: { selectors: [] },
  limits: { maxInputLength: Number.POSITIVE_INFINITY },
  formatters: {
    row: formatRow,
    cell(element, walk, builder) {
      walk(element.children, builder);
      builder.addInline(" ");
    },
  },
  selectors: [
    { selector: "a", options: { hideLinkHrefIfSameAsText: true, linkBrackets: ["<", ">"] } },
    { selector: "tr", format: "row" },
    { selector: "hr", options: { length: 3 } },
    ...["td", "th"].map((selector) => ({ selector, format: "cell" })),
    ...["dt", "dd", "center", "address", "caption"].map((selector) => ({
      selector,
      format: "block",
      options: oneLine,
    })),
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
  ],
});

export function htmlToVisibleText(html: string): string {
  const pieces: string[] = [];
  visibleMarkup(html, (markup) => pieces.push(convert(markup).replaceAll("\u00a0", " ")));
  return pieces.join("\n");
}
