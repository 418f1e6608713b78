/** The parts of a survey, which compares the open folder with its links. */
import type { FetchMessageObject, FetchQueryObject } from "imapflow";
import { fetchChangedSince, fetchWhatComes, searchUids } from "./fetch.ts";
import { type Folder, isExchange, type Marked, marksOn } from "./folders.ts";
import { MAILS_AT_ONCE, noteDepartures, reflect } from "./links.ts";
import { changeBetween, isNothing, SEEN } from "./marks.ts";
import type { Pass } from "./session.ts";

const FLAGS_AT_ONCE = 2000;

/** What the server says of a folder on opening it. */
export interface Counters {
  readonly uidValidity: bigint;
  readonly uidNext: number;
  readonly exists: number;
  /** Only a server with CONDSTORE counts changes to flags. */
  readonly highestModseq: bigint | undefined;
}

export const isUnwanted = ({ flags }: FetchMessageObject): boolean =>
  Boolean(flags?.has("\\Deleted") || flags?.has("\\Draft"));

/** Under a new UIDVALIDITY the old UIDs mean nothing, so all of the folder's messages depart, and arrive again. */
export async function checkNumbering(pass: Pass, folder: Folder, uidValidity: bigint): Promise<void> {
  const { sql, mailbox, folders } = pass;
  const select = "SELECT uid_validity FROM imap_folders WHERE folder = $1";
  const [stored] = await sql.query<{ uid_validity: string }>(select, [folder.id]);
  if (stored?.uid_validity === String(uidValidity)) return;
  if (stored) await noteDepartures(pass, folder.id);
  await sql.query(
    `INSERT INTO imap_folders (folder, tenant_id, uid_validity, owner, account, path) VALUES ($1, camel_tenant(), $2, $3, $4, $5)
     ON CONFLICT (folder) DO UPDATE SET uid_validity = $2, unstorable = '{}'`,
    [folder.id, String(uidValidity), mailbox.owner, folders.account, folder.path],
  );
}

/** Notes which linked messages have gone. One that is marked as deleted counts as gone until the mark is. */
export async function takeCensus(
  pass: Pass,
  folder: Folder,
  exists: number,
): Promise<{ linked: number[]; missing: number[] }> {
  const { imap, sql } = pass;
  const all = exists === 0 ? [] : await searchUids(imap, { all: true });
  if (all.length < Math.min(exists, imap.mailbox ? imap.mailbox.exists : exists)) {
    throw new Error(`The server listed only some of the messages in ${folder.path}.`);
  }
  const unwanted = new Set(exists === 0 ? [] : await searchUids(imap, { or: [{ deleted: true }, { draft: true }] }));
  const present = new Set(all.filter((uid) => !unwanted.has(uid)));
  const rows = await sql.query<{ uid: number; linked: boolean }>(
    `SELECT uid, true AS linked FROM imap_messages WHERE folder = $1
     UNION ALL SELECT unnest(unstorable), false FROM imap_folders WHERE folder = $1`,
    [folder.id],
  );
  const gone = rows.filter(({ uid, linked }) => linked && !present.has(uid)).map(({ uid }) => uid);
  if (gone.length > 0) await noteDepartures(pass, folder.id, gone);
  const linked = rows.filter(({ uid, linked }) => present.delete(uid) && linked).map(({ uid }) => uid);
  return { linked: linked.sort((a, b) => b - a), missing: [...present] };
}

/** Takes over what has changed since each message was last seen. Gives how many of them have links. */
export async function takeMarks(pass: Pass, folder: Folder, messages: readonly Marked[]): Promise<number> {
  if (messages.length === 0) return 0;
  const onServer = new Map(messages.map((message) => [message.uid, marksOn(message, folder)]));
  const links = await pass.sql.query<{ uid: number; mail_id: string; flags: string[] }>(
    "SELECT uid, mail_id, flags FROM imap_messages WHERE folder = $1 AND uid = ANY ($2::bigint[])",
    [folder.id, [...onServer.keys()].map(String)],
  );
  const differing = links
    .map((link) => ({ ...link, change: changeBetween(link.flags, onServer.get(link.uid) ?? []) }))
    .filter(({ change }) => !isNothing(change));
  while (differing.length > 0) {
    await pass.database.asTenant(pass.mailbox.tenantId, async (sql) => {
      for (const { uid, mail_id, change } of differing.splice(0, MAILS_AT_ONCE)) {
        const update = "UPDATE imap_messages SET flags = $3 WHERE folder = $1 AND uid = $2";
        await sql.query(update, [folder.id, uid, onServer.get(uid)]);
        await reflect(pass, sql, mail_id, () => change);
      }
    });
  }
  return links.length;
}

const queryFor = (folder: Folder): FetchQueryObject => ({ flags: true, labels: folder.role === "all" });

/** The older messages whose flags have changed. Nothing, if there is no telling. */
export async function changedSince(
  { imap }: Pass,
  folder: Folder,
  { highestModseq, uidNext }: Counters,
  mayHaveNewFlags: boolean,
): Promise<FetchMessageObject[] | undefined> {
  if (highestModseq === undefined) return mayHaveNewFlags ? undefined : [];
  return (await fetchChangedSince(imap, highestModseq, queryFor(folder)))?.filter(({ uid }) => uid < uidNext);
}

/** A message whose flags the server withholds keeps its marks. */
export async function takeAllMarks(pass: Pass, folder: Folder, linked: readonly number[]): Promise<void> {
  const { imap } = pass;
  // Exchange keeps no keywords, so one search tells all that matters.
  const unread = isExchange(imap) && linked.length > 0 ? new Set(await searchUids(imap, { seen: false })) : undefined;
  for (let start = 0; start < linked.length; start += FLAGS_AT_ONCE) {
    const uids = linked.slice(start, start + FLAGS_AT_ONCE);
    const messages = unread
      ? uids.map((uid) => ({ uid, flags: new Set(unread.has(uid) ? [] : [SEEN]) }))
      : await fetchWhatComes(imap, uids, queryFor(folder), ({ flags }) => flags !== undefined);
    await takeMarks(pass, folder, messages);
  }
}
