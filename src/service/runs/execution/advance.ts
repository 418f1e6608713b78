/** Takes a held run as far as it can go: to its end, to an approval, to a wait, or into the queue. */
import type { RunReply, RunStatus } from "../../../client/schemas/index.ts";
import { whollyDenied, withoutProvisionalOutput } from "../../../runs/approvals/look-ahead.ts";
import { executeRun } from "../../../runs/execute.ts";
import type { RunError, RunResult } from "../../../runs/run.ts";
import { upgradeParkedReply } from "../../../upgrade/index.ts";
import type { Context } from "../../context.ts";
import { Refused } from "../../refusal.ts";
import type { Ending } from "../persistence/commit.ts";
import { type HeldRun, readReply, requestOf, type StopAs } from "../persistence/records.ts";
import { endingOf, replyFromJournal } from "../views/reply.ts";
import { Lease } from "./lease.ts";
import { resultOfOpenWrite } from "./open-write.ts";
import { ParkedRun } from "./parking.ts";
import { portsOf } from "./ports.ts";
import { needsWithdrawnTool } from "./toolset.ts";

/** A run that keeps bringing its replica down must not go round for ever. `probation.ts` says which deaths count. */
const MOST_TAKEOVERS = 10;
const DEFAULT_QUOTA_WAIT_SECONDS = 30;
/** A reply that is too large to store would be tried again by one replica after another. */
const MOST_OUTPUT_BYTES = 50 * 2 ** 20;

const CANCELLED: RunError = { code: "cancelled", message: "The run was cancelled." };
const INTERNAL: RunError = { code: "internal", message: "The run met a fault in the service. See the log." };
const WITHDRAWN: RunError = {
  code: "tool-withdrawn",
  message: "The plan calls a tool that this tenant no longer has.",
};
const ABANDONED: RunError = {
  code: "abandoned",
  message: `The run was interrupted more than ${MOST_TAKEOVERS} times.`,
};

const TOO_MUCH_OUTPUT: RunError = {
  code: "limit-output",
  message: `The run printed more than ${MOST_OUTPUT_BYTES / 2 ** 20} MB of JSON.`,
};

function outputFits({ output }: RunResult): boolean {
  let bytes = 0;
  for (const part of output) {
    bytes += part.text.length > MOST_OUTPUT_BYTES ? part.text.length : Buffer.byteLength(JSON.stringify(part));
    if (bytes > MOST_OUTPUT_BYTES) return false;
  }
  return true;
}

function stoppedEnding(soFar: RunReply, status: StopAs): Ending {
  const { approval_id: _settled, ...reply } =
    status === "denied" ? whollyDenied(soFar) : withoutProvisionalOutput(soFar);
  return { status, reply: { ...reply, status, error: status === "cancelled" ? CANCELLED : undefined } };
}

/**
 * How long to queue a run that a quota or an overloaded provider stopped. Nothing, if it has waited as long as it may.
 * The wait counts from its last progress, since a large job can meet a quota many times.
 */
function secondsToQueue(context: Context, run: HeldRun, lease: Lease, { error }: RunResult): number | undefined {
  if (error?.code !== "model-quota" && error?.retryAfterSeconds === undefined) return undefined;
  const wait = Math.max(1, error.retryAfterSeconds ?? DEFAULT_QUOTA_WAIT_SECONDS);
  const waited = lease.entries.length > lease.past.length ? 0 : (run.row?.queued_seconds ?? 0);
  return waited + wait <= context.settings.CAMEL_QUEUE_SECONDS ? wait : undefined;
}

/** What the journal tells of a run that goes no further. */
async function lastReply({ storage }: Context, run: HeldRun, lease: Lease, status: RunStatus): Promise<RunReply> {
  const { ids, owner } = run;
  if (lease.openWrite) {
    lease.append(await resultOfOpenWrite(storage.tenant(owner.tenantId), ids.plan_id, lease.openWrite));
  }
  return replyFromJournal(ids, status, lease.entries);
}

