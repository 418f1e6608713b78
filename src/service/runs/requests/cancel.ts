/** Cancels a run, whether it is on this replica, on another, queued or parked. */
import { setTimeout as sleep } from "node:timers/promises";
import type { RunStatus } from "../../../client/schemas/traces.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Context } from "../../context.ts";
import type { Owner } from "../../identity/tokens.ts";
import { Refused } from "../../refusal.ts";
import { advanceRun } from "../execution/advance.ts";
import { claimRun } from "../execution/claim.ts";
import { type HeldRun, readRun } from "../persistence/records.ts";

/** Long enough for a replica's next heartbeat, unless the run is in the middle of a write. */
const WAIT_MS = 3000;
const POLL_MS = 100;

const isOpen = (status: RunStatus): boolean => status === "running" || status === "awaiting_approval";

/** Whether the run had a pending approval. */
export async function cancelApproval(sql: Sql, planId: string): Promise<boolean> {
  const cancelled = await sql.query(
    `UPDATE camel_approvals SET state = 'cancelled', decided_at = now() WHERE plan_id = $1 AND state = 'pending'
     RETURNING true`,
    [planId],
  );
  return cancelled.length > 0;
}

/** Asks the run to stop. If no replica holds it, it is returned for this one to end. */
export async function requestStop(
  context: Context,
  sql: Sql,
  owner: Owner,
  planId: string,
): Promise<HeldRun | undefined> {
  await cancelApproval(sql, planId);
  await sql.query(
    `UPDATE camel_runs SET status = 'running', stop_as = coalesce(stop_as, 'cancelled')
     WHERE plan_id = $1 AND status IN ('running', 'awaiting_approval') AND NOT erased`,
    [planId],
  );
  return claimRun(context, sql, { tenantId: owner.tenantId, planId });
}

/** No call starts after this has committed. One that has started is left to finish, and is reported. */
export async function cancelRun(context: Context, owner: Owner, planId: string): Promise<void> {
  const { storage, active } = context;
  const statusNow = async (): Promise<RunStatus> =>
    (await readRun(storage.tenant(owner.tenantId), planId, owner.address)).status;
  let status = await statusNow();
  if (!isOpen(status) && status !== "cancelled") {
    throw new Refused(409, "already-ended", `The run has already ended: it is ${status}.`);
  }
  // Asked again each time, because the holder may park or queue the run before it hears.
  for (const deadline = Date.now() + WAIT_MS; isOpen(status) && Date.now() < deadline; status = await statusNow()) {
    const unheld = await storage.asTenant(owner.tenantId, (sql) => requestStop(context, sql, owner, planId));
    active.leaseOf(planId)?.stop("cancelled");
    // Ending it means loading its journal, which may have to wait for memory.
    const polled = sleep(POLL_MS);
    await (unheld ? Promise.race([advanceRun(context, unheld), polled]) : polled);
  }
}
