import type * as Api from "../../client/schemas/index.ts";
import type { Sql } from "../../storage/index.ts";
import { iso, type Listing, mapPage, type PageRequest, readPage, within } from "../paging.ts";

const LOG: Listing<Api.AuditRow> = {
  table: "camel_audit_log",
  id: "log_id",
  columns: `log_id, tenant_id, session_id, plan_id, tool_name, outcome, variables_referenced, blocked_reason,
    source_email_id, trust_list_bypass, trace_id, ${iso("created_at")}, user_address, rule, policy_name,
    policy_revision, sender_domain, ciso_audit_ids, approval_id, held,
    coalesce(variable_count, cardinality(variables_referenced)) AS variable_count, findings`,
};

const EVENTS: Listing<Api.AuditEvent> = {
  table: "camel_audit_events",
  id: "event_id",
  columns: `event_id, kind, plan_id, trace_id, user_address, body, ${iso("created_at")}`,
};

export async function readLog(sql: Sql, query: Api.AuditFilter & PageRequest): Promise<Api.Page<Api.AuditRow>> {
  const conditions = {
    "outcome =": query.outcome,
    "tool_name =": query.tool_name,
    "trace_id =": query.trace_id,
    "plan_id =": query.plan_id,
    "log_id =": query.log_id,
    "rule =": query.rule,
    "sender_domain =": query.sender_domain,
    ...within(query),
  };
  return mapPage(await readPage(sql, LOG, conditions, query), (row) => ({
    ...row,
    variables_referenced: row.variables_referenced.map((uuid) => `var_${uuid.replaceAll("-", "")}`),
  }));
}

export function readEvents(sql: Sql, query: Api.EventQuery & PageRequest): Promise<Api.Page<Api.AuditEvent>> {
  const conditions = { "kind =": query.kind, "trace_id =": query.trace_id, "plan_id =": query.plan_id };
  return readPage(sql, EVENTS, { ...conditions, ...within(query) }, query);
}
