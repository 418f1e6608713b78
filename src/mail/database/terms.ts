/**
 * The search index. Each mail has a set of terms: its mailbox, its sender and recipients with their domains and the
 * words of their names, the stems of its words, and for scripts without spaces each character and each pair. Pairs find
 * a little too much, so the runs that they come from are kept beside the index to be checked. So are all the stems of a
 * very long mail, which would swamp the index.
 *
 * Whoever changes the terms of a mail must set `needs_indexing` in a migration: see reindex.ts.
 */

import { type Searchable, TEXT_OF } from "../../packs/mail/matching.ts";
import type { Test } from "../../packs/mail/query.ts";
import { isAutomatic } from "../../packs/mail/senders.ts";
import type { Email } from "../../packs/mail/store.ts";
import { stemOf, wordsOf } from "../../packs/words.ts";
import { keyOf, type Mailbox, scopedId } from "./keys.ts";

const MOST_INDEXED_WORDS = 50_000;
export const LONG_MAIL = "is:long";
const FLAG_TERMS: Readonly<Record<string, string>> = { attachment: "has:attachment", automatic: "is:automatic" };

export interface MailTerms {
  /** Separated by spaces. */
  readonly terms: string;
  readonly unindexed: string;
}

export const mailboxTerm = (mailbox: Pick<Mailbox, "owner">): string => `in:${scopedId(mailbox, "")}`;

const partyTerm = (field: "from" | "to", party: string): string => `${field}:${keyOf(party)}`;
const nameTerm = (field: "from" | "to", word: string): string => `${field}~${word}`;

function peopleTerms(field: "from" | "to", addresses: readonly string[], email: Searchable): string[] {
  const parties = addresses.flatMap((address) => [address, address.slice(address.lastIndexOf("@"))]);
  const { words } = wordsOf(TEXT_OF[field](email));
  return [...parties.map((party) => partyTerm(field, party)), ...words.map((word) => nameTerm(field, word))];
}

function pairsOf(characters: readonly string[]): string[] {
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/** Without the mailbox's term. */
export function termsOfMail(email: Searchable & Pick<Email, "automatic">): MailTerms {
  const envelope = [
    ...peopleTerms("from", [email.from], email),
    ...peopleTerms("to", [...email.to, ...email.cc], email),
    ...(email.attachments.length > 0 ? [FLAG_TERMS.attachment] : []),
    ...(isAutomatic(email) ? [FLAG_TERMS.automatic] : []),
  ];
  const { words, runs } = wordsOf(TEXT_OF.text(email));
  const stems = [...new Set(words)].map(stemOf);
  const runsText = runs.join(" ");
  if (words.length + runsText.length > MOST_INDEXED_WORDS) {
    return { terms: [...new Set(envelope), LONG_MAIL].join(" "), unindexed: ` ${stems.join(" ")} ${runsText}` };
  }
  const pieces = runs.flatMap((run) => [...run, ...pairsOf([...run])]);
  return { terms: [...new Set(envelope.concat(stems, pieces))].join(" "), unindexed: runsText };
}

/** What the index has for every mail that passes a test. */
export interface Traces {
  /** In `terms`. */
  readonly envelope: readonly string[];
  /** In `terms`, or for a long mail in `unindexed`. */
  readonly stems: readonly string[];
  /** In `unindexed`. Unless the mail is long, their `pieces` are in `terms`. */
  readonly runs: readonly string[];
  readonly pieces: readonly string[];
  /** Every mail that has all this passes the test. */
  readonly areProof: boolean;
}

export function tracesOf(test: Test): Traces {
  const none = { envelope: [], stems: [], runs: [], pieces: [], areProof: false };
  if (test.kind === "party") return { ...none, envelope: [partyTerm(test.field, test.party)], areProof: true };
  const flagTerm = test.kind === "flag" ? FLAG_TERMS[test.flag] : undefined;
  if (flagTerm) return { ...none, envelope: [flagTerm], areProof: true };
  if (test.kind !== "words") return none;
  const { field, exact } = test;
  const { words, runs } = test.words;
  if (field === "from" || field === "to") {
    return { ...none, envelope: words.map((word) => nameTerm(field, word)), areProof: runs.length === 0 };
  }
  const pieces = runs.flatMap((run) => ([...run].length === 1 ? run : pairsOf([...run])));
  return { envelope: [], stems: words.map(stemOf), runs, pieces, areProof: field === "text" && !exact };
}
