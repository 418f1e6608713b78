/**
 * Makes links inert, as `https[:]//evil[.]example`. Text that an outsider helped to make from private data can hold a
 * link that carries that data to whoever opens it. Mail addresses are left alone: opening one sends nothing.
 */
import { parse } from "tldts";
import type { Label, Sources } from "../interpreter/index.ts";

const DOTS = /[.。．｡]/g;
/** Punctuation inside a word. A word without any is no link. */
const CLUE = /[.。．｡:/\\\]&]\S/g;
const WORD_END = /\s|$/g;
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

function inertWord(word: string): string {
  const firstScheme = word.search(/:[/\\]|[/\\]{2}|mailto:|$/i);
  const defused = word.replace(HOST, (run, at: number) => {
    const next = word[at + run.length] ?? "";
    // Behind a scheme, or before a path or a query, what looks like an address is a host.
    const inAddress =
      at < firstScheme && (next === "@" || (word[at - 1] === "@" && !/[/?#]/.test(next) && !/\\\w/.test(run)));
    const isLink = word[at - 1] === "/" && word[at - 2] === "/" ? true : !inAddress && isHost(run);
    return isLink ? run.replace(/[.。．｡](?=[^.])/g, "[.]") : run;
  });
  return defused.replace(NO_SCHEME, "[$&]").replace(SCHEME, "[:]").replace(ENTITY, "[&]");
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

export function makeLinksInert(text: string, written: ReadonlySet<string>): string {
  let [result, done] = ["", 0];
  for (CLUE.lastIndex = 0; CLUE.test(text); ) {
    const start = wordStart(text, CLUE.lastIndex - 2);
    PLAIN_ADDRESS.lastIndex = start;
    if (PLAIN_ADDRESS.test(text)) {
      CLUE.lastIndex = PLAIN_ADDRESS.lastIndex;
      continue;
    }
    WORD_END.lastIndex = start;
    const end = WORD_END.exec(text)?.index ?? text.length;
    const word = text.slice(start, end);
    CLUE.lastIndex = end;
    if (written.has(withoutPunctuation(word))) continue;
    result += text.slice(done, start) + inertWord(word);
    done = end;
  }
  return result + text.slice(done);
}
