/**
 * Takes one person's decision on a parked run. A transaction locks the approval and adds their vote to the others'. If the
 * votes are now enough, the same transaction writes the journal's entry and wakes the run. So of two votes at once neither is
 * lost, only one wakes the run, and a crash right after loses nothing.
 */
import type * as Api from "../../../client/schemas/index.ts";
import { isLimit, leaveToGoOn } from "../../../runs/approvals/question.ts";
import {
  DecisionError,
  type Decisions,
  settle,
  type Vote,
  voteOf,
  type Waiting,
} from "../../../runs/approvals/votes.ts";
import type { ApprovalEntry, VerdictEntry } from "../../../runs/journal/entries.ts";
import { packJournal } from "../../../runs/journal/packing.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Context } from "../../context.ts";
import type { Caller } from "../../identity/tokens.ts";
import type { Vault } from "../../keys/keyring.ts";
import { invalid, notFound, Refused } from "../../refusal.ts";
import { tooManyRuns } from "../execution/active.ts";
import { startRun } from "../execution/advance.ts";
import { claimRun } from "../execution/claim.ts";
import { type HeldRun, readReply } from "../persistence/records.ts";
import { withRoomForRun } from "../persistence/room.ts";
import { traceStepOf } from "../persistence/trace.ts";
import { withCurrentDeliveries } from "../views/deliveries.ts";
import { replyToApprover } from "./approver-reply.ts";
import { auditVote } from "./audit.ts";
import {
  asDecider,
  callsOf,
  DECIDERS,
  type OpenApproval,
  openApproval,
  type SealedApproval,
  sealVotes,
} from "./stored.ts";

interface Ballot {
  readonly context: Context;
  readonly caller: Caller;
  readonly approvalId: string;
  readonly planId: string;
  readonly vault: Vault;
}

/** `shown` is what the caller was asked about. */
type Outcome = { readonly shown: readonly VerdictEntry[] } & (
  | { readonly run: HeldRun }
  | { readonly reply: Api.RunReply }
);

async function lockApproval(sql: Sql, { approvalId, vault }: Ballot): Promise<OpenApproval> {
  const [row] = (await sql.query(
    `SELECT approval_id, plan_id, approval.user_address, state, calls, votes, request, expires_at <= now() AS expired
     FROM camel_approvals approval JOIN camel_runs USING (plan_id) WHERE approval_id = $1 FOR UPDATE OF approval`,
    [approvalId],
  )) as [SealedApproval & { state: string; expired: boolean }];
  if (row.state !== "pending" && row.state !== "expired")
    throw new Refused(409, "already-decided", `This was ${row.state} already.`);
  if (row.expired || row.state === "expired")
    throw new Refused(410, "expired", "This approval expired with its run's values.");
  return openApproval(vault, row);
}

function voteOn(approval: OpenApproval, { context, caller }: Ballot, decisions: Decisions): Vote {
  if (isLimit(approval.question)) {
    if (typeof decisions !== "string") throw invalid("decisions", "a limit has no calls to decide. Give `decision`");
    return { by: caller.address, calls: [{ decision: decisions }] };
  }
  try {
    return voteOf(approval, caller, decisions, context.toolsetOf(caller.tenantId).tools);
  } catch (error) {
    if (!(error instanceof DecisionError)) throw error;
    if (error.code === "invalid-decisions") throw invalid("decisions", error.message);
    throw new Refused(403, error.code, error.message);
  }
}

/** With approvals off a user still reviews proposals, but lifts no block and no limit. */
const liftsBlockOrLimit = ({ question }: OpenApproval, { calls }: Vote): boolean =>
  calls.some(
    (each, at) => each?.decision === "approve" && (isLimit(question) || question[at]?.outcome === "hard_blocked"),
  );

/** What the run goes on with, or `denied` if nothing is to be done. */
function resultOf(approval: OpenApproval, votes: readonly Vote[], id: string): ApprovalEntry | Waiting | "denied" {
  const { question } = approval;
  if (isLimit(question)) return votes[0]?.calls[0]?.decision === "approve" ? leaveToGoOn(question, id) : "denied";
  const settled = settle(approval, votes, id);
  return "type" in settled && settled.calls.every(({ denied }) => denied) ? "denied" : settled;
}

