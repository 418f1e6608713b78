/**
 * Erases one user from one tenant, in one transaction with its audit event. The audit trail stays: it names the user,
 * and holds no values.
 */
import { randomBytes } from "node:crypto";
import type { EventKind } from "../client/schemas/index.ts";
import { arrivalsKey } from "../mail/database/arrivals.ts";
import { type Mailbox, mailboxOf } from "../mail/database/keys.ts";
import { mailboxTerm } from "../mail/database/terms.ts";
import type { Sql, Storage } from "../storage/index.ts";
import { recordEvent } from "./audit/events.ts";
import type { AuditKeys } from "./audit/keys.ts";
import type { Owner } from "./identity/tokens.ts";
import { eraseRuns } from "./jobs/expiry.ts";
import { lockConversations } from "./runs/requests/turn.ts";

const KIND: EventKind = "email.camel_user_erased";
/** Keeps each statement well inside its time limit. */
const BATCH = 100;

export type Erased = Record<"runs" | "variables" | "mail" | "contacts" | "drafts" | "outbox", number>;

/** The rows of a table that are one user's. `alongside` deletes what hangs on them, and finds them in `gone`. */
interface Rows {
  readonly table: string;
  /** Holds the mailbox or the address. */
  readonly column: string;
  readonly alongside?: string;
}

const GONE = "ANY (ARRAY(SELECT id FROM gone))";

const MAIL: Rows = {
  table: "mail",
  column: "owner",
  alongside: `
    , files AS (DELETE FROM mail_attachments WHERE mail_id = ${GONE})
    , terms AS (DELETE FROM mail_terms WHERE mail_id = ${GONE})
    , threads AS (DELETE FROM mail_threads WHERE thread_id = ANY (ARRAY(SELECT thread_id FROM gone)))
    , identities AS (DELETE FROM imap_identities WHERE mail_id = ${GONE})
    , departures AS (DELETE FROM imap_departures WHERE mail_id = ${GONE})
    , links AS (DELETE FROM imap_messages WHERE mail_id = ${GONE} RETURNING folder)
    , folders AS (DELETE FROM imap_folders WHERE folder = ANY (ARRAY(SELECT folder FROM links)))`,
};

/** A refused mail has lost its row in `mail`, and kept these. */
const OUTBOX: Rows = {
  table: "outbox",
  column: "owner",
  alongside: `
    , files AS (DELETE FROM mail_attachments WHERE mail_id = ${GONE})
    , terms AS (DELETE FROM mail_terms WHERE mail_id = ${GONE})
    , threads AS (DELETE FROM mail_threads WHERE thread_id = ${GONE})`,
};

/** The rows are found once, since a search for each batch would pass again over all that went before. */
async function deleteRows(sql: Sql, { table, column, alongside = "" }: Rows, key: string): Promise<number> {
  const rows = await sql.query<{ place: string }>(`SELECT ctid::text AS place FROM ${table} WHERE ${column} = $1`, [
    key,
  ]);
  let deleted = 0;
  for (let start = 0; start < rows.length; start += BATCH) {
    const gone = await sql.query(
      `WITH gone AS (DELETE FROM ${table} WHERE ctid = ANY ($1::text[]::tid[]) AND ${column} = $2 RETURNING *)
       ${alongside} SELECT FROM gone`,
      [rows.slice(start, start + BATCH).map(({ place }) => place), key],
    );
    deleted += gone.length;
  }
  // A row that was changed meanwhile has moved.
  return deleted < rows.length ? deleted + (await deleteRows(sql, { table, column, alongside }, key)) : deleted;
}

async function eraseValues(sql: Sql, address: string): Promise<number> {
  for (let total = 0; ; ) {
    const { length } = await sql.query(eraseRuns("user_address = $1", "FOR UPDATE"), [address]);
    if (length === 0) return total;
    total += length;
  }
}

/** Without its token, whichever replica holds a run can commit nothing more, and so starts no further call. */
async function stopRuns(sql: Sql, address: string): Promise<void> {
  const cancelApprovals = (): Promise<unknown> =>
    sql.query(
      "UPDATE camel_approvals SET state = 'cancelled', decided_at = now() WHERE user_address = $1 AND state = 'pending'",
      [address],
    );
  // First to lock rows in the order of a decision, and again for a run that parked in between.
  await cancelApprovals();
  await sql.query(
    `UPDATE camel_runs SET status = 'cancelled', error_code = 'erased', lease_token = NULL
     WHERE user_address = $1 AND status IN ('running', 'awaiting_approval')`,
    [address],
  );
  await cancelApprovals();
}

async function eraseMailbox(sql: Sql, mailbox: Mailbox): Promise<Omit<Erased, "runs" | "variables">> {
  const { owner } = mailbox;
  // The lock under which mail is stored.
  await sql.query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [mailboxTerm(mailbox)]);
  await deleteRows(sql, { table: "mail_senders", column: "owner" }, owner);
  await deleteRows(sql, { table: "calendar_writes", column: "owner" }, owner);
  await deleteRows(sql, { table: "mail_labels", column: "owner" }, owner);
  await deleteRows(sql, { table: "imap_folders", column: "owner" }, owner);
  await deleteRows(sql, { table: "mail_arrivals", column: "mailbox" }, arrivalsKey(mailbox));
  return {
    mail: await deleteRows(sql, MAIL, owner),
    contacts: await deleteRows(sql, { table: "contacts", column: "owner" }, owner),
    drafts: await deleteRows(sql, { table: "drafts", column: "owner" }, owner),
    outbox: await deleteRows(sql, OUTBOX, owner),
  };
}

export async function eraseUser(storage: Storage, keys: AuditKeys, user: Owner): Promise<Erased> {
  const { tenantId, address } = user;
  const counts = await storage.asTenant(tenantId, async (sql) => {
    // A turn that started meanwhile would take the text of the earlier ones along.
    await lockConversations(sql, address);
    await stopRuns(sql, address);
    // Before the mail, since a sync that has lost its account can store no more.
    await deleteRows(sql, { table: "accounts", column: "user_address" }, address);
    await deleteRows(sql, { table: "account_authorizations", column: "user_address" }, address);
    const erased: Erased = {
      runs: await eraseValues(sql, address),
      variables: await deleteRows(sql, { table: "camel_variables", column: "user_address" }, address),
      ...(await eraseMailbox(sql, mailboxOf(tenantId, address))),
    };
    await deleteRows(sql, { table: "camel_turn_values", column: "user_address" }, address);
    await deleteRows(sql, { table: "camel_plans", column: "user_address" }, address);
    await deleteRows(sql, { table: "camel_webhooks", column: "user_address" }, address);
    await recordEvent(sql, keys, user, { kind: KIND, traceId: randomBytes(16).toString("hex"), body: erased });
    return erased;
  });
  await storage.purger?.purgeAll();
  return counts;
}
