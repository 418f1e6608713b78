import { randomUUID } from "node:crypto";
import type { AuditEvent, EventKind } from "../../client/schemas/audit.ts";
import type { Sql } from "../../storage/index.ts";
import type { Owner } from "../identity/tokens.ts";
import { iso } from "../paging.ts";
import { receiptFor, storeReceipt } from "./chain/receipts.ts";
import type { AuditKeys } from "./keys.ts";

interface NewEvent {
  readonly kind: EventKind;
  readonly traceId: string;
  readonly planId?: string;
  readonly body: object;
}

/** For an event that no run's commit carries. `sql` must be a transaction, since a row without its receipt is a forgery. */
export async function recordEvent(
  sql: Sql,
  keys: AuditKeys,
  { tenantId, address }: Owner,
  { kind, traceId, planId, body }: NewEvent,
): Promise<Pick<AuditEvent, "event_id" | "user_address" | "created_at">> {
  const id = randomUUID();
  const [row] = await sql.query<AuditEvent>(
    `INSERT INTO camel_audit_events (event_id, tenant_id, kind, plan_id, trace_id, user_address, body, created_at)
     VALUES ($1, camel_tenant(), $2, $3, $4, $5, $6, clock_timestamp())
     RETURNING event_id, user_address, ${iso("created_at")}`,
    [id, kind, planId ?? null, traceId, address, JSON.stringify(body)],
  );
  await storeReceipt(sql, tenantId, receiptFor(keys.of(tenantId), [id]));
  return row as AuditEvent;
}
