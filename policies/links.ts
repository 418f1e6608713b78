/**
 * Makes links inert, as `https[:]//evil[.]example`. Text that an outsider helped to make from private data can hold a
 * link that carries that data to whoever opens it.
 *
 * A renderer makes a link from markup, which markup.ts breaks, or from a bare word. Such a word needs a scheme's colon,
 * a leading `//`, or the dot of a host, and may spell them with character references. Each of these is put in brackets.
 * A mail address is a word with a host in it. Only a link or an address that the caller vouches for stays live, and only
 * where what stands next to it cannot become part of it.
 */
import { type Label, meetsClosedData, type Sources } from "../interpreter/index.ts";
import { isHost, LONGEST_READ } from "./hosts.ts";
import { breakingMarkup, MARKUP, mayHavePaddedCode } from "./markup.ts";
import { atOnce, nextMatch, replacing, type Work } from "./work.ts";

/** What may stay live. */
export interface Vouched {
  /** The words that the plan wrote. */
  readonly words: ReadonlySet<string>;
  /** Asked about each other mail address, in lower case. */
  hasAddress(address: string): boolean;
}

export const NOTHING_VOUCHED: Vouched = { words: new Set(), hasAddress: () => false };

const STEPS = { word: 16, host: 20, hostCharacter: 3 };
const REMEMBERED = { words: 4096, length: 256 };

/** U+FEFF is a space to JavaScript, but a linkifier reads on through it. */
const SPACE = /[^\S\uFEFF]/g;
/** Punctuation inside a word. A word without any is no link. */
const CLUE = /[.。．｡:/\\\]&<!@][\S\uFEFF]/g;

/** Where a run of a host's characters begins and ends. One pattern for all of it would overflow V8's stack on a long run. */
const IN_RUN = /[^\p{P}\p{Z}\p{Cc}<>]|[\0_\\.。．｡-]/u;
/** As much of a run as stands before a place. It stops where the run is too long to be anything but a host. */
const RUN_SO_FAR = new RegExp(`(?<=((?:${IN_RUN.source}){0,${LONGEST_READ}}))`, "uy");
const PAST_RUN = /(?![\0_\\.。．｡-])[\p{P}\p{Z}\p{Cc}<>]/gu;
const DOT = /[.。．｡](?=[^.])/g;

/** Schemes that work with no slash after the colon. */
const SLASHLESS = /https?|ftp|mailto|xmpp|\b(?:file|tel|sms|sips?|callto|facetime|skype|magnet|data|javascript)/;
const SCHEME = new RegExp(
  String.raw`:(?:(?<=[a-z0-9]\\?:)(?=\\?/|\\\\)|(?<=(?:${SLASHLESS.source})\\?:)(?=[^]))`,
  "gi",
);
/** Between a broken scheme and a broken host the slashes can stay, but `//localhost` is a link as it is. */
const SLASHES = /\/\/(?=[^\]])(?!(?<=\[:\]\/\/)(?!localhost)[\w-]{1,63}\[\.\])/gi;
/** A Windows share. They go by pairs, so JSON stays JSON. */
const BACKSLASHES = /(?<![\w\\\]])\\\\(?=[\w\\])/g;
/** HTML knows some names even with no semicolon. `R&D` is none. */
const REFERENCE = /&(?!(?:amp|lt|gt|quot|apos|nbsp);)(?=#|[a-z]{3}|[a-z]{2};)/gi;
const BEFORE_NUMERIC_HOST = /@(?=\[[a-z0-9])/gi;

/** The marks of emphasis, of struck-out text and of code. */
const EMPHASIS = /[*_~`]+/g;

const PUT_IN_BRACKETS = [SCHEME, SLASHES, BACKSLASHES, REFERENCE, BEFORE_NUMERIC_HOST];
/** Most words have none of these, and one search tells. */
const ANY_BUT_HOSTS = new RegExp([...PUT_IN_BRACKETS, MARKUP].map(({ source }) => source).join("|"), "gi");

/** A word that is one link, with only such punctuation around it as every linkifier leaves out. */
const LONE_LINK = /^[("']{0,2}(?:<(https?:\/\/[^<>[\]`"]+)>|([^<>[\]`"]+?))[)"']{0,2}[.,;!?]?$/;
const LONGEST_LINK = 2000;
const MAILBOX = /[a-z0-9](?:[._+-]?[a-z0-9]){0,31}@(?:[a-z0-9][a-z0-9-]{0,61}\.){1,4}[a-z][a-z0-9-]{0,61}[a-z0-9]/;
/** A mail address between characters that end it for every linkifier. */
const LONE_ADDRESS = new RegExp(
  `<${MAILBOX.source}>|(?<=^|["(,;[])${MAILBOX.source}(?=[",;)\\]]|[.:!?]?(?:$|"))`,
  "gi",
);

const inBrackets = (found: string): string => `[${found}]`;

const has = (pattern: RegExp, text: string): boolean => nextMatch(pattern, text, 0) !== null;

function* withInertHosts(word: string): Work<string> {
  let [result, done] = ["", 0];
  for (let dot = nextMatch(DOT, word, 0); dot !== null; dot = nextMatch(DOT, word, done)) {
    const at = dot.index - (nextMatch(RUN_SO_FAR, word, dot.index)?.[1] ?? "").length;
    const run = word.slice(at, nextMatch(PAST_RUN, word, dot.index)?.index);
    // After `//` or `@`, any ending will do.
    const isLink = has(DOT, run) && (word[at - 1] === "@" || word.endsWith("//", at) || isHost(run));
    yield STEPS.host + STEPS.hostCharacter * Math.min(run.length, LONGEST_READ);
    result += word.slice(done, at) + (isLink ? yield* replacing(run, DOT, () => "[.]") : run);
    done = at + run.length;
  }
  return result + word.slice(done);
}

