import type { Storage } from "../../storage/index.ts";

const BATCH = 1000;

/** The tables that hold a run's encrypted values. */
export const VALUE_TABLES = [
  "camel_runs",
  "camel_journal",
  "camel_approvals",
  "camel_variables",
  "camel_turn_values",
  "camel_plans",
];

/** Erases a batch of the runs that meet a condition. One that was parked ends here, as its approval goes with its values. */
export const eraseRuns = (condition: string, locking: string): string => `
  WITH run AS (
    UPDATE camel_runs SET
      erased = true, request = NULL, reply = NULL, first_reply = NULL, idempotency_key = NULL,
      expires_at = least(expires_at, now()),
      status = CASE status WHEN 'awaiting_approval' THEN 'cancelled' ELSE status END,
      error_code = CASE status WHEN 'awaiting_approval' THEN 'approval-expired' ELSE error_code END
    WHERE plan_id = ANY (ARRAY(
      SELECT plan_id FROM camel_runs WHERE NOT erased AND ${condition} AND status <> 'running'
      LIMIT ${BATCH} ${locking}
    ))
    RETURNING plan_id
  ), journal AS (
    UPDATE camel_journal SET entries = NULL WHERE plan_id = ANY (ARRAY(SELECT plan_id FROM run))
  ), approvals AS (
    UPDATE camel_approvals SET calls = NULL, votes = NULL, state = CASE state WHEN 'pending' THEN 'expired' ELSE state END
    WHERE plan_id = ANY (ARRAY(SELECT plan_id FROM run))
  )
  SELECT FROM run`;

const ERASE_RUNS = eraseRuns("expires_at <= now()", "FOR UPDATE SKIP LOCKED");

const DELETE_VARIABLES = `
  DELETE FROM camel_variables
  WHERE var_id = ANY (ARRAY(SELECT var_id FROM camel_variables WHERE expires_at <= now() LIMIT ${BATCH}))
  RETURNING true`;

const deleteExpired = (table: string): string => `
  DELETE FROM ${table}
  WHERE ctid = ANY (ARRAY(SELECT ctid FROM ${table} WHERE expires_at <= now() LIMIT ${BATCH}))
  RETURNING true`;

/** Erases expired values, and keeps traces. It stops after a while, and the next round goes on. */
export async function eraseExpired(storage: Storage, mostMs = 2000): Promise<void> {
  const deadline = Date.now() + mostMs;
  const tenants = await storage.asWorker((sql) =>
    sql.query<{ tenant_id: string }>(`
      SELECT tenant_id FROM camel_runs WHERE NOT erased AND expires_at <= now() AND status <> 'running'
      UNION SELECT tenant_id FROM camel_variables WHERE expires_at <= now()
      UNION SELECT tenant_id FROM camel_turn_values WHERE expires_at <= now()
      UNION SELECT tenant_id FROM camel_plans WHERE expires_at <= now()`),
  );
  for (const { tenant_id } of tenants) {
    const sql = storage.tenant(tenant_id);
    for (let more = true; more; ) {
      const counts: number[] = [];
      for (const erase of [
        ERASE_RUNS,
        DELETE_VARIABLES,
        deleteExpired("camel_turn_values"),
        deleteExpired("camel_plans"),
      ])
        counts.push((await sql.query(erase)).length);
      storage.purger?.purgeSoon(VALUE_TABLES);
      if (Date.now() > deadline) return;
      more = counts.includes(BATCH);
    }
  }
}
