import type { QueryOptions, Sql } from "./database.ts";

export interface Statement extends QueryOptions {
  readonly text: string;
  readonly parameters: readonly unknown[];
}

/** Opens each transaction. The first statement sets its role and tenant. Any others are guards, which pass or raise. */
export type Prelude = readonly Statement[];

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
  transaction<T>(prelude: Prelude, work: (session: Session) => Promise<T>): Promise<T>;
  statements(prelude: Prelude): Sql;
  close(): Promise<void>;
}
