/**
 * One SQL session. Parameters and rows have the same JavaScript types on PostgreSQL and on the embedded database:
 * `bigint` is a number, `timestamptz` a Date and `bytea` a Buffer. Pass JSON as its text; it comes back parsed.
 */
export interface Sql {
  query<Row = Record<string, unknown>>(text: string, parameters?: readonly unknown[]): Promise<Row[]>;
}

export interface Database {
  /** One transaction as the service's role, in which row-level security shows this tenant's rows and no others. */
  asTenant<T>(tenantId: string, work: (sql: Sql) => Promise<T>): Promise<T>;
  /** The same, but each statement is a transaction of its own and takes a single round trip. */
  tenant(tenantId: string): Sql;
  close(): Promise<void>;
}

/** The database could not be reached, or the connection broke. A write under way may or may not have committed. */
export class DatabaseUnavailableError extends Error {
  override readonly name = "DatabaseUnavailableError";
}

/** The embedded database has no room for a write, which did not commit. */
export class DiskFullError extends DatabaseUnavailableError {}
