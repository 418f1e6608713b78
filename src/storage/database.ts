/** The type in which a value of a merged statement travels. */
export type Carrier = "text" | "bytea";

export interface QueryOptions {
  /** Plan it once for each connection. For a fixed, frequent text whose best plan does not depend on the values. */
  readonly prepared?: boolean;
  /** It takes well under a millisecond and changes no setting, so it may share its commit with other callers'. */
  readonly brief?: boolean;
  /** The same statement for several callers, with an array for each parameter. `mergeable` writes it. */
  readonly merged?: { readonly text: string; readonly carriers: readonly Carrier[] };
}

/** For the statements that every run makes. */
export const HOT: QueryOptions = { prepared: true, brief: true };

/**
 * One SQL session. Parameters and rows have the same JavaScript types on PostgreSQL and on the embedded database:
 * `bigint` is a number, `timestamptz` a Date and `bytea` a Buffer. Pass JSON as its text; it comes back parsed.
 */
export interface Sql {
  query<Row = Record<string, unknown>>(
    text: string,
    parameters?: readonly unknown[],
    options?: QueryOptions,
  ): Promise<Row[]>;
}

export interface Database {
  /** One transaction as the service's role, in which row-level security shows this tenant's rows and no others. */
  asTenant<T>(tenantId: string, work: (sql: Sql) => Promise<T>): Promise<T>;
  /** The same, but each statement is a transaction of its own and takes a single round trip. */
  tenant(tenantId: string): Sql;
  close(): Promise<void>;
}

/** The database could not be reached, or the connection broke. A write in flight may or may not have committed. */
export class DatabaseUnavailableError extends Error {
  override readonly name = "DatabaseUnavailableError";
}

/** The embedded database has no room for a write, which did not commit. */
export class DiskFullError extends DatabaseUnavailableError {}
