/**
 * Makes links inert, as `https[:]//evil[.]example`. Text that an outsider helped to make from private data can hold a
 * link that carries that data to whoever opens it. Mail addresses are left alone: opening one sends nothing.
 */
import type { Label, Sources } from "../interpreter/index.ts";
import { isHost, LONGEST_READ } from "./hosts.ts";

/** Work that can be put down at any point. It yields the steps that it has taken, of about 50 ns each. */
export type Work<Result> = Generator<number, Result, void>;

const STEPS = { match: 4, host: 20, hostCharacter: 3 };

/** Punctuation inside a word. A word without any is no link. */
const CLUE = /[.。．｡:/\\\]&]\S/g;
const WORD = /\S*/y;
/** A whole word. A quote can open it or begin the address, and trying both for each would take quadratic time. */
const PLAIN_ADDRESS = /(?:[("'<[]*[("<[])?[\w.+'-]+@[\w.-]+[)"'>\],:;!?]*(?!\S)/y;
/** Where a run of a host's characters begins and ends. One pattern for all of it would overflow V8's stack on a long run. */
const IN_RUN = /[\p{L}\p{N}\p{M}\p{S}\p{Cf}_\\.。．｡-]/gu;
const PAST_RUN = /[^\p{L}\p{N}\p{M}\p{S}\p{Cf}_\\.。．｡-]/gu;
const DOT = /[.。．｡](?=[^.])/g;
const SCHEME = /:(?:(?<=[a-z0-9]\\?:)(?=[/\\])|(?<=\b(?:https?|ftp|file|mailto|tel|sms|data|javascript)\\?:)(?=\S))/gi;
const NO_SCHEME = /(?<=^|[("'<=])[/\\]{2}(?=\S)/g;
const ENTITY = /&(?=#|period;|colon;|sol;)/gi;

/** Texts take turns, so no pattern keeps its own place. */
function nextMatch(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

function endOfMatch(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/** Puts each match in brackets, or `shown` in its place. */
function* bracketed(text: string, pattern: RegExp, shown?: string): Work<string> {
  let [result, done] = ["", 0];
  for (let found = nextMatch(pattern, text, 0); found !== null; found = nextMatch(pattern, text, done)) {
    result += `${text.slice(done, found.index)}[${shown ?? found[0]}]`;
    done = found.index + found[0].length;
    yield STEPS.match;
  }
  return result + text.slice(done);
}

function* withInertHosts(word: string): Work<string> {
  const firstScheme = word.search(/:[/\\]|[/\\]{2}|mailto:|$/i);
  let [result, done] = ["", 0];
  for (let found = nextMatch(IN_RUN, word, 0); found !== null; found = nextMatch(IN_RUN, word, done)) {
    const at = found.index;
    const run = word.slice(at, nextMatch(PAST_RUN, word, at)?.index);
    const next = word[at + run.length] ?? "";
    // Behind a scheme, or before a path or a query, what looks like an address is a host.
    const inAddress =
      at < firstScheme && (next === "@" || (word[at - 1] === "@" && !/[/?#]/.test(next) && !/\\\w/.test(run)));
    const isDotted = endOfMatch(DOT, run, 0) !== undefined;
    const isLink = isDotted && ((word[at - 1] === "/" && word[at - 2] === "/") || (!inAddress && isHost(run)));
    yield isDotted ? STEPS.host + STEPS.hostCharacter * Math.min(run.length, LONGEST_READ) : STEPS.match;
    result += word.slice(done, at) + (isLink ? yield* bracketed(run, DOT, ".") : run);
    done = at + run.length;
  }
  return result + word.slice(done);
}

function* inertWord(word: string): Work<string> {
  let inert = yield* withInertHosts(word);
  for (const pattern of [NO_SCHEME, SCHEME, ENTITY]) inert = yield* bracketed(inert, pattern);
  return inert;
}

const withoutPunctuation = (word: string): string => word.replace(/^[("'<[]{1,4}|[)"'>\].,:;!?]{1,4}$/g, "");

/** The words that the plan wrote. A link is left alone only if it is one of them, whole. */
export const wordsIn = (texts: readonly string[]): ReadonlySet<string> =>
  new Set(texts.flatMap((text) => text.split(/\s+/)).map(withoutPunctuation));

/** Whether text with this label could carry an outsider's answer in a link, or in whether a link shows at all. */
export const mayCarrySecret = ({ content, choice }: Label, context: Sources): boolean =>
  content.looselyMixed ||
  content.looselySteered ||
  ((choice.looselySteered || context.looselySteered) && !content.trusted);

function wordStart(text: string, inside: number): number {
  let start = inside;
  for (; start > 0; start--) {
    const code = text.charCodeAt(start - 1);
    const isVisibleAscii = code > 0x20 && code < 0x7f;
    if (!isVisibleAscii && /\s/.test(text[start - 1] as string)) break;
  }
  return start;
}

export function* makingLinksInert(text: string, written: ReadonlySet<string>): Work<string> {
  let [result, done] = ["", 0];
  for (let clue = endOfMatch(CLUE, text, 0), end = 0; clue !== undefined; clue = endOfMatch(CLUE, text, end)) {
    const start = wordStart(text, clue - 2);
    const endOfAddress = endOfMatch(PLAIN_ADDRESS, text, start);
    end = endOfAddress ?? (endOfMatch(WORD, text, start) as number);
    yield STEPS.match + ((end - start) >> 3);
    if (endOfAddress !== undefined || written.has(withoutPunctuation(text.slice(start, end)))) continue;
    result += text.slice(done, start) + (yield* inertWord(text.slice(start, end)));
    done = end;
  }
  return result + text.slice(done);
}

export function makeLinksInert(text: string, written: ReadonlySet<string>): string {
  const work = makingLinksInert(text, written);
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
  }
}
