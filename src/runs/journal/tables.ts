/**
 * A read can answer with a whole mailbox: thousands of objects with the same keys, and many of the same values. Most of
 * its JSON would be repeats, so a long list of objects is stored as a **table**:
 *
 *     [{ id: "a", raw: true }, { id: "b", raw: true }]
 *     { groups: [{ rows: 2, columns: [["id", { each: ["a", "b"] }], ["raw", { few: [true] }]] }] }
 *
 * Rows with the same keys in the same order make a group, since a plan can see that order. Only storage knows of this.
 */
import type { JournalEntry, ResultEntry } from "./entries.ts";

type Row = Readonly<Record<string, unknown>>;

/** `picks` says which of the few each row has, or which group it is in. It is left out when there is only one. */
interface Table {
  readonly groups: readonly { readonly rows: number; readonly columns: readonly [key: string, Column][] }[];
  readonly picks?: readonly number[];
}
type Column =
  | { readonly each: readonly unknown[] }
  | { readonly few: readonly unknown[]; readonly picks?: readonly number[] }
  /** The same as the entry's `each` of this number, as a record's id is in its value and in its labels. */
  | { readonly like: number }
  | Table;

export interface TabledEntry extends ResultEntry {
  readonly tables: { readonly value?: Table; readonly items?: Table; readonly deferred?: Table };
}

const FEWEST_ROWS = 64;
/** Distinct values of a column, or groups of a table. With more, there is little to gain. */
const FEW = 16;
const DEEPEST = 4;
const MOST_COMPARED = 32;

const isRow = (value: unknown): value is Row =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

function hasKeys(row: Row, keys: readonly string[]): boolean {
  let index = 0;
  for (const key in row) if (row[key] !== undefined && key !== keys[index++]) return false;
  return index === keys.length;
}

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify([value])) - "[]".length;

class Tabulator {
  /** About how much longer the JSON would be without the tables. */
  saved = 0;
  readonly #written: (readonly unknown[])[] = [];

  tableOf(list: unknown, depth = 0): Table | undefined {
    if (!Array.isArray(list) || list.length < FEWEST_ROWS || depth > DEEPEST) return undefined;
    const groups: { keys: string[]; rows: Row[] }[] = [];
    const picks: number[] = [];
    let pick = -1;
    for (const row of list) {
      if (!isRow(row)) return undefined;
      const latest = groups[pick];
      if (!latest || !hasKeys(row, latest.keys)) pick = groups.findIndex(({ keys }) => hasKeys(row, keys));
      if (pick < 0)
        pick = groups.push({ keys: Object.keys(row).filter((key) => row[key] !== undefined), rows: [] }) - 1;
      if (pick === FEW) return undefined;
      groups[pick]?.rows.push(row);
      picks.push(pick);
    }
    return {
      groups: groups.map(({ keys, rows }) => ({
        rows: rows.length,
        columns: keys.map((key) => [key, this.#columnOf(key, rows, depth)]),
      })),
      picks: groups.length > 1 ? picks : undefined,
    };
  }

  #plainColumn(each: readonly unknown[]): Column {
    const like = this.#written.findIndex(
      (earlier) =>
        earlier.length === each.length &&
        each.every((value, row) => typeof value === "string" && value === earlier[row]),
    );
    if (like < 0) {
      if (this.#written.length < MOST_COMPARED) this.#written.push(each);
      return { each };
    }
    this.saved += each.reduce((sum: number, text) => sum + (text as string).length + '""'.length, 0);
    return { like };
  }

  /** Values are told apart by identity, so objects come back shared only where they were. */
  #columnOf(key: string, rows: readonly Row[], depth: number): Column {
    this.saved += rows.length * (key.length + '"":'.length);
    const first = rows[0]?.[key];
    if (rows.every((row) => row[key] === first)) {
      this.saved += (rows.length - 1) * bytesOf(first);
      return { few: [first] };
    }
    const each = rows.map((row) => row[key]);
    const few: unknown[] = [];
    const picks: number[] = [];
    for (const value of each) {
      const known = few.indexOf(value);
      if (known < 0 && few.length === FEW) return this.tableOf(each, depth + 1) ?? this.#plainColumn(each);
      picks.push(known < 0 ? few.push(value) - 1 : known);
    }
    const sizes = few.map(bytesOf);
    this.saved +=
      picks.reduce((sum, pick) => sum + (sizes[pick] as number), 0) - sizes.reduce((sum, size) => sum + size);
    return { few, picks };
  }
}

/** Nothing, for an entry that has no such list. */
export function tabulated(entry: JournalEntry): { entry: TabledEntry; savedBytes: number } | undefined {
  if (entry.type !== "result" || entry.answer.kind !== "value") return undefined;
  const { value, labels, deferred } = entry.answer;
  const tabulator = new Tabulator();
  const tables = {
    value: tabulator.tableOf(value),
    items: tabulator.tableOf(labels.items),
    deferred: tabulator.tableOf(deferred),
  };
  if (!tables.value && !tables.items && !tables.deferred) return undefined;
  const answer = {
    ...entry.answer,
    ...(tables.value && { value: null }),
    ...(tables.items && { labels: { ...labels, items: [] } }),
    ...(tables.deferred && { deferred: [] }),
  };
  return { entry: { ...entry, answer, tables }, savedBytes: tabulator.saved };
}

function valuesIn(column: Column, rows: number, written: (readonly unknown[])[]): readonly unknown[] {
  if ("each" in column) written.push(column.each);
  if ("each" in column) return column.each;
  if ("like" in column) return written[column.like] as readonly unknown[];
  if ("groups" in column) return rowsOf(column, written);
  return Array.from({ length: rows }, (_, index) => column.few[column.picks?.[index] ?? 0]);
}

/** `written` gathers the plain columns, in the order in which they were made. */
function rowsOf({ groups, picks }: Table, written: (readonly unknown[])[]): unknown[] {
  const lists = groups.map(({ rows, columns }) => {
    const values = columns.map(([key, column]) => [key, valuesIn(column, rows, written)] as const);
    return Array.from({ length: rows }, (_, index) =>
      Object.fromEntries(values.map(([key, all]) => [key, all[index]])),
    );
  });
  const remaining = lists.map((list) => list.values());
  return picks ? picks.map((pick) => remaining[pick]?.next().value) : lists.flat();
}

/** For what the service sealed itself. A small table can stand for any amount of data, so no file is read with this. */
export function untabulated(stored: JournalEntry | TabledEntry): JournalEntry {
  if (!("tables" in stored) || stored.answer.kind !== "value") return stored;
  const { tables, ...entry } = stored;
  const written: (readonly unknown[])[] = [];
  const answer = {
    ...stored.answer,
    ...(tables.value && { value: rowsOf(tables.value, written) }),
    ...(tables.items && { labels: { ...stored.answer.labels, items: rowsOf(tables.items, written) } }),
    ...(tables.deferred && { deferred: rowsOf(tables.deferred, written) }),
  };
  return { ...entry, answer } as ResultEntry;
}
