/** Comparing a message with a mail that a run wrote, through what servers and mail programs do to its text. */
import { hash } from "node:crypto";
import libmime from "libmime";
import type { Email } from "../../packs/mail/store.ts";
import { withoutTagCharacters } from "../parse/tag-characters.ts";

export type Text = Readonly<Pick<Email, "subject" | "body">> & {
  readonly to: readonly string[];
  readonly cc: readonly string[];
};

/** Without the differences that sending makes: line ends, wrapping, and characters that cannot be carried. */
export const squeezed = (text: string): string =>
  withoutTagCharacters(text.toWellFormed())
    .replace(/[\s\p{Cc}\u200b]+/gu, " ")
    .trim();

export const subjectOf = ({ subject }: Text): string => squeezed(libmime.decodeWords(subject));

const keyOf = (...parts: string[]): string => hash("sha256", parts.join("\n"), "base64url");

/** HTML has no such marks, so a reply reads the same from either of its forms only without them. */
const QUOTE_MARKS = />/g;

/** The same for two mails with one subject and body. */
export const textKey = (owner: string, text: Text): string =>
  keyOf(owner, subjectOf(text), squeezed(text.body.replace(QUOTE_MARKS, " ")));

/** A Date header has whole seconds. */
export const secondOf = (date: string | undefined): string => String(Math.floor(Date.parse(date ?? "") / 1000));

/** The same for a mail and its copy to which a server has added a footer. */
export const headingKey = (owner: string, text: Text, date: string | undefined): string =>
  keyOf(owner, subjectOf(text), secondOf(date), ...text.to.toSorted());

/** What is compared to tell whether a message began as a draft. */
export interface Likeness {
  readonly textKey: string;
  /** Of the subject, without its `Re:`. */
  readonly topicKey: string;
  readonly recipients: readonly string[];
  readonly date: string;
  /** Each run of three words in the body, as a hash. */
  readonly phrases: readonly number[];
}

/** A script without spaces has a word in each character. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const WORD = new RegExp(String.raw`${UNSPACED}|[[\p{L}\p{N}]--${UNSPACED}]{1,100}`, "gv");

/** A draft is known by its opening, which is looked for further into a message. */
export const COMPARED_CHARACTERS = { draft: 10_000, message: 100_000 } as const;

export function likenessOf(owner: string, text: Text, date: string, characters: number): Likeness {
  const words = text.body.slice(0, characters).toLowerCase().match(WORD) ?? [];
  const runs = new Set(words.slice(2).map((word, index) => `${words[index]} ${words[index + 1]} ${word}`));
  return {
    textKey: textKey(owner, text),
    topicKey: keyOf(
      subjectOf(text)
        .slice(0, 1000)
        .toLowerCase()
        .replace(/^(?:\p{L}{2,3} ?: ?)+/u, ""),
    ),
    recipients: [...text.to, ...text.cc],
    date,
    phrases: [...runs].map((run) => Number.parseInt(hash("sha1", run).slice(0, 12), 16)),
  };
}

/** Clocks differ, and a date may lack its zone. */
const SLACK_MS = 86_400_000;

/**
 * Gives a test of whether this message may be a draft, edited. Mail programs keep none of a draft's headers for certain,
 * so it goes by what the user sees. It errs towards yes, which only makes the message's labels stricter.
 */
export function resemblanceTo(message: Likeness): (draft: Likeness) => boolean {
  const [phrases, recipients] = [new Set(message.phrases), new Set(message.recipients)];
  return (draft) => {
    if (draft.textKey === message.textKey) return true;
    const sameTopic = draft.topicKey === message.topicKey;
    const sameRecipient = draft.recipients.some((address) => recipients.has(address));
    const kept = draft.phrases.filter((phrase) => phrases.has(phrase)).length;
    if (sameTopic && sameRecipient && Date.parse(message.date) > Date.parse(draft.date) - SLACK_MS) return true;
    if (sameTopic || sameRecipient) return kept >= Math.max(1, draft.phrases.length / 5);
    return kept >= Math.max(3, draft.phrases.length / 2);
  };
}
