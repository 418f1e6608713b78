/**
 * What it means for a mail to match a `query`. Text is folded (case, accents, width) and cut into words. Scripts that
 * put no spaces between words are kept as runs, and match on any part. Both stores use these definitions, so neither
 * depends on a database's locale or dictionaries.
 */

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

type Searchable = { readonly subject: string; readonly body: string };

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

const searchableText = (mail: Searchable): string => fold(`${mail.subject}\n${mail.body}`);

export const wordsOfMail = (mail: Searchable): Words => split(searchableText(mail));

/** A blank query asks for nothing. One of punctuation alone gets a word that no mail has, so it never matches all. */
export function wordsOfQuery(query: string): Words {
  const found = split(fold(query));
  const wordless = found.words.length + found.runs.length === 0 && query.trim() !== "";
  return wordless ? { words: ["?"], runs: [] } : found;
}

export function hasWords(mail: Searchable, query: Words): boolean {
  const text = searchableText(mail);
  const occurs = (part: string): boolean => text.includes(part);
  // Most mail is ruled out without being cut into words.
  if (!query.runs.every(occurs) || !query.words.every(occurs)) return false;
  const { words } = split(text);
  return query.words.every((word) => words.includes(word));
}
