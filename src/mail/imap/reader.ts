/**
 * Reads one folder, and remembers enough to pass over it while nothing happens there. It is opened read-only, so reading
 * marks nothing read.
 *
 * A **survey** compares the folder with its links, and leaves a backlog of messages that have none. So whatever is missed,
 * because a pass was cut short, the server withheld it or it was marked as deleted, is asked for again.
 */
import type { FetchMessageObject } from "imapflow";
import { takeBatch } from "./download.ts";
import { fetchChangedSince, fetchWhatComes, searchUids } from "./fetch.ts";
import { type Folder, marksOn } from "./folders.ts";
import { MAILS_AT_ONCE, noteDepartures, reflect } from "./links.ts";
import { changeBetween, isNothing } from "./marks.ts";
import { checkConnection, type Pass } from "./session.ts";

const FLAGS_AT_ONCE = 2000;

/** What the server says of a folder on opening it. */
interface Counters {
  readonly uidValidity: bigint;
  readonly uidNext: number;
  readonly exists: number;
  /** Only a server with CONDSTORE counts changes to flags. */
  readonly highestModseq: bigint | undefined;
}

const isUnwanted = ({ flags }: FetchMessageObject): boolean =>
  Boolean(flags?.has("\\Deleted") || flags?.has("\\Draft"));

/** Under a new UIDVALIDITY the old UIDs mean nothing, so all of the folder's messages depart, and arrive again. */
async function checkNumbering(pass: Pass, folder: Folder, uidValidity: bigint): Promise<void> {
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
async function takeCensus(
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
async function takeMarks(pass: Pass, folder: Folder, messages: readonly FetchMessageObject[]): Promise<number> {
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

export class FolderReader {
  folder: Folder;
  /** There is reason to think that the folder has changed. */
  isDue = true;
  /** The last batch was of mail from elsewhere, and more waits. */
  isReceivingMoves = false;
  /** The server withheld something, or would not open the folder. */
  isIncomplete = false;
  isUnreadable = false;
  private surveyed: Counters | undefined;
  private backlog: number[] = [];

  constructor(folder: Folder) {
    this.folder = folder;
  }

  get hasBacklog(): boolean {
    return this.backlog.length > 0;
  }

  /** Takes the newest batch of the backlog, after a survey if the folder has changed. It leaves the folder open. */
  async read(pass: Pass): Promise<void> {
    const now = await this.open(pass);
    if (!now) return;
    const before = this.surveyed?.uidValidity === now.uidValidity ? this.surveyed : undefined;
    const isUnchanged =
      before?.uidNext === now.uidNext &&
      before.exists === now.exists &&
      (now.highestModseq === undefined ? !this.isDue : before.highestModseq === now.highestModseq);
    const isRetry = this.isDue && this.isIncomplete;
    this.isDue = false;
    try {
      if (!isUnchanged || isRetry) await this.survey(pass, now, before, isRetry);
      this.surveyed = now;
      await this.takeBacklog(pass);
    } catch (error) {
      this.isDue = this.isIncomplete = true;
      throw error;
    }
  }

  /** A folder that the server will not open holds up no other. */
  private async open(pass: Pass): Promise<Counters | undefined> {
    try {
      const opened = await pass.imap.mailboxOpen(this.folder.path, { readOnly: true });
      const { uidValidity, uidNext, exists, highestModseq } = opened;
      this.isUnreadable = false;
      return { uidValidity, uidNext, exists, highestModseq };
    } catch (error) {
      checkConnection(pass.imap);
      if (this.folder.id === pass.folders.watched?.id) throw error;
      const problem = { where: this.folder.path, reason: "The server refused to open the folder." };
      if (!this.isUnreadable) pass.report.failed.push(problem);
      this.isUnreadable = this.isIncomplete = true;
      this.isDue = false;
      this.backlog = [];
      return undefined;
    }
  }

  private async takeBacklog(pass: Pass): Promise<void> {
    const batch = this.hasBacklog ? await takeBatch(pass, this.folder, this.backlog) : undefined;
    this.backlog = batch?.left ?? [];
    this.isReceivingMoves = this.hasBacklog && batch?.recognised !== 0;
    if (batch?.withheld) this.isIncomplete = true;
    if (batch?.recognised) pass.onRecognition();
  }

  private async survey(pass: Pass, now: Counters, before: Counters | undefined, isRetry: boolean): Promise<void> {
    const { imap } = pass;
    const { folder } = this;
    const query = { flags: true, labels: folder.role === "all" };
    if (!before) await checkNumbering(pass, folder, now.uidValidity);
    const since = isRetry ? undefined : before;
    const changed =
      since?.highestModseq && now.exists > 0 ? await fetchChangedSince(imap, since.highestModseq, query) : undefined;
    if (!changed) this.isIncomplete = false;
    if (since && changed) {
      const older = changed.filter(({ uid }) => uid < since.uidNext);
      const arrived = changed.filter(({ uid }) => uid >= since.uidNext && uid < now.uidNext);
      const linked = await takeMarks(pass, folder, older);
      // Nothing has gone or come back, so the work need not grow with the folder.
      if (linked === older.length && !older.some(isUnwanted) && now.exists === since.exists + arrived.length) {
        const wanted = arrived.filter((message) => !isUnwanted(message)).map(({ uid }) => uid);
        this.backlog = [...new Set(this.backlog.concat(wanted))].sort((a, b) => a - b);
        return;
      }
    }
    const { linked, missing } = await takeCensus(pass, folder, now.exists);
    // Those that came after the folder was opened are the next survey's.
    this.backlog = missing.filter((uid) => !(uid >= now.uidNext));
    if (changed) return;
    if (linked.length > 0) await this.takeBacklog(pass);
    for (let start = 0; start < linked.length; start += FLAGS_AT_ONCE) {
      const uids = linked.slice(start, start + FLAGS_AT_ONCE);
      const fetched = await fetchWhatComes(imap, uids, query, ({ flags }) => flags !== undefined);
      await takeMarks(pass, folder, fetched);
      if (fetched.length < uids.length) this.isIncomplete = true;
    }
  }
}
