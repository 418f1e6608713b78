/** What the chain covers. The SQL is here and not in the database, whose owner could replace it. */
import type { Sql } from "../../../storage/index.ts";
import type { AuditMac } from "../keys.ts";

/** Stored seals rest on these lists as they are. A later column can join a digest only where it is not null. */
export const SEALED_TABLES = [
  {
    table: "camel_audit_log",
    id: "log_id",
    columns: `seq, session_id, plan_id, tool_name, outcome, variables_referenced, blocked_reason, source_email_id,
      trust_list_bypass, trace_id, user_address, rule, policy_name, policy_revision, sender_domain, ciso_audit_ids,
      approval_id, held, variable_count, findings, journal_entry, follows_entry, record_kind, record_id, sender_hash,
      sender_verified, decided_by, attributed_domain, attributed_verified, skipped, edited, signatures, terms`,
  },
  {
    table: "camel_audit_events",
    id: "event_id",
    columns: "seq, kind, plan_id, trace_id, user_address, body, about_entry",
  },
  { table: "camel_audit_groups", id: "group_id", columns: "senders, terms" },
] as const;

export const DIGEST_BYTES = 16;

/** A time is hashed as a number, since its text depends on the session's settings. */
const HASHES = SEALED_TABLES.map(
  ({ table, id, columns }) => `
    SELECT '${table}' AS table, sha256(convert_to(ROW(extract(epoch FROM created_at), ${columns})::text, 'UTF8')) AS hash
    FROM ${table} WHERE ${id} = wanted`,
).join(" UNION ALL ");

/** One look-up for each id. Left to itself, the planner may go through all of a new tenant's rows. */
const HASHES_BY_ID = `SELECT wanted AS id, found.* FROM unnest($1::uuid[]) wanted, LATERAL (${HASHES} OFFSET 0) found`;

export interface Digest {
  /** Absent if there is no such row. */
  readonly table?: string;
  readonly digest: Buffer;
}

/** The keyed digest of each of these rows as it is now. A second row with the same id changes it too. */
export async function digestsOf(sql: Sql, mac: AuditMac, ids: readonly string[]): Promise<Digest[]> {
  const rows = await sql.query<{ id: string; table: string; hash: Buffer }>(HASHES_BY_ID, [ids]);
  const found = new Map<string, typeof rows>();
  for (const row of rows) found.set(row.id, [...(found.get(row.id) ?? []), row]);
  return ids.map((id) => {
    const same = found.get(id) ?? [];
    const digest = mac("row", id, ...same.flatMap(({ table, hash }) => [table, hash])).subarray(0, DIGEST_BYTES);
    return { table: same[0]?.table, digest };
  });
}
