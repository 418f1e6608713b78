/**
 * What it means for a text to have a word. Text is folded (case, accents, width) and cut into words. Scripts that
 * put no spaces between words are kept as runs, and match on any part. Both stores use these definitions, so neither
 * depends on a database's locale or dictionaries.
 */
import { stem } from "porter2";

const UNSPACED = String.raw`[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]&&[\p{L}\p{M}\p{Nl}]]`;
// Without a bound, one enormous run would overflow the stack of the regular expression engine.
const RUN = new RegExp(`${UNSPACED}{1,100000}`, "gv");
// An index entry has a size limit, so a very long word counts as several.
const WORD = new RegExp(String.raw`[[\p{L}\p{N}\p{M}]--${UNSPACED}]{1,64}|\p{Extended_Pictographic}`, "gv");
const ASCII_WORD = /[a-z0-9]{1,64}/g;
const BEYOND_ASCII = /[\u0080-\uffff]/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const ACCENT = /[\u0300-\u036f]/g;
// No language has so many marks in a row, and normalising them takes quadratic time.
const PILE_OF_MARKS = /[\p{M}\uff9e\uff9f]{30}/gu;

/** Letters that Unicode does not take apart, and what people type for them. */
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

export interface Words {
  readonly words: readonly string[];
  /** Stretches of a script without spaces, such as Chinese or Japanese. */
  readonly runs: readonly string[];
}

export function fold(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text.toLowerCase();
  const visible = text.replace(INVISIBLE, "").replace(PILE_OF_MARKS, "");
  const bare = visible.normalize("NFKD").toLowerCase().replace(ACCENT, "").normalize("NFC");
  return bare.replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

function split(folded: string): Words {
  if (!BEYOND_ASCII.test(folded)) return { words: folded.match(ASCII_WORD) ?? [], runs: [] };
  return { words: folded.match(WORD) ?? [], runs: folded.match(RUN) ?? [] };
}

/** Arabic and Hebrew are written with or without their vowels, and Arabic with or without a hamza on an alef. */
const VOWEL_MARK = /(?=\p{M})[\u0591-\u05c7\u064b-\u065f\u0670]|\u0640/gu;
const MARKED_ALEF = /[\u0622\u0623\u0625\u0671]/g;

function foldWords(text: string): string {
  const folded = fold(text);
  return BEYOND_ASCII.test(folded) ? folded.replace(VOWEL_MARK, "").replace(MARKED_ALEF, "\u0627") : folded;
}

export const wordsOf = (text: string): Words => split(foldWords(text));

export const hasNoWords = ({ words, runs }: Words): boolean => words.length + runs.length === 0;

/** What the forms of an English word have in common: `invoic`, for `invoice` and `invoiced`. */
export const stemOf = (word: string): string => (/^[a-z]{3,}$/.test(word) ? stem(word) : word);

/** Tells whether a text has all of these words: as they are if `exact`, and otherwise in any form. */
export function wordFinder({ words, runs }: Words, exact: boolean): (text: string) => boolean {
  const formOf = exact ? (word: string): string => word : stemOf;
  // The stemmer rewrites at most the last two letters that it leaves, so every form of a word has this start.
  const wanted = [...new Set(words.map(formOf))].map((form) => ({
    form,
    start: exact ? form : form.slice(0, Math.max(form.length - 2, 1)),
  }));
  return (text) => {
    const folded = foldWords(text);
    // Most mail is ruled out without being cut into words.
    if (!runs.every((run) => folded.includes(run)) || !wanted.every(({ start }) => folded.includes(start)))
      return false;
    const found = split(folded).words;
    return wanted.every(({ form, start }) => found.some((word) => word.startsWith(start) && formOf(word) === form));
  };
}

const BETWEEN_WORDS = /[^\p{L}\p{N}\p{M}\p{Extended_Pictographic}\0]{1,100000}/gu;
const SPACED_LETTER = String.raw`[[\p{L}\p{N}\p{M}]--${UNSPACED}]`;
const [STARTS_WORD, ENDS_WORD] = [new RegExp(`^${SPACED_LETTER}`, "v"), new RegExp(`${SPACED_LETTER}$`, "v")];

/** Tells whether a text has these words in this order, with nothing but blanks and punctuation between them. */
export function phraseFinder(phrase: string): (text: string) => boolean {
  const evenlySpaced = (text: string): string => foldWords(text).replace(BETWEEN_WORDS, " ");
  const wanted = evenlySpaced(phrase).trim();
  const [opensWord, closesWord] = [STARTS_WORD.test(wanted), ENDS_WORD.test(wanted)];
  return (text) => {
    const spaced = evenlySpaced(text);
    for (let at = spaced.indexOf(wanted); at >= 0; at = spaced.indexOf(wanted, at + 1)) {
      const end = at + wanted.length;
      const isInWord =
        (opensWord && ENDS_WORD.test(spaced.slice(Math.max(at - 2, 0), at))) ||
        (closesWord && STARTS_WORD.test(spaced.slice(end, end + 2)));
      if (!isInWord) return true;
    }
    return false;
  };
}
