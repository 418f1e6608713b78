/**
 * Whoever writes to the audit trail leaves a receipt in the same transaction: the rows' ids, under a keyed tag. That is
 * all that a request does for the chain. Only rows with a receipt are sealed, so a row that someone else inserts never
 * is. And a receipt appears when its rows do, so none is passed over for having committed late.
 */
import type { Sql } from "../../../storage/index.ts";
import type { AuditKeys, AuditMac } from "../keys.ts";
import { SEALED_TABLES } from "./tables.ts";

const EXISTING_ROWS_AT_ONCE = 2000;

export interface Receipt {
  readonly ids: readonly string[];
  readonly tag: Buffer;
}

export const receiptFor = (mac: AuditMac, ids: readonly string[]): Receipt => ({
  ids,
  tag: mac("receipt", ids.join()),
});

export const isGenuine = (mac: AuditMac, { ids, tag }: Receipt): boolean => receiptFor(mac, ids).tag.equals(tag);

export async function storeReceipt(sql: Sql, tenantId: string, { ids, tag }: Receipt): Promise<void> {
  await sql.query("INSERT INTO camel_receipts (tenant_id, ids, tag) VALUES ($1, $2, $3)", [tenantId, ids, tag]);
}

/** As the worker, and only when the key is made. The rows that are older than it are taken as they are. */
export async function receiveExistingRows(sql: Sql, keys: AuditKeys): Promise<void> {
  for (const { table, id } of SEALED_TABLES) {
    await sql.query(`DECLARE existing CURSOR FOR SELECT tenant_id, ${id} AS id FROM ${table}`);
    for (let more = true; more; ) {
      const rows = await sql.query<{ tenant_id: string; id: string }>(`FETCH ${EXISTING_ROWS_AT_ONCE} FROM existing`);
      for (const tenantId of new Set(rows.map((row) => row.tenant_id))) {
        const ids = rows.filter((row) => row.tenant_id === tenantId).map((row) => row.id);
        await storeReceipt(sql, tenantId, receiptFor(keys.of(tenantId), ids));
      }
      more = rows.length > 0;
    }
    await sql.query("CLOSE existing");
  }
}
