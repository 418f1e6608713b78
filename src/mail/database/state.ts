/** Changes to a mail's flags and labels. */

import type { MailState } from "../../packs/mail/store.ts";
import type { Sql } from "../../storage/database.ts";
import { keyOf, type Mailbox } from "./keys.ts";
import { ONE_MAIL } from "./rows.ts";

export async function indexLabels(
  sql: Sql,
  mailbox: Mailbox,
  labels: readonly { readonly id: string; readonly name: string }[],
): Promise<void> {
  if (labels.length === 0) return;
  await sql.query(
    `INSERT INTO mail_labels (mail_id, label, tenant_id, owner)
     SELECT *, camel_tenant(), $3 FROM unnest($1::uuid[], $2::text[]) ON CONFLICT DO NOTHING`,
    [labels.map(({ id }) => id), labels.map(({ name }) => keyOf(name)), mailbox.owner],
  );
}

type Rewrite = (state: MailState) => MailState;

/** `synced` is the state as the server has it, which differs while there are changes that it has yet to hear of. */
async function lockState(
  sql: Sql,
  mailbox: Mailbox,
  id: string,
): Promise<{ state: MailState; synced: MailState } | undefined> {
  const select = `SELECT state, coalesce(synced_state, state) AS synced FROM mail WHERE ${ONE_MAIL} FOR UPDATE`;
  const [row] = await sql.query<{ state: string; synced: string }>(select, [id, mailbox.owner]);
  return row && { state: JSON.parse(row.state), synced: JSON.parse(row.synced) };
}

async function writeState(sql: Sql, mailbox: Mailbox, id: string, state: MailState, synced: MailState): Promise<void> {
  const labels = state.labels.map(({ name }) => ({ id, name }));
  const keys = labels.map(({ name }) => keyOf(name));
  await sql.query(
    `WITH unlabelled AS (DELETE FROM mail_labels WHERE mail_id = $1 AND label <> ALL ($7::text[]))
     UPDATE mail SET state = $3, synced_state = nullif($4, $3), unread = $5, trashed = $6 WHERE ${ONE_MAIL}`,
    [id, mailbox.owner, JSON.stringify(state), JSON.stringify(synced), state.unread, state.trashed === true, keys],
  );
  await indexLabels(sql, mailbox, labels);
}

/** Call it inside a transaction. False if there is no such mail. The change is remembered until the server has heard of it. */
export async function changeState(sql: Sql, mailbox: Mailbox, id: string, change: Rewrite): Promise<boolean> {
  const found = await lockState(sql, mailbox, id);
  if (found) await writeState(sql, mailbox, id, change(found.state), found.synced);
  return found !== undefined;
}

/** Call it inside a transaction. `changeFrom` gives what the server has done since it had that state, if anything. */
export async function takeServerChange(
  sql: Sql,
  mailbox: Mailbox,
  id: string,
  changeFrom: (synced: MailState) => Rewrite | undefined,
): Promise<boolean> {
  const found = await lockState(sql, mailbox, id);
  const change = found && changeFrom(found.synced);
  if (change) await writeState(sql, mailbox, id, change(found.state), change(found.synced));
  return change !== undefined;
}
