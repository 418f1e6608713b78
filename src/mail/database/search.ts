/**
 * Searches a mailbox. Row-level security hides from the planner how common a term is, so the query chooses for itself:
 * it first looks through the newest mails, which settles a search for something common or in a small mailbox, looks
 * further if matches were frequent, and otherwise turns to the inverted index.
 */

import { matcherOf } from "../../packs/mail/matching.ts";
import { type Condition, testsIn } from "../../packs/mail/query.ts";
import type { MailCount, MailFilter, ReadOptions } from "../../packs/mail/store.ts";
import type { Database } from "../../storage/database.ts";
import { batchesOf } from "../batches.ts";
import { type Bind, needsCurrentIndex, type Selection, selectionOf, undecidedOf } from "./conditions.ts";
import type { Mailbox } from "./keys.ts";
import { ANY_TO_INDEX, reindexMailbox } from "./reindex.ts";
import { columnsFor, type MailRow, storedMailOf } from "./rows.ts";

const NEWEST = 1000;
const ORDER = "received_at DESC, position";

interface Search extends Selection {
  /** How many matches are enough. */
  readonly wanted: string;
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

const throughIndex = (sets: readonly string[]): string => `
  (${sets.join(" INTERSECT ")} OFFSET 0) AS indexed,
  LATERAL (SELECT id, owner, trashed, own, unread, state, written, received_at, position FROM mail WHERE id = mail_id OFFSET 0) AS found`;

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
    FROM ${throughIndex(sets)}
    WHERE NOT (SELECT settled FROM near_outcome) AND NOT (SELECT settled FROM far_outcome) AND ${conditions}`;
}

/** Makes a statement about the mails that SQL takes to match. */
type Statement = (selection: Selection, bind: Bind) => string;

async function queryMatches<Row>(
  database: Database,
  mailbox: Mailbox,
  filter: MailFilter,
  statement: Statement,
): Promise<Row[]> {
  const parameters: unknown[] = [];
  const bind: Bind = (value) => `$${parameters.push(value)}`;
  const selection = selectionOf(mailbox, filter, bind);
  const text = statement(selection, bind);
  const [, unindexed, rows] = await database.asTenant(mailbox.tenantId, (sql) =>
    Promise.all([
      // Without statistics the planner would sort or scan a whole mailbox, and spend longer compiling than running.
      sql.query(
        `SELECT set_config('camel.terms', $1, true), set_config('camel.terms_of_long_mail', $2, true),
                set_config('enable_seqscan', 'off', true), set_config('enable_sort', 'off', true),
                set_config('jit', 'off', true)`,
        [selection.terms, selection.termsOfLongMail],
      ),
      needsCurrentIndex(filter) ? sql.query(ANY_TO_INDEX, [mailbox.owner]) : [],
      sql.query<Row>(text, parameters),
    ]),
  );
  if (unindexed.length === 0) return rows;
  await reindexMailbox(database, mailbox);
  return queryMatches(database, mailbox, filter, statement);
}

const pageOf =
  (columns: string, { offset = 0, limit = Number.POSITIVE_INFINITY }: MailFilter): Statement =>
  (selection, bind) => {
    const count = (value: number): string => `${bind(Math.min(value, 2 ** 31 - 1))}::int`;
    const page = `ORDER BY ${ORDER} LIMIT ${count(limit)} OFFSET ${count(offset)}`;
    if (selection.sets.length === 0) return `SELECT ${columns} FROM mail WHERE ${selection.conditions} ${page}`;
    return `
      SELECT whole.* FROM (${matchesIn({ ...selection, wanted: count(offset + limit) })} ${page}) AS page,
        LATERAL (SELECT ${columns} FROM mail WHERE id = page.id OFFSET 0) AS whole
      ORDER BY ${ORDER}`;
  };

function rowsWithIds(
  database: Database,
  mailbox: Mailbox,
  ids: readonly string[],
  options?: ReadOptions,
): Promise<MailRow[]> {
  return database.tenant(mailbox.tenantId).query<MailRow>(
    `SELECT whole.* FROM unnest($1::uuid[]) WITH ORDINALITY AS given (id, place),
       LATERAL (SELECT ${columnsFor("a list", options)} FROM mail WHERE id = given.id OFFSET 0) AS whole ORDER BY place`,
    [ids],
  );
}

/** Reads what SQL finds, a batch at a time, until the page is full. */
async function checkedIds(
  database: Database,
  mailbox: Mailbox,
  filter: MailFilter,
  undecided: Condition[],
): Promise<string[]> {
  const { offset = 0, limit = Number.POSITIVE_INFINITY } = filter;
  const matches = matcherOf({ kind: "all", of: undecided });
  const deferBodies = !undecided.flatMap(testsIn).some((test) => test.kind === "words" && test.field === "text");
  const sizes = pageOf("id, octet_length(content) AS size", {});
  const ids: string[] = [];
  for await (const batch of batchesOf(
    await queryMatches<{ id: string; size: number }>(database, mailbox, filter, sizes),
  )) {
    if (ids.length >= offset + limit) break;
    const rows = await rowsWithIds(
      database,
      mailbox,
      batch.map(({ id }) => id),
      { deferBodies },
    );
    for (const row of rows) if (matches(storedMailOf(row))) ids.push(row.id);
  }
  return ids.slice(offset, offset + limit);
}

export async function searchRows(
  database: Database,
  mailbox: Mailbox,
  filter: MailFilter,
  options?: ReadOptions,
): Promise<MailRow[]> {
  const undecided = undecidedOf(filter);
  if (undecided.length === 0)
    return queryMatches(database, mailbox, filter, pageOf(columnsFor("a list", options), filter));
  return rowsWithIds(database, mailbox, await checkedIds(database, mailbox, filter, undecided), options);
}

/** The condition of the index `mail_touched`. */
const TOUCHED = `(written IS NOT NULL OR strpos(state, 'Decision":') > 0)`;

/** One row has the count, and the others what runs have left on the matches. With no words or label to look for, only those mails are read. */
const tally: Statement = ({ sets, conditions }) => `
  WITH matches AS ${sets.length === 0 ? "NOT MATERIALIZED" : "MATERIALIZED"} (
    SELECT written, state FROM ${sets.length === 0 ? "mail" : throughIndex(sets)} WHERE ${conditions}
  )
  SELECT count(*)::int AS count, NULL AS written, NULL AS touched_state FROM matches
  UNION ALL SELECT DISTINCT 0, written, state FROM matches WHERE ${TOUCHED}`;

export async function countMatches(database: Database, mailbox: Mailbox, filter: MailFilter): Promise<MailCount> {
  if (undecidedOf(filter).length > 0) {
    const touched = (await searchRows(database, mailbox, filter, { deferBodies: true })).map(storedMailOf);
    return { count: touched.length, touched };
  }
  type Group = { count: number; written: string | null; touched_state: string | null };
  const groups = await queryMatches<Group>(database, mailbox, filter, tally);
  return {
    count: groups.reduce((sum, { count }) => sum + count, 0),
    touched: groups.flatMap(({ written, touched_state: state }) =>
      state === null ? [] : { state: JSON.parse(state), written: written === null ? undefined : JSON.parse(written) },
    ),
  };
}
