/** The one statement through which a run writes its journal, variables, audit rows and status. */
import type { RunReply, RunStatus } from "../../client/schemas/index.ts";
import { isLimit, type Question } from "../../runs/approval.ts";
import { CALL_FIELDS, packList } from "../../runs/packing.ts";
import { mergeable, type Sql } from "../../storage/index.ts";
import type { Vault } from "../keys/keyring.ts";
import type { Batch } from "./batch.ts";
import { type HeldRun, type StopAs, sealReply } from "./records.ts";

/** How a replica gives up a run: ended, parked for an approval, or (`running`) queued for `leaseSeconds`. */
export interface Ending {
  readonly status: RunStatus;
  readonly reply?: RunReply;
  readonly pending?: Question;
}

const INPUTS = {
  run_id: "uuid",
  token: "uuid",
  lease_seconds: "float8",
  new_status: "text",
  new_error_code: "text",
  new_reply: "bytea",
  entries: "bytea",
  steps: "json",
  variables: "json",
  log: "json",
  events: "json",
  approval_id: "uuid",
  calls: "bytea",
} as const;

// Every insert selects from `run`, which lacks a run whose token is no longer the given one: that is the fence.
// Only the `ANY` can use an index, so the runs are looked up once, whatever the statistics.
const COMMIT = mergeable(
  INPUTS,
  (given) => `
  WITH given AS ${given}, run AS (
    UPDATE camel_runs SET
      lease_until = now() + make_interval(secs => lease_seconds),
      lease_token = CASE WHEN new_status IS NULL THEN lease_token END,
      status = coalesce(new_status, status),
      queued_since = CASE
        WHEN new_status = 'running' THEN coalesce(CASE WHEN entries IS NULL THEN queued_since END, now())
        WHEN new_status IS NULL AND entries IS NULL THEN queued_since END,
      error_code = new_error_code,
      reply = coalesce(new_reply, reply),
      first_reply = CASE WHEN idempotency_key IS NOT NULL THEN coalesce(first_reply, new_reply) END
    FROM given
    WHERE plan_id = ANY (ARRAY(SELECT run_id FROM given)) AND plan_id IS NOT DISTINCT FROM run_id AND lease_token = token
    RETURNING tenant_id, plan_id, session_id, trace_id, user_address, stop_as,
      caller, entries, steps, variables, log, events, approval_id, calls
  ), journal AS (
    INSERT INTO camel_journal (tenant_id, plan_id, entries, steps)
    SELECT tenant_id, plan_id, entries, steps FROM run WHERE entries IS NOT NULL
  ), variables AS (
    INSERT INTO camel_variables (var_id, tenant_id, user_address, session_id, trace_id, source_email_id, variable)
    SELECT var_id, tenant_id, user_address, session_id, trace_id, source_email_id, decode(variable, 'base64')
    FROM run, json_to_recordset(variables) AS listed (var_id uuid, source_email_id uuid, variable text)
  ), log AS (
    INSERT INTO camel_audit_log (
      tenant_id, plan_id, session_id, trace_id, user_address, log_id, tool_name, outcome, variables_referenced,
      blocked_reason, source_email_id, trust_list_bypass, rule, policy_name, policy_revision, sender_domain,
      ciso_audit_ids, approval_id, held, variable_count
    )
    SELECT tenant_id, plan_id, session_id, trace_id, user_address, listed.*
    FROM run, json_to_recordset(log) AS listed (
      log_id uuid, tool_name text, outcome text, variables_referenced uuid[],
      blocked_reason text, source_email_id uuid, trust_list_bypass boolean, rule text, policy_name text,
      policy_revision text, sender_domain text, ciso_audit_ids uuid[], approval_id uuid, held boolean,
      variable_count integer
    )
  ), events AS (
    INSERT INTO camel_audit_events (tenant_id, plan_id, trace_id, user_address, kind, body)
    SELECT tenant_id, plan_id, trace_id, user_address, kind, body
    FROM run, json_to_recordset(events) AS listed (kind text, body json)
  ), approval AS (
    INSERT INTO camel_approvals (approval_id, tenant_id, plan_id, user_address, calls)
    SELECT approval_id, tenant_id, plan_id, user_address, calls FROM run WHERE approval_id IS NOT NULL
  )
  SELECT caller, stop_as FROM run`,
);

const listOrNull = (rows: readonly unknown[]): string | null => (rows.length > 0 ? JSON.stringify(rows) : null);

/** Nothing, and nothing written, if the run has been taken over. */
export async function commitBatch(
  sql: Sql,
  vault: Vault,
  { ids: { plan_id }, token }: HeldRun,
  batch: Batch,
  leaseSeconds: number,
  { status, reply, pending }: Partial<Ending> = {},
): Promise<{ stop_as: StopAs | null } | undefined> {
  const query = COMMIT({
    run_id: plan_id,
    token,
    lease_seconds: leaseSeconds,
    new_status: status,
    new_error_code: reply?.error?.code,
    new_reply: reply && sealReply(vault, plan_id, reply),
    entries: batch.entries.length > 0 ? vault.sealJson(`journal ${plan_id}`, `[${batch.entries}]`) : null,
    steps: listOrNull(batch.steps),
    variables: listOrNull(batch.variables),
    log: listOrNull(batch.log),
    events: listOrNull(batch.events),
    approval_id: pending && reply?.approval_id,
    calls:
      pending &&
      vault.seal(`approval ${reply?.approval_id}`, isLimit(pending) ? pending : packList(pending, CALL_FIELDS)),
  });
  const [row] = await sql.query<{ stop_as: StopAs | null }>(...query);
  return row;
}
