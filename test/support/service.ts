/** A service in this process, on a fresh database, whose models are the real SDK against a scripted loopback server. */

import { resolveConfig } from "../../src/config/index.ts";
import type { CamelConfig } from "../../src/library/config.ts";
import { startService } from "../../src/service/start.ts";
import { type EngineName, freshLocation } from "./databases.ts";
import { startModelServer } from "./model-server.ts";
import { AUTHSERV_ID, approverOf, callersOf } from "./service-callers.ts";

export { type Callers, CUSTOMER, callersOf, mailFrom, USER } from "./service-callers.ts";

export interface TestServiceOptions {
  config?: CamelConfig;
  /** Where the configuration is taken to be. */
  configFile?: string;
  environment?: Record<string, string>;
}

export async function startTestService(engine: EngineName, options: TestServiceOptions = {}) {
  const [models, fresh] = await Promise.all([startModelServer(), freshLocation(engine)]);
  const environment = { ...fresh.environment, ...models.env, PORT: "0", CAMEL_AUTHSERV_ID: AUTHSERV_ID };
  const logs: string[] = [];
  /** Another replica, on PostgreSQL. Stop it yourself. */
  const startReplica = (changes: TestServiceOptions = {}) =>
    startService({
      environment: { ...environment, ...options.environment, ...changes.environment },
      config: resolveConfig(changes.config ?? options.config ?? {}, options.configFile),
      logTo: { write: (line) => void logs.push(line) },
    });
  let service = await startReplica();

  /** Raw SQL as the superuser, past row-level security. */
  const admin = (text: string, parameters?: unknown[]) =>
    service.context.storage.asWorker(async (sql) => {
      await sql.script("SET LOCAL ROLE NONE");
      // biome-ignore lint/suspicious/noExplicitAny: tests read whatever they selected
      return sql.query<any>(text, parameters);
    });

  return {
    models,
    environment,
    logs,
    admin,
    startReplica,
    get url() {
      return service.url;
    },
    get context() {
      return service.context;
    },
    /** By default, those of a new tenant. */
    callers: (tenantId?: string, address?: string) =>
      callersOf(() => service.url, service.context.keyring, tenantId, address),
    approver: (tenantId: string, address: string, ...roles: string[]) =>
      approverOf(() => service.url, service.context.keyring, tenantId, address, roles),
    outbox: (tenantId: string) => admin("SELECT * FROM outbox WHERE tenant_id = $1 ORDER BY created_at", [tenantId]),
    /** Stops the service alone, until `restart`. */
    halt: () => service.stop(),
    async restart(changes?: TestServiceOptions) {
      await service.stop();
      service = await startReplica(changes);
    },
    async stop() {
      await service.stop();
      await models.close();
    },
  };
}

export type TestService = Awaited<ReturnType<typeof startTestService>>;
