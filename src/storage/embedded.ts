import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { PGlite, type Transaction, types } from "@electric-sql/pglite";
import { DatabaseUnavailableError } from "./database.ts";
import { diskFull, exitOnAbort, hasRoom } from "./embedded-disk.ts";
import { UPKEEP_SETTINGS, Upkeep } from "./embedded-upkeep.ts";
import type { Engine, Session } from "./engine.ts";
import { lockFolder } from "./folder-lock.ts";

const parsers = {
  [types.INT8]: Number,
  [types.BYTEA]: (hex: string): Buffer => Buffer.from(hex.slice(2), "hex"),
};

// PGlite's own builds a string for each byte, which takes seconds and gigabytes for a large attachment.
const serializers = {
  [types.BYTEA]: (bytes: Uint8Array): string =>
    `\\x${Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString("hex")}`,
};

const startParams = [...PGlite.defaultStartParams, ...UPKEEP_SETTINGS.flatMap((setting) => ["-c", setting])];

const NEW_DATABASE_BYTES = 30 * 2 ** 20;
/** A value is written to its table, to the log and perhaps to an index. */
const COPIES_ON_DISK = 3;
/** PostgreSQL's codes for a write in a read-only transaction, and for a full disk. */
const NO_ROOM = ["25006", "53100"];

/** A first start takes seconds. It happens aside, so that an interrupted one leaves no half-made database. */
async function initialise(root: string, dataDir: string): Promise<void> {
  const unfinished = `${dataDir}.new`;
  await rm(unfinished, { recursive: true, force: true });
  if (!hasRoom(root, NEW_DATABASE_BYTES)) throw diskFull(root);
  // Log files of 1 MB and not 16, since each purge begins a new one.
  await (await PGlite.create(unfinished, { initDbStartParams: ["--wal-segsize=1"], ...exitOnAbort(root) })).close();
  await rename(unfinished, dataDir);
}

function bytesIn(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((sum: number, each) => sum + bytesIn(each), 0);
  return typeof value === "string" || value instanceof Uint8Array ? Buffer.byteLength(value) : 0;
}

/** Without room for what it has been given, the transaction turns read-only: PostgreSQL knows which statements write. */
function sessionOf(transaction: Transaction, root: string): Session {
  let bytes = 0;
  async function guarded<T>(parameters: readonly unknown[], run: () => Promise<T>): Promise<T> {
    bytes += bytesIn(parameters);
    if (!hasRoom(root, bytes * COPIES_ON_DISK)) await transaction.exec("SET TRANSACTION READ ONLY");
    return run().catch((error) => {
      throw NO_ROOM.includes(error.code) || /^could not extend file/.test(error.message)
        ? diskFull(root, error)
        : error;
    });
  }
  return {
    query: async <Row>(text: string, parameters: readonly unknown[] = []) =>
      (await guarded(parameters, () => transaction.query<Row>(text, [...parameters]))).rows,
    script: async (text) => (await guarded([], () => transaction.exec(text))).at(-1)?.rows ?? [],
  };
}

/** PostgreSQL inside this process, for one process at a time. Transactions take turns, so never nest them. */
export async function openEmbedded(folder: string): Promise<Engine> {
  const root = resolve(folder);
  await mkdir(root, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(root);
  const dataDir = join(root, "postgres");
  let postgres: PGlite;
  try {
    if (!existsSync(dataDir)) await initialise(root, dataDir);
    if (!hasRoom(root, 0)) throw diskFull(root);
    postgres = await PGlite.create(dataDir, { parsers, serializers, startParams, ...exitOnAbort(root) });
  } catch (error) {
    await unlock();
    throw error;
  }

  const upkeep = new Upkeep(postgres, root);
  let closing = false;
  const transaction: Engine["transaction"] = async (prelude, work) => {
    // PGlite answers without leaving the microtask queue, so a loop of queries would starve timers and sockets.
    await setImmediate();
    if (closing) throw new DatabaseUnavailableError("The database is closed.");
    return postgres.transaction(async (open) => {
      for (const { text, parameters } of prelude) await open.query(text, [...parameters]);
      return work(sessionOf(open, root));
    });
  };

  return {
    purger: upkeep,
    transaction,
    statements: (prelude) => ({
      query: (text, parameters) => transaction(prelude, (session) => session.query(text, parameters)),
    }),
    async close() {
      closing = true;
      // Waits its turn behind the transactions that have begun.
      await postgres.exec("SELECT");
      await upkeep.stop();
      await postgres.close();
      await unlock();
    },
  };
}
