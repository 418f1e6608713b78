/** A run's row and journal, as they are read back. */
import type { RunReply, RunStatus } from "../../../client/schemas/index.ts";
import type { Sender, StoredMail } from "../../../packs/mail/store.ts";
import type { JournalEntry } from "../../../runs/journal/entries.ts";
import type { ExportedJournal } from "../../../runs/journal/exported.ts";
import { CALL_FIELDS, type Packed, packList, unpackJournal, unpackList } from "../../../runs/journal/packing.ts";
import { untabulated } from "../../../runs/journal/tables.ts";
import type { RunRequest } from "../../../runs/run.ts";
import type { Sql } from "../../../storage/index.ts";
import { upgradeEntries, type Versioned } from "../../../upgrade/index.ts";
import type { Owner } from "../../identity/tokens.ts";
import type { Vault } from "../../keys/keyring.ts";
import { iso, type Listing } from "../../paging.ts";
import { notFound } from "../../refusal.ts";

export type RunIds = Pick<RunReply, "plan_id" | "session_id" | "conversation_id" | "trace_id">;
export type StopAs = "cancelled" | "denied";

/** What `camel_runs.request` seals. */
export interface StoredRequest extends Versioned {
  readonly request: RunRequest;
  readonly toolset: string;
  readonly policy: ExportedJournal["policy"];
  /** Of the body, when it came with an idempotency key. */
  readonly bodyDigest?: string;
}

export interface RunRow extends Omit<RunIds, "conversation_id"> {
  readonly conversation_id: string | null;
  readonly user_address: string;
  readonly status: RunStatus;
  readonly error_code: string | null;
  readonly stop_as: StopAs | null;
  readonly takeovers: number;
  readonly queued_seconds: number;
  readonly waiting_until: string | null;
  readonly created_at: string;
  readonly expires_at: string;
  /** Null once the run has expired, whether or not it has been erased yet. */
  readonly request: Buffer | null;
}

/** A run that is still going needs its values, and loses them when it stops. */
export const UNEXPIRED = "(expires_at > now() OR status = 'running')";

export const WAITING_UNTIL = iso("CASE status WHEN 'running' THEN waits_until END", "waiting_until");

export const SUMMARY_COLUMNS = `plan_id, session_id, conversation_id, trace_id, user_address, status, error_code,
  stop_as, takeovers, coalesce(extract(epoch FROM now() - queued_since), 0)::float AS queued_seconds, ${WAITING_UNTIL},
  ${iso("created_at")}, ${iso("expires_at")}, CASE WHEN ${UNEXPIRED} THEN request END AS request`;

/** The size of a run's journal and reply. An older replica leaves `journal_bytes` at 0, and does not pack its entries. */
export const storedBytes = (run: string): string => `coalesce(octet_length(${run}.reply), 0) + greatest(
  ${run}.journal_bytes, (SELECT sum(octet_length(entries)) FROM camel_journal WHERE plan_id = ${run}.plan_id))`;

/** The condition is always true. It is that of `camel_runs_user_idx`, which only a listing should use. */
export const RUNS: Listing<RunRow> = { table: "camel_runs", id: "plan_id", columns: SUMMARY_COLUMNS, where: "seq > 0" };

/** What a replica learns of a run when it takes the lease. */
export interface ClaimedRow extends RunRow {
  readonly on_probation: boolean;
  readonly write_allowed: number | null;
  readonly write_committed: number | null;
  readonly stored_bytes: number;
}

/** A run that this replica holds the lease of. */
export interface HeldRun {
  readonly ids: RunIds;
  readonly owner: Owner;
  readonly token: string;
  readonly request: RunRequest;
  /** For a new run, the mail that its request names, unless that is long. */
  readonly mail?: StoredMail;
  /** For a new run, its user's aliases and signature. */
  readonly sender?: Sender;
  /** For a run that is not new. */
  readonly row?: ClaimedRow;
}

export const idsOf = ({ plan_id, session_id, conversation_id, trace_id }: RunRow): RunIds => ({
  plan_id,
  session_id,
  conversation_id: conversation_id ?? undefined,
  trace_id,
});

export function requestOf(vault: Vault, row: Pick<RunRow, "plan_id" | "request">): StoredRequest | undefined {
  return row.request ? vault.open(`request ${row.plan_id}`, row.request) : undefined;
}

export const sealReply = (vault: Vault, planId: string, reply: RunReply): Buffer =>
  vault.seal(`reply ${planId}`, { ...reply, calls: packList(reply.calls, CALL_FIELDS) });

export function openReply(vault: Vault, planId: string, sealed: Buffer): RunReply {
  const reply = vault.open<RunReply>(`reply ${planId}`, sealed);
  return { ...reply, calls: unpackList(reply.calls) };
}

/** The run's latest reply, or the first, which a repeat of its idempotency key gets. Nothing once it has expired. */
export async function readReply(
  sql: Sql,
  vault: Vault,
  planId: string,
  column: "reply" | "first_reply" = "reply",
): Promise<RunReply | undefined> {
  const [row] = await sql.query<{ sealed: Buffer | null }>(
    `SELECT ${column} AS sealed FROM camel_runs WHERE plan_id = $1 AND ${UNEXPIRED}`,
    [planId],
  );
  return row?.sealed ? openReply(vault, planId, row.sealed) : undefined;
}

/** With an `address`, only that user's runs exist. */
export async function readRun(sql: Sql, planId: string, address?: string): Promise<RunRow> {
  const [row] = await sql.query<RunRow>(`SELECT ${SUMMARY_COLUMNS} FROM camel_runs WHERE plan_id = $1`, [planId]);
  if (!row || (address !== undefined && row.user_address !== address)) throw notFound("run");
  return row;
}

export async function readJournal(sql: Sql, vault: Vault, row: RunRow): Promise<JournalEntry[]> {
  const planId = row.plan_id;
  const rows = await sql.query<{ entries: Buffer }>(
    "SELECT entries FROM camel_journal WHERE plan_id = $1 AND entries IS NOT NULL ORDER BY seq",
    [planId],
  );
  const packed = rows.flatMap(({ entries }) => vault.open<Packed<JournalEntry>[]>(`journal ${planId}`, entries));
  return upgradeEntries(unpackJournal(packed).map(untabulated), requestOf(vault, row) ?? {});
}
