/**
 * Each tenant's audit trail is sealed in a chain, in the background. A **seal** lists the rows that have had a receipt
 * since the last one, with a keyed digest of each. Its **link** is a keyed hash of that list and of the link before it.
 * So without the key, nobody can make a digest fit a changed row, take a row out of a seal, or take a seal out of the
 * middle of the chain. `verify.ts` checks all three.
 */
import type { Logger } from "pino";
import type { Sql, Storage } from "../../../storage/index.ts";
import type { AuditKeys, AuditMac } from "../keys.ts";
import { isGenuine, type Receipt } from "./receipts.ts";
import { digestsOf } from "./tables.ts";

/** A seal takes further receipts while it has fewer rows than this. */
const ROWS_IN_A_SEAL = 2000;
const FORGED = "A receipt for audit rows is forged. Run `camel audit verify`.";

export interface Seal {
  /** From 1. */
  readonly position: number;
  readonly sealed_at: Date;
  readonly ids: readonly string[];
  /** One for each id, end to end. */
  readonly digests: Buffer;
  readonly link: Buffer;
}

export type Head = Pick<Seal, "position" | "link">;

export const EMPTY_CHAIN: Head = { position: 0, link: Buffer.alloc(32) };

export const linkOf = (
  mac: AuditMac,
  before: Head,
  { position, sealed_at, ids, digests }: Omit<Seal, "link">,
): Buffer => mac("link", before.link, `${position} ${+sealed_at} ${ids.join()} `, digests);

const TAKE_RECEIPTS = `
  WITH oldest AS (
    SELECT ctid AS place, seq, cardinality(ids) AS size FROM camel_receipts ORDER BY seq LIMIT ${ROWS_IN_A_SEAL}
  ), counted AS (
    SELECT place, sum(size) OVER (ORDER BY seq) - size AS rows_before FROM oldest
  ), taken AS (
    DELETE FROM camel_receipts
    WHERE ctid = ANY (ARRAY(SELECT place FROM counted WHERE rows_before < ${ROWS_IN_A_SEAL})) RETURNING seq, ids, tag
  )
  SELECT ids, tag FROM taken ORDER BY seq`;

/** Adds one seal, unless another replica is doing so. Says whether more receipts may wait. */
async function addSeal(sql: Sql, mac: AuditMac, onForgery: () => void): Promise<boolean> {
  const [turn] = await sql.query(
    "SELECT WHERE pg_try_advisory_xact_lock(hashtextextended('seals of ' || camel_tenant(), 0))",
  );
  if (!turn) return false;
  const receipts = await sql.query<Receipt>(TAKE_RECEIPTS);
  const genuine = receipts.filter((receipt) => isGenuine(mac, receipt));
  if (genuine.length < receipts.length) onForgery();
  const ids = genuine.flatMap((receipt) => receipt.ids);
  if (ids.length === 0) return receipts.length > 0;

  const [head = EMPTY_CHAIN] = await sql.query<Head>(
    "SELECT position, link FROM camel_audit_seals ORDER BY position DESC LIMIT 1",
  );
  const digests = Buffer.concat((await digestsOf(sql, mac, ids)).map(({ digest }) => digest));
  const seal = { position: head.position + 1, sealed_at: new Date(), ids, digests };
  await sql.query("INSERT INTO camel_audit_seals VALUES (camel_tenant(), $1, $2, $3, $4, $5)", [
    seal.position,
    seal.sealed_at,
    ids,
    digests,
    linkOf(mac, head, seal),
  ]);
  return ids.length >= ROWS_IN_A_SEAL;
}

/** Gives each tenant a seal in turn, until nothing waits or the time is up. One tenant's failure holds up no other. */
export async function sealAuditTrail(storage: Storage, keys: AuditKeys, log: Logger, mostMs = 2000): Promise<void> {
  const deadline = Date.now() + mostMs;
  const waiting = await storage.asWorker((sql) =>
    sql.query<{ tenant_id: string }>("SELECT tenant_id FROM camel_receipts GROUP BY tenant_id ORDER BY random()"),
  );
  for (const { tenant_id } of waiting) {
    const hasMore = await storage
      .asTenant(tenant_id, (sql) => addSeal(sql, keys.of(tenant_id), () => log.error({ tenant_id }, FORGED)))
      .catch((error) =>
        log.warn({ tenant_id, err: error }, "Audit rows could not be sealed, and will be tried again."),
      );
    if (Date.now() > deadline) return;
    if (hasMore) waiting.push({ tenant_id });
  }
}
