import type { Database } from "./database.ts";
import type { Engine, Prelude, Purger, Session, Statement } from "./engine.ts";
import { type StorageLocation, storageLocation } from "./location.ts";
import { mergeable } from "./mergeable.ts";
import { type Migrated, migrate } from "./migrate.ts";

export { type Database, DatabaseUnavailableError, DiskFullError, HOT, type Sql } from "./database.ts";
export { mergeable, type StorageLocation, storageLocation };

const SERVICE_ROLE = "cyberos_app";
const WORKER_ROLE = "camel_worker";
const DEFAULT_POOL_SIZE = 16;
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export interface Storage extends Database {
  readonly migrated: Migrated;
  readonly purger?: Purger;
  /** A view whose every transaction fails unless this token still holds the run, and keeps it held until the end. */
  fenced(planId: string, token: string): Database;
  /** One transaction as the role that runs the job queue. It can read no tenant's data. */
  asWorker<T>(work: (session: Session) => Promise<T>): Promise<T>;
}

const enter = (role: string, tenantId = ""): Statement => ({
  text: "SELECT set_config('role', $1, true), set_config('auth.tenant_id', $2, true)",
  parameters: [role, tenantId],
  prepared: true,
});

const HOLD = mergeable(
  { plan_id: "uuid", token: "uuid" },
  (given) => `WITH given AS ${given} SELECT caller, camel_hold(plan_id, token) FROM given`,
);

function hold(plan_id: string, token: string): Statement {
  const [text, parameters, options] = HOLD({ plan_id, token });
  return { text, parameters, ...options };
}

function databaseOn(engine: Engine, ...guards: Statement[]): Database {
  function prelude(tenantId: string): Prelude {
    if (!UUID.test(tenantId)) throw new TypeError("A tenant id must be a UUID.");
    return [enter(SERVICE_ROLE, tenantId), ...guards];
  }
  return {
    asTenant: async (tenantId, work) => engine.transaction(prelude(tenantId), work),
    tenant: (tenantId) => engine.statements(prelude(tenantId)),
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
    fenced: (planId, token) => databaseOn(engine, hold(planId, token)),
    asWorker: (work) => engine.transaction([enter(WORKER_ROLE)], work),
  };
}

export async function openStorage(location: StorageLocation = storageLocation(process.env)): Promise<Storage> {
  return storageOn(await openEngine(location));
}
