/** Files what runs wrote on the server. Each step can be repeated after an interruption without doubling anything. */
import { messageIdFor } from "../ids.ts";
import { compose, type Message } from "../out/compose.ts";
import { SEEN } from "./marks.ts";
import { type Pass, succeeded } from "./session.ts";

type Written = { readonly id: string; readonly owner: string; readonly message: string };

async function upload(pass: Pass, row: Written, path: string, flags: string[]): Promise<boolean> {
  const { date }: Message = JSON.parse(row.message);
  const bytes = await compose(pass.sql, row, "user");
  const answer = await pass.imap.append(path, bytes, flags, new Date(date)).catch(() => false);
  if (!succeeded(pass, answer, `${path}, mail ${row.id}`, "store it")) return false;
  pass.report.uploaded += 1;
  return true;
}

export async function pushDrafts(pass: Pass): Promise<void> {
  const { imap, sql } = pass;
  const rows = await sql.query<Written>(
    "SELECT id, owner, message FROM drafts WHERE owner = $1 AND NOT uploaded AND NOT removed ORDER BY created_at",
    [pass.mailbox.owner],
  );
  for (const row of rows) {
    const { from }: Message = JSON.parse(row.message);
    const path = await pass.folders.pathFor(imap, "\\Drafts");
    await imap.mailboxOpen(path);
    const present = await imap.search({ header: { "message-id": messageIdFor(row.id, from.address) } });
    if (!succeeded(pass, present, `${path}, mail ${row.id}`, "search the folder")) continue;
    if ((present as number[]).length > 0 || (await upload(pass, row, path, ["\\Draft", SEEN]))) {
      await sql.query("UPDATE drafts SET uploaded = true WHERE id = $1", [row.id]);
    }
  }
}

const UNFILED = "owner = $1 AND NOT uploaded AND state IN ('sent', 'partly_sent', 'partly_queued')";

/** The sent mail of which no copy has been seen in Sent. */
export async function findUnfiled({ sql, mailbox }: Pick<Pass, "sql" | "mailbox">): Promise<string[]> {
  const select = `SELECT id FROM outbox WHERE ${UNFILED} ORDER BY created_at`;
  return (await sql.query<{ id: string }>(select, [mailbox.owner])).map(({ id }) => id);
}

/**
 * Puts a sent mail in Sent, unless it is there: some servers file what they send by themselves, under a Message-ID of
 * their own. Reading such a copy marks the mail as uploaded, so Sent must have been read since it was sent.
 */
export async function fileSentMail(pass: Pass, id: string): Promise<void> {
  const { sql, imap, mailbox } = pass;
  const select = `SELECT id, owner, message FROM outbox WHERE ${UNFILED} AND id = $2`;
  const [row] = await sql.query<Written>(select, [mailbox.owner, id]);
  if (row && (await upload(pass, row, await pass.folders.pathFor(imap, "\\Sent"), [SEEN]))) {
    await sql.query("UPDATE outbox SET uploaded = true WHERE id = $1", [id]);
  }
}
