import type { Logger } from "pino";
import type { Settings } from "../config/environment.ts";
import type { Config } from "../config/index.ts";
import type { MailSettings } from "../mail/index.ts";
import type { Models, PlanCaches } from "../models/index.ts";
import type { RunRequest } from "../runs/run.ts";
import type { FairSemaphore } from "../storage/fair-semaphore.ts";
import type { Storage } from "../storage/index.ts";
import type { AuditKeys } from "./audit/keys.ts";
import type { Provider } from "./identity/provider.ts";
import type { Owner } from "./identity/tokens.ts";
import type { JobQueue } from "./jobs/queue.ts";
import type { Keyring } from "./keys/keyring.ts";
import type { Metrics } from "./metrics.ts";
import type { ActiveRuns } from "./runs/execution/active.ts";
import type { Toolset } from "./runs/execution/toolset.ts";
import type { Scheduler } from "./sharing/scheduler.ts";

/** What one replica is made of. All that must survive it is in `storage`. */
export interface Context {
  readonly settings: Settings;
  readonly config: Config;
  readonly mail: MailSettings;
  readonly storage: Storage;
  readonly keyring: Keyring;
  readonly provider: Provider | undefined;
  readonly auditKeys: AuditKeys;
  toolsetOf(tenantId: string): Toolset;
  modelsFor(request: RunRequest, owner: Owner): Models;
  hasLiveModels(tenantId: string): boolean;
  /** The requests of a conversation that `modelsFor` answers from a recording. */
  recordedTurnsFor(owner: Owner): readonly string[] | undefined;
  readonly plans: PlanCaches;
  readonly jobs: JobQueue;
  readonly active: ActiveRuns;
  readonly scheduler: Scheduler;
  /** Held by the one run on probation that is at work. */
  readonly probationPlace: FairSemaphore;
  readonly metrics: Metrics;
  readonly log: Logger;
}
