/**
 * Tells a restored database from the one that was backed up. Each start writes down facts that no copy can keep:
 *
 * - A dump is loaded by another transaction, into a table with another oid. A cloned database has another oid too.
 * - Recovery from a WAL archive, and a standby's promotion, begin a new timeline.
 * - In the embedded database's folder a new marker file is made, and a copy of that is another file.
 *
 * A server's disk snapshot keeps all of them, and so goes unnoticed.
 */
import { randomUUID } from "node:crypto";
import { readdir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DatabaseUnavailableError, type Storage, type StorageLocation } from "../../storage/index.ts";

const PLACE =
  "(SELECT oid || ' ' || 'camel_origin'::regclass::oid FROM pg_database WHERE datname = current_database())";
const MARKER_PREFIX = "origin-";

/** Null on a host that has no write-ahead log to name, or that keeps it to itself. */
async function timelineOf(storage: Storage): Promise<string | null> {
  const [row] = await storage
    .asWorker((sql) =>
      sql.query<{ timeline: string }>("SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8) AS timeline"),
    )
    .catch((error) => {
      if (error instanceof DatabaseUnavailableError) throw error;
      return [];
    });
  return row?.timeline ?? null;
}

/** The file's name, with what its file system knows it by. */
async function describeMarker(folder: string, name: string): Promise<string> {
  const { ino, birthtimeNs } = await stat(join(folder, name), { bigint: true });
  return `${name} ${ino} ${birthtimeNs}`;
}

const markersIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder)).filter((name) => name.startsWith(MARKER_PREFIX));

/** False for a database on which no service has yet recorded its origin. */
export async function isCopy(storage: Storage, location: StorageLocation): Promise<boolean> {
  const [origin] = await storage.asWorker((sql) =>
    sql.query<{ reloaded: boolean; timeline: string | null; marker: string | null }>(
      `SELECT NOT (xmin = written_by AND place = ${PLACE}) AS reloaded, timeline, marker FROM camel_origin`,
    ),
  );
  if (!origin) return false;
  if (origin.reloaded || origin.timeline !== (await timelineOf(storage))) return true;
  if (!("folder" in location)) return false;
  const { folder } = location;
  const markers = await Promise.all((await markersIn(folder)).map((name) => describeMarker(folder, name)));
  return !markers.includes(origin.marker ?? "");
}

async function store(storage: Storage, marker: string | null): Promise<void> {
  const timeline = await timelineOf(storage);
  await storage.asWorker((sql) =>
    sql.query(
      `INSERT INTO camel_origin VALUES (true, pg_current_xact_id()::xid, ${PLACE}, $1, $2)
       ON CONFLICT (only_row) DO UPDATE
       SET written_by = excluded.written_by, place = excluded.place, timeline = $1, marker = $2`,
      [timeline, marker],
    ),
  );
}

/** Makes this database the original. The old marker goes last, so that an interruption does not look like a restore. */
export async function recordOrigin(storage: Storage, location: StorageLocation): Promise<void> {
  if (!("folder" in location)) return store(storage, null);
  const { folder } = location;
  const [old, name] = [await markersIn(folder), MARKER_PREFIX + randomUUID()];
  await writeFile(join(folder, name), "");
  await store(storage, await describeMarker(folder, name));
  for (const each of old) await rm(join(folder, each));
}

/** A new timeline under a replica that is serving is a failover, and must not keep the next replica from starting. */
export async function followFailover(storage: Storage): Promise<void> {
  const timeline = await timelineOf(storage);
  await storage.asWorker((sql) =>
    sql.query(
      "UPDATE camel_origin SET timeline = $1, written_by = pg_current_xact_id()::xid WHERE timeline <> $1 AND xmin = written_by",
      [timeline],
    ),
  );
}
