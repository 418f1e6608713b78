/**
 * The outbox. A mail is committed as `sending` before the SMTP server hears of it, and each attempt goes only to those
 * who certainly do not have it, so nobody gets it twice: whatever is interrupted ends as `unknown`, for a person to
 * look into.
 *
 *   sample                       from a mailbox with sample mail; never goes
 *   held ─ release ─► queued | partly_queued ◄─► sending ─► sent | partly_sent | refused | unknown
 */
import type { Sql } from "../../storage/database.ts";
import { mergeable } from "../../storage/mergeable.ts";
import type { StoredMail } from "../../tools/store.ts";
import { type Mailbox, scopedId } from "../database/keys.ts";
import { contentOf } from "../database/rows.ts";
import { mailboxTerm, termsOfMail } from "../database/terms.ts";
import type { DeliveryState } from "../delivery.ts";
import { messageIdFor } from "../ids.ts";
import { compose, type Message, recipientsOf } from "./compose.ts";
import { after, givenUp, type Report, recipientsWith, stateOf } from "./progress.ts";
import { submit } from "./smtp.ts";

export type OutboxState = DeliveryState;
export type Fate = Report & { readonly state: OutboxState };

/** The waits double from a minute, so the last attempt is about 17 hours after the last that reached anyone. */
const MAX_ATTEMPTS = 11;
/** Past this, the process that was sending is taken to have stopped. */
const SENDING_UNTIL = "now() + interval '30 minutes'";

const INPUTS = {
  id: "uuid",
  owner: "text",
  replies_to: "uuid",
  forwards: "uuid",
  date: "timestamptz",
  message_id: "text",
  thread_key: "uuid",
  mail_state: "text",
  written: "text",
  content: "text",
  terms: "text",
  unindexed: "text",
  message: "text",
  state: "text",
} as const;

// `OFFSET 0` keeps a lookup from being planned as a join.
const ENQUEUE = mergeable(
  INPUTS,
  (given) => `
  WITH given AS ${given}, sent AS (
    SELECT given.*, coalesce(parent.thread_id, id) AS thread_id, concat_ws(' ', parent.lineage, message_id) AS lineage,
      EXISTS (SELECT FROM mail WHERE owner = given.owner AND sample OFFSET 0) AS sample
    FROM given LEFT JOIN LATERAL (
      SELECT thread_id, lineage FROM mail WHERE id = replies_to AND owner IS NOT DISTINCT FROM given.owner OFFSET 0
    ) AS parent ON true
  ), copy AS (
    INSERT INTO mail (id, tenant_id, owner, received_at, thread_id, own, authenticated, unread,
                      attachments_of, message_id, lineage, state, written, content)
    SELECT id, camel_tenant(), owner, date, thread_id, true, true, false,
      (SELECT coalesce(attachments_of, id) FROM mail WHERE id = forwards AND owner IS NOT DISTINCT FROM sent.owner),
      message_id, lineage, mail_state, written, content
    FROM sent
  ), link AS (
    INSERT INTO mail_threads SELECT thread_key, camel_tenant(), thread_id FROM sent
  ), terms AS (
    INSERT INTO mail_terms SELECT id, camel_tenant(), string_to_array(terms, ' '), unindexed FROM sent
  ), queued AS (
    INSERT INTO outbox (id, tenant_id, owner, message, state)
    SELECT id, camel_tenant(), owner, message, CASE WHEN sample THEN 'sample' ELSE state END FROM sent
    RETURNING id, state
  )
  SELECT caller, queued.state FROM queued JOIN sent USING (id)`,
);

/** Puts a mail in the mailbox and the outbox, in one statement. */
export async function enqueue(
  sql: Sql,
  mailbox: Mailbox,
  copy: StoredMail,
  message: Message,
  canSend: boolean,
): Promise<OutboxState> {
  const { email } = copy;
  const messageId = messageIdFor(email.id, email.from);
  const { terms, unindexed } = termsOfMail(email);
  const query = ENQUEUE({
    id: email.id,
    owner: mailbox.owner,
    replies_to: message.repliesTo,
    forwards: message.forwards,
    date: email.date,
    message_id: messageId,
    thread_key: scopedId(mailbox, messageId),
    mail_state: JSON.stringify(copy.state),
    written: JSON.stringify(copy.written),
    content: contentOf(email),
    terms: `${mailboxTerm(mailbox)} ${terms}`,
    unindexed,
    message: JSON.stringify(message),
    state: canSend ? "queued" : "held",
  });
  const [row] = await sql.query<{ state: OutboxState }>(...query);
  return (row as { state: OutboxState }).state;
}

