import type { Sql, Storage } from "../../storage/index.ts";
import { UsageError } from "../../util/usage-error.ts";
import type { Keyring } from "./keyring.ts";

/** How often a replica says that its key is still in use. */
export const KEY_USE_INTERVAL_MS: number = 10 * 60_000;

async function recordUse(sql: Sql, keyring: Keyring): Promise<void> {
  await sql.query("INSERT INTO camel_keys (key_id) VALUES ($1) ON CONFLICT (key_id) DO UPDATE SET used_at = now()", [
    keyring.currentId,
  ]);
}

export const recordKeyUse = (storage: Storage, keyring: Keyring): Promise<void> =>
  storage.asWorker((sql) => recordUse(sql, keyring));

/** Refuses to go on without the latest key, and every key that an account, or data which has not yet expired, may be under. */
export async function requireKeys(sql: Sql, keyring: Keyring): Promise<void> {
  const needed = await sql.query<{ key_id: string }>(`
    SELECT key_id FROM camel_keys
    WHERE used_at > now() - interval '25 hours' OR used_at = (SELECT max(used_at) FROM camel_keys)
    UNION SELECT key_id FROM accounts WHERE key_id IS NOT NULL`);
  if (!needed.every(({ key_id }) => keyring.has(key_id))) {
    throw new UsageError(
      "CAMEL_SECRET is not the secret that this database's values are encrypted with. " +
        "To change it, keep the old one in CAMEL_SECRET_FALLBACK for 25 hours.",
    );
  }
}

export function checkKeys(storage: Storage, keyring: Keyring): Promise<void> {
  return storage.asWorker(async (sql) => {
    await sql.query("SELECT pg_advisory_xact_lock(hashtext('camel-runtime keys'))");
    await requireKeys(sql, keyring);
    await recordUse(sql, keyring);
  });
}
