/**
 * The audit trail outlives every secret, so its key cannot derive from one. It is random, made once, and stored
 * encrypted under the secret in use. A replica that starts with a new secret and the old one as its fallback opens it
 * with the old and stores it under the new, so the chain and senders' hashes stay as they were.
 */
import { createHmac, createSecretKey, hkdfSync, type KeyObject, randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Sql, Storage } from "../../storage/index.ts";
import { UsageError } from "../../util/usage-error.ts";
import type { Keyring } from "../keys/keyring.ts";
import { checkKeys } from "../keys/registry.ts";
import { receiveExistingRows } from "./chain/receipts.ts";

const PLACE = "audit key";

/** HMAC-SHA-256 under one tenant's key. What is made for one purpose is of no use for another. */
export type AuditMac = (purpose: "sender" | "receipt" | "row" | "link", ...parts: (string | Buffer)[]) => Buffer;

interface StoredKey {
  readonly key: string;
  readonly madeAt: string;
}

export class AuditKeys {
  /** Rows from before this were sealed as they were found. */
  readonly madeAt: string;
  readonly #key: string;
  readonly #tenantKeys = new LRUCache<string, KeyObject>({
    max: 5000,
    memoMethod: (tenantId) => createSecretKey(Buffer.from(hkdfSync("sha256", this.#key, "camel-audit", tenantId, 32))),
  });

  constructor({ key, madeAt }: StoredKey) {
    this.#key = key;
    this.madeAt = madeAt;
  }

  of(tenantId: string): AuditMac {
    const key = this.#tenantKeys.memo(tenantId.toLowerCase());
    return (purpose, ...parts) =>
      parts.reduce((hmac, part) => hmac.update(part), createHmac("sha256", key).update(`${purpose} `)).digest();
  }
}

async function storedKey(sql: Sql, keyring: Keyring): Promise<StoredKey | undefined> {
  const copies = await sql.query<{ key_id: string; audit_key: Buffer }>(
    "SELECT key_id, audit_key FROM camel_keys WHERE audit_key IS NOT NULL ORDER BY used_at DESC",
  );
  if (copies.length === 0) return undefined;
  const copy = copies.find(({ key_id }) => keyring.has(key_id));
  if (!copy) throw new UsageError("CAMEL_SECRET is not the secret that this database's audit key is encrypted with.");
  try {
    return keyring.vault(PLACE).open<StoredKey>(PLACE, copy.audit_key);
  } catch (cause) {
    throw new Error("The audit key in camel_keys has been altered. Put that table back from a backup.", { cause });
  }
}

/** Changes nothing, and gives nothing if no service has made the key yet. */
export async function readAuditKeys(storage: Storage, keyring: Keyring): Promise<AuditKeys | undefined> {
  const stored = await storage.asWorker((sql) => storedKey(sql, keyring));
  return stored && new AuditKeys(stored);
}

/** For whoever writes to the audit trail. It checks the secrets first, and makes the key if there is none. */
export async function openAuditKeys(storage: Storage, keyring: Keyring): Promise<AuditKeys> {
  await checkKeys(storage, keyring);
  return storage.asWorker(async (session) => {
    // The first start after an upgrade lists every row, and the other replicas wait for it.
    await session.script("SET LOCAL statement_timeout = 0");
    await session.script("SELECT pg_advisory_xact_lock(hashtext('camel-runtime audit key'))");
    const found = await storedKey(session, keyring);
    const stored = found ?? { key: randomBytes(32).toString("hex"), madeAt: new Date().toISOString() };
    const keys = new AuditKeys(stored);
    if (!found) await receiveExistingRows(session, keys);
    // A retired secret loses its copy, so that it opens nothing if it leaks later.
    await session.query(
      `UPDATE camel_keys SET audit_key = CASE WHEN key_id = $1 THEN $2::bytea END
       WHERE key_id = $1 OR audit_key IS NOT NULL AND used_at < now() - interval '25 hours'`,
      [keyring.currentId, keyring.vault(PLACE).seal(PLACE, stored)],
    );
    return keys;
  });
}
