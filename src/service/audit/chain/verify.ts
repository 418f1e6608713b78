/** Compares one tenant's audit trail with its chain, as both are at one instant. */
import type { Session } from "../../../storage/engine.ts";
import type { Sql, Storage } from "../../../storage/index.ts";
import type { AuditMac } from "../keys.ts";
import { TERMS_OF_ROW } from "../terms.ts";
import { isGenuine, type Receipt } from "./receipts.ts";
import { EMPTY_CHAIN, type Head, linkOf, type Seal } from "./seal.ts";
import { DIGEST_BYTES, digestsOf, SEALED_TABLES } from "./tables.ts";

const SEALS_AT_ONCE = 20;
const MOST_LISTED = 20;

export interface Problem {
  readonly kind: "changed" | "removed" | "inserted" | "misindexed" | "seal-altered" | "seals-removed" | "rolled-back";
  /** The row. For an altered seal it is the first that it lists, and for lost seals the last that is sealed before them. */
  readonly id?: string;
  readonly table?: string;
  /** When the row was sealed, or if it never was, when it says that it was written. */
  readonly at?: string;
}

/** The end of a chain, to be kept where the database's owner cannot write. */
export interface Checkpoint {
  readonly position: number;
  readonly link: string;
}

export interface Verification {
  /** How many rows are as they were sealed, and how many have a receipt and wait for their seal. */
  readonly intact: number;
  readonly waiting: number;
  /** The first few, oldest first. */
  readonly problems: readonly Problem[];
  readonly problemCount: number;
  readonly checkpoint: Checkpoint;
}

export interface VerifyOptions {
  /** From an earlier verification. The chain must still hold it. */
  readonly checkpoint?: Checkpoint;
  /** Rows that were sealed before this may be gone. */
  readonly prunedBefore?: Date;
}

class Problems {
  readonly listed: Problem[] = [];
  count = 0;

  add(problem: Problem): void {
    if (this.count++ < MOST_LISTED) this.listed.push(problem);
  }
}

async function* sealsOf(sql: Sql): AsyncGenerator<Seal> {
  for (let after: number | undefined = Number.MIN_SAFE_INTEGER; after !== undefined; ) {
    const seals: Seal[] = await sql.query(
      `SELECT * FROM camel_audit_seals WHERE position > $1 ORDER BY position LIMIT ${SEALS_AT_ONCE}`,
      [after],
    );
    yield* seals;
    after = seals.at(-1)?.position;
  }
}

/** Gives the number of rows that are intact. */
async function compareRows(
  sql: Sql,
  mac: AuditMac,
  seal: Seal,
  mayBeGone: boolean,
  problems: Problems,
): Promise<number> {
  const at = seal.sealed_at.toISOString();
  let intact = 0;
  for (const [index, { table, digest }] of (await digestsOf(sql, mac, seal.ids)).entries()) {
    const id = seal.ids[index];
    if (!table && mayBeGone) continue;
    if (!table) problems.add({ kind: "removed", id, at });
    else if (digest.equals(seal.digests.subarray(index * DIGEST_BYTES, (index + 1) * DIGEST_BYTES))) intact++;
    else problems.add({ kind: "changed", id, table, at });
  }
  return intact;
}

async function walkChain(
  sql: Sql,
  mac: AuditMac,
  { checkpoint, prunedBefore }: VerifyOptions,
  problems: Problems,
): Promise<{ intact: number; head: Head }> {
  let last: Seal | undefined;
  let intact = 0;
  let holdsCheckpoint = !checkpoint?.position;
  const afterLast = (): Omit<Problem, "kind"> => ({ id: last?.ids.at(-1), at: last?.sealed_at.toISOString() });
  for await (const seal of sealsOf(sql)) {
    const before = last ?? EMPTY_CHAIN;
    intact += await compareRows(sql, mac, seal, prunedBefore !== undefined && seal.sealed_at < prunedBefore, problems);
    if (seal.position !== before.position + 1) problems.add({ kind: "seals-removed", ...afterLast() });
    else if (!linkOf(mac, before, seal).equals(seal.link))
      problems.add({ kind: "seal-altered", id: seal.ids[0], at: seal.sealed_at.toISOString() });
    holdsCheckpoint ||= seal.position === checkpoint?.position && seal.link.toString("hex") === checkpoint.link;
    last = seal;
  }
  if (!holdsCheckpoint) problems.add({ kind: "rolled-back" });
  return { intact, head: last ?? EMPTY_CHAIN };
}

