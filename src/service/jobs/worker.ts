/** What each replica does beside answering requests: it resumes runs, finds orphans, syncs accounts, seals the log and erases what has expired. */
import { setTimeout as sleep } from "node:timers/promises";
import { AccountHolder, queueDueAccounts } from "../accounts/holder.ts";
import { resealAccounts } from "../accounts/rows.ts";
import { sealAuditTrail } from "../audit/chain/seal.ts";
import type { Context } from "../context.ts";
import { KEY_USE_INTERVAL_MS, recordKeyUse } from "../keys/registry.ts";
import { followFailover } from "../restore/origin.ts";
import { advanceRun } from "../runs/execution/advance.ts";
import { claimRun, HAS_NEW_MAIL } from "../runs/execution/claim.ts";
import { RENEWAL_INTERVAL_MS, renewEndpoints } from "../webhooks/endpoints.ts";
import { eraseExpired } from "./expiry.ts";
import type { RunJob } from "./queue.ts";

const POLL_MS = 1000;
const LONGEST_UPKEEP_SECONDS = 5;
const RUNS_PER_POLL = 64;

const DUE = "status = 'running' AND lease_until <= now()";

/** A job that finds no place is dropped. Its run is taken up when another of its tenant's ends, or by upkeep. */
async function resume(context: Context, job: RunJob): Promise<void> {
  const { active, config, storage, log } = context;
  const { concurrentRuns } = config.tenant(job.tenantId).budgets;
  // With a lease here, its heartbeat is late because this replica is busy, and it is still at work.
  if (active.leaseOf(job.planId) || !active.hasRoomFor(job.tenantId, concurrentRuns)) return;
  const release = active.reserve(job.tenantId, concurrentRuns);
  const run = await claimRun(context, storage.tenant(job.tenantId), job).catch((error) =>
    log.warn({ plan_id: job.planId, err: error }, "A run could not be resumed."),
  );
  if (!run) return release();
  advanceRun(context, run)
    .finally(release)
    .then(() => resumeNextOf(context, job.tenantId))
    // `advanceRun` logs its failures, and upkeep makes up for any other.
    .catch(() => {});
}

async function resumeNextOf(context: Context, tenantId: string): Promise<void> {
  if (context.active.room <= 0) return;
  const [next] = await context.storage
    .tenant(tenantId)
    .query<{ plan_id: string }>(`SELECT plan_id FROM camel_runs WHERE ${DUE} ORDER BY lease_until LIMIT 1`);
  if (next) await resume(context, { tenantId, planId: next.plan_id });
}

async function resumeQueued(context: Context): Promise<void> {
  const room = Math.min(context.active.room, RUNS_PER_POLL);
  if (room > 0) await Promise.all((await context.jobs.takeRuns(room)).map((job) => resume(context, job)));
}

/**
 * A waiting run has no job: the queue keeps one for each run, so one that is set for its deadline would stand in the way
 * of an earlier one. A run that finds no place is found again at the next poll.
 */
async function resumeWoken(context: Context): Promise<void> {
  const room = Math.min(context.active.room, RUNS_PER_POLL);
  if (room <= 0) return;
  const woken = await context.storage.asWorker((sql) =>
    sql.query<RunJob>(`
      SELECT tenant_id AS "tenantId", plan_id AS "planId" FROM camel_runs
      WHERE status = 'running' AND waits_until IS NOT NULL
        AND (lease_until <= now() OR stop_as IS NOT NULL OR ${HAS_NEW_MAIL})
      ORDER BY row_number() OVER (PARTITION BY tenant_id ORDER BY lease_until > now(), random()) LIMIT ${room}`),
  );
  await Promise.all(woken.map((job) => resume(context, job)));
}

async function upkeep(context: Context): Promise<void> {
  const { storage, jobs } = context;
  // Each tenant's first run comes before any tenant's second.
  const orphans = await storage.asWorker((sql) =>
    sql.query<RunJob>(`
      SELECT tenant_id AS "tenantId", plan_id AS "planId" FROM camel_runs
      WHERE ${DUE} ORDER BY row_number() OVER (PARTITION BY tenant_id ORDER BY lease_until) LIMIT 1000`),
  );
  for (const orphan of orphans) await jobs.resumeLater(orphan);
  await queueDueAccounts(context);
  await eraseExpired(storage);
  await followFailover(storage);
}

/** Returns what stops it. */
export function startWorker(context: Context): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;

  async function repeat(intervalMs: number, work: () => Promise<void>): Promise<void> {
    while (!signal.aborted) {
      await work().catch((error) =>
        context.log.warn({ err: error }, "Background work failed, and will be tried again."),
      );
      await sleep(intervalMs, undefined, { signal }).catch(() => {});
    }
  }

  const upkeepSeconds = Math.min(LONGEST_UPKEEP_SECONDS, context.settings.CAMEL_LEASE_SECONDS);
  const seal = (): Promise<void> => sealAuditTrail(context.storage, context.auditKeys, context.log);
  const accounts = new AccountHolder(context);
  const loops = [
    repeat(POLL_MS, () => accounts.poll()),
    repeat(POLL_MS, seal),
    repeat(POLL_MS, () => resumeQueued(context)),
    repeat(POLL_MS, () => resumeWoken(context)),
    repeat(upkeepSeconds * 1000, () => context.jobs.oncePer(upkeepSeconds, () => upkeep(context))),
    repeat(KEY_USE_INTERVAL_MS, () => recordKeyUse(context.storage, context.keyring)),
    repeat(KEY_USE_INTERVAL_MS, () => resealAccounts(context)),
    repeat(RENEWAL_INTERVAL_MS, () => renewEndpoints(context)),
  ];
  return async () => {
    stopping.abort();
    await Promise.all(loops);
    await accounts.stop();
    // If the database is down, the receipts wait for the next replica.
    await seal().catch(() => {});
  };
}
