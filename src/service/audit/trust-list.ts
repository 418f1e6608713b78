/** The trust list. Its history is its audit events, so the two cannot disagree. */
import { whyUntrustable } from "../../../policies/providers.ts";
import type * as Api from "../../client/schemas/index.ts";
import type { Sql } from "../../storage/index.ts";
import type { Context } from "../context.ts";
import type { Caller } from "../identity/tokens.ts";
import { iso, type Listing, mapPage, type PageRequest, readPage } from "../paging.ts";
import { invalid, notFound } from "../refusal.ts";
import { recordEvent } from "./events.ts";

const KIND: Api.EventKind = "email.camel_trust_list_changed";

type Change = Pick<Api.TrustRecord, "action" | "domain" | "op_scope" | "expires_at" | "reason">;
type ChangeRow = Pick<Api.AuditEvent, "event_id" | "user_address" | "created_at"> & { readonly body: Change };

const CHANGES: Listing<ChangeRow> = {
  table: "camel_audit_events",
  id: "event_id",
  columns: `event_id, user_address, body, ${iso("created_at")}`,
};

const recordOf = ({ event_id, user_address, created_at, body }: ChangeRow): Api.TrustRecord => ({
  ...body,
  ciso_audit_id: event_id,
  changed_by: user_address,
  created_at,
});

/** The unexpired entries. Nothing caches them, so a removal holds at once on every replica. */
export async function readTrustList(sql: Sql, addedProviders: readonly string[]): Promise<Api.TrustedDomain[]> {
  const entries = await sql.query<Omit<Api.TrustedDomain, "effective" | "no_effect_reason">>(
    `SELECT domain, op_scope, ${iso("expires_at")}, body ->> 'reason' AS reason, ciso_audit_id,
       user_address AS changed_by, ${iso("created_at")}
     FROM camel_trust_list JOIN camel_audit_events ON event_id = ciso_audit_id
     WHERE expires_at > now() ORDER BY domain`,
  );
  return entries.map((entry) => {
    const why = whyUntrustable(entry.domain, addedProviders);
    return { ...entry, effective: why === undefined, no_effect_reason: why ? `${entry.domain} ${why}.` : null };
  });
}

export async function readTrustHistory(sql: Sql, page: PageRequest): Promise<Api.Page<Api.TrustRecord>> {
  return mapPage(await readPage(sql, CHANGES, { "kind =": KIND }, page), recordOf);
}

export async function readTrustRecord(sql: Sql, id: string): Promise<Api.TrustRecord> {
  const [change] = (await readPage(sql, CHANGES, { "kind =": KIND, "event_id =": id }, { limit: 1 })).items;
  if (!change) throw notFound("change of the trust list");
  return recordOf(change);
}

export function changeTrustList(
  { storage, auditKeys }: Context,
  ciso: Caller,
  traceId: string,
  change: Api.TrustChange,
  addedProviders: readonly string[],
): Promise<Api.TrustRecord> {
  const audit = async (sql: Sql, body: Change): Promise<Api.TrustRecord> =>
    recordOf({ ...(await recordEvent(sql, auditKeys, ciso, { kind: KIND, traceId, body })), body });

  return storage.asTenant(ciso.tenantId, async (sql) => {
    // Changes take turns, so that the order of the history is the order in which they took effect.
    await sql.query("SELECT pg_advisory_xact_lock(hashtext('camel-runtime trust ' || camel_tenant()))");
    if (change.action === "remove") {
      const [removed] = await sql.query<Pick<Change, "domain" | "op_scope" | "expires_at">>(
        `DELETE FROM camel_trust_list WHERE domain = $1 RETURNING domain, op_scope, ${iso("expires_at")}`,
        [change.domain],
      );
      if (!removed) throw notFound("domain on the trust list");
      return audit(sql, { action: "remove", ...removed, reason: change.reason ?? null });
    }
    const why = whyUntrustable(change.domain, addedProviders);
    if (why) throw invalid("domain", why);
    const expiry = new Date(change.expires_at);
    if (+expiry <= Date.now()) throw invalid("expires_at", "must be in the future");
    const record = await audit(sql, { ...change, expires_at: expiry.toISOString() });
    await sql.query(
      `INSERT INTO camel_trust_list VALUES (camel_tenant(), $1, $2, $3, $4)
       ON CONFLICT (tenant_id, domain) DO UPDATE SET op_scope = $2, expires_at = $3, ciso_audit_id = $4`,
      [change.domain, change.op_scope, expiry, record.ciso_audit_id],
    );
    return record;
  });
}
