/**
 * Reads a search as a condition on one mail. `query` takes what people type into a mail program:
 *
 *     invoice -refund "net 30" (from:bo OR from:far.example) has:attachment
 *
 * It is often a subject that was copied from a mail, so stray quotes, brackets and colons are only punctuation. An
 * operator that is well known and cannot be answered is an error, and is never searched for as a word.
 */
import { isAddress, normaliseAddress } from "../../../policies/index.ts";
import { ToolError } from "../../tools/index.ts";
import { hasNoWords, type Words, wordsOf } from "../words.ts";
import { isAddressOrDomain, partyOf } from "./parties.ts";
import type { MailFilter } from "./store.ts";

/** `text` is the subject, the body, the sender's name and the names of the files. */
export type TextField = "text" | "subject" | "filename" | "from" | "to";
export type Flag = "unread" | "archived" | "own" | "attachment" | "automatic";

export type Test =
  /** Every word in some form, or if it is `exact`, as it is. A `phrase` is exact and in order. */
  | {
      readonly kind: "words";
      readonly field: TextField;
      readonly words: Words;
      readonly exact: boolean;
      readonly phrase?: string;
    }
  | { readonly kind: "party"; readonly field: "from" | "to"; readonly party: string }
  | { readonly kind: "flag"; readonly flag: Flag }
  | { readonly kind: "label"; readonly name: string };

export type Condition =
  | Test
  | { readonly kind: "all" | "any"; readonly of: readonly Condition[] }
  | { readonly kind: "not"; readonly of: readonly [Condition] };

/** The conditions that must all hold for this one to. */
export const conjunctsOf = (condition: Condition): readonly Condition[] =>
  condition.kind === "all" ? condition.of.flatMap(conjunctsOf) : [condition];

export const testsIn = (condition: Condition): Test[] =>
  "of" in condition ? condition.of.flatMap(testsIn) : [condition];

const all = (...of: Condition[]): Condition => ({ kind: "all", of });
const any = (...of: Condition[]): Condition => (of.length === 1 ? (of[0] as Condition) : { kind: "any", of });
const not = (condition: Condition): Condition =>
  condition.kind === "not" ? condition.of[0] : { kind: "not", of: [condition] };
const flag = (name: Flag, isSet = true): Condition => (isSet ? { kind: "flag", flag: name } : not(flag(name)));

/** Nothing, for punctuation. */
function wordsIn(field: TextField, text: string, quoted = false): Condition | undefined {
  const words = wordsOf(text);
  if (hasNoWords(words)) return undefined;
  // Williams is not William.
  const exact = quoted || field === "from" || field === "to";
  return { kind: "words", field, words, exact, phrase: quoted ? text : undefined };
}

/** Anyone can take any name, so an address or a domain is never looked for in names. */
function partyIn(field: "from" | "to", text: string): Condition {
  const given = normaliseAddress(/<([^<>]*)>\s*$/.exec(text)?.[1] ?? text);
  return isAddressOrDomain(given) ? { kind: "party", field, party: partyOf(given) } : (wordsIn(field, text) ?? any());
}

const STATES = new Map<string, Condition>([
  ["is:unread", flag("unread")],
  ["is:read", flag("unread", false)],
  ["is:automatic", flag("automatic")],
  ["is:archived", flag("archived")],
  ["is:sent", flag("own")],
  ["in:inbox", all(flag("archived", false), flag("own", false))],
  ["in:archive", flag("archived")],
  ["in:sent", flag("own")],
  ["in:anywhere", all()],
  ["has:attachment", flag("attachment")],
  ["has:attachments", flag("attachment")],
]);
const TIMES = ["after", "since", "before", "newer_than", "older_than"];
const UNANSWERED =
  "cc bcc category larger smaller size list deliveredto rfc822msgid received sent older newer hasattachment hasattachments".split(
    " ",
  );
const OPERATORS = [..."from to subject filename attachment body label is in has".split(" "), ...TIMES, ...UNANSWERED];

/** These name no part of the query, which may be an outsider's text. */
const UNKNOWN_OPERATOR = `A query has an operator that is not supported. These are: from: to: subject: filename: label: after: before: newer_than: older_than: ${[...STATES.keys()].join(" ")}`;
const WILDCARD = "A query takes no wildcard. A word finds its other forms by itself.";
const NESTED_TIME =
  "A date in a query must hold for all of it: it cannot be negated, or stand in brackets or beside OR.";
const TOO_DEEP = "A query has too many brackets or operators inside one another.";
const DEEPEST = 20;

const OPERATOR = new RegExp(`^(${OPERATORS.join("|")}):`, "i");
/** A mark that applies to what follows, a bracket, a quotation, or a word. `To: do` is two words, and `to: bo` is not. */
const TOKEN = new RegExp(
  [
    String.raw`(?<![^\s({:])[-−+](?=[^\s)}\-−+])`,
    // Any other dash is punctuation, and takes its blank along so as not to be read as that mark.
    String.raw`[-−+]+\s`,
    String.raw`(?:from|to|subject|label):(?=\s+[^\s)}])`,
    ...OPERATORS.map(
      (name) => `(?:${name}|${name.toUpperCase()}|${name[0]?.toUpperCase()}${name.slice(1)}):(?=[^\\s)}])`,
    ),
    String.raw`[A-Za-z_]+:\s`,
    "[(){}]",
    `["“„][^"“”]*["“”]`,
    String.raw`[^\s(){}"“”„]+`,
  ].join("|"),
  "g",
);

