/** Replicas in their own processes, on a PostgreSQL server of their own, with a ledger that counts outside writes. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { Keyring } from "../../src/service/keys/keyring.ts";
import { scratchPath } from "../support/databases.ts";
import { startModelServer } from "../support/model-server.ts";
import { PostgresServer } from "../support/postgres-server.ts";
import { killSpawned, spawnReplica } from "../support/processes.ts";
import { callersOf, USER } from "../support/service.ts";

export const newTraceId = () => randomUUID().replaceAll("-", "");

/** Four writes, of which two go to the ledger and two to the outbox. Each has the key `TRACE-N`. */
export function fourWrites(traceId: string) {
  const program = `for (const n of [1, 2]) {
  ledger.record({ key: "${traceId}-" + n });
  extract("Say something.", "data", z.string());
  email.send({ to: ["${USER}"], subject: "${traceId}-" + n, body: "Hello." });
}`;
  const options = { traceparent: `00-${traceId}-00f067aa0ba902b7-01`, idempotencyKey: traceId };
  return [{ program, tools_available: ["ledger.record", "email.send"] }, options] as const;
}

export async function startCluster() {
  const postgres = await new PostgresServer(scratchPath()).create();
  const pool = new pg.Pool({ connectionString: await postgres.url(), max: 4 }).on("error", () => {});
  const query = async (text: string, values?: unknown[]) => (await pool.query(text, values)).rows;
  const models = await startModelServer();

  const ledger = { keys: [] as string[], unaudited: [] as string[] };
  const server = createServer(async (request, response) => {
    const key = String(request.url).slice(1);
    const [traceId, n] = key.split("-");
    ledger.keys.push(key);
    // The audit row must be there already, and not merely by the end.
    const audited = "SELECT FROM camel_audit_log WHERE trace_id = $1 AND tool_name = 'ledger.record'";
    if ((await query(audited, [traceId]).catch(() => [])).length < Number(n)) ledger.unaudited.push(key);
    await sleep(10);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const environment = {
    ...models.env,
    DATABASE_URL: await postgres.url(),
    CAMEL_SECRET: randomUUID(),
    CAMEL_CONFIG: fileURLToPath(new URL("camel.config.ts", import.meta.url)),
    CAMEL_LEASE_SECONDS: "2",
    LEDGER_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  };
  const tenantId = randomUUID();

  return {
    postgres,
    models,
    ledger,
    query,
    replica: (more: Record<string, string> = {}) => spawnReplica({ ...environment, ...more }),
    callers: (url: () => string, tenant = tenantId) => callersOf(url, new Keyring([environment.CAMEL_SECRET]), tenant),
    /** The keys of the mail that was sent. */
    outbox: async (): Promise<string[]> =>
      (await query("SELECT message FROM outbox")).map((row) => JSON.parse(row.message).subject),
    async stop() {
      await killSpawned();
      server.close();
      await Promise.all([models.close(), pool.end()]);
      await postgres.stop();
    },
  };
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
