/** Lists what a user's parked runs ask, and resumes or ends a run on their decision. */
import type * as Api from "../../../client/schemas/index.ts";
import { approversOf, asShown, isLimit, leaveToGoOn, type Question } from "../../../runs/approvals/question.ts";
import { packJournal, unpackList } from "../../../runs/journal/packing.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Context } from "../../context.ts";
import type { Owner } from "../../identity/tokens.ts";
import type { Vault } from "../../keys/keyring.ts";
import { iso, type PageRequest } from "../../paging.ts";
import { notFound, Refused } from "../../refusal.ts";
import { tooManyRuns } from "../execution/active.ts";
import { startRun } from "../execution/advance.ts";
import { claimRun } from "../execution/claim.ts";
import { type HeldRun, requestOf, storedBytes } from "../persistence/records.ts";
import { readPageWithRoom, type SizedListing, withRoomForRun } from "../persistence/room.ts";
import { traceStepOf } from "../persistence/trace.ts";

interface ApprovalRow extends Pick<Api.Approval, "approval_id" | "plan_id" | "created_at" | "expires_at"> {
  readonly calls: Buffer;
  readonly request: Buffer;
}

const WITH_RUN = `(
  SELECT approval.*, run.request, run.expires_at, run.reply, run.journal_bytes
  FROM camel_approvals approval JOIN camel_runs run USING (plan_id)
)`;

const PENDING: SizedListing<ApprovalRow> = {
  table: WITH_RUN,
  id: "approval_id",
  columns: `approval_id, plan_id, calls, request, ${iso("created_at")}, ${iso("expires_at")}`,
  where: "state = 'pending' AND expires_at > now()",
  // The calls are among what the journal holds.
  bytes: `octet_length(request) + ${storedBytes("listed")}`,
};

function questionOf(vault: Vault, id: string, sealed: Buffer): Question {
  const question = vault.open<Question>(`approval ${id}`, sealed);
  return isLimit(question) ? question : unpackList(question);
}

/** With approvals off a user still reviews proposals, but lifts no block and no limit. */
const overridesBlockOrLimit = (question: Question): boolean =>
  isLimit(question) || question.some((call) => call.outcome === "hard_blocked");

export async function listApprovals(
  context: Context,
  owner: Owner,
  page: PageRequest,
): Promise<Api.Page<Api.Approval>> {
  const vault = context.keyring.vault(owner.tenantId);
  const ownPage = { ...page, address: owner.address };
  return readPageWithRoom(context, owner.tenantId, PENDING, {}, ownPage, ({ calls: sealed, request, ...row }) => {
    const question = questionOf(vault, row.approval_id, sealed);
    const user_intent = requestOf(vault, { ...row, request })?.request.intent;
    if (isLimit(question)) return { ...row, kind: "limit", user_intent, limit: question, calls: [] };
    return {
      ...row,
      kind: question.some((call) => call.held) ? "proposal" : "block",
      user_intent,
      calls: question.map(({ tool, args, sent, audience, line, outcome, rule, reason, findings, trace }) => {
        return { tool, args: sent ?? args, audience, line, outcome, rule, reason, findings, trace };
      }),
    };
  });
}

/** Settles a pending approval, once, and gives its run and what it asked. */
async function recordDecision(
  sql: Sql,
  vault: Vault,
  owner: Owner,
  id: string,
  state: string,
): Promise<[string, Question]> {
  const [row] = await sql.query<{ plan_id: string; state: string; calls: Buffer; expired: boolean }>(
    `SELECT plan_id, state, calls, (SELECT expires_at <= now() FROM camel_runs WHERE plan_id = approval.plan_id) AS expired
     FROM camel_approvals approval WHERE approval_id = $1 AND user_address = $2 FOR UPDATE`,
    [id, owner.address],
  );
  if (!row) throw notFound("approval");
  if (row.state !== "pending" && row.state !== "expired") {
    throw new Refused(409, "already-decided", `This was ${row.state} already.`);
  }
  if (row.expired) throw new Refused(410, "expired", "This approval expired with its run's values.");
  await sql.query("UPDATE camel_approvals SET state = $2, decided_at = now() WHERE approval_id = $1", [id, state]);
  return [row.plan_id, questionOf(vault, id, row.calls)];
}

async function appendApproval(sql: Sql, vault: Vault, planId: string, id: string, question: Question): Promise<void> {
  if (!isLimit(question) && question.some((call) => approversOf(call).length > 0))
    throw new Refused(403, "needs-approver", "Someone else must approve this.");
  const entry = isLimit(question)
    ? leaveToGoOn(question, id)
    : { type: "approval" as const, id, from: question[0]?.step, calls: question.map(asShown) };
  // A turn that goes on ends again, so what it left when it parked is no longer true.
  await sql.query(
    `WITH outdated AS (DELETE FROM camel_turn_values WHERE plan_id = $1)
     INSERT INTO camel_journal (tenant_id, plan_id, entries, steps) VALUES (camel_tenant(), $1, $2, $3)`,
    [planId, vault.seal(`journal ${planId}`, packJournal([entry])), JSON.stringify([traceStepOf(entry, vault)])],
  );
}

/** The decision, its journal entry and the run's waking commit together, so a crash right after loses none of them. */
export async function decideApproval(
  context: Context,
  owner: Owner,
  approvalId: string,
  { decision }: Api.Decision,
  respondAsync: boolean,
): Promise<Api.RunReply> {
  const { tenantId } = owner;
  const vault = context.keyring.vault(tenantId);
  const approved = decision === "approve";
  // A denial only ends the run, so it needs no place.
  const mostRuns = approved ? context.config.tenant(tenantId).budgets.concurrentRuns : Number.POSITIVE_INFINITY;

  async function decideAndClaim(sql: Sql): Promise<HeldRun> {
    const [planId, question] = await recordDecision(sql, vault, owner, approvalId, approved ? "approved" : "denied");
    if (approved && overridesBlockOrLimit(question) && !context.config.tenant(tenantId).approvals) {
      throw new Refused(403, "approvals-off", "This tenant has turned approvals off.");
    }
    if (approved) {
      const [full] = await sql.query("SELECT WHERE camel_count_runs(only_held => false) >= $1::float8", [mostRuns]);
      if (full) throw tooManyRuns(mostRuns);
      await appendApproval(sql, vault, planId, approvalId, question);
    }
    await sql.query(
      `UPDATE camel_runs SET status = 'running', lease_until = now(), takeovers = 0, ${approved ? "reply = NULL" : "stop_as = 'denied'"}
       WHERE plan_id = $1`,
      [planId],
    );
    return (await claimRun(context, sql, { tenantId, planId })) as HeldRun;
  }

  const [approval] = await context.storage
    .tenant(tenantId)
    .query<{ plan_id: string }>("SELECT plan_id FROM camel_approvals WHERE approval_id = $1", [approvalId]);
  if (!approval) throw notFound("approval");
  const release = context.active.reserve(tenantId, mostRuns);
  const inOneTransaction = (): Promise<HeldRun> => context.storage.asTenant(tenantId, decideAndClaim);
  const run = await withRoomForRun(context, tenantId, approval.plan_id, inOneTransaction).catch((error) => {
    release();
    throw error;
  });
  return startRun(context, run, release, respondAsync);
}
