/**
 * How a tool puts a call into words, for the person who must approve it. A subject can read "Lunch, to your own address",
 * so a sentence is not a string. It is a list of phrases, and whatever was put into it stays marked as quoted.
 */
import type { JsonObject } from "../../interpreter/json.ts";

export interface Phrase {
  readonly text: string;
  /** It is data, which an outsider may have written. Set it apart from the rest. */
  readonly quoted?: boolean;
}

export class Sentence {
  readonly phrases: readonly Phrase[];

  constructor(phrases: readonly Phrase[]) {
    this.phrases = phrases.filter(({ text, quoted }) => quoted || text !== "");
  }
}

type Insertion = string | number | readonly string[] | Sentence | undefined;

/** The longest mail address fits. */
const LONGEST_QUOTE = 320;
const MOST_LISTED = 5;

function quote(text: unknown): Phrase {
  const line = String(text).replace(/\s+/g, " ").trim();
  return {
    text: (line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line).toWellFormed(),
    quoted: true,
  };
}

function phrasesOf(insertion: Insertion): readonly Phrase[] {
  if (insertion === undefined) return [];
  if (insertion instanceof Sentence) return insertion.phrases;
  if (typeof insertion === "number") return [{ text: insertion.toLocaleString("en", { maximumFractionDigits: 20 }) }];
  if (!Array.isArray(insertion)) return [quote(insertion)];
  if (insertion.length === 0) return [{ text: "nobody" }];
  const items = insertion.slice(0, MOST_LISTED).map(quote);
  if (insertion.length > MOST_LISTED) items.push({ text: `${insertion.length - MOST_LISTED} more` });
  return items.flatMap((item, at) => (at === 0 ? item : [{ text: at === items.length - 1 ? " and " : ", " }, item]));
}

/**
 * A text is quoted, and so is each of a list of recipients. A number or another sentence is not.
 *
 * @example
 * describe: ({ args, recipients }) => sentence`Pay ${args.amount} to ${recipients}`
 */
export const sentence = (words: TemplateStringsArray, ...insertions: readonly Insertion[]): Sentence =>
  new Sentence(words.flatMap((text, at) => [{ text }, ...phrasesOf(insertions[at])]));

/** What a person is shown of a record. Its author, and whether they are verified, come from its label. */
export interface RecordWords {
  readonly title?: string;
  readonly date?: string;
  readonly text?: string;
  /** Their names. */
  readonly attachments?: readonly string[];
}

export interface DescribedCall<Args> {
  /** As the tool gets them. */
  readonly args: Args;
  /** Everyone whom the call reaches, unless it is public. */
  readonly recipients: readonly string[];
  /** The records that it refers to, by argument. One that is not at hand is missing. */
  readonly records: Readonly<Record<string, RecordWords | undefined>>;
}

export interface Wording<Args> {
  /** The call in plain words, as an order. Default: the tool's name, its records and its recipients. */
  describe?(call: DescribedCall<Args>): Sentence;
  /** For the `fields` that `resolve` gives of a record. Default: `title`, `subject` or `name`; `date`; `text` or `body`. */
  preview?(fields: JsonObject): RecordWords;
}
