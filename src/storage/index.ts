/** PostgreSQL or the embedded database, behind one interface. */
import type { Database, Sql } from "./database.ts";
import type { Engine, Prelude, Purger, Requester, Session, Statement } from "./engine.ts";
import { type StorageLocation, storageLocation } from "./location.ts";
import { type Migrated, migrate } from "./migrate.ts";

export { type Database, DatabaseUnavailableError, DiskFullError, type Sql } from "./database.ts";
export { type StorageLocation, storageLocation };

export const SERVICE_ROLE = "cyberos_app";
export const WORKER_ROLE = "camel_worker";
const DEFAULT_POOL_SIZE = 16;
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export interface Storage extends Database {
  readonly migrated: Migrated;
  readonly purger?: Purger;
  asTenant<T>(tenantId: string, work: (session: Session) => Promise<T>): Promise<T>;
  /**
   * A view whose every transaction fails unless this token still holds the run, and keeps it held until the end. One
   * that commits also marks the run's row with `step`.
   */
  fenced(planId: string, token: string, step?: number): Database;
  /** The same for a replica that holds an account. All syncs together wait for connections as one tenant does. */
  holding(accountId: string, holder: string): Database;
  /** As `tenant`, for a quick statement that every run makes. Those that come together share a commit. */
  grouped(tenantId: string): Sql;
  /** As `grouped`, but ahead of that tenant's other work in the wait for a connection. It is for renewing a lease. */
  urgent(tenantId: string): Sql;
  /** One transaction as the role that runs the job queue. It can read no tenant's data. */
  asWorker<T>(work: (session: Session) => Promise<T>): Promise<T>;
}

const setLocal = (setting: string): Statement => ({ text: `SET LOCAL ${setting}`, parameters: [] });

function enterTenant(tenantId: string): Prelude {
  if (!UUID.test(tenantId)) throw new TypeError("A tenant id must be a UUID.");
  return [setLocal(`ROLE ${SERVICE_ROLE}`), setLocal(`auth.tenant_id = '${tenantId}'`)];
}

function databaseOn(
  engine: Engine,
  guards: Statement[] = [],
  manner?: Partial<Requester>,
): Pick<Storage, keyof Database> {
  return {
    asTenant: async (id, work) => engine.transaction([...enterTenant(id), ...guards], work, { owner: id, ...manner }),
    tenant: (id) => engine.statements([...enterTenant(id), ...guards], { owner: id, ...manner }),
    close: () => engine.close(),
  };
}

/** Loads only the driver that it needs. Nothing is migrated, and statements run as the login itself. */
export async function openEngine(location: StorageLocation): Promise<Engine> {
  if ("folder" in location) return (await import("./embedded.ts")).openEmbedded(location.folder);
  return (await import("./postgres.ts")).connectPostgres(location.url, location.poolSize ?? DEFAULT_POOL_SIZE);
}

/** Brings the engine's schema up to date, and owns the engine from here on. */
export async function storageOn(engine: Engine): Promise<Storage> {
  const migrated = await migrate(engine).catch(async (error) => {
    await engine.close();
    throw error;
  });
  return {
    ...databaseOn(engine),
    migrated,
    purger: engine.purger,
    fenced: (planId, token, step) =>
      databaseOn(engine, [{ text: "SELECT camel_begin_write($1, $2, $3)", parameters: [planId, token, step] }], {
        groups: true,
      }),
    holding: (accountId, holder) =>
      databaseOn(engine, [{ text: "SELECT camel_hold_account($1, $2)", parameters: [accountId, holder] }], {
        owner: "sync",
      }),
    grouped: (owner) => engine.statements(enterTenant(owner), { owner, groups: true }),
    urgent: (owner) => engine.statements(enterTenant(owner), { owner, urgent: true, groups: true }),
    asWorker: (work) => engine.transaction([setLocal(`ROLE ${WORKER_ROLE}`)], work),
  };
}

export async function openStorage(location: StorageLocation = storageLocation(process.env)): Promise<Storage> {
  return storageOn(await openEngine(location));
}
