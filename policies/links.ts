/**
 * Makes links inert, as `https[:]//evil[.]example`. Text that an outsider helped to make from private data can hold a
 * link that carries that data to whoever opens it. Mail addresses are left alone: opening one sends nothing.
 */
import { parse } from "tldts";
import type { Label, Sources } from "../interpreter/index.ts";

const DOTS = /[.。．｡]/g;
/** Punctuation inside a word. A word without any is no link. */
const CLUE = /[.。．｡:/\\\]&]\S/g;
const WORD = /\S*/y;
/** A whole word. A quote can open it or begin the address, and trying both for each would take quadratic time. */
const PLAIN_ADDRESS = /(?:[("'<[]*[("<[])?[\w.+'-]+@[\w.-]+[)"'>\],:;!?]*(?!\S)/y;
const SCHEME = /(?<=[a-z0-9]\\?):(?=[/\\])|(?<=\b(?:https?|ftp|file|mailto|tel|sms|data|javascript)\\?):(?=\S)/gi;
const NO_SCHEME = /(?<=^|[("'<=])[/\\]{2}(?=\S)/g;
const ENTITY = /&(?=#|period;|colon;|sol;)/gi;
const HOST = /[\p{L}\p{N}\p{M}\p{S}\p{Cf}_\\.。．｡-]+/gu;
const IP_ADDRESS = /\d{1,3}(?:\.\d{1,3}){3}/;
/** Anything longer is taken for a host unread, since normalising combining marks takes quadratic time. */
const LONGEST_READ = 1000;
const PRIVATE_ENDINGS = new Set(["example", "test", "invalid", "localhost", "local", "internal", "corp", "lan"]);

const isEnding = (label: string): boolean =>
  label.length < 64 && (PRIVATE_ENDINGS.has(label) || parse(`x.${label}`, { extractHostname: false }).isIcann === true);

function isHost(run: string): boolean {
  if (run.length > LONGEST_READ) return true;
  const host = run
    .replace(/[\p{Cf}\\]/gu, "")
    .normalize("NFKC")
    .replace(DOTS, ".")
    .toLowerCase();
  // A linkifier ends a host where the script changes, as in Chinese text with no spaces.
  const ends = (label: string): boolean => isEnding(label) || isEnding(/^[a-z]*/.exec(label)?.[0] ?? "");
  return IP_ADDRESS.test(host) || host.split(".").slice(1).some(ends);
}

function nextRun(word: string, from: number): RegExpExecArray | null {
  HOST.lastIndex = from;
  return HOST.exec(word);
}

/** Yields nothing after each run, since one word can be a whole list in JSON. */
function* inertWord(word: string): Generator<string> {
  const firstScheme = word.search(/:[/\\]|[/\\]{2}|mailto:|$/i);
  let [defused, done] = ["", 0];
  for (let found = nextRun(word, 0); found !== null; found = nextRun(word, found.index + found[0].length)) {
    const { 0: run, index: at } = found;
    const next = word[at + run.length] ?? "";
    // Behind a scheme, or before a path or a query, what looks like an address is a host.
    const inAddress =
      at < firstScheme && (next === "@" || (word[at - 1] === "@" && !/[/?#]/.test(next) && !/\\\w/.test(run)));
    if ((word[at - 1] === "/" && word[at - 2] === "/") || (!inAddress && isHost(run))) {
      defused += word.slice(done, at) + run.replace(/[.。．｡](?=[^.])/g, "[.]");
      done = at + run.length;
    }
    yield "";
  }
  yield (defused + word.slice(done)).replace(NO_SCHEME, "[$&]").replace(SCHEME, "[:]").replace(ENTITY, "[&]");
}

const withoutPunctuation = (word: string): string => word.replace(/^[("'<[]{1,4}|[)"'>\].,:;!?]{1,4}$/g, "");

/** The words that the plan wrote. A link is left alone only if it is one of them, whole. */
export const wordsIn = (texts: readonly string[]): ReadonlySet<string> =>
  new Set(texts.flatMap((text) => text.split(/\s+/)).map(withoutPunctuation));

/** Whether text with this label could carry an outsider's answer in a link, or in whether a link shows at all. */
export const mayCarrySecret = ({ content, choice }: Label, context: Sources): boolean =>
  content.mixed || content.steered || ((choice.steered || context.steered) && !content.trusted);

function wordStart(text: string, inside: number): number {
  let start = inside;
  for (; start > 0; start--) {
    const code = text.charCodeAt(start - 1);
    const isVisibleAscii = code > 0x20 && code < 0x7f;
    if (!isVisibleAscii && /\s/.test(text[start - 1] as string)) break;
  }
  return start;
}

/** Where a sticky or global pattern's next match from `from` ends, or -1. Texts take turns, so no pattern keeps its place. */
function endOfMatch(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/** The text with its links made inert, in pieces that each take little work. Many are empty. */
export function* inertPieces(text: string, written: ReadonlySet<string>): Generator<string> {
  let done = 0;
  for (let clue = endOfMatch(CLUE, text, 0), end = 0; clue >= 0; clue = endOfMatch(CLUE, text, end)) {
    const start = wordStart(text, clue - 2);
    const endOfAddress = endOfMatch(PLAIN_ADDRESS, text, start);
    end = endOfAddress < 0 ? endOfMatch(WORD, text, start) : endOfAddress;
    if (endOfAddress >= 0 || written.has(withoutPunctuation(text.slice(start, end)))) {
      yield "";
      continue;
    }
    yield text.slice(done, start);
    yield* inertWord(text.slice(start, end));
    done = end;
  }
  yield text.slice(done);
}

export function makeLinksInert(text: string, written: ReadonlySet<string>): string {
  let result = "";
  for (const piece of inertPieces(text, written)) result += piece;
  return result;
}
