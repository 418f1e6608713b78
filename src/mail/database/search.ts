/**
 * Searches a mailbox. Row-level security hides from the planner how common a term is, so the query chooses for itself:
 * it first looks through the newest mails, which settles a search for something common or in a small mailbox, looks
 * further if matches were frequent, and otherwise turns to the inverted index.
 */

import type { MailFilter, ReadOptions } from "../../packs/mail/store.ts";
import type { Database } from "../../storage/database.ts";
import { keyOf, type Mailbox } from "./keys.ts";
import { columnsFor, type MailRow } from "./rows.ts";
import { LONG_MAIL, type SearchTerms, termsOfSearch } from "./terms.ts";

const NEWEST = 1000;
const ORDER = "received_at DESC, position";
const FIRST_INSTANT = Date.parse("0001-01-01T00:00:00Z");
const LAST_INSTANT = Date.parse("9999-12-31T23:59:59Z");

type Bind = (value: unknown) => string;

/** Pieces of SQL. */
interface Search {
  /** Each selects `mail_id` and ends in a `WHERE`. A match is in all of them. */
  readonly sets: readonly string[];
  /** On the columns of `mail`. */
  readonly conditions: string;
  /** How many matches are enough. */
  readonly wanted: string;
}

/** JavaScript's dates reach further than PostgreSQL's. */
const instant = (text: string): Date => new Date(Math.min(Math.max(Date.parse(text), FIRST_INSTANT), LAST_INSTANT));

function columnConditions(owner: string, filter: MailFilter, bind: Bind): string {
  const conditions = [`owner = ${owner}`, "NOT trashed"];
  if (filter.unread !== undefined) conditions.push(filter.unread ? "unread" : "NOT unread");
  if (filter.since !== undefined) conditions.push(`received_at >= ${bind(instant(filter.since))}`);
  if (filter.before !== undefined) conditions.push(`received_at < ${bind(instant(filter.before))}`);
  return conditions.join(" AND ");
}

/** The ids of the mails that have the terms. The table's policy does the indexed part. */
function withTerms(search: SearchTerms, bind: Bind): string {
  const allOccur = (parts: readonly string[]): string =>
    parts.length === 0
      ? "true"
      : `NOT EXISTS (SELECT FROM unnest(${bind(parts)}::text[]) AS part WHERE strpos(unindexed, part) = 0)`;
  return `SELECT mail_id FROM mail_terms WHERE ${allOccur(search.runs)}
          AND (unindexed = '' OR '${LONG_MAIL}' <> ALL (terms) OR ${allOccur(search.words)})`;
}

/**
 * Two common table expressions: `name` holds the matches among the newest `size` mails, and `name_outcome` says how
 * many there are and whether that settles the search. `OFFSET 0` keeps a subquery from being planned as a join.
 */
function walk(name: string, size: string, { sets, conditions, wanted }: Search): string {
  const inSets = sets.map((set) => `EXISTS (${set} AND mail_id = newest.id OFFSET 0)`).join(" AND ");
  return `
    ${name}_window AS MATERIALIZED (
      SELECT id, received_at, position FROM mail WHERE ${conditions} ORDER BY ${ORDER} LIMIT ${size}
    ), ${name} AS MATERIALIZED (
      SELECT * FROM ${name}_window AS newest WHERE ${inSets} LIMIT ${wanted}
    ), ${name}_outcome AS MATERIALIZED (
      SELECT count(*) AS hits, count(*) >= ${wanted} OR (SELECT count(*) FROM ${name}_window) < ${size} AS settled
      FROM ${name}
    )`;
}

function matchesIn(search: Search): string {
  const { sets, conditions, wanted } = search;
  // Walking on costs wanted / hits, and the index costs hits. In 100,000 mails they meet at about this point.
  const worthWalkingOn = `NOT settled AND hits ^ 2 > 13.0 * ${wanted}`;
  const further = `(SELECT CASE WHEN ${worthWalkingOn} THEN ${2 * NEWEST}::bigint * ${wanted} / hits ELSE 0 END FROM near_outcome)`;
  return `
    WITH ${walk("near", `${NEWEST}`, search)}, ${walk("far", further, search)}
    SELECT * FROM near WHERE (SELECT settled FROM near_outcome)
    UNION ALL
    SELECT * FROM far WHERE (SELECT settled FROM far_outcome)
    UNION ALL
    SELECT id, received_at, position
    FROM (${sets.join(" INTERSECT ")} OFFSET 0) AS indexed,
      LATERAL (SELECT id, owner, trashed, unread, received_at, position FROM mail WHERE id = mail_id OFFSET 0) AS found
    WHERE NOT (SELECT settled FROM near_outcome) AND NOT (SELECT settled FROM far_outcome) AND ${conditions}`;
}

export function searchRows(
  database: Database,
  mailbox: Mailbox,
  filter: MailFilter,
  options?: ReadOptions,
): Promise<MailRow[]> {
  const parameters: unknown[] = [];
  const bind: Bind = (value) => `$${parameters.push(value)}`;
  const count = (value: number): string => `${bind(Math.min(value, 2 ** 31 - 1))}::int`;
  const { offset = 0, limit = Number.POSITIVE_INFINITY, label } = filter;
  const owner = bind(mailbox.owner);
  const conditions = columnConditions(owner, filter, bind);
  const search = termsOfSearch(mailbox, filter);
  const sets = search ? [withTerms(search, bind)] : [];
  if (label !== undefined) {
    sets.push(`SELECT mail_id FROM mail_labels WHERE owner = ${owner} AND label = ${bind(keyOf(label))}`);
  }
  const matches =
    sets.length === 0
      ? `SELECT id, received_at, position FROM mail WHERE ${conditions}`
      : matchesIn({ sets, conditions, wanted: count(offset + limit) });
  const text = `
    SELECT whole.* FROM (${matches} ORDER BY ${ORDER} LIMIT ${count(limit)} OFFSET ${count(offset)}) AS page,
      LATERAL (SELECT ${columnsFor("a list", options)} FROM mail WHERE id = page.id OFFSET 0) AS whole
    ORDER BY ${ORDER}`;
  return database.asTenant(mailbox.tenantId, async (sql) => {
    // Without statistics the planner would sort or scan a whole mailbox, and spend longer compiling than running.
    const prepared = sql.query(
      `SELECT set_config('camel.terms', $1, true), set_config('camel.terms_of_long_mail', $2, true),
              set_config('enable_seqscan', 'off', true), set_config('enable_sort', 'off', true),
              set_config('jit', 'off', true)`,
      [search?.terms ?? "", search?.termsOfLongMail ?? ""],
    );
    const [, rows] = await Promise.all([prepared, sql.query<MailRow>(text, parameters)]);
    return rows;
  });
}