export interface Query {
  readonly condition: Condition;
  /** Operators such as `after:`, with their values. Only the tool knows the user's time, so it makes `since` of them. */
  readonly times: readonly (readonly [operator: string, value: string])[];
}

/** As in Gmail, OR binds tighter than a space: `a b OR c` is `a (b OR c)`. */
class QueryParser {
  readonly times: [string, string][] = [];
  private readonly tokens: string[];
  private next = 0;

  constructor(query: string) {
    this.tokens = query.match(TOKEN) ?? [];
  }

  /** Up to the closing bracket, or the end. Punctuation gives no condition. */
  sequence(operator: string, depth: number): Condition[] {
    const found: Condition[] = [];
    while (this.next < this.tokens.length) {
      if (/^(AND|[)}])$/.test(this.tokens[this.next] as string)) {
        if (this.tokens[this.next++] !== "AND" && depth > 0) break;
        continue;
      }
      const timesBefore = this.times.length;
      const choices = [this.term(operator, depth)];
      while (this.next + 1 < this.tokens.length && this.skip("OR")) {
        choices.push(this.term(operator, depth));
      }
      if (choices.length > 1 && this.times.length > timesBefore) throw new ToolError(NESTED_TIME);
      const worded = choices.filter((choice) => choice !== undefined);
      if (worded.length > 0) found.push(any(...worded));
    }
    return found;
  }

  private skip(token: string): boolean {
    const isNext = this.tokens[this.next] === token;
    if (isNext) this.next += 1;
    return isNext;
  }

  private term(operator: string, depth: number): Condition | undefined {
    if (depth > DEEPEST) throw new ToolError(TOO_DEEP);
    const token = this.tokens[this.next++] ?? "";
    const hasOperand = this.next < this.tokens.length;
    if (token === "(" || token === "{") {
      const inside = this.sequence(operator, depth + 1);
      return inside.length === 0 ? undefined : (token === "(" ? all : any)(...inside);
    }
    if (hasOperand && /^([-−]|NOT)$/.test(token)) {
      const negated = this.term(operator, depth + 1);
      return negated && not(negated);
    }
    if (hasOperand && token === "+") return this.term(operator, depth + 1);
    const named = OPERATOR.exec(token);
    if (hasOperand && named?.[0] === token) return this.term((named[1] as string).toLowerCase(), depth + 1);
    if (!TIMES.includes(operator)) return valueCondition(operator, token);
    if (depth > 1) throw new ToolError(NESTED_TIME);
    this.times.push([operator, unquoted(token)]);
    return all();
  }
}

const isQuoted = (token: string): boolean => /^["“„]/.test(token);
const unquoted = (token: string): string => (isQuoted(token) ? token.slice(1, -1) : token);

function valueCondition(operator: string, token: string): Condition | undefined {
  const [value, quoted] = [unquoted(token), isQuoted(token)];
  if (operator === "label") return { kind: "label", name: value };
  if (/^[\p{L}\p{N}]{2,}\*$|^\*[.@]\p{L}/u.test(token)) throw new ToolError(WILDCARD);
  if (operator === "from" || operator === "to") return partyIn(operator, value);
  if (operator === "subject") return wordsIn("subject", value, quoted);
  if (operator === "filename" || operator === "attachment") return wordsIn("filename", value, quoted);
  if (operator === "" || operator === "body") {
    const words = wordsIn("text", value, quoted);
    return words && isAddress(normaliseAddress(value))
      ? any(words, partyIn("from", value), partyIn("to", value))
      : words;
  }
  const state = STATES.get(`${operator}:${value.toLowerCase()}`);
  if (!state) throw new ToolError(UNKNOWN_OPERATOR);
  return state;
}

/** A blank query asks for nothing. One of punctuation alone matches no mail, so that it never matches all. */
export function parseQuery(query: string): Query {
  const parser = new QueryParser(query);
  const found = parser.sequence("", 0);
  return { condition: found.length === 0 && query.trim() !== "" ? any() : all(...found), times: parser.times };
}

/** All that a filter asks of a mail, apart from its date. */
export function conditionOf({ query = "", from, to, label, unread, archived }: MailFilter): Condition {
  const conditions = [
    unread !== undefined && flag("unread", unread),
    archived !== undefined && flag("archived", archived),
    from !== undefined && partyIn("from", from),
    to !== undefined && partyIn("to", to),
    label !== undefined && ({ kind: "label", name: label } as const),
    parseQuery(query).condition,
  ];
  return all(...conditions.filter((condition) => condition !== false));
}