async function executeUnderLease(
  context: Context,
  run: HeldRun,
  lease: Lease,
): Promise<Ending & { waitSeconds?: number }> {
  const { ids, row } = run;
  const { tenantId } = run.owner;
  const failed = async (error: RunError): Promise<Ending> => ({
    status: "failed",
    reply: { ...(await lastReply(context, run, lease, "failed")), error },
  });
  // Even setting it aside has failed, so the fault is in loading its journal.
  if (row && row.takeovers > MOST_TAKEOVERS + 2) return failed(ABANDONED);
  await lease.begin();
  if (lease.stopAs) {
    const vault = context.keyring.vault(tenantId);
    const parked = row && (await readReply(context.storage.tenant(tenantId), vault, ids.plan_id));
    const marked = parked && upgradeParkedReply(parked, requestOf(vault, row) ?? {});
    return stoppedEnding(marked ?? (await lastReply(context, run, lease, lease.stopAs)), lease.stopAs);
  }
  if (row && row.takeovers > MOST_TAKEOVERS) return failed(ABANDONED);
  if (needsWithdrawnTool(run.request, lease.past, context.toolsetOf(tenantId))) return failed(WITHDRAWN);

  // The tenant's settings may have become stricter since the run began.
  const { mode, approvals } = context.config.tenant(tenantId);
  const request = { ...run.request, approvals, mode: mode === "STRICT" ? mode : run.request.mode };
  let result: RunResult;
  try {
    result = await executeRun(request, portsOf(context, run, lease));
  } catch (error) {
    // This throws in turn when the fault was the lease's own, which leaves the run to be taken over.
    await lease.commit();
    if (error instanceof ParkedRun) {
      if (lease.stopAs) return stoppedEnding(await lastReply(context, run, lease, lease.stopAs), lease.stopAs);
      const waitSeconds = Math.max(0, error.resumeAt - Date.now()) / 1000;
      return { status: "running", waiting: error.waiting, waitSeconds };
    }
    context.log.error({ ...ids, err: error }, "A run met an internal fault.");
    return failed(INTERNAL);
  }
  if (result.fault) context.log.warn({ ...ids, err: result.fault }, "A tool or a model failed.");
  if (!outputFits(result)) return failed(TOO_MUCH_OUTPUT);
  // It was stopped on its way back through its journal, and has not listed the calls that it had made before.
  if (lease.stopAs && result.status === "cancelled" && row && lease.entries.length === lease.past.length) {
    return stoppedEnding(await lastReply(context, run, lease, lease.stopAs), lease.stopAs);
  }
  const ending = endingOf(ids, result);
  const waitSeconds = secondsToQueue(context, run, lease, result);
  const unfinished = result.status === "cancelled" || ending.pending !== undefined || waitSeconds !== undefined;
  if (lease.stopAs && unfinished)
    return { ...stoppedEnding(ending.reply as RunReply, lease.stopAs), turn: ending.turn };
  return waitSeconds === undefined ? ending : { status: "running", waitSeconds };
}

async function executeAndStore(context: Context, run: HeldRun, lease: Lease): Promise<RunReply> {
  const { ids, owner } = run;
  const { waitSeconds, ...ending } = await executeUnderLease(context, run, lease);
  const { status, reply, waiting } = ending;
  if (status === "denied") {
    lease.audit("email.camel_blocked", { status, reason: "What the run asked was denied, in whole or in part." });
  } else if (status === "failed" || status === "rejected" || status === "cancelled") {
    lease.audit("email.camel_failed", { status, code: reply?.error?.code, line: reply?.error?.line });
  }
  await lease.end(ending, waitSeconds);
  context.log.info({ tenant_id: owner.tenantId, ...ids, status, code: reply?.error?.code }, "run");
  if (reply) {
    context.metrics.runs.inc({ status });
    return reply;
  }
  const soFar = replyFromJournal(ids, "running", lease.entries);
  if (waiting) return { ...soFar, waiting_until: new Date(waiting.until).toISOString() };
  context.metrics.queued.inc();
  await context.jobs.resumeLater({ tenantId: owner.tenantId, planId: ids.plan_id }, waitSeconds);
  return soFar;
}

/** Rejects only with a 503, and then the run is still there for a replica to take over. */
export async function advanceRun(context: Context, run: HeldRun): Promise<RunReply> {
  const planId = run.ids.plan_id;
  const lease = new Lease(context, run);
  const forget = context.active.track(planId, lease);
  try {
    return await executeAndStore(context, run, lease);
  } catch (error) {
    lease.fail(error as Error);
    context.log.warn({ ...run.ids, err: error }, "A run was interrupted, and will be taken over.");
    const message = `The run was interrupted, and will go on from its journal. Follow it at /runs/${planId}.`;
    throw new Refused(503, "interrupted", message, { planId, retryAfterSeconds: 5 });
  } finally {
    lease.share.end();
    forget();
  }
}

/** Advances a run in a place that has been reserved for it. With `respondAsync`, answers at once and lets it go on. */
export function startRun(context: Context, run: HeldRun, release: () => void, respondAsync = false): Promise<RunReply> {
  const advanced = advanceRun(context, run).finally(release);
  if (!respondAsync) return advanced;
  // `advanceRun` has logged it.
  advanced.catch(() => {});
  return Promise.resolve(replyFromJournal(run.ids, "running", []));
}
