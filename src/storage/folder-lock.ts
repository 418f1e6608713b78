import { readFile, rm, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import lockfile from "proper-lockfile";

interface Owner {
  readonly host: string;
  readonly pid: number;
}

/** Whether the owner is alive, where this process can tell. A restarted container has its predecessor's pid. */
function isAlive(owner: Owner | undefined): boolean | undefined {
  if (owner?.host !== hostname() || owner.pid === process.pid) return undefined;
  try {
    return process.kill(owner.pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/**
 * Two processes in one embedded database lose each other's rows. The lock alone goes by age, so the owner is recorded
 * too: the folder of one that was killed is free at once, and that of one that is only paused is never taken.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const ownerFile = join(folder, "owner.json");
  const lockfilePath = join(folder, "lock");
  const leaveQueue = await lockfile.lock(ownerFile, { realpath: false, retries: { retries: 8, minTimeout: 50 } });
  try {
    const owner: Owner | undefined = await readFile(ownerFile, "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
    const inUse = new Error(
      `The data folder ${folder} is in use by another camel process${owner ? ` (pid ${owner.pid} on ${owner.host})` : ""}. ` +
        `Stop it, or set CAMEL_DATA_DIR or DATABASE_URL. If that process is not camel, delete ${ownerFile}.`,
    );
    const alive = isAlive(owner);
    if (alive) throw inUse;
    if (alive === false) await rm(lockfilePath, { recursive: true, force: true });
    const release = await lockfile.lock(folder, { lockfilePath, stale: 60_000, update: 2000 }).catch((error) => {
      throw error.code === "ELOCKED" ? inUse : error;
    });
    await writeFile(ownerFile, JSON.stringify({ host: hostname(), pid: process.pid } satisfies Owner));
    return async () => {
      await rm(ownerFile, { force: true });
      await release();
    };
  } finally {
    await leaveQueue();
  }
}