/** Gives the number of rows that wait, and the receipts that vouch for them. */
async function checkReceipts(
  sql: Sql,
  mac: AuditMac,
  problems: Problems,
): Promise<{ waiting: number; seqs: number[] }> {
  const all = await sql.query<Receipt & { seq: number }>("SELECT seq, ids, tag FROM camel_receipts ORDER BY seq");
  const forged = new Set(all.filter((receipt) => !isGenuine(mac, receipt)).map(({ seq }) => seq));
  const genuine = all.filter(({ seq }) => !forged.has(seq));
  let waiting = 0;
  for (const { ids } of genuine) {
    for (const [index, { table }] of (await digestsOf(sql, mac, ids)).entries()) {
      if (table) waiting++;
      else problems.add({ kind: "removed", id: ids[index] });
    }
  }
  return { waiting, seqs: genuine.map(({ seq }) => Number(seq)) };
}

const ALL_ROWS = SEALED_TABLES.map(
  ({ table, id }) => `SELECT ${id} AS id, '${table}' AS table, created_at FROM ${table}`,
).join(" UNION ALL ");

const unsealedRows = (receipts: readonly number[]): string => `
  WITH known AS MATERIALIZED (
    SELECT unnest(ids) AS id FROM camel_audit_seals
    UNION ALL SELECT unnest(ids) FROM camel_receipts WHERE seq = ANY ('{${receipts}}'::bigint[])
  )
  SELECT 'inserted' AS kind, * FROM (${ALL_ROWS}) every WHERE NOT EXISTS (SELECT FROM known WHERE known.id = every.id)`;

/** A row whose terms are not those in the index would be missed by a search, though it is as it was sealed. */
const MISINDEXED_ROWS = `
  WITH wanted AS (
    SELECT log_id AS id, created_at, seq, outcome, unnest(${TERMS_OF_ROW}) COLLATE "C" AS term FROM camel_audit_log
    UNION ALL SELECT group_id, created_at, 0, '', unnest(terms) COLLATE "C" FROM camel_audit_groups
  ), indexed AS (
    SELECT id, created_at, seq, outcome, term FROM camel_audit_terms
  )
  SELECT 'misindexed' AS kind, * FROM (${ALL_ROWS}) every WHERE id IN (
    SELECT id FROM wanted FULL JOIN indexed USING (id, created_at, seq, outcome, term) WHERE wanted.id IS NULL OR indexed.id IS NULL
  )`;

/** These read whole tables, so they go as scripts, which have no time limit. */
async function listRows(session: Session, rows: string, problems: Problems): Promise<void> {
  const found = await session.script(`
    SELECT kind, id, "table", to_json(created_at AT TIME ZONE 'UTC') AS at, count(*) OVER () AS count
    FROM (${rows}) found ORDER BY created_at, id LIMIT ${MOST_LISTED}`);
  for (const { count: _, at, ...problem } of found) problems.listed.push({ ...problem, at: `${at}Z` } as Problem);
  problems.count += Number(found[0]?.count ?? 0);
}

/** What has no time comes last. */
const byTime = ({ at: a = "~" }: Problem, { at: b = "~" }: Problem): number => (a < b ? -1 : Number(a > b));

export function verifyChain(
  storage: Storage,
  tenantId: string,
  mac: AuditMac,
  options: VerifyOptions = {},
): Promise<Verification> {
  return storage.asTenant(tenantId, async (session) => {
    await session.script("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL statement_timeout = 0");
    const problems = new Problems();
    const { intact, head } = await walkChain(session, mac, options, problems);
    const { waiting, seqs } = await checkReceipts(session, mac, problems);
    await session.script("SET LOCAL enable_nestloop = off");
    await listRows(session, unsealedRows(seqs), problems);
    // A row that was changed or inserted is seldom indexed, and has been named already.
    if (problems.count === 0) await listRows(session, MISINDEXED_ROWS, problems);
    return {
      intact,
      waiting,
      problems: problems.listed.toSorted(byTime).slice(0, MOST_LISTED),
      problemCount: problems.count,
      checkpoint: { position: head.position, link: head.link.toString("hex") },
    };
  });
}

export async function tenantsWithAuditTrail(storage: Storage): Promise<string[]> {
  const tables = [...SEALED_TABLES.map(({ table }) => table), "camel_audit_seals", "camel_receipts"];
  const rows = await storage.asWorker(async (session) => {
    await session.script("SET LOCAL statement_timeout = 0");
    return session.script(tables.map((table) => `SELECT DISTINCT tenant_id FROM ${table}`).join(" UNION "));
  });
  return rows.map(({ tenant_id }) => String(tenant_id));
}