/** Tries once to send a waiting mail that is due. Nothing, if there is none such or another process has taken it. */
export async function deliver(sql: Sql, id: string, smtpUrl: string): Promise<Fate | undefined> {
  const due = "id = $1 AND state IN ('queued', 'partly_queued') AND due_at <= now()";
  const [row] = await sql.query<{ id: string; owner: string; message: string }>(
    `SELECT id, owner, message FROM outbox WHERE ${due}`,
    [id],
  );
  if (!row) return undefined;
  const bytes = await compose(sql, row, "recipients");
  // Who is waiting is read with the claim: another process may have made an attempt since the row was read.
  const [claimed] = await sql.query<{ report: string | null; tries: number }>(
    `UPDATE outbox SET state = 'sending', attempts = attempts + 1, due_at = ${SENDING_UNTIL}
     WHERE ${due} RETURNING report, attempts - attempts_before_progress AS tries`,
    [id],
  );
  if (!claimed) return undefined;
  const message: Message = JSON.parse(row.message);
  const recipients = recipientsOf(message);
  // Everyone is waiting, unless an earlier attempt left a list.
  let report: Report = { waiting: recipients, ...JSON.parse(claimed.report ?? "{}") };
  let next = report.waiting ?? [];
  let { tries } = claimed;
  while (next.length > 0) {
    const transaction = await submit(smtpUrl, message.from.address, next, bytes);
    report = after(report, transaction);
    if (recipientsWith(transaction, "accepted").length === 0) break;
    tries = 1;
    next = recipientsWith(transaction, "overflow");
    if (next.length === 0) break;
    await sql.query(`UPDATE outbox SET report = $2, due_at = ${SENDING_UNTIL} WHERE id = $1`, [
      id,
      JSON.stringify(report),
    ]);
  }
  if (tries >= MAX_ATTEMPTS) report = givenUp(report);
  const state = stateOf(report, recipients.length);
  // What never went is no sent mail, so the mailbox loses its copy. The outbox still has the text.
  await sql.query(
    `WITH unsent AS (DELETE FROM mail WHERE id = $1 AND $2 = 'refused')
     UPDATE outbox SET state = $2, report = $3, attempts_before_progress = attempts - $4::int,
       due_at = now() + interval '1 minute' * 2 ^ ($4::int - 1)
     WHERE id = $1`,
    [id, state, JSON.stringify(report), tries],
  );
  return fateOf(state, report);
}

/** While some recipients wait and others are in doubt, the doubt is what a caller must hear of. */
export const fateOf = (state: OutboxState, report: Report): Fate => ({
  ...report,
  state: report.uncertain ? "unknown" : state,
});

/** For the caller of a run. It holds no data. */
export function noticeOf({ state, code, refused = [], waiting = [] }: Fate): string | undefined {
  const reason = code === undefined ? "" : ` (${code})`;
  return {
    sent: undefined,
    sample: "This is a sample mailbox, so the mail stays in the outbox and is never sent.",
    held: "No SMTP server is configured, so the mail is waiting in the outbox. Set CAMEL_SMTP_URL and run `camel outbox release`.",
    queued: `The SMTP server has not taken the mail yet${reason}. It is waiting in the outbox, and will be tried again.`,
    partly_queued: `The SMTP server has not taken the mail for ${waiting.length} of the recipients yet${reason}. They will be tried again${refused.length > 0 ? `, unlike ${refused.length} whom it refused` : ""}, and the others were sent the mail.`,
    sending: "The mail is being handed to the SMTP server.",
    partly_sent: `The SMTP server refused ${refused.length} of the recipients${reason}, and the others were sent the mail. \`camel outbox list\` names them.`,
    refused: `The SMTP server refused the mail${reason}. Nothing was sent.`,
    unknown: `The SMTP server did not say whether it took the mail${reason}. It may have been sent, and is not sent again.`,
  }[state];
}
