/** From a request to a run that is under way. */
import { randomUUID } from "node:crypto";
import type { ExecuteRequest, RunReply } from "../../../client/schemas/index.ts";
import type { RunRequest } from "../../../runs/run.ts";
import type { Context } from "../../context.ts";
import type { Caller } from "../../identity/tokens.ts";
import { invalid, Refused } from "../../refusal.ts";
import { tooManyRuns } from "../execution/active.ts";
import { startRun } from "../execution/advance.ts";
import type { HeldRun } from "../persistence/records.ts";
import { firstReply, idempotencyOf } from "./idempotency.ts";
import { insertRun } from "./insert.ts";

export interface Submission {
  readonly traceId: string;
  readonly idempotencyKey?: string;
  /** Answer at once, with the status `running`. */
  readonly respondAsync: boolean;
  /** Whether the caller has hung up. The run goes on regardless. */
  hasHungUp(): boolean;
}

function runRequestOf({ config, toolsetOf }: Context, caller: Caller, body: ExecuteRequest): RunRequest {
  const tenant = config.tenant(caller.tenantId);
  if (body.program !== undefined && caller.role !== "researcher") {
    throw new Refused(403, "wrong-role", "program: only the role researcher may send one", { field: "program" });
  }
  if (body.mode === "NORMAL" && tenant.mode === "STRICT") throw invalid("mode", "this tenant requires STRICT");
  const unknown = body.tools_available.findIndex((name) => !toolsetOf(caller.tenantId).names.has(name));
  if (unknown >= 0) throw invalid(`tools_available.${unknown}`, "is not the name of a tool; GET /me lists them");
  return {
    intent: body.user_intent,
    program: body.program,
    user: tenant.user(caller.address),
    now: new Date().toISOString(),
    mode: body.mode ?? tenant.mode,
    emailId: body.email_id,
    toolsAvailable: body.tools_available,
    propose: body.propose,
    approvals: tenant.approvals,
    ...tenant.tuning,
  };
}

export async function submitRun(
  context: Context,
  caller: Caller,
  body: ExecuteRequest,
  submission: Submission,
): Promise<RunReply> {
  const request = runRequestOf(context, caller, body);
  const idempotency = submission.idempotencyKey ? idempotencyOf(submission.idempotencyKey, body) : undefined;
  const repeated = async (): Promise<RunReply | undefined> =>
    idempotency && firstReply(context, caller, idempotency, submission);
  const earlier = await repeated();
  if (earlier) return earlier;

  const { concurrentRuns } = context.config.tenant(caller.tenantId).budgets;
  const ids = { plan_id: randomUUID(), session_id: body.session_id ?? randomUUID(), trace_id: submission.traceId };
  const release = context.active.reserve(caller.tenantId, concurrentRuns);
  let run: HeldRun | undefined;
  try {
    run = await insertRun(context, { ids, owner: caller, token: randomUUID(), request }, idempotency);
  } finally {
    if (!run) release();
  }
  if (run) return startRun(context, run, release, submission.respondAsync);
  const concurrent = await repeated();
  if (concurrent) return concurrent;
  throw tooManyRuns(concurrentRuns);
}
