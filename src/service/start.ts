/** Starts a replica: HTTP, identity, accounts, queues and audit. */
import { getHeapStatistics } from "node:v8";
import type { FastifyInstance } from "fastify";
import type { DestinationStream } from "pino";
import { readSettings } from "../config/environment.ts";
import { type Config, loadConfig } from "../config/index.ts";
import { mailSettings, startReindexing, startRetries } from "../mail/index.ts";
import { connectMcpServers } from "../mcp/index.ts";
import { modelChooser } from "../models/choice.ts";
import { areConfigured, createPlanCaches, type Models } from "../models/index.ts";
import { FairSemaphore } from "../storage/fair-semaphore.ts";
import { openStorage } from "../storage/index.ts";
import { UsageError } from "../util/usage-error.ts";
import { mcpCredentials } from "./accounts/mcp.ts";
import { ownSmtpOf } from "./accounts/sending.ts";
import { openAuditKeys } from "./audit/keys.ts";
import { connectedCalendars } from "./calendars.ts";
import type { Context } from "./context.ts";
import { createApp } from "./http/app.ts";
import { providerOf } from "./identity/provider.ts";
import { VALUE_TABLES } from "./jobs/expiry.ts";
import { JobQueue } from "./jobs/queue.ts";
import { startWorker } from "./jobs/worker.ts";
import { Keyring } from "./keys/keyring.ts";
import { createLogger } from "./logging.ts";
import { Metrics } from "./metrics.ts";
import { refuseUnsafeRestore } from "./restore/unfinished.ts";
import { ActiveRuns } from "./runs/execution/active.ts";
import { registerToolsets } from "./runs/execution/toolset.ts";
import { Scheduler } from "./sharing/scheduler.ts";
import { renewEndpoints } from "./webhooks/endpoints.ts";
import { startWebhooks } from "./webhooks/sender.ts";

export interface ServiceOptions {
  readonly environment?: NodeJS.ProcessEnv;
  /** Default: from `CAMEL_CONFIG` or `camel.config.ts`. */
  readonly config?: Config;
  /** Stands in for a tenant's models where they are not configured. */
  readonly recordedModelsFor?: (...run: Parameters<Context["modelsFor"]>) => Models | undefined;
  /** Default: none. */
  readonly recordedTurnsFor?: Context["recordedTurnsFor"];
  /** Default: standard output. */
  readonly logTo?: DestinationStream;
}

export interface Service {
  readonly url: string;
  readonly context: Context;
  /** Lets runs finish for `CAMEL_SHUTDOWN_SECONDS`, hands the rest to other replicas, and closes everything. */
  stop(): Promise<void>;
}

type Cleanup = () => unknown;

async function assemble(options: ServiceOptions, defer: (cleanup: Cleanup) => void): Promise<Context> {
  const { environment = process.env } = options;
  const settings = readSettings(environment);
  const mail = mailSettings(environment);
  const config = options.config ?? (await loadConfig(environment.CAMEL_CONFIG));
  const chooseModels = modelChooser(environment);
  // Now, so that a bad setting stops start-up.
  for (const { models } of config.tenants) chooseModels(models);
  const modelsOf = (tenantId: string): Models => chooseModels(config.tenant(tenantId).models);
  const hasLiveModels = (tenantId: string): boolean => areConfigured(modelsOf(tenantId));
  const { recordedModelsFor = () => undefined, recordedTurnsFor = () => undefined } = options;
  const log = createLogger(settings.LOG_LEVEL, options.logTo);
  const provider = providerOf(settings, config.organisations);
  const keyring = await Keyring.from(settings);

  const storage = await openStorage(settings.storage);
  defer(() => storage.close());
  const auditKeys = await openAuditKeys(storage, keyring);
  await refuseUnsafeRestore(storage, settings.storage);
  // The last process may have been killed between erasing values and purging them.
  storage.purger?.purgeSoon(VALUE_TABLES);

  const credentialOf = mcpCredentials({ storage, keyring, config, log });
  const mcp = await connectMcpServers(config.mcpServers, { folder: config.folder, credentialOf });
  defer(() => mcp.close());
  for (const { name, reason } of mcp.refused) log.warn({ tool: name }, reason);
  const toolsetOf = await registerToolsets(
    storage,
    config,
    mcp.tools,
    connectedCalendars({ config, storage, keyring, log }),
  );

  const jobs = new JobQueue(storage, log);
  await jobs.start();
  defer(() => jobs.stop());

  const [plans, active, metrics] = [createPlanCaches(), new ActiveRuns(settings.CAMEL_MAX_RUNS), new Metrics()];
  const sharing = {
    scheduler: new Scheduler(getHeapStatistics().heap_size_limit),
    probationPlace: new FairSemaphore(1),
  };
  return {
    ...sharing,
    settings,
    config,
    mail: { ...mail, ownSmtpOf: (sender) => ownSmtpOf({ storage, keyring, config, log }, sender) },
    storage,
    keyring,
    provider,
    auditKeys,
    toolsetOf,
    modelsFor: (request, owner) =>
      (hasLiveModels(owner.tenantId) ? undefined : recordedModelsFor(request, owner)) ?? modelsOf(owner.tenantId),
    hasLiveModels,
    recordedTurnsFor: (owner) => (hasLiveModels(owner.tenantId) ? undefined : recordedTurnsFor(owner)),
    plans,
    jobs,
    active,
    metrics,
    log,
  };
}

/** Requests that are not runs get a moment to finish. A client that stalls cannot hold the shutdown up. */
async function closeServer(app: FastifyInstance): Promise<void> {
  const cutOff = setTimeout(() => app.server.closeAllConnections(), 2000);
  await app.close();
  clearTimeout(cutOff);
}

export async function startService(options: ServiceOptions = {}): Promise<Service> {
  const cleanups: Cleanup[] = [];
  const defer = (cleanup: Cleanup): void => void cleanups.push(cleanup);
  const stop = async (): Promise<void> => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  };
  try {
    const context = await assemble(options, defer);
    const { HOST: host, PORT: port, CAMEL_SHUTDOWN_SECONDS } = context.settings;
    // Before any request, or what it caused would go unannounced.
    await renewEndpoints(context);
    const app = await createApp(context);
    defer(() => closeServer(app));
    await app.ready();
    const url = await app.listen({ host, port }).catch((error) => {
      throw new UsageError(`Cannot listen on ${host}:${port} (${error.code}). Set PORT or HOST.`);
    });
    defer(
      startRetries(context.storage, context.mail, (error) => context.log.warn({ err: error }, "The outbox failed.")),
    );
    defer(startReindexing(context.storage, (error) => context.log.warn({ err: error }, "Indexing older mail failed.")));
    defer(startWebhooks(context, context.settings.CAMEL_PUBLIC_URL ?? url));
    defer(startWorker(context));
    defer(() => context.active.drain(CAMEL_SHUTDOWN_SECONDS * 1000));
    return { url, context, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
