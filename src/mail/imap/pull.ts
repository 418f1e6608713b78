/** From the server to the database. Folders are opened read-only, so reading marks nothing read. */
import type { FetchMessageObject, MailboxObject } from "imapflow";
import { MAX_MESSAGE_BYTES } from "../../packs/mail/store.ts";
import { batchesOf } from "../batches.ts";
import { type Arrival, insertMails } from "../database/insert.ts";
import { prepareMail } from "../database/prepare.ts";
import { changeState } from "../database/state.ts";
import { type BadMailError, problemOf, tooLarge } from "../errors.ts";
import { fetchWhatComes, HungUpError, searchUids } from "./fetch.ts";
import { changeBetween, IN_INBOX, isKeyword, SEEN, withChange } from "./flags.ts";
import type { Folder, Pass } from "./session.ts";

function flagsOn(message: FetchMessageObject, folder: Folder): string[] {
  const flags = [...(message.flags ?? [])].filter((flag) => flag === SEEN || isKeyword(flag));
  return folder.role === "inbox" ? [...flags, IN_INBOX] : flags;
}

/** They change whenever anything in the folder does, on a server that counts changes. */
function countersOf({ uidValidity, highestModseq, exists, uidNext }: MailboxObject): string | undefined {
  return highestModseq === undefined ? undefined : [uidValidity, highestModseq, exists, uidNext].join();
}

/** The UIDs that need no fetching. Under a new UIDVALIDITY the old ones mean nothing, and the folder is read afresh. */
async function knownUids({ sql }: Pass, folder: Folder, uidValidity: bigint): Promise<Set<number>> {
  await sql.query(
    `WITH forgotten AS (
       DELETE FROM imap_messages
       WHERE folder = $1 AND EXISTS (SELECT FROM imap_folders WHERE folder = $1 AND uid_validity <> $2)
     )
     INSERT INTO imap_folders AS known (folder, tenant_id, uid_validity) VALUES ($1, camel_tenant(), $2)
     ON CONFLICT (folder) DO UPDATE SET uid_validity = $2, unstorable = '{}' WHERE known.uid_validity <> $2`,
    [folder.id, String(uidValidity)],
  );
  const rows = await sql.query<{ uid: number }>(
    `SELECT uid FROM imap_messages WHERE folder = $1
     UNION ALL SELECT unnest(unstorable) FROM imap_folders WHERE folder = $1`,
    [folder.id],
  );
  return new Set(rows.map(({ uid }) => uid));
}

type Download = Arrival & { readonly uid: number; readonly flags: readonly string[] };

interface Batch {
  readonly downloads: Download[];
  /** Too large, or no mail. Each is reported once. */
  readonly unstorable: number[];
}

async function download(pass: Pass, folder: Folder, listed: readonly FetchMessageObject[]): Promise<Batch> {
  const batch: Batch = { downloads: [], unstorable: [] };
  const fail = (uid: number, error: BadMailError): void => {
    pass.report.failed.push(problemOf(`${folder.path}, UID ${uid}`, error));
    batch.unstorable.push(uid);
  };
  const sizes = new Map<number, number>();
  for (const { uid, size = 0 } of listed) {
    if (size > MAX_MESSAGE_BYTES) fail(uid, tooLarge());
    else sizes.set(uid, size);
  }
  const query = { source: true, flags: true, internalDate: true };
  // Exchange may answer with no text for a message that has some.
  const isWhole = ({ uid, source }: FetchMessageObject): boolean => Boolean(source?.length) || sizes.get(uid) === 0;
  for (const message of await fetchWhatComes(pass.imap, [...sizes.keys()], query, isWhole)) {
    const { uid, source, internalDate } = message;
    const receivedAt = internalDate instanceof Date ? internalDate : undefined;
    const flags = flagsOn(message, folder);
    const blank = { unread: true, archived: folder.role === "archive", labels: [] };
    try {
      const options = { authservId: pass.authservId, own: folder.role === "sent", receivedAt };
      const mail = await prepareMail(source || Buffer.alloc(0), options);
      batch.downloads.push({ uid, flags, mail, state: withChange(blank, { added: flags, removed: [] }) });
    } catch (error) {
      fail(uid, error as BadMailError);
    }
  }
  return batch;
}

