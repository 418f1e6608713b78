import type { Page } from "../client/schemas/common.ts";
import type { Sql } from "../storage/index.ts";
import { invalid } from "./refusal.ts";

/** A table or subquery with `created_at` and `seq`, whose rows have a UUID in `id`. */
export interface Listing<Row> {
  readonly table: string;
  readonly id: keyof Row & string;
  readonly columns: string;
  readonly where?: string;
  /** Where to look a cursor up, if `table` cannot be searched by `id`. */
  readonly cursorTable?: string;
}

/** Each key is a column and an operator, or a test with `$?` for the value, written in the code. One whose value is undefined is left out. */
export type Conditions = Readonly<Record<string, unknown>>;

export interface PageRequest {
  readonly limit: number;
  readonly cursor?: string;
  /** Only this user's rows exist, for the cursor too. */
  readonly address?: string;
}

const midnightIfDate = (instant?: string): string | undefined => instant?.replace(/^[\d-]+$/, "$&T00:00:00Z");

export const within = ({ since, until }: { since?: string; until?: string }): Conditions => ({
  "created_at >=": midnightIfDate(since),
  "created_at <": midnightIfDate(until),
});

/** Newest first. The cursor is the last row's id, so a page costs the same at any depth and new rows shift nothing. */
export async function readPage<Row>(
  sql: Sql,
  { table, id, columns, where = "true", cursorTable = table }: Listing<Row>,
  conditions: Conditions,
  { limit, cursor, address }: PageRequest,
): Promise<Page<Row>> {
  const given = Object.entries<unknown>({ "user_address =": address, ...conditions }).filter(
    ([, value]) => value !== undefined,
  );
  const parameters = given.map(([, value]) => value);
  const clauses = [
    where,
    ...given.map(([test], index) => (test.includes("$?") ? test : `${test} $?`).replace("?", String(index + 1))),
  ];
  if (cursor) {
    // As text, which keeps the microseconds that a Date would lose.
    const [last] = await sql.query(
      `SELECT to_json(created_at) AS time, seq FROM ${cursorTable} listed
       WHERE ${id} = $1 AND ($2::text IS NULL OR user_address = $2)`,
      [cursor, address ?? null],
    );
    if (!last) throw invalid("cursor", "is not one that this list gave");
    const [time, seq] = [parameters.push(last.time), parameters.push(last.seq)];
    clauses.push(`(created_at, seq) < ($${time}::text::timestamptz, $${seq})`);
  }
  const rows = await sql.query<Row>(
    `SELECT ${columns} FROM ${table} listed WHERE ${clauses.join(" AND ")}
     ORDER BY listed.created_at DESC, seq DESC LIMIT ${limit + 1}`,
    parameters,
  );
  const items = rows.slice(0, limit);
  return { items, next_cursor: rows.length > limit ? String(items.at(-1)?.[id]) : null };
}

export const mapPage = <Row, Item>(page: Page<Row>, convert: (row: Row) => Item): Page<Item> => ({
  ...page,
  items: page.items.map(convert),
});

/** Selects a time in the form that the API gives. */
export const iso = (column: string, name = column): string =>
  `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS ${name}`;
