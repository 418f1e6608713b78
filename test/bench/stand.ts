/** What the benchmarks of the service run against: a replica in its own process, a durable PostgreSQL, and instant models. */
import { randomUUID } from "node:crypto";
import { chmod, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Keyring } from "../../src/service/keys/keyring.ts";
import { PostgresServer } from "../support/postgres-server.ts";
import { killSpawned, spawnReplica } from "../support/processes.ts";
import { AUTHSERV_ID, callersOf } from "../support/service-callers.ts";
import { processorMs } from "./processor.ts";
import { startInstantModels } from "./service-wire.ts";

interface StandOptions {
  readonly replies: { readonly planner: string; readonly extractor: string };
  /** The text of `camel.config.ts`. */
  readonly config?: string;
}

export async function startStand({ replies, config }: StandOptions) {
  const folder = await mkdtemp(join(tmpdir(), "camel-bench-"));
  await chmod(folder, 0o711);
  const postgres = await new PostgresServer(join(folder, "postgres")).create({ durable: true });
  const postmaster = Number.parseInt(await readFile(join(postgres.folder, "data", "postmaster.pid"), "utf8"), 10);
  const models = await startInstantModels(replies);

  async function stop() {
    await killSpawned();
    await Promise.all([models.close(), postgres.stop()]);
    await rm(folder, { recursive: true });
  }

  async function written(name: string, text: string) {
    await writeFile(join(folder, name), text);
    return join(folder, name);
  }

  const url = await postgres.url();
  const environment = {
    ...models.env,
    DATABASE_URL: url,
    CAMEL_SECRET: randomUUID(),
    CAMEL_AUTHSERV_ID: AUTHSERV_ID,
    ...(config && { CAMEL_CONFIG: await written("camel.config.ts", config) }),
  };
  const replica = await spawnReplica(environment).catch(async (error) => {
    await stop();
    throw error;
  });
  return {
    url,
    environment,
    modelSettings: models.env,
    replica,
    written,
    stop,
    newTenant: (address?: string) =>
      callersOf(() => replica.url, new Keyring([environment.CAMEL_SECRET]), undefined, address),
    replicaMs: () => processorMs(Number(replica.child.pid)),
    databaseMs: () => processorMs(postmaster),
  };
}

export type Stand = Awaited<ReturnType<typeof startStand>>;
