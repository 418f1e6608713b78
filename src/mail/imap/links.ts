/**
 * A **link** ties a message on the server to the mail that it is a copy of. This file keeps them, and changes a mail's
 * state as its copies come, change and go.
 *
 * A move looks like a deletion until the message shows up elsewhere. So a copy that goes is only noted as a **departure**,
 * to be settled once every folder has been read since. Even then the mail is only hidden, and a copy brings it back.
 */
import type { Sql } from "../../storage/database.ts";
import { takeServerChange } from "../database/state.ts";
import type { Folder } from "./folders.ts";
import { isGmail } from "./folders.ts";
import {
  type Change,
  has,
  IN_INBOX,
  IN_SENT,
  isFolderMark,
  isNothing,
  isPlace,
  marksOf,
  SEEN,
  TRASHED,
  withChange,
} from "./marks.ts";
import type { Pass } from "./session.ts";

/** For a transaction, so that it holds no mail's lock for long. */
export const MAILS_AT_ONCE = 200;

/**
 * Call it inside a transaction, once the links are up to date. A mark stays while any copy has it, except that a mail is
 * as read as the copy that changed last. Changes here that the server has yet to hear of are kept.
 */
export async function reflect(
  pass: Pass,
  sql: Sql,
  mailId: string,
  changeOf: (known: readonly string[], copies: readonly string[][]) => Change,
): Promise<void> {
  const links = await sql.query<{ flags: string[] }>("SELECT flags FROM imap_messages WHERE mail_id = $1", [mailId]);
  const copies = links.map(({ flags }) => flags);
  const differs = await takeServerChange(sql, pass.mailbox, mailId, (synced) => {
    const known = marksOf(synced);
    const { added, removed } = changeOf(known, copies);
    const news = {
      added: added.filter((mark) => mark !== IN_SENT && !has(known, mark)),
      removed: removed.filter((mark) => has(known, mark) && (mark === SEEN || !has(copies.flat(), mark))),
    };
    return isNothing(news) ? undefined : (state) => withChange(state, news);
  });
  if (differs) pass.report.pulled += 1;
}

export interface NewLink {
  readonly uid: number;
  readonly id: string;
  readonly marks: readonly string[];
  readonly identity: string | undefined;
  /** The mail was stored just now, with these marks. */
  readonly added: boolean;
}

/** Call it inside a transaction. A label that the copy lacks stays: a move can drop keywords. */
export async function addLinks(pass: Pass, sql: Sql, folder: Folder, links: readonly NewLink[]): Promise<void> {
  await sql.query(
    `WITH link AS (SELECT * FROM json_to_recordset($2) AS given (uid bigint, id uuid, marks text[], identity uuid)),
     identified AS (
       INSERT INTO imap_identities SELECT camel_tenant(), identity, id FROM link WHERE identity IS NOT NULL
       ON CONFLICT DO NOTHING
     )
     INSERT INTO imap_messages SELECT camel_tenant(), $1, uid, id, marks FROM link ON CONFLICT DO NOTHING`,
    [folder.id, JSON.stringify(links)],
  );
  for (const { id, marks } of links.filter(({ added }) => !added)) {
    await reflect(pass, sql, id, (known, copies) => {
      const formerFolders = has(known, TRASHED) ? known.filter(isFolderMark) : [];
      const inbox = has(copies.flat(), IN_SENT) ? [] : [IN_INBOX];
      return { added: marks, removed: [TRASHED, ...inbox, ...formerFolders, ...(has(marks, SEEN) ? [] : [SEEN])] };
    });
  }
}

/** With no `uids`, all of the folder's. */
export async function noteDepartures(pass: Pass, folderId: string, uids?: readonly number[]): Promise<void> {
  await pass.sql.query(
    `WITH gone AS (
       DELETE FROM imap_messages WHERE folder = $1 ${uids ? "AND uid = ANY ($3::bigint[])" : ""} RETURNING mail_id, flags
     )
     INSERT INTO imap_departures SELECT camel_tenant(), $2, mail_id, flags FROM gone`,
    [folderId, pass.folders.account, ...(uids ? [uids.map(String)] : [])],
  );
  pass.onDeparture();
}

/** Settles some of those that have waited this long, and says whether there may be more. */
export async function settleDepartures(pass: Pass, waitedSeconds: number): Promise<boolean> {
  // With All Mail hidden from IMAP, Gmail's archived mail is in no folder.
  const hidesArchive = isGmail(pass.imap) && pass.folders.watched?.role !== "all";
  return pass.database.asTenant(pass.mailbox.tenantId, async (sql) => {
    const departures = await sql.query<{ mail_id: string; flags: string[] }>(
      `DELETE FROM imap_departures
       WHERE ctid = ANY (ARRAY(
         SELECT ctid FROM imap_departures
         WHERE account = $1 AND ($2::int = 0 OR noted_at < now() - $2::int * interval '1 second') LIMIT ${MAILS_AT_ONCE}
       ))
       RETURNING mail_id, flags`,
      [pass.folders.account, waitedSeconds],
    );
    for (const { mail_id, flags } of departures) {
      await reflect(pass, sql, mail_id, (_known, copies) =>
        copies.length === 0 && !hidesArchive
          ? { added: [TRASHED], removed: [IN_INBOX] }
          : { added: [], removed: flags.filter(isPlace) },
      );
    }
    return departures.length === MAILS_AT_ONCE;
  });
}

/** The messages of a folder that was deleted, renamed or moved to Trash depart. Gives the ids of the folders that remain. */
export async function forgetLostFolders(pass: Pass): Promise<Set<string>> {
  const { sql, folders, imap, mailbox } = pass;
  await sql.query(
    `UPDATE imap_folders SET owner = $1, account = $2, path = listed.path
     FROM unnest($3::uuid[], $4::text[]) AS listed (id, path) WHERE folder = id AND account IS NULL`,
    [mailbox.owner, folders.account, [...folders.listed.keys()], [...folders.listed.values()]],
  );
  const stored = await sql.query<{ folder: string; path: string }>(
    "SELECT folder, path FROM imap_folders WHERE owner = $1 AND account = $2",
    [mailbox.owner, folders.account],
  );
  const remaining = new Set(stored.map(({ folder }) => folder));
  for (const { folder, path } of stored.filter(({ folder }) => !folders.followed.some(({ id }) => id === folder))) {
    // A listing can be incomplete, so the server must also say that there is no such folder.
    const answer =
      folders.listed.has(folder) || (await imap.status(path, { messages: true }).catch(({ code }) => code));
    if (answer !== true && answer !== "NotFound") continue;
    await noteDepartures(pass, folder);
    await sql.query("DELETE FROM imap_folders WHERE folder = $1", [folder]);
    remaining.delete(folder);
  }
  return remaining;
}
