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

const SERIALIZATION_FAILURE = "40001";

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

/** `before` is what the mail must still have, and `synced` replaces what the server is known to have. */
async function writeState(
  sql: Sql,
  { owner }: Mailbox,
  id: string,
  state: MailState,
  { before, synced }: { before?: MailState; synced?: MailState } = {},
): Promise<void> {
  await sql.query("SELECT camel_set_mail_state($1, $2, $3, $4, $5, $6, $7, $8)", [
    id,
    owner,
    ...[before, state, synced].map((each) => (each ? JSON.stringify(each) : null)),
    state.unread,
    state.trashed === true,
    state.labels.map(({ name }) => keyOf(name)),
  ]);
}

/** Call it inside a transaction. False if there is no such mail. The change is remembered until the server has heard of it. */
export async function changeState(sql: Sql, mailbox: Mailbox, id: string, change: Rewrite): Promise<boolean> {
  const found = await lockState(sql, mailbox, id);
  if (found) await writeState(sql, mailbox, id, change(found.state));
  return found !== undefined;
}

/** The same in one statement, for a mail whose state has just been read. False, and nothing done, if that is out of date. */
export function changeSeenState(
  sql: Sql,
  mailbox: Mailbox,
  id: string,
  change: Rewrite,
  seen: MailState,
): Promise<boolean> {
  return writeState(sql, mailbox, id, change(seen), { before: seen }).then(
    () => true,
    (error) => (error.code === SERIALIZATION_FAILURE ? false : Promise.reject(error)),
  );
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
  if (change) await writeState(sql, mailbox, id, change(found.state), { synced: change(found.synced) });
  return change !== undefined;
}
