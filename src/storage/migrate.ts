import { join, sep } from "node:path";
import PgBoss from "pg-boss";
import Postgrator from "postgrator";
import { PACKAGE_ROOT } from "../util/package-root.ts";
import type { Engine, Session } from "./engine.ts";
import { revokeDefaultGrants } from "./grants.ts";

export const MIGRATIONS_FOLDER: string = join(PACKAGE_ROOT, "migrations");
export const QUEUES = { runs: "camel-runs", upkeep: "camel-upkeep", webhooks: "camel-webhooks" } as const;

export interface Migrated {
  readonly version: number;
  readonly applied: readonly string[];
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

/** Applies what is missing, all or nothing. Replicas that start together take turns under an advisory lock. */
export function migrate(engine: Engine): Promise<Migrated> {
  return engine.transaction([{ text: "SET LOCAL statement_timeout = 0", parameters: [] }], async (session) => {
    await session.script("SELECT pg_advisory_xact_lock(hashtext('camel-runtime migrations'))");
    const [{ schema } = {}] = await session.query<{ schema?: string }>("SELECT current_schema() AS schema");
    const folderPattern = MIGRATIONS_FOLDER.replaceAll(sep, "/").replace(/[*?[\]{}()!]/g, "\\$&");
    const postgrator = new Postgrator({
      driver: "pg",
      migrationPattern: `${folderPattern}/*.sql`,
      newline: "LF",
      currentSchema: schema,
      execQuery: async (text) => ({ rows: await session.script(text) }),
      execSqlScript: async (text) => void (await session.script(text)),
    });
    const [current, version] = [await postgrator.getDatabaseVersion(), await postgrator.getMaxVersion()];
    if (current > version) {
      throw new Error(`The database is at migration ${current}, and this camel knows only ${version}. Upgrade camel.`);
    }
    const applied = await postgrator.migrate();
    await installJobQueue(session, applied.length > 0);
    await revokeDefaultGrants(session, MIGRATIONS_FOLDER);
    return { version, applied: applied.map((migration) => migration.name) };
  });
}
