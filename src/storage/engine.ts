import type { Sql } from "./database.ts";

export interface Statement {
  readonly text: string;
  readonly parameters: readonly unknown[];
}

/** Opens each transaction: it sets the role and the tenant, and may go on with guards, which pass or raise. */
export type Prelude = readonly Statement[];

/** Who waits for a connection. */
export interface Requester {
  /** A tenant's id, or a name for the service's own work. Connections are shared out between these. */
  readonly owner: string;
  /** Goes ahead of the same owner's other requests. */
  readonly urgent?: boolean;
  /** Its statement is quick, and may share a transaction with the like of the same tenant. Each still fails alone. */
  readonly groups?: boolean;
}

export interface Session extends Sql {
  /** Several statements with no parameters and no time limit. Gives the rows of the last. */
  script(text: string): Promise<Record<string, unknown>[]>;
}

/** Takes erased values off the embedded database's disk. On a server, that is left to its own vacuuming. */
export interface Purger {
  /** Says that values were erased from these tables. */
  purgeSoon(tables: readonly string[]): void;
  purgeAll(): Promise<void>;
}

/** What the two drivers have in common. */
export interface Engine {
  readonly purger?: Purger;
  transaction<T>(prelude: Prelude, work: (session: Session) => Promise<T>, requester?: Requester): Promise<T>;
  /** Each statement is a transaction of its own, unless the requester `groups`. */
  statements(prelude: Prelude, requester?: Requester): Sql;
  close(): Promise<void>;
}
