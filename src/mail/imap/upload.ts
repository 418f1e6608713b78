/** Files what runs wrote on the server. Each step can be repeated after an interruption without doubling anything. */
import type { AppendResponseObject } from "imapflow";
import { messageIdFor } from "../ids.ts";
import { compose, type Message } from "../out/compose.ts";
import { fetchWhatComes, searchUids } from "./fetch.ts";
import { SEEN } from "./marks.ts";
import { canExpungeByUid, type Pass, succeeded } from "./session.ts";

type Written = { readonly id: string; readonly owner: string; readonly message: string };

async function upload(pass: Pass, row: Written, path: string, flags: string[]): Promise<AppendResponseObject | false> {
  const { date }: Message = JSON.parse(row.message);
  const bytes = await compose(pass.sql, row, "user");
  const answer = await pass.imap.append(path, bytes, flags, new Date(date)).catch(() => false as const);
  if (!succeeded(pass, answer, `${path}, mail ${row.id}`, "store it")) return false;
  pass.report.uploaded += 1;
  return answer;
}

/** The UIDs in the open folder by Message-ID. Exchange's search can lag behind, so the headers themselves are read. */
async function listDrafts(
  { imap }: Pass,
  exists: number,
): Promise<{ uids: Map<string, number[]>; isComplete: boolean }> {
  const all = exists === 0 ? [] : await searchUids(imap, { all: true });
  const query = { flags: true, headers: ["message-id"] };
  const fetched = await fetchWhatComes(imap, all, query, ({ headers }) => headers !== undefined);
  const uids = new Map<string, number[]>();
  for (const { uid, headers } of fetched.filter(({ flags }) => !flags?.has("\\Deleted"))) {
    const [messageId = ""] = /<[^>]*>/.exec(String(headers)) ?? [];
    uids.set(messageId, [...(uids.get(messageId) ?? []), uid]);
  }
  return { uids, isComplete: fetched.length >= Math.max(exists, all.length) };
}

async function remove(pass: Pass, uids: number[], where: string): Promise<boolean> {
  const { imap } = pass;
  if (uids.length === 0) return true;
  const answer = canExpungeByUid(imap)
    ? imap.messageDelete(uids, { uid: true })
    : imap.messageFlagsAdd(uids, ["\\Deleted"], { uid: true });
  return succeeded(pass, await answer, where, "remove it");
}

type DraftRow = Written & {
  readonly uploaded: boolean;
  readonly removed: boolean;
  readonly server_copy: string | null;
};

/**
 * Uploads new drafts, and then removes those that were sent, deleted or replaced by one. If the folder `hasChanged`, a
 * draft that the user has sent, deleted or edited there is removed here, so that no plan sends or overwrites it. A mail
 * program may keep the Message-ID of a draft that it edits, but never its UID.
 */
export async function syncDrafts(pass: Pass, hasChanged: boolean): Promise<void> {
  const { imap, sql } = pass;
  const rows = await sql.query<DraftRow>(
    `SELECT id, owner, message, uploaded, removed, server_copy FROM drafts
     WHERE owner = $1 AND (uploaded = removed ${hasChanged ? "OR uploaded" : ""}) ORDER BY removed, created_at`,
    [pass.mailbox.owner],
  );
  if (!rows.some(({ uploaded }) => !uploaded || pass.folders.find("\\Drafts"))) return;
  const path = await pass.folders.pathFor(imap, "\\Drafts");
  const { exists, uidValidity } = await imap.mailboxOpen(path);
  const { uids, isComplete } = await listDrafts(pass, exists);
  const copyAt = (uid: number | undefined): string | null => (uid ? `${uidValidity} ${uid}` : null);
  for (const row of rows) {
    const { from }: Message = JSON.parse(row.message);
    const copies = uids.get(messageIdFor(row.id, from.address)) ?? [];
    // Without UIDPLUS a server does not say where it put the draft, so the first copy that is seen counts.
    const ours = row.server_copy ?? copyAt(copies[0]);
    const record = (columns: string, copy = ours): Promise<unknown> =>
      sql.query(`UPDATE drafts SET ${columns}, server_copy = $2 WHERE id = $1`, [row.id, copy]);
    if (copies.some((uid) => copyAt(uid) !== ours) || (row.uploaded && copies.length === 0 && isComplete)) {
      await record(row.removed ? "uploaded = false" : "uploaded = false, removed = true");
    } else if (copies.length === 0) {
      const stored = !row.uploaded && (await upload(pass, row, path, ["\\Draft", SEEN]));
      if (stored) await record("uploaded = true", copyAt(stored.uid));
    } else if (!row.removed) {
      if (!row.uploaded || row.server_copy === null) await record("uploaded = true");
    } else if (await remove(pass, copies, `${path}, mail ${row.id}`)) {
      await record("uploaded = false");
      pass.report.pushed += 1;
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
