/**
 * The embedded database and a full disk. PostgreSQL cannot go on once it fails to write its log, so writes are refused
 * while there is still room for that. Should it fail all the same, as under a quota, the process ends and says why.
 */
import { statfsSync, writeSync } from "node:fs";
import type { PGliteOptions } from "@electric-sql/pglite";
import { DiskFullError } from "./database.ts";

/** For the log of a commit, a checkpoint and a shutdown. */
const RESERVE_BYTES = 20 * 2 ** 20;

export function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

export const hasRoom = (folder: string, bytes: number): boolean => freeBytes(folder) >= RESERVE_BYTES + bytes;

export const diskFull = (folder: string, cause?: unknown): DiskFullError =>
  new DiskFullError(`The disk that holds ${folder} is full, or nearly so. Free some space.`, { cause });

/** Options that end the process when PostgreSQL aborts. PGlite would swallow that, and call it again without end. */
export function exitOnAbort(folder: string): Pick<PGliteOptions, "onStderr" | "extensions"> {
  let cause = "it gave no reason";
  function onAbort(): void {
    try {
      writeSync(
        process.stderr.fd,
        `camel: The database in ${folder} has stopped: ${cause}. What it committed is kept.\n`,
      );
    } finally {
      process.exit(1);
    }
  }
  return {
    onStderr(line) {
      cause = /\] (?:PANIC|FATAL): +(.*)/.exec(line)?.[1] ?? cause;
      return false;
    },
    extensions: {
      exitOnAbort: { name: "exitOnAbort", setup: async (_, options) => ({ emscriptenOpts: { ...options, onAbort } }) },
    },
  };
}
