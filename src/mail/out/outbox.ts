/**
 * The outbox. A mail is committed as `sending` before the SMTP server hears of it, and each attempt goes only to those
 * who certainly do not have it, so nobody gets it twice: whatever is interrupted ends as `unknown`, for a person to
 * look into.
 *
 *   sample                       from a mailbox with sample mail; never goes
 *   held ─ release ─► queued | partly_queued ◄─► sending ─► sent | partly_sent | refused | unknown
 */

import type { StoredMail } from "../../packs/mail/store.ts";
import type { Sql } from "../../storage/database.ts";
import type { DeliveryState } from "../../tools/delivery.ts";
import { type Mailbox, scopedId } from "../database/keys.ts";
import { contentOf } from "../database/rows.ts";
import { mailboxTerm, termsOfMail } from "../database/terms.ts";
import { messageIdFor } from "../ids.ts";
import { compose, type Message, recipientsOf } from "./compose.ts";
import { after, givenUp, type Report, recipientsWith, stateOf } from "./progress.ts";
import { NO_LOGIN, type Smtp, submit } from "./smtp.ts";

export type OutboxState = DeliveryState;
export type Fate = Report & { readonly state: OutboxState };

/** The waits double from a minute, so the last attempt is about 17 hours after the last that reached anyone. */
const MAX_ATTEMPTS = 11;
/** Past this, the process that was sending is taken to have stopped. */
const SENDING_UNTIL = "now() + interval '30 minutes'";

/** A mail that was tried through its user's own account waits for them to connect one again. */
const DISCONNECTED: Smtp = () => Promise.reject(new Error("The user has disconnected their account."));

const ENQUEUE = `
  SELECT has_account, camel_enqueue_mail($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13,
    CASE WHEN $14 OR has_account THEN 'queued' ELSE 'held' END) AS state
  FROM camel_has_mail_account($2) AS has_account`;

interface Enqueued {
  readonly state: OutboxState;
  /** Whether the user has connected a mail account of their own. */
  readonly has_account: boolean;
}

/** Puts a mail in the mailbox and the outbox, in one statement. One whose id is there already stays as it is. */
export async function enqueue(
  sql: Sql,
  mailbox: Mailbox,
  copy: StoredMail,
  message: Message,
  hasSharedSmtp: boolean,
): Promise<Enqueued> {
  const { email } = copy;
  const messageId = messageIdFor(email.id, email.from);
  const { terms, unindexed } = termsOfMail(email);
  const [row] = await sql.query<Enqueued>(ENQUEUE, [
    email.id,
    mailbox.owner,
    message.repliesTo,
    message.forwards,
    email.date,
    messageId,
    scopedId(mailbox, messageId),
    JSON.stringify(copy.state),
    JSON.stringify(copy.written),
    contentOf(email),
    `${mailboxTerm(mailbox)} ${terms}`,
    unindexed,
    JSON.stringify(message),
    hasSharedSmtp,
  ]);
  return row as Enqueued;
}

/** Tries once to send a waiting mail that is due. Nothing, if there is none such or another process has taken it. */
export async function deliver(sql: Sql, id: string, smtp: Smtp): Promise<Fate | undefined> {
  const due = "id = $1 AND state IN ('queued', 'partly_queued') AND due_at <= now()";
  const [row] = await sql.query<{ id: string; owner: string; message: string }>(
    `SELECT id, owner, message FROM outbox WHERE ${due}`,
    [id],
  );
  if (!row) return undefined;
  const bytes = await compose(sql, row, "recipients");
  const isShared = typeof smtp === "string";
  // Who is waiting is read with the claim: another process may have made an attempt since the row was read.
  const [claimed] = await sql.query<{ report: string | null; tries: number; needs_account: boolean }>(
    `UPDATE outbox SET state = 'sending', attempts = attempts + 1, due_at = ${SENDING_UNTIL}, needs_account = needs_account OR $2
     WHERE ${due} RETURNING report, attempts - attempts_before_progress AS tries, needs_account`,
    [id, !isShared],
  );
  if (!claimed) return undefined;
  const server = isShared && claimed.needs_account ? DISCONNECTED : smtp;
  const message: Message = JSON.parse(row.message);
  const recipients = recipientsOf(message);
  // Everyone is waiting, unless an earlier attempt left a list.
  let report: Report = { waiting: recipients, ...JSON.parse(claimed.report ?? "{}") };
  let next = report.waiting ?? [];
  let { tries } = claimed;
  while (next.length > 0) {
    const transaction = await submit(server, message.from.address, next, bytes);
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
  if (code === NO_LOGIN && state === "queued")
    return "Your mail account cannot be used at present, so the mail is waiting in the outbox, and will be tried again. The Accounts page says why.";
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
