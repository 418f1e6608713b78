/** What it means for a mail to meet a condition. The database's index is built from the same texts. */
import { phraseFinder, wordFinder } from "../words.ts";
import { isParty } from "./parties.ts";
import type { Condition, Flag, Test, TextField } from "./query.ts";
import { isAutomatic } from "./senders.ts";
import type { Email, StoredMail } from "./store.ts";

export type Searchable = Pick<
  Email,
  "from" | "from_name" | "to" | "cc" | "recipient_names" | "subject" | "body" | "attachments"
>;

/** No phrase runs on from one field into the next. */
const apart = (texts: readonly string[]): string => texts.join("\n\0\n");
const filenames = ({ attachments }: Searchable): string => apart(attachments.map(({ filename }) => filename));

export const TEXT_OF: Readonly<Record<TextField, (email: Searchable) => string>> = {
  text: (email) => apart([email.subject, email.body, email.from_name, filenames(email)]),
  subject: ({ subject }) => subject,
  filename: filenames,
  from: ({ from, from_name }) => apart([from_name, from]),
  to: ({ to, cc, recipient_names = [] }) => apart([...recipient_names, ...to, ...cc]),
};

type Matcher = (mail: StoredMail) => boolean;

const HAS_FLAG: Readonly<Record<Flag, Matcher>> = {
  unread: ({ state }) => state.unread,
  archived: ({ state }) => state.archived,
  own: ({ own }) => own,
  attachment: ({ email }) => email.attachments.length > 0,
  automatic: ({ email }) => isAutomatic(email),
};

function matcherOfTest(test: Test): Matcher {
  if (test.kind === "flag") return HAS_FLAG[test.flag];
  if (test.kind === "label") return ({ state }) => state.labels.some(({ name }) => name === test.name);
  if (test.kind === "party") {
    const isIt = (address: string): boolean => isParty(address, test.party);
    return test.field === "from"
      ? ({ email }) => isIt(email.from)
      : ({ email }) => email.to.some(isIt) || email.cc.some(isIt);
  }
  const hasWords = wordFinder(test.words, test.exact);
  const hasPhrase = test.phrase === undefined ? () => true : phraseFinder(test.phrase);
  return ({ email }) => {
    const text = TEXT_OF[test.field](email);
    return hasWords(text) && hasPhrase(text);
  };
}

/** The words of several tests as one test, so that a mail's text is cut up once. */
function withWordsJoined(conditions: readonly Condition[]): Condition[] {
  const plain = conditions.flatMap((each) =>
    each.kind === "words" && each.field === "text" && !each.exact ? [each] : [],
  );
  if (plain.length < 2) return [...conditions];
  const words = { words: plain.flatMap((each) => each.words.words), runs: plain.flatMap((each) => each.words.runs) };
  const joined = new Set<Condition>(plain);
  return [...conditions.filter((each) => !joined.has(each)), { kind: "words", field: "text", words, exact: false }];
}

export function matcherOf(condition: Condition): Matcher {
  if (!("of" in condition)) return matcherOfTest(condition);
  const parts = (condition.kind === "all" ? withWordsJoined(condition.of) : condition.of).map(matcherOf);
  if (condition.kind === "all") return (mail) => parts.every((matches) => matches(mail));
  const isWanted = condition.kind === "any";
  return (mail) => parts.some((matches) => matches(mail)) === isWanted;
}