/** Markup comes last, since the new brackets could be part of some. */
function* defusedAsWritten(word: string): Work<string> {
  let inert = yield* withInertHosts(word);
  if (!has(ANY_BUT_HOSTS, inert)) return inert;
  for (const pattern of PUT_IN_BRACKETS) inert = yield* replacing(inert, pattern, inBrackets);
  return yield* breakingMarkup(inert);
}

/** Markdown shows `evil.**example**` without its marks. Where that would make a link, they go in brackets too. */
function* defused(word: string): Work<string> {
  const inert = yield* defusedAsWritten(word);
  if (!has(EMPHASIS, inert)) return inert;
  const shown = yield* replacing(inert, EMPHASIS, () => "");
  // Markup that only the marks keep apart is no markup.
  if ((yield* defusedAsWritten(shown)) === (yield* breakingMarkup(shown))) return inert;
  return yield* defusedAsWritten(yield* replacing(word, EMPHASIS, inBrackets));
}

function isVouchedLink(word: string, { words }: Vouched): boolean {
  const [, enclosed, bare] = (word.length <= LONGEST_LINK && LONE_LINK.exec(word)) || [];
  const link = enclosed ?? bare;
  // Mail addresses have a test of their own.
  return link !== undefined && words.has(link) && !/^[^/]*@/.test(link);
}

function isVouchedAddress(found: string, before: string | undefined, vouched: Vouched): boolean {
  const address = found.replace(/[<>]/g, "");
  if (/www\./i.test(address)) return false;
  // After a comma, markdown-it sees no address in `anna.li@corp.example`, but it does see the site `anna.li`.
  if (/[,;[]/.test(before ?? "") && isHost(address.slice(0, address.indexOf("@")))) return false;
  return vouched.words.has(address) || vouched.hasAddress(address.toLowerCase());
}

function* inertWord(word: string, vouched: Vouched): Work<string> {
  if (isVouchedLink(word, vouched)) return word;
  // The text of `[text](link)` may be an outsider's. Once the two are apart, the link stands alone.
  const target = word.lastIndexOf("](") + 1;
  if (target > 0 && isVouchedLink(word.slice(target), vouched)) {
    return `${yield* defused(word.slice(0, target))} ${word.slice(target)}`;
  }
  let [result, done] = ["", 0];
  let found = word.includes("@") ? nextMatch(LONE_ADDRESS, word, 0) : null;
  while (found !== null) {
    const end = found.index + found[0].length;
    yield STEPS.host;
    if (isVouchedAddress(found[0], word[found.index - 1], vouched)) {
      result += (yield* defused(word.slice(done, found.index))) + found[0];
      done = end;
    }
    found = nextMatch(LONE_ADDRESS, word, end);
  }
  return result + (yield* defused(word.slice(done)));
}

const withoutPunctuation = (word: string): string => word.replace(/^[("'<[]{1,4}|[)"'>\].,:;!?]{1,4}$/g, "");

/** The words that the plan wrote. A link is left alone only if it is one of them, whole. */
export const wordsIn = (texts: readonly string[]): ReadonlySet<string> =>
  new Set(texts.flatMap((text) => text.split(/\s+|\]\(/)).map(withoutPunctuation));

/** Whether text with this label could carry an outsider's answer in a link, or in whether a link shows at all. */
export const mayCarrySecret = ({ content, choice }: Label, context: Sources): boolean =>
  content.unanswered ||
  content.besideDecision ||
  content.answersOutsider ||
  ((choice.answersOutsider || context.answersOutsider) && !content.trusted);

/** An envelope asks nothing, and so mixes with nothing. But a sender chooses their address, and `${domain}/${pin}` is a link. */
export const joinsEnvelopeToSecret = ({ content }: Label): boolean =>
  !content.outsiderText && meetsClosedData(content, content);

/** Where the word that holds this position starts. */
export function wordStart(text: string, inside: number): number {
  let start = inside;
  for (; start > 0; start--) {
    const code = text.charCodeAt(start - 1);
    const isVisibleAscii = code > 0x20 && code < 0x7f;
    if (!isVisibleAscii && nextMatch(SPACE, text[start - 1] as string, 0) !== null) break;
  }
  return start;
}

export const wordEnd = (text: string, inside: number): number => nextMatch(SPACE, text, inside)?.index ?? text.length;

export function* makingLinksInert(written: string, vouched: Vouched): Work<string> {
  // Padded code joins words, and a mark that is left open would pair with those of the next text.
  const text = mayHavePaddedCode(written) ? yield* replacing(written, /`/g, () => "'") : written;
  // A report names the same people and sites again and again.
  const treated = new Map<string, string>();
  let [result, done] = ["", 0];
  for (let clue = nextMatch(CLUE, text, 0); clue !== null; clue = nextMatch(CLUE, text, done)) {
    const [start, end] = [wordStart(text, clue.index), wordEnd(text, clue.index)];
    yield STEPS.word + ((end - start) >> 3);
    const word = text.slice(start, end);
    const inert = treated.get(word) ?? (yield* inertWord(word, vouched));
    if (treated.size < REMEMBERED.words && word.length <= REMEMBERED.length) treated.set(word, inert);
    result += text.slice(done, start) + inert;
    done = end;
  }
  return result + text.slice(done);
}

/**
 * The text with nothing in it that renders as a link or an image, except the `written` links where they stand alone, and
 * the mail addresses that are `written` or that `hasAddress` accepts.
 */
export function makeLinksInert(
  text: string,
  written: ReadonlySet<string>,
  hasAddress: Vouched["hasAddress"] = NOTHING_VOUCHED.hasAddress,
): string {
  return atOnce(makingLinksInert(text, { words: written, hasAddress }));
}
