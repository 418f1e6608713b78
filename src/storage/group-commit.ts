/**
 * Brief statements that arrive together share one transaction, and so one round trip and one wait for the disk. Each
 * still runs under its own prelude, and none is answered before the commit. If the group fails, it has done nothing,
 * and each statement runs again alone, so that only the faulty one fails.
 */
import { DatabaseUnavailableError } from "./database.ts";
import type { Prelude, Statement } from "./engine.ts";
import { type Call, GroupLayout } from "./group-layout.ts";

/** While so many groups are out, statements wait to fill the next. */
const LANES = 2;
/** A group that takes longer than this no longer holds the next one back. */
const LANE_MS = 50;
const LARGEST_GROUP = 64;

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

export class GroupCommit {
  /** Runs statements as one transaction, and gives the rows of each. */
  readonly #send: (statements: readonly Statement[]) => Promise<Rows[]>;
  readonly #waiting: Member[] = [];
  #out = 0;

  constructor(send: (statements: readonly Statement[]) => Promise<Rows[]>) {
    this.#send = send;
  }

  run(prelude: Prelude, statement: Statement): Promise<Rows> {
    if (!statement.brief || prelude.length === 0) return this.#alone(prelude, statement);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ prelude, statement, resolve, reject });
      this.#openLane();
    });
  }

  async #alone(prelude: Prelude, statement: Statement): Promise<Rows> {
    return (await this.#send([...prelude, statement])).at(-1) as Rows;
  }

  #openLane(): void {
    if (this.#out >= LANES || this.#waiting.length === 0) return;
    this.#out++;
    setImmediate(async () => {
      const members = this.#waiting.splice(0, LARGEST_GROUP);
      let timer: NodeJS.Timeout | undefined;
      if (members.length > 0) {
        await new Promise((free) => {
          timer = setTimeout(free, LANE_MS);
          this.#together(members).then(free);
        });
      }
      clearTimeout(timer);
      this.#out--;
      this.#openLane();
    });
  }

  async #together(members: readonly Member[]): Promise<void> {
    try {
      const layout = new GroupLayout(members);
      const results = (await this.#send([SETTINGS, ...layout.statements])).slice(1);
      for (const member of members) member.resolve(layout.rowsOf(member, results));
    } catch (error) {
      for (const member of members) {
        // After a broken connection the group may have committed, so nothing is repeated.
        if (error instanceof DatabaseUnavailableError) member.reject(error);
        else member.resolve(this.#alone(member.prelude, { ...member.statement, prepared: false }));
      }
    }
  }
}
