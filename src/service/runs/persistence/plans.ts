/** The plan cache that replicas share. A plan repeats what its intent said, so it is sealed, and expires with its run. */
import type { PlanStore } from "../../../models/planner/plan-cache.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Vault } from "../../keys/keyring.ts";
import type { HeldRun } from "./records.ts";

const LOAD = "SELECT sealed FROM camel_plans WHERE tenant_id = camel_tenant() AND key = $1 AND expires_at > now()";
/** The lock makes an erasure wait for this row, or this row wait and find the run erased. */
const SAVE = `
  INSERT INTO camel_plans (tenant_id, key, user_address, sealed, expires_at)
  SELECT tenant_id, $1, user_address, $2, expires_at FROM camel_runs WHERE plan_id = $3 AND NOT erased FOR SHARE
  ON CONFLICT (tenant_id, key) DO UPDATE SET sealed = excluded.sealed, expires_at = excluded.expires_at`;
const DELETE = "DELETE FROM camel_plans WHERE tenant_id = camel_tenant() AND key = $1";

export function planStoreOf(sql: Sql, vault: Vault, run: HeldRun): PlanStore {
  return {
    async load(key) {
      const [row] = await sql.query<{ sealed: Buffer }>(LOAD, [vault.hash(key)]);
      return row && vault.open<string>(`plan ${key}`, row.sealed);
    },
    async save(key, plan) {
      await sql.query(SAVE, [vault.hash(key), vault.seal(`plan ${key}`, plan), run.ids.plan_id]);
    },
    async delete(key) {
      await sql.query(DELETE, [vault.hash(key)]);
    },
  };
}
