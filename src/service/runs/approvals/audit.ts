/** Who decided what, for the CISO. It is written with the vote, so it is there whether or not the run ever goes on. */
import type { EventKind } from "../../../client/schemas/index.ts";
import { approversOf } from "../../../runs/approvals/question.ts";
import type { Vote } from "../../../runs/approvals/votes.ts";
import type { Sql } from "../../../storage/index.ts";
import type { OpenApproval } from "./stored.ts";

const KIND: EventKind = "email.camel_approval_decided";

export async function auditVote(sql: Sql, approvalId: string, { pending }: OpenApproval, vote: Vote): Promise<void> {
  const needed = new Set(pending.flatMap(approversOf));
  const body = {
    approval_id: approvalId,
    decided_by: vote.by,
    roles: vote.roles?.filter((role) => needed.has(role)),
    decisions: vote.calls.flatMap((each, index) => {
      const { step, tool } = pending[index] ?? {};
      return each ? { step, tool_name: tool, decision: each.decision, edited: each.args !== undefined } : [];
    }),
  };
  await sql.query(
    `INSERT INTO camel_audit_events (tenant_id, kind, plan_id, trace_id, user_address, body)
     SELECT run.tenant_id, $2, plan_id, trace_id, run.user_address, $3
     FROM camel_approvals JOIN camel_runs run USING (plan_id) WHERE approval_id = $1`,
    [approvalId, KIND, JSON.stringify(body)],
  );
}
