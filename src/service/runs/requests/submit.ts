/** From a request to a run that is under way. */
import { randomUUID } from "node:crypto";
import type { ExecuteRequest, RunReply } from "../../../client/schemas/index.ts";
import type { RunRequest } from "../../../runs/run.ts";
import type { Context } from "../../context.ts";
import type { Caller } from "../../identity/tokens.ts";
import { invalid, Refused } from "../../refusal.ts";
import { tooManyRuns } from "../execution/active.ts";
import { advanceRun, startRun } from "../execution/advance.ts";
import type { HeldRun } from "../persistence/records.ts";
import { firstReply, idempotencyOf } from "./idempotency.ts";
import { insertRun } from "./insert.ts";
import { type Admission, insertTurn } from "./turn.ts";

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
    unattended: body.unattended,
    untouchedOutputOnly: body.untouched_output_only,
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
  const { session_id = randomUUID(), conversation_id } = body;
  const ids = { plan_id: randomUUID(), session_id, conversation_id, trace_id: submission.traceId };
  const asked: HeldRun = { ids, owner: caller, token: randomUUID(), request };
  const release = context.active.reserve(caller.tenantId, concurrentRuns);
  let admission: Admission = {};
  try {
    admission = conversation_id
      ? await insertTurn(context, asked, body, idempotency)
      : { run: await insertRun(context, context.storage.grouped(caller.tenantId), asked, idempotency) };
  } finally {
    if (!admission.run) release();
  }
  const { run, refusal, superseded } = admission;
  if (run) {
    // If ending it fails, `advanceRun` logs that, and another replica ends it.
    const ended = superseded && advanceRun(context, superseded).catch(() => {});
    const reply = await startRun(context, run, release, submission.respondAsync);
    if (!submission.respondAsync) await ended;
    return reply;
  }
  const concurrent = await repeated();
  if (concurrent) return concurrent;
  throw refusal ?? tooManyRuns(concurrentRuns);
}