async function store(pass: Pass, folder: Folder, { downloads, unstorable }: Batch): Promise<void> {
  const placed = await pass.database.asTenant(pass.mailbox.tenantId, async (sql) => {
    const placed = await insertMails(sql, pass.mailbox, downloads);
    const links = downloads.map(({ uid, flags }, index) => ({ uid, flags, ...placed[index] }));
    // A mail that was here already starts from its own state, so that `pullFlags` sees how the server's differs.
    await sql.query(
      `WITH passed_over AS (
         UPDATE imap_folders SET unstorable = unstorable || $3::bigint[] WHERE folder = $1 AND $3::bigint[] <> '{}'
       )
       INSERT INTO imap_messages
       SELECT camel_tenant(), $1, uid, id, CASE
         WHEN added THEN flags WHEN (SELECT unread FROM mail WHERE id = link.id) THEN '{}' ELSE ARRAY[$4] END
       FROM json_to_recordset($2) AS link (uid bigint, id uuid, added boolean, flags text[])
       ON CONFLICT DO NOTHING`,
      [folder.id, JSON.stringify(links), unstorable.map(String), SEEN],
    );
    return placed;
  });
  pass.report.received += placed.filter(({ added }) => added).length;
}

/**
 * Fetches each message that the folder has and the database lacks. So whatever is missed, because a pass was cut short,
 * the server withheld it or it was marked as deleted, is asked for again. `quiet` remembers each folder's counters, to
 * pass over one where nothing happened.
 */
export async function pullNewMail(pass: Pass, folder: Folder, quiet: Map<string, string>): Promise<void> {
  const { imap } = pass;
  const opened = await imap.mailboxOpen(folder.path, { readOnly: true });
  const [counters, key] = [countersOf(opened), `mail in ${folder.id}`];
  if (counters && quiet.get(key) === counters) return;
  const known = await knownUids(pass, folder, opened.uidValidity);
  const present = opened.exists === 0 ? [] : await searchUids(imap, { deleted: false, draft: false });
  const missing = new Set(present.filter((uid) => !known.has(uid)));
  if (missing.size > 0) quiet.delete(folder.id);
  const listed = await fetchWhatComes(imap, [...missing], { size: true }, ({ size }) => size !== undefined);
  const hangUpsAt = (uid: number): number => pass.hangUps.get(`${folder.id} ${uid}`) ?? 0;
  // Those that were on their way when the server hung up are asked for one by one, which shows the one at fault.
  const batches = listed.filter(({ uid }) => hangUpsAt(uid) === 1).map((message) => [message]);
  for await (const some of batchesOf(listed.filter(({ uid }) => hangUpsAt(uid) === 0))) batches.push(some);
  for (const some of batches) {
    const batch = await download(pass, folder, some).catch((error) => {
      for (const uid of error instanceof HungUpError ? error.uids : [])
        pass.hangUps.set(`${folder.id} ${uid}`, hangUpsAt(uid) + 1);
      throw error;
    });
    await store(pass, folder, batch);
    for (const uid of [...batch.unstorable, ...batch.downloads.map(({ uid }) => uid)]) missing.delete(uid);
  }
  const reason = "The server did not hand it over. The next pass asks again.";
  for (const uid of missing) pass.report.failed.push({ where: `${folder.path}, UID ${uid}`, reason });
  if (counters && missing.size === 0) quiet.set(key, counters);
}

/**
 * Takes over what has changed on the server since it was last seen. A mail that has left the inbox becomes archived:
 * nothing is ever deleted here.
 */
export async function pullFlags(pass: Pass, folder: Folder, quiet: Map<string, string>): Promise<void> {
  const { imap, mailbox } = pass;
  const opened = await imap.mailboxOpen(folder.path, { readOnly: true });
  const counters = countersOf(opened);
  if (counters && quiet.get(folder.id) === counters) return;
  const links = await pass.sql.query<{ uid: number; mail_id: string; flags: string[] }>(
    `SELECT uid, mail_id, flags FROM imap_messages
     WHERE folder = $1 AND (SELECT uid_validity FROM imap_folders WHERE folder = $1) = $2`,
    [folder.id, String(opened.uidValidity)],
  );
  const present = new Set(opened.exists === 0 ? [] : await searchUids(imap, { all: true }));
  const fetched = await fetchWhatComes(imap, [...present], { flags: true }, ({ flags }) => flags !== undefined, true);
  const onServer = new Map(fetched.map((message) => [message.uid, flagsOn(message, folder)]));
  for (const { uid, mail_id, flags } of links) {
    const now = onServer.get(uid);
    // A message that the server withholds has not left the folder.
    if (!now && present.has(uid)) continue;
    const change = changeBetween(flags, now ?? flags.filter((flag) => flag !== IN_INBOX));
    const differs = change.added.length + change.removed.length > 0;
    if (now && !differs) continue;
    await pass.database.asTenant(mailbox.tenantId, async (sql) => {
      await changeState(sql, mailbox, mail_id, "on the server", (state) => withChange(state, change));
      if (now)
        await sql.query("UPDATE imap_messages SET flags = $3 WHERE folder = $1 AND uid = $2", [folder.id, uid, now]);
      else await sql.query("DELETE FROM imap_messages WHERE folder = $1 AND uid = $2", [folder.id, uid]);
    });
    if (differs) pass.report.pulled += 1;
  }
  if (counters && fetched.length === present.size) quiet.set(folder.id, counters);
}
