/** Looking into the outbox, and releasing what it holds. */

import type { Sql } from "../../storage/database.ts";
import type { Mailbox } from "../database/keys.ts";
import { type Message, recipientsOf } from "./compose.ts";
import { deliver, type Fate, fateOf, type OutboxState } from "./outbox.ts";
import type { Report } from "./progress.ts";

export interface OutboxItem extends Fate {
  readonly id: string;
  readonly created_at: string;
  readonly attempts: number;
  readonly recipients: readonly string[];
  readonly subject: string;
  readonly body: string;
}

interface Row {
  readonly id: string;
  readonly created_at: Date;
  readonly state: OutboxState;
  readonly attempts: number;
  readonly report: string | null;
  readonly message: string;
}

/** Oldest first: the mails with these ids, or else all, or all but those that went to everyone. */
export async function listOutbox(
  sql: Sql,
  mailbox: Mailbox,
  which: readonly string[] | "all" | "unsent",
): Promise<OutboxItem[]> {
  const rows = await sql.query<Row>(
    `SELECT id, created_at, state, attempts, report, message FROM outbox
     WHERE owner = $1 AND ($2 OR $3 AND state <> 'sent' OR id = ANY ($4::uuid[])) ORDER BY created_at`,
    [mailbox.owner, which === "all", which === "unsent", typeof which === "string" ? [] : which],
  );
  return rows.map(({ id, created_at, state, attempts, report, message: json }) => {
    const message: Message = JSON.parse(json);
    const { subject, body } = message;
    const { waiting, ...progress }: Report = JSON.parse(report ?? "{}");
    // If the sender stopped, those who were waiting may have been reached.
    const rest = state === "unknown" ? { uncertain: [...(progress.uncertain ?? []), ...(waiting ?? [])] } : { waiting };
    const facts = { id, created_at: created_at.toISOString(), state, attempts, ...progress, ...(waiting && rest) };
    return { ...facts, recipients: recipientsOf(message), subject, body };
  });
}

/** Where each of these mails is now, by id. */
export async function fatesOf(sql: Sql, mailbox: Mailbox, ids: readonly string[]): Promise<Map<string, Fate>> {
  const rows = await sql.query<Pick<Row, "id" | "state" | "report">>(
    "SELECT id, state, report FROM outbox WHERE id = ANY ($1::uuid[]) AND owner IS NOT DISTINCT FROM $2",
    [ids, mailbox.owner],
  );
  return new Map(rows.map(({ id, state, report }) => [id, fateOf(state, JSON.parse(report ?? "{}"))]));
}

/** Sends a held mail, or tries a deferred one now. With no URL, it leaves that to the service. A mail in any other state is left alone. */
export async function release(sql: Sql, mailbox: Mailbox, id: string, smtpUrl?: string): Promise<void> {
  const released = await sql.query(
    `UPDATE outbox SET state = CASE state WHEN 'held' THEN 'queued' ELSE state END, due_at = now()
     WHERE id = $1 AND owner = $2 AND state IN ('held', 'queued', 'partly_queued') RETURNING id`,
    [id, mailbox.owner],
  );
  if (released.length > 0 && smtpUrl) await deliver(sql, id, smtpUrl);
}
