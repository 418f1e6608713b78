/**
 * The search index. Each mail has a set of terms: its mailbox, its sender and recipients with their domains, its words,
 * and for scripts without spaces each character and each pair. Pairs find a little too much, so the runs that they come
 * from are kept beside the index to be checked. So are all the words of a very long mail, which would swamp the index.
 */

import { partyOf } from "../../packs/mail/parties.ts";
import type { Email, MailFilter } from "../../packs/mail/store.ts";
import { wordsOfMail, wordsOfQuery } from "../../packs/words.ts";
import { keyOf, type Mailbox, scopedId } from "./keys.ts";

const MOST_INDEXED_WORDS = 50_000;
export const LONG_MAIL = "is:long";

export interface MailTerms {
  /** Separated by spaces. */
  readonly terms: string;
  readonly unindexed: string;
}

export interface SearchTerms {
  readonly terms: string;
  /** What a long mail has in place of `terms`. */
  readonly termsOfLongMail: string;
  /** These must occur in `unindexed`: the runs for any mail, and the words for a long one. */
  readonly runs: readonly string[];
  readonly words: readonly string[];
}

export const mailboxTerm = (mailbox: Mailbox): string => `in:${scopedId(mailbox, "")}`;

const partyTerm = (field: "from" | "to", party: string): string => `${field}:${keyOf(party)}`;

function addressTerms(field: "from" | "to", address: string): string[] {
  return [partyTerm(field, address), partyTerm(field, address.slice(address.lastIndexOf("@")))];
}

function pairsOf(characters: readonly string[]): string[] {
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/** Without the mailbox's term. */
export function termsOfMail(email: Pick<Email, "from" | "to" | "cc" | "subject" | "body">): MailTerms {
  const recipients = [...email.to, ...email.cc].flatMap((address) => addressTerms("to", address));
  const envelope = [...addressTerms("from", email.from), ...recipients];
  const { words, runs } = wordsOfMail(email);
  const runsText = runs.join(" ");
  if (words.length + runsText.length > MOST_INDEXED_WORDS) {
    return { terms: [...envelope, LONG_MAIL].join(" "), unindexed: ` ${words.join(" ")} ${runsText}` };
  }
  const pieces = runs.flatMap((run) => [...run, ...pairsOf([...run])]);
  return { terms: [...new Set(envelope.concat(words, pieces))].join(" "), unindexed: runsText };
}

/** Nothing, for a filter that needs no terms. */
export function termsOfSearch(mailbox: Mailbox, filter: MailFilter): SearchTerms | undefined {
  const envelope = (["from", "to"] as const).flatMap((field) => {
    const party = filter[field];
    return party === undefined ? [] : partyTerm(field, partyOf(party));
  });
  const { words, runs } = wordsOfQuery(filter.query ?? "");
  if (envelope.length + words.length + runs.length === 0) return undefined;
  const pieces = runs.flatMap((run) => ([...run].length === 1 ? run : pairsOf([...run])));
  const scope = [mailboxTerm(mailbox), ...envelope];
  return {
    terms: [...new Set(scope.concat(words, pieces))].join(" "),
    termsOfLongMail: [...scope, LONG_MAIL].join(" "),
    runs,
    words: words.map((word) => ` ${word} `),
  };
}