async function keepVotes(sql: Sql, ballot: Ballot, votes: readonly Vote[], waiting: Waiting): Promise<Api.RunReply> {
  const { approvalId, planId, vault } = ballot;
  const sealed = sealVotes(vault, approvalId, votes);
  await sql.query(
    `UPDATE camel_approvals SET votes = $2 WHERE approval_id = $1
     RETURNING camel_announce(tenant_id, user_address, 'approval.waiting', $3)`,
    [approvalId, sealed, JSON.stringify({ plan_id: planId, approval_id: approvalId, waiting_for: waiting })],
  );
  const parked = (await readReply(sql, vault, planId)) as Api.RunReply;
  return { ...parked, status: "awaiting_approval", waiting_for: waiting };
}

async function wakeRun(sql: Sql, ballot: Ballot, result: ApprovalEntry | "denied"): Promise<HeldRun> {
  const { context, caller, approvalId, planId, vault } = ballot;
  const denied = result === "denied";
  await sql.query("UPDATE camel_approvals SET state = $2, votes = NULL, decided_at = now() WHERE approval_id = $1", [
    approvalId,
    denied ? "denied" : "approved",
  ]);
  if (!denied) {
    // A turn that goes on ends again, so what it left when it parked is no longer true.
    await sql.query(
      `WITH outdated AS (DELETE FROM camel_turn_values WHERE plan_id = $1)
       INSERT INTO camel_journal (tenant_id, plan_id, entries, steps) VALUES (camel_tenant(), $1, $2, $3)`,
      [planId, vault.seal(`journal ${planId}`, packJournal([result])), JSON.stringify([traceStepOf(result, vault)])],
    );
  }
  await sql.query(
    `UPDATE camel_runs SET status = 'running', lease_until = now(), takeovers = 0, ${denied ? "stop_as = 'denied'" : "reply = NULL"}
     WHERE plan_id = $1`,
    [planId],
  );
  return (await claimRun(context, sql, { tenantId: caller.tenantId, planId })) as HeldRun;
}

export async function decideApproval(
  context: Context,
  caller: Caller,
  approvalId: string,
  { decision, decisions = decision }: { decision?: Decisions; decisions?: Decisions },
  respondAsync: boolean,
): Promise<{ reply: Api.RunReply; isOwnRun: boolean }> {
  const { tenantId } = caller;
  const [found] = await context.storage
    .tenant(tenantId)
    .query<{ plan_id: string; user_address: string }>(
      `SELECT plan_id, user_address FROM camel_approvals WHERE approval_id = $1 AND ${DECIDERS} && $2`,
      [approvalId, asDecider(caller)],
    );
  if (!found) throw notFound("approval");
  const ballot = { context, caller, approvalId, planId: found.plan_id, vault: context.keyring.vault(tenantId) };
  const { approvals, budgets } = context.config.tenant(tenantId);
  let release = (): void => {};

  async function takeVote(sql: Sql): Promise<Outcome> {
    const approval = await lockApproval(sql, ballot);
    const vote = voteOn(approval, ballot, decisions as Decisions);
    if (!approvals && liftsBlockOrLimit(approval, vote))
      throw new Refused(403, "approvals-off", "This tenant has turned approvals off.");
    await auditVote(sql, context.auditKeys, approvalId, approval, vote);
    const votes = [...approval.votes.filter(({ by }) => by !== vote.by), vote];
    const [result, shown] = [resultOf(approval, votes, approvalId), callsOf(approval, caller)];
    if (result !== "denied" && "roles" in result) return { shown, reply: await keepVotes(sql, ballot, votes, result) };

    // A denial only ends the run, so it needs no place.
    const mostRuns = result === "denied" ? Number.POSITIVE_INFINITY : budgets.concurrentRuns;
    release = context.active.reserve(tenantId, mostRuns);
    if (result !== "denied") {
      const [full] = await sql.query("SELECT WHERE camel_count_runs(only_held => false) >= $1::float8", [mostRuns]);
      if (full) throw tooManyRuns(mostRuns);
    }
    return { shown, run: await wakeRun(sql, ballot, result) };
  }

  const inOneTransaction = (): Promise<Outcome> => context.storage.asTenant(tenantId, takeVote);
  const outcome = await withRoomForRun(context, tenantId, found.plan_id, inOneTransaction).catch((error) => {
    release();
    throw error;
  });
  const whole = "run" in outcome ? await startRun(context, outcome.run, release, respondAsync) : outcome.reply;
  const reply = await withCurrentDeliveries(context, { tenantId, address: found.user_address }, whole);
  const isOwnRun = found.user_address === caller.address;
  return {
    reply: isOwnRun ? reply : replyToApprover(reply, outcome.shown, context.toolsetOf(tenantId).tools),
    isOwnRun,
  };
}
