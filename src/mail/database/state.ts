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

/**
 * Call it inside a transaction. False if there is no such mail. A change made `here` is remembered until `camel sync`
 * has told the server of it.
 */
export async function changeState(
  sql: Sql,
  mailbox: Mailbox,
  id: string,
  where: "here" | "on the server",
  change: (state: MailState) => MailState,
): Promise<boolean> {
  const key = [id, mailbox.owner];
  const [row] = await sql.query<{ state: string }>(`SELECT state FROM mail WHERE ${ONE_MAIL} FOR UPDATE`, key);
  if (!row) return false;
  const before: MailState = JSON.parse(row.state);
  const after = change(before);
  const labels = after.labels.map(({ name }) => ({ id, name }));
  await sql.query(
    `WITH unlabelled AS (DELETE FROM mail_labels WHERE mail_id = $1 AND label <> ALL ($6::text[]))
     UPDATE mail SET state = $3, unread = $4, trashed = $7,
       synced_state = coalesce(synced_state, CASE WHEN $5 THEN state END)
     WHERE ${ONE_MAIL}`,
    [
      ...key,
      JSON.stringify(after),
      after.unread,
      where === "here",
      labels.map(({ name }) => keyOf(name)),
      after.trashed === true,
    ],
  );
  await indexLabels(sql, mailbox, labels);
  return true;
}
