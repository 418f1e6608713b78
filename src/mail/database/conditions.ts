/**
 * A search's condition as SQL. The index knows neither the order of words nor their field, so for a phrase or
 * `subject:` the SQL finds too much, and what it finds is then checked as the memory store would check it.
 */
import { type Condition, conditionOf, conjunctsOf, type Flag, testsIn } from "../../packs/mail/query.ts";
import type { MailFilter } from "../../packs/mail/store.ts";
import { keyOf, type Mailbox } from "./keys.ts";
import { LONG_MAIL, mailboxTerm, tracesOf } from "./terms.ts";

export type Bind = (value: unknown) => string;

export interface Selection {
  /** On the columns of `mail`. */
  readonly conditions: string;
  /** Each selects `mail_id` and ends in a `WHERE`. A match is in all of them. */
  readonly sets: readonly string[];
  /** For the policy of `mail_terms`, which does the indexed part: what every match has, and what a long one has. */
  readonly terms: string;
  readonly termsOfLongMail: string;
}

/** A quote inside a JSON string is escaped, so no label's name can hold the mark. The index `mail_not_archived` has it too. */
const COLUMNS: Partial<Record<Flag, readonly [isSet: string, isClear: string]>> = {
  unread: ["unread", "NOT unread"],
  own: ["own", "NOT own"],
  archived: [`strpos(state, '"archived":true') > 0`, `strpos(state, '"archived":true') = 0`],
};

function onColumn(condition: Condition): string | undefined {
  const test = condition.kind === "not" ? condition.of[0] : condition;
  return test.kind === "flag" ? COLUMNS[test.flag]?.[Number(condition.kind === "not")] : undefined;
}

const onTerms = (filter: MailFilter): Condition[] =>
  conjunctsOf(conditionOf(filter)).filter((each) => each.kind !== "label" && !onColumn(each));

/** The part of a search that SQL cannot decide. Most have none. */
export const undecidedOf = (filter: MailFilter): Condition[] =>
  onTerms(filter).filter((each) => testsIn(each).some((test) => !tracesOf(test).areProof));

/** Addresses have been indexed in the same way from the start. */
export const needsCurrentIndex = (filter: MailFilter): boolean =>
  onTerms(filter)
    .flatMap(testsIn)
    .some(({ kind }) => kind !== "party");

const allOccur = (parts: readonly string[], bind: Bind): string =>
  parts.length === 0
    ? "true"
    : `NOT EXISTS (SELECT FROM unnest(${bind(parts)}::text[]) AS part WHERE strpos(unindexed, part) = 0)`;
const allAreTerms = (terms: readonly string[], bind: Bind): string =>
  terms.length === 0 ? "true" : `terms @> ${bind(terms)}::text[]`;
const spaced = (stem: string): string => ` ${stem} `;

/** On a row of `mail_terms`. It holds for every match if it is `generous`, and otherwise for nothing but matches. */
function termsSql(condition: Condition, generous: boolean, bind: Bind): string {
  if (condition.kind === "not") return `NOT ${termsSql(condition.of[0], !generous, bind)}`;
  if ("of" in condition) {
    const parts = condition.of.map((each) => termsSql(each, generous, bind));
    return condition.kind === "all" ? `(${["true", ...parts].join(" AND ")})` : `(${["false", ...parts].join(" OR ")})`;
  }
  const { envelope, stems, runs, areProof } = tracesOf(condition);
  if (!areProof && !generous) return "false";
  const hasStems = `(${allAreTerms(stems, bind)} OR unindexed <> '' AND ${allOccur(stems.map(spaced), bind)})`;
  return `(${allAreTerms(envelope, bind)} AND ${hasStems} AND ${allOccur(runs, bind)})`;
}

const FIRST_INSTANT = Date.parse("0001-01-01T00:00:00Z");
const LAST_INSTANT = Date.parse("9999-12-31T23:59:59Z");

/** JavaScript's dates reach further than PostgreSQL's. */
const instant = (text: string): Date => new Date(Math.min(Math.max(Date.parse(text), FIRST_INSTANT), LAST_INSTANT));

export function selectionOf(mailbox: Mailbox, filter: MailFilter, bind: Bind): Selection {
  const owner = bind(mailbox.owner);
  const conjuncts = conjunctsOf(conditionOf(filter));
  const conditions = [`owner = ${owner}`, "NOT trashed", ...conjuncts.flatMap((each) => onColumn(each) ?? [])];
  if (filter.since !== undefined) conditions.push(`received_at >= ${bind(instant(filter.since))}`);
  if (filter.before !== undefined) conditions.push(`received_at < ${bind(instant(filter.before))}`);

  const wanted = onTerms(filter);
  const required = wanted.flatMap((each) => ("of" in each ? [] : tracesOf(each)));
  const scope = [mailboxTerm(mailbox), ...required.flatMap(({ envelope }) => envelope)];
  const stems = required.flatMap((each) => each.stems);
  const beyondPolicy = [
    allOccur(
      required.flatMap(({ runs }) => runs),
      bind,
    ),
    `(unindexed = '' OR '${LONG_MAIL}' <> ALL (terms) OR ${allOccur(stems.map(spaced), bind)})`,
    ...wanted.flatMap((each) => ("of" in each ? termsSql(each, true, bind) : [])),
  ];
  const sets = wanted.length > 0 ? [`SELECT mail_id FROM mail_terms WHERE ${beyondPolicy.join(" AND ")}`] : [];
  for (const each of conjuncts) {
    if (each.kind === "label")
      sets.push(`SELECT mail_id FROM mail_labels WHERE owner = ${owner} AND label = ${bind(keyOf(each.name))}`);
  }
  return {
    conditions: conditions.join(" AND "),
    sets,
    terms: [...new Set([...scope, ...stems, ...required.flatMap(({ pieces }) => pieces)])].join(" "),
    termsOfLongMail: [...scope, LONG_MAIL].join(" "),
  };
}
