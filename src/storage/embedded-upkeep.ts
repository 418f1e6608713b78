/**
 * What a PostgreSQL server's background processes would do, and the embedded database has none of: checkpoints, which
 * let the write-ahead log go, and vacuuming, which lets dead rows' space be used again.
 *
 * Neither wipes anything. So a table from which values were erased is also **purged**: written anew with only its live
 * rows, after which the log that mentions the dead ones is dropped.
 */
import type { PGlite } from "@electric-sql/pglite";
import { messageOf } from "../util/message-of.ts";
import { diskFull, freeBytes, hasRoom } from "./embedded-disk.ts";
import type { Purger } from "./engine.ts";

/** A log file is deleted and never reused, since a reused one keeps its old contents. Rewriting a table is not logged. */
export const UPKEEP_SETTINGS = ["wal_recycle=off", "wal_init_zero=off", "wal_level=minimal", "max_wal_senders=0"];

const TICK_MS = 1000;
const LOG_BYTES_PER_CHECKPOINT = 4 * 2 ** 20;
const RETRY_MS = 60_000;
/** Nothing else runs meanwhile, so vacuuming and purging each rest this many times as long as they took. */
const REST_FACTOR = 30;

export class Upkeep implements Purger {
  readonly #postgres: PGlite;
  readonly #folder: string;
  readonly #unpurged = new Set<string>();
  readonly #restsUntil = { vacuum: 0, purge: 0 };
  readonly #timer: NodeJS.Timeout;
  #round: Promise<void> | undefined;

  constructor(postgres: PGlite, folder: string) {
    this.#postgres = postgres;
    this.#folder = folder;
    this.#timer = setInterval(() => {
      this.#round ??= this.#tick()
        .catch(warn)
        .finally(() => {
          this.#round = undefined;
        });
    }, TICK_MS).unref();
  }

  purgeSoon(tables: readonly string[]): void {
    for (const table of tables) this.#unpurged.add(table);
  }

  async purgeAll(): Promise<void> {
    const { rows } = await this.#postgres.query<{ tablename: string }>(
      "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()",
    );
    await this.#purge(rows.map(({ tablename }) => tablename));
  }

  /** Does not leave a purge undone. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#round;
    if (this.#unpurged.size > 0) await this.#purge([...this.#unpurged]).catch(warn);
  }

  async #tick(): Promise<void> {
    // A checkpoint may dip into the reserve, because it gives the log's space back.
    if (freeBytes(this.#folder) < LOG_BYTES_PER_CHECKPOINT) return;
    const logged = await this.#number("SELECT pg_current_wal_insert_lsn() - redo_lsn FROM pg_control_checkpoint()");
    if (logged >= LOG_BYTES_PER_CHECKPOINT) {
      if (hasRoom(this.#folder, 0)) await this.#unlessResting("vacuum", () => this.#postgres.exec("VACUUM"));
      await this.#postgres.exec("CHECKPOINT");
    }
    if (this.#unpurged.size > 0) await this.#unlessResting("purge", () => this.#purge([...this.#unpurged]));
  }

  async #unlessResting(chore: "vacuum" | "purge", work: () => Promise<unknown>): Promise<void> {
    const began = performance.now();
    if (began < this.#restsUntil[chore]) return;
    this.#restsUntil[chore] = began + RETRY_MS;
    await work();
    this.#restsUntil[chore] = began + (performance.now() - began) * REST_FACTOR;
  }

  async #purge(tables: readonly string[]): Promise<void> {
    for (const table of tables) this.#unpurged.delete(table);
    try {
      for (const table of tables) {
        const bytes = await this.#number("SELECT pg_total_relation_size($1::regclass)", [table]);
        if (!hasRoom(this.#folder, bytes)) throw diskFull(this.#folder);
        await this.#postgres.exec(`VACUUM FULL ${table}`);
      }
      await this.#dropLog();
    } catch (error) {
      this.purgeSoon(tables);
      throw error;
    }
  }

  /** A folder may hold log files that were set aside for reuse. Moving through each of them is what deletes it. */
  async #dropLog(): Promise<void> {
    const ahead = "SELECT count(*) FROM pg_ls_waldir() WHERE name > pg_walfile_name(pg_current_wal_insert_lsn())";
    for (let left = 1 + (await this.#number(ahead)); left > 0; left--) {
      await this.#postgres.exec("SELECT pg_switch_wal()");
      await this.#postgres.exec("CHECKPOINT");
    }
  }

  async #number(text: string, parameters: unknown[] = []): Promise<number> {
    const { rows } = await this.#postgres.query<[unknown]>(text, parameters, { rowMode: "array" });
    return Number(rows[0]?.[0]);
  }
}

function warn(error: unknown): void {
  process.emitWarning(
    `The embedded database could not be tidied, so erased values may be on disk. ${messageOf(error)}`,
  );
}
