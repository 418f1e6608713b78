/** Who decided what, for the CISO. It is written with the vote, so it is there whether or not the run ever goes on. */
import type { EventKind } from "../../../client/schemas/index.ts";
import { approversOf } from "../../../runs/approvals/question.ts";
import type { Vote } from "../../../runs/approvals/votes.ts";
import type { Sql } from "../../../storage/index.ts";
import { recordEvent } from "../../audit/events.ts";
import type { AuditKeys } from "../../audit/keys.ts";
import type { OpenApproval } from "./stored.ts";

const KIND: EventKind = "email.camel_approval_decided";

export async function auditVote(
  sql: Sql,
  keys: AuditKeys,
  approvalId: string,
  { pending }: OpenApproval,
  vote: Vote,
): Promise<void> {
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
  const [run] = (await sql.query(
    `SELECT run.tenant_id AS "tenantId", run.user_address AS address, plan_id AS "planId", trace_id AS "traceId"
     FROM camel_approvals JOIN camel_runs run USING (plan_id) WHERE approval_id = $1`,
    [approvalId],
  )) as [Record<"tenantId" | "address" | "planId" | "traceId", string>];
  await recordEvent(sql, keys, run, { kind: KIND, planId: run.planId, traceId: run.traceId, body });
}
