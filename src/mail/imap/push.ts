/** From the database to the server. Each step can be repeated after an interruption without doubling anything. */
import { messageIdFor } from "../ids.ts";
import { compose, type Message } from "../out/compose.ts";
import { changeBetween, changed, type FlagChange, flagsOf, IN_INBOX, isKeyword, SEEN } from "./flags.ts";
import { pullNewMail } from "./pull.ts";
import { checkConnection, type Folder, type Pass } from "./session.ts";

interface Copy {
  readonly folder: string;
  readonly uid: number;
  readonly flags: string[];
  readonly uid_validity: string;
}

/** imapflow answers `false` for a refusal, which is reported, and for a lost or throttled connection, which is retried. */
function succeeded(pass: Pass, answer: unknown, where: string, what: string): boolean {
  if (!answer) checkConnection(pass.imap);
  if (!answer) pass.report.failed.push({ where, reason: `The server refused to ${what}.` });
  return Boolean(answer);
}

async function changeCopy(pass: Pass, folder: Folder, copy: Copy, change: FlagChange): Promise<void> {
  const { imap, sql } = pass;
  const { mailbox: open } = imap;
  const writable = open && open.path === folder.path && !open.readOnly ? open : await imap.mailboxOpen(folder.path);
  if (String(writable.uidValidity) !== copy.uid_validity) throw new Error(`${folder.path} was renumbered just now.`);
  const where = `${folder.path}, UID ${copy.uid}`;
  const done = { added: [] as string[], removed: [] as string[] };
  for (const side of ["added", "removed"] as const) {
    // One at a time, so that a server with no keywords still hears that the mail was read.
    for (const flag of change[side].filter((flag) => flag !== IN_INBOX)) {
      const store = side === "added" ? "messageFlagsAdd" : "messageFlagsRemove";
      const answer = await imap[store]([copy.uid], [flag], { uid: true });
      if (succeeded(pass, answer, where, isKeyword(flag) ? "change a label" : "mark it read")) done[side].push(flag);
    }
  }
  const key = [copy.folder, copy.uid];
  await sql.query("UPDATE imap_messages SET flags = $3 WHERE folder = $1 AND uid = $2", [
    ...key,
    changed(copy.flags, done),
  ]);
  if (folder.role !== "inbox" || !change.removed.includes(IN_INBOX)) return;
  const moved = await imap.messageMove([copy.uid], await pass.folders.pathFor("archive"), { uid: true });
  if (succeeded(pass, moved, where, "archive it")) {
    await sql.query("DELETE FROM imap_messages WHERE folder = $1 AND uid = $2", key);
  }
}

/** Writes back read state, labels and archiving. Only what changed is sent, so other programs' changes stay. */
export async function pushChanges(pass: Pass): Promise<void> {
  const { sql } = pass;
  const folders = new Map(pass.folders.followed().map((folder) => [folder.id, folder]));
  const mails = await sql.query<{ id: string; state: string; synced_state: string; copies: Copy[] }>(
    `SELECT id, state, synced_state, copies FROM mail, LATERAL (
       SELECT json_agg(copy) AS copies FROM (
         SELECT folder, uid, flags, uid_validity FROM imap_messages JOIN imap_folders USING (folder)
         WHERE mail_id = id AND array_position($2::uuid[], folder) > 0
       ) AS copy
     ) AS on_server
     WHERE owner = $1 AND synced_state IS NOT NULL AND copies IS NOT NULL`,
    [pass.mailbox.owner, [...folders.keys()]],
  );
  for (const { id, state, synced_state, copies } of mails) {
    const change = changeBetween(flagsOf(JSON.parse(synced_state)), flagsOf(JSON.parse(state)));
    for (const copy of copies) await changeCopy(pass, folders.get(copy.folder) as Folder, copy, change);
    // A run may have changed it again meanwhile.
    await sql.query("UPDATE mail SET synced_state = nullif($2, state) WHERE id = $1", [id, state]);
    pass.report.pushed += 1;
  }
}

type Written = { readonly id: string; readonly owner: string; readonly message: string };

async function upload(pass: Pass, row: Written, path: string, flags: string[]): Promise<boolean> {
  const { date }: Message = JSON.parse(row.message);
  const bytes = await compose(pass.sql, row, "user");
  const answer = await pass.imap.append(path, bytes, flags, new Date(date)).catch(() => false);
  if (!succeeded(pass, answer, `${path}, mail ${row.id}`, "store it")) return false;
  pass.report.uploaded += 1;
  return true;
}

export async function uploadDrafts(pass: Pass): Promise<void> {
  const { imap, sql } = pass;
  const rows = await sql.query<Written>(
    "SELECT id, owner, message FROM drafts WHERE owner = $1 AND NOT uploaded ORDER BY created_at",
    [pass.mailbox.owner],
  );
  for (const row of rows) {
    const { from }: Message = JSON.parse(row.message);
    const path = await pass.folders.pathFor("drafts");
    await imap.mailboxOpen(path);
    const present = await imap.search({ header: { "message-id": messageIdFor(row.id, from.address) } });
    if (!succeeded(pass, present, `${path}, mail ${row.id}`, "search the folder")) continue;
    if ((present as number[]).length > 0 || (await upload(pass, row, path, ["\\Draft", SEEN]))) {
      await sql.query("UPDATE drafts SET uploaded = true WHERE id = $1", [row.id]);
    }
  }
}

/**
 * Puts sent mail in Sent, unless it is there: some servers file what they send by themselves, under a Message-ID of
 * their own. Reading such a copy marks the mail as uploaded, so Sent is read once more just before.
 */
export async function uploadSentMail(pass: Pass, quiet: Map<string, string>): Promise<void> {
  const { sql } = pass;
  const unfiled = "owner = $1 AND NOT uploaded AND state IN ('sent', 'partly_sent', 'partly_queued')";
  const ids = await sql.query<{ id: string }>(`SELECT id FROM outbox WHERE ${unfiled} ORDER BY created_at`, [
    pass.mailbox.owner,
  ]);
  if (ids.length === 0) return;
  const path = await pass.folders.pathFor("sent");
  const sent = pass.folders.followed().find(({ role }) => role === "sent") as Folder;
  // What cannot be fetched was reported when the pass first read the folder.
  const report = { ...pass.report, failed: [] };
  await pullNewMail({ ...pass, report }, sent, quiet);
  pass.report.received = report.received;
  for (const { id } of ids) {
    const [row] = await sql.query<Written>(`SELECT id, owner, message FROM outbox WHERE ${unfiled} AND id = $2`, [
      pass.mailbox.owner,
      id,
    ]);
    if (row && (await upload(pass, row, path, [SEEN])))
      await sql.query("UPDATE outbox SET uploaded = true WHERE id = $1", [id]);
  }
}
