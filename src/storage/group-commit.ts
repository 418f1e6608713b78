/**
 * Brief statements that arrive together share one transaction, and so one round trip and one wait for the disk. Each
 * still runs under its own prelude, and none is answered before the commit. If the group fails, it has done nothing,
 * and each statement runs again alone, so that only the faulty one fails.
 *
 * One group is out at a time, and the next fills meanwhile: fewer and larger groups cost both sides less.
 */
import { DatabaseUnavailableError } from "./database.ts";
import type { Prelude, Statement } from "./engine.ts";
import { type Call, GroupLayout } from "./group-layout.ts";

/** A group that takes longer than this no longer holds the next one back. */
const PATIENCE_MS = 50;
const LARGEST_GROUP = 64;
/** A statement with a longer value goes alone: the others would wait for it, and fail with it if it timed out. */
const LONGEST_VALUE = 256 * 1024;

/**
 * A member that waits for a lock would keep the others waiting. The rest is for the plans, which are kept: each is made
 * once, whatever the length of its arrays, and uses an index however small its table is at the time.
 */
const SETTINGS: Statement = {
  text: `SELECT set_config('lock_timeout', '200ms', true), set_config('plan_cache_mode', 'force_generic_plan', true),
    set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`,
  parameters: [],
  prepared: true,
};

type Rows = unknown[];

interface Member extends Call {
  resolve(rows: Rows | Promise<Rows>): void;
  reject(error: unknown): void;
}

const isSmall = ({ parameters }: Statement): boolean =>
  parameters.every((value) => ((value as { length?: number } | null)?.length ?? 0) <= LONGEST_VALUE);

export class GroupCommit {
  /** Runs statements as one transaction, and gives the rows of each. */
  readonly #send: (statements: readonly Statement[]) => Promise<Rows[]>;
  readonly #waiting: Member[] = [];
  #out: readonly Member[] | undefined;
  #scheduled = false;

  constructor(send: (statements: readonly Statement[]) => Promise<Rows[]>) {
    this.#send = send;
  }

  run(prelude: Prelude, statement: Statement): Promise<Rows> {
    if (!statement.brief || prelude.length === 0) return this.#alone(prelude, statement);
    if (!isSmall(statement)) return this.#apart(prelude, statement);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ prelude, statement, resolve, reject });
      this.#sendSoon();
    });
  }

  async #alone(prelude: Prelude, statement: Statement): Promise<Rows> {
    return (await this.#send([...prelude, statement])).at(-1) as Rows;
  }

  /** A brief statement outside any group. Not prepared: a plan that is kept must be made under a group's settings. */
  #apart(prelude: Prelude, statement: Statement): Promise<Rows> {
    return this.#alone(prelude, { ...statement, prepared: false });
  }

  /** Waits for the end of this turn of the event loop, in which more statements may come. */
  #sendSoon(): void {
    if (this.#scheduled || this.#out) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      void this.#sendWaiting();
    });
  }

  async #sendWaiting(): Promise<void> {
    if (this.#out || this.#waiting.length === 0) return;
    const members = this.#waiting.splice(0, LARGEST_GROUP);
    this.#out = members;
    const makeWay = (): void => {
      clearTimeout(timer);
      if (this.#out !== members) return;
      this.#out = undefined;
      void this.#sendWaiting();
    };
    const timer = setTimeout(makeWay, PATIENCE_MS);
    const rowsOf = await this.#commit(members)
      .finally(makeWay)
      .catch((error) => this.#recover(members, error));
    if (!rowsOf) return;
    // The pool hands over a connection on the next tick. The database can then work while these callers do.
    await new Promise((resume) => process.nextTick(resume));
    for (const member of members) member.resolve(rowsOf(member));
  }

  /** Rejects only if the group has not committed, or nobody can tell. Gives what finds each member's rows. */
  async #commit(members: readonly Member[]): Promise<(member: Member) => Rows> {
    const layout = new GroupLayout(members);
    const [, ...results] = await this.#send([SETTINGS, ...layout.statements]);
    return (member) => layout.rowsOf(member, results);
  }

  #recover(members: readonly Member[], error: unknown): void {
    for (const member of members) {
      // After a broken connection the group may have committed, so nothing is repeated.
      if (error instanceof DatabaseUnavailableError) member.reject(error);
      else member.resolve(this.#apart(member.prelude, member.statement));
    }
  }
}
