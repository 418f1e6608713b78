import { join, sep } from "node:path";
import PgBoss from "pg-boss";
import Postgrator from "postgrator";
import { PACKAGE_ROOT } from "../util/package-root.ts";
import type { Engine, Session } from "./engine.ts";
import { revokeDefaultGrants } from "./grants.ts";

export const MIGRATIONS_FOLDER: string = join(PACKAGE_ROOT, "migrations");
export const QUEUES = {
  runs: "camel-runs",
  upkeep: "camel-upkeep",
  webhooks: "camel-webhooks",
  accounts: "camel-accounts",
} as const;

export interface Migrated {
  readonly version: number;
  readonly applied: readonly string[];
}

export interface SchemaVersions {
  /** The database's, which is 0 before the first migration. */
  readonly current: number;
  /** The latest that this package has. */
  readonly version: number;
}

/** Made here and not by pg-boss at start-up, so that the service's own login needs no right to create anything. */
async function installJobQueue(session: Session, hasMigrated: boolean): Promise<void> {
  const installed = await session.query("SELECT FROM pg_namespace WHERE nspname = 'pgboss'");
  if (installed.length > 0 && !hasMigrated) return;
  if (installed.length === 0)
    await session.script(PgBoss.getConstructionPlans("pgboss").replace(/^\s*BEGIN;|COMMIT;\s*$/g, ""));
  for (const queue of Object.values(QUEUES)) {
    // `short` keeps one waiting job for each key, however many replicas ask for it.
    const policy = queue === QUEUES.webhooks ? "standard" : "short";
    await session.query("SELECT pgboss.create_queue($1, $2)", [queue, JSON.stringify({ policy })]);
  }
  await session.script(`
    GRANT USAGE ON SCHEMA pgboss TO camel_worker;
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA pgboss TO camel_worker`);
}

/** The checksums of released migrations that were since reworded, with the same effect. */
const EARLIER_CHECKSUMS: Readonly<Record<number, string>> = { 1: "fc06db372170eaed6b2912a01df8adc4" };

/** Refuses a database that this version did not make and cannot upgrade. It only reads. Gives both versions. */
async function compareVersions(session: Session, postgrator: Postgrator): Promise<SchemaVersions> {
  const [current, version] = [await postgrator.getDatabaseVersion(), await postgrator.getMaxVersion()];
  if (current > version) {
    throw new Error(`The database is at migration ${current}, and this camel knows only ${version}. Upgrade camel.`);
  }
  if (current === 0) return { current, version };
  const applied = await session.query<{ version: number; md5: string | null }>(
    "SELECT version, md5 FROM schemaversion",
  );
  for (const { version, name, md5 } of await postgrator.getMigrations()) {
    const stored = applied.find((row) => row.version === version)?.md5;
    if (stored && stored !== md5 && stored !== EARLIER_CHECKSUMS[version]) {
      throw new Error(
        `Migration ${version} (${name}) is not the one that this database applied: its checksum differs.`,
      );
    }
  }
  return { current, version };
}

async function postgratorOn(session: Session): Promise<Postgrator> {
  const [{ schema } = {}] = await session.query<{ schema?: string }>("SELECT current_schema() AS schema");
  const folderPattern = MIGRATIONS_FOLDER.replaceAll(sep, "/").replace(/[*?[\]{}()!]/g, "\\$&");
  return new Postgrator({
    driver: "pg",
    migrationPattern: `${folderPattern}/*.sql`,
    newline: "LF",
    currentSchema: schema,
    // It knows of one checksum for each migration. `compareVersions` checks them.
    validateChecksums: false,
    // It would set the path for the whole session, which a pooler then gives to others.
    execQuery: async (text) => ({
      rows: await session.script(text.replace(/^SET search_path/, "SET LOCAL search_path")),
    }),
    execSqlScript: async (text) => void (await session.script(text)),
  });
}

/** Checks all that `migrate` would, and changes nothing. */
export const schemaVersions = async (session: Session): Promise<SchemaVersions> =>
  compareVersions(session, await postgratorOn(session));

/** Applies what is missing, all or nothing. Replicas that start together take turns under an advisory lock. */
export function migrate(engine: Engine): Promise<Migrated> {
  return engine.transaction([{ text: "SET LOCAL statement_timeout = 0", parameters: [] }], async (session) => {
    await session.script("SELECT pg_advisory_xact_lock(hashtext('camel-runtime migrations'))");
    const postgrator = await postgratorOn(session);
    const { version } = await compareVersions(session, postgrator);
    const applied = await postgrator.migrate();
    await installJobQueue(session, applied.length > 0);
    await revokeDefaultGrants(session, MIGRATIONS_FOLDER);
    return { version, applied: applied.map((migration) => migration.name) };
  });
}
