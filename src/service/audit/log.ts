/** Reading the audit log and its events. */
import type * as Api from "../../client/schemas/index.ts";
import type { Sql } from "../../storage/index.ts";
import { type Conditions, iso, type Listing, mapPage, type PageRequest, readPage, within } from "../paging.ts";
import { notFound } from "../refusal.ts";
import { fatesOf, type StoredRow } from "./fates.ts";
import type { AuditMac } from "./keys.ts";
import { hashOfSender } from "./senders.ts";
import { groupsIn, MEMBER_PREFIX, TERMS_OF_ROW, term } from "./terms.ts";

type Row = StoredRow & { readonly terms: string[] | null };

/** A row of an older version, which has no terms, may hold the domain of another mail's sender. */
const LOG: Listing<Row> = {
  table: "camel_audit_log",
  id: "log_id",
  columns: `log_id, tenant_id, session_id, plan_id, tool_name, outcome, variables_referenced, blocked_reason,
    source_email_id, trust_list_bypass, trace_id, ${iso("created_at")}, user_address, rule, policy_name, policy_revision,
    CASE WHEN terms IS NOT NULL THEN sender_domain END AS sender_domain, ciso_audit_ids, approval_id, held,
    record_kind, record_id, sender_hash, sender_verified, decided_by, coalesce(edited, false) AS edited,
    coalesce(signatures, '[]') AS signatures, coalesce(variable_count, cardinality(variables_referenced)) AS variable_count,
    findings, journal_entry, follows_entry, skipped, terms`,
};

/** The same rows, once for each of their terms. The index of terms comes first, and gives the order and the outcome. */
const LOG_BY_TERM: Listing<Row> = {
  ...LOG,
  table: "(camel_audit_terms JOIN camel_audit_log USING (tenant_id, created_at, seq, outcome))",
  where: "log_id = id",
  cursorTable: LOG.table,
};

const EVENTS: Listing<Api.AuditEvent> = {
  table: "camel_audit_events",
  id: "event_id",
  columns: `event_id, kind, plan_id, trace_id, user_address, body, ${iso("created_at")}`,
};

const GROUPS_ABOVE = `
  WITH RECURSIVE above (id) AS (
    SELECT id FROM camel_audit_terms WHERE term = '${MEMBER_PREFIX}' || $1
    UNION SELECT holder.id FROM above, LATERAL (
      SELECT id FROM camel_audit_terms WHERE term = ('${MEMBER_PREFIX}${term("group", "")}' || above.id) OFFSET 0
    ) holder
  )
  SELECT id FROM above`;

/** For each filter that goes by terms, those of which a row needs one. The filter that finds the fewest rows is first. */
async function termsWanted(sql: Sql, mac: AuditMac, filter: Api.AuditFilter): Promise<string[][]> {
  const { sender, sender_hash, ciso_audit_id, sender_domain, rule } = filter;
  const withGroups = async (member: string): Promise<string[]> => [
    member,
    ...(await sql.query<{ id: string }>(GROUPS_ABOVE, [member])).map(({ id }) => term("group", id)),
  ];
  const wanted: string[][] = [];
  if (sender !== undefined) wanted.push(await withGroups(term("sender", hashOfSender(mac, sender))));
  if (sender_hash !== undefined) wanted.push(await withGroups(term("sender", sender_hash)));
  if (ciso_audit_id !== undefined) wanted.push([term("trust", ciso_audit_id)]);
  if (sender_domain !== undefined) wanted.push(await withGroups(term("domain", sender_domain)));
  if (rule !== undefined) wanted.push([term("rule", rule)]);
  return wanted;
}

/** A row that has several of the terms is listed under the first of them. */
const drivenBy = (terms: readonly string[]): Conditions =>
  terms.length === 1
    ? { "term =": terms[0] }
    : {
        "term = ANY ($?::text[])": terms,
        "term = (SELECT own FROM unnest(terms) own WHERE own = ANY ($?::text[]) LIMIT 1)": terms,
      };

export async function readLog(
  sql: Sql,
  mac: AuditMac,
  query: Api.AuditFilter & PageRequest,
): Promise<Api.Page<Api.AuditRow>> {
  const wanted = await termsWanted(sql, mac, query);
  const hasId = (query.log_id ?? query.plan_id ?? query.trace_id ?? query.source_email_id) !== undefined;
  const driver = hasId ? undefined : wanted[0];
  const conditions = {
    "outcome =": query.outcome,
    "tool_name =": query.tool_name,
    "trace_id =": query.trace_id,
    "plan_id =": query.plan_id,
    "log_id =": query.log_id,
    "user_address =": query.user,
    "source_email_id =": query.source_email_id,
    "trust_list_bypass =": query.trust_list_bypass,
    "held =": query.held,
    ...within(query),
    ...(driver && drivenBy(driver)),
    // The comment keeps the keys apart.
    ...Object.fromEntries(wanted.map((terms, index) => [`${TERMS_OF_ROW} && $?::text[] /* ${index} */`, terms])),
  };
  const page = await readPage(sql, driver ? LOG_BY_TERM : LOG, conditions, query);
  const fateOf = await fatesOf(sql, page.items);
  return mapPage(page, (stored) => {
    const { journal_entry: _own, follows_entry: _earlier, skipped: _skipped, terms, ...row } = stored;
    return {
      ...row,
      ...fateOf(stored),
      decided_by_more: groupsIn(terms ?? []).length > 0,
      variables_referenced: row.variables_referenced.map((uuid) => `var_${uuid.replaceAll("-", "")}`),
    };
  });
}

/** Everyone whose text decided the call, those in its groups included. */
export async function readDeciders(sql: Sql, logId: string): Promise<Api.Sender[]> {
  type Holder = { senders: Api.Sender[] | null; terms: string[] | null };
  let holders = await sql.query<Holder>("SELECT decided_by AS senders, terms FROM camel_audit_log WHERE log_id = $1", [
    logId,
  ]);
  if (holders.length === 0) throw notFound("audit row");
  const senders = new Map<string, Api.Sender>();
  const opened = new Set<string>();
  while (holders.length > 0) {
    for (const sender of holders.flatMap((holder) => holder.senders ?? []))
      senders.set(`${sender.hash} ${sender.verified}`, sender);
    const groups = holders.flatMap(({ terms }) => groupsIn(terms ?? [])).filter((id) => !opened.has(id));
    for (const id of groups) opened.add(id);
    holders = await sql.query("SELECT senders, terms FROM camel_audit_groups WHERE group_id = ANY ($1::uuid[])", [
      groups,
    ]);
  }
  return [...senders.values()];
}

export function readEvents(sql: Sql, query: Api.EventQuery & PageRequest): Promise<Api.Page<Api.AuditEvent>> {
  const conditions = { "kind =": query.kind, "trace_id =": query.trace_id, "plan_id =": query.plan_id };
  return readPage(sql, EVENTS, { ...conditions, ...within(query) }, query);
}
