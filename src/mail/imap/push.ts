/**
 * Tells the server of changes to mails' state. Only what changed is sent, so other programs' changes stay, and each step
 * can be repeated after an interruption. A label is a keyword, a label on Gmail, and a copy in a folder of that name
 * where the server allows no keywords, as on Exchange.
 */
import type { MailState } from "../../packs/mail/store.ts";
import { searchUids } from "./fetch.ts";
import { type Folder, isGmail, isGmailsOwn } from "./folders.ts";
import { noteDepartures, reflect } from "./links.ts";
import {
  type Change,
  changeBetween,
  changed,
  folderMark,
  has,
  IN_INBOX,
  isFolderMark,
  isKeyword,
  isPlace,
  labelOf,
  marksOf,
  SEEN,
  TRASHED,
} from "./marks.ts";
import { canExpungeByUid, type Pass, succeeded } from "./session.ts";

/** New mail waits for this many. */
const MAILS_IN_A_PASS = 20;

interface Link {
  readonly folder: string;
  readonly uid: number;
  readonly flags: string[];
  readonly uid_validity: string;
}

type Copy = Omit<Link, "folder"> & { readonly folder: Folder };

const placeOf = ({ folder, uid }: Copy): string => `${folder.path}, UID ${uid}`;

/** Opens its folder for writing, and says whether that keeps new keywords. */
async function select({ imap }: Pass, { folder, uid_validity }: Copy): Promise<boolean> {
  const { mailbox: open } = imap;
  const writable = open && open.path === folder.path && !open.readOnly ? open : await imap.mailboxOpen(folder.path);
  if (String(writable.uidValidity) !== uid_validity) throw new Error(`${folder.path} was renumbered just now.`);
  return writable.permanentFlags?.has("\\*") ?? true;
}

async function storeMark(pass: Pass, copy: Copy, side: keyof Change, mark: string): Promise<boolean> {
  const store = (flag: string, useLabels = false): Promise<boolean> =>
    pass.imap[side === "added" ? "messageFlagsAdd" : "messageFlagsRemove"]([copy.uid], [flag], {
      uid: true,
      useLabels,
    });
  const label = labelOf(mark);
  // A keyword is removed as the server spells it.
  const flag = copy.flags.find((other) => isKeyword(other) && has([other], mark)) ?? mark;
  if (copy.folder.role !== "all" || mark === SEEN) return store(flag);
  if (label === undefined) return store(mark, true);
  if (isGmailsOwn(label)) return isKeyword(flag) && store(flag);
  // On Gmail too it may be a keyword.
  if (side === "removed" && isKeyword(flag)) await store(flag);
  return store(label, true);
}

/** Gives the marks that the server refused. */
async function storeMarks(pass: Pass, copy: Copy, change: Change, keepsKeywords: boolean): Promise<string[]> {
  const isStored = (mark: string): boolean =>
    mark === SEEN || (copy.folder.role === "all" ? mark !== TRASHED : keepsKeywords && isKeyword(mark));
  const done = { added: [] as string[], removed: [] as string[] };
  const refused: string[] = [];
  await select(pass, copy);
  for (const side of ["removed", "added"] as const) {
    // One at a time, so that a label which the server refuses holds up nothing else.
    for (const mark of change[side].filter(isStored)) {
      const what = mark === SEEN ? "change whether it is read" : isPlace(mark) ? "move it" : "change a label";
      (succeeded(pass, await storeMark(pass, copy, side, mark), placeOf(copy), what) ? done[side] : refused).push(mark);
    }
  }
  const marks = changed(copy.flags, {
    ...done,
    removed: done.removed.filter((mark) => !isFolderMark(mark) || copy.folder.role === "all"),
  });
  await pass.sql.query("UPDATE imap_messages SET flags = $3 WHERE folder = $1 AND uid = $2", [
    copy.folder.id,
    copy.uid,
    marks,
  ]);
  return refused;
}

/** The new copy gets its link when its folder is next read. */
async function transfer(pass: Pass, copy: Copy, how: "move" | "copy", path: string | undefined): Promise<boolean> {
  const { imap } = pass;
  if (path === undefined) {
    pass.report.failed.push({
      where: placeOf(copy),
      reason: "The server has no ordinary folder of that name, and will make none.",
    });
    return false;
  }
  await select(pass, copy);
  const args = [[copy.uid], path, { uid: true }] as [number[], string, { uid: true }];
  const canMove = imap.capabilities.has("MOVE") || canExpungeByUid(imap);
  let answer: unknown = await (how === "move" && canMove ? imap.messageMove(...args) : imap.messageCopy(...args));
  if (answer && how === "move" && !canMove)
    answer = await imap.messageFlagsAdd([copy.uid], ["\\Deleted"], { uid: true });
  if (!succeeded(pass, answer, placeOf(copy), `${how} it`)) return false;
  if (how === "move") await noteDepartures(pass, copy.folder.id, [copy.uid]);
  return true;
}

async function isThere(pass: Pass, copy: Copy): Promise<boolean> {
  await select(pass, copy);
  return (await searchUids(pass.imap, { uid: String(copy.uid), deleted: false })).length > 0;
}

/** Brings the mail into the places that it has gained, and out of those that it has lost. False if the server refuses. */
async function rearrange(pass: Pass, copies: readonly Copy[], gained: string[], lost: string[]): Promise<boolean> {
  const { imap, folders } = pass;
  const isIn = ({ folder }: Copy, marks: string[]): boolean =>
    folder.role === "inbox" ? has(marks, IN_INBOX) : folder.role === "other" && has(marks, folderMark(folder.label));
  const isMoved = gained.some(isPlace);
  const leaving = copies.filter((copy) => isIn(copy, lost) || (isMoved && copy.folder.role === "archive"));
  const staying = copies.filter((copy) => !leaving.includes(copy));
  // Those that only label it come first, while there is still a copy to make them from.
  const targets = gained.filter((mark) => !copies.some((copy) => isIn(copy, [mark])));
  let isKept = false;
  let isRefused = false;
  for (const mark of targets.toSorted((a, b) => Number(isPlace(a)) - Number(isPlace(b)))) {
    const path = mark === IN_INBOX ? "INBOX" : await folders.pathForLabel(imap, labelOf(mark) as string);
    const mover = isPlace(mark) ? leaving.shift() : undefined;
    const source = mover ?? staying[0] ?? leaving[0];
    const isDone = source !== undefined && (await transfer(pass, source, mover ? "move" : "copy", path));
    isKept ||= isDone && isPlace(mark);
    isRefused ||= !isDone && isPlace(mark);
  }
  for (const copy of isRefused ? [] : leaving) {
    for (const other of staying.filter(({ folder }) => folder.role !== "sent")) isKept ||= await isThere(pass, other);
    // A spare copy goes to Trash. Gmail would send the others after it, and what leaves the inbox belongs in the archive.
    const isSpare = isKept && !isGmail(imap) && (isMoved || copy.folder.role !== "inbox");
    const isDone = await transfer(pass, copy, "move", await folders.pathFor(imap, isSpare ? "\\Trash" : "\\Archive"));
    isKept ||= isDone;
    isRefused ||= !isDone;
  }
  return !isRefused;
}

/** False if the mail is not where its state says. */
async function pushChange(pass: Pass, copies: readonly Copy[], change: Change, wanted: string[]): Promise<boolean> {
  const [first] = copies as [Copy];
  const keepsKeywords = await select(pass, first);
  const isTrashed = has(change.added, TRASHED);
  // It goes to Trash from where it is, so that a refusal leaves it there.
  const stored = isTrashed
    ? { added: change.added.filter((mark) => !isPlace(mark)), removed: change.removed.filter((mark) => !isPlace(mark)) }
    : change;
  let isPlaced = true;
  for (const copy of copies) {
    if ((await storeMarks(pass, copy, stored, keepsKeywords)).some(isPlace)) isPlaced = false;
    if (isTrashed && !(await transfer(pass, copy, "move", await pass.folders.pathFor(pass.imap, "\\Trash"))))
      isPlaced = false;
  }
  if (isTrashed || first.folder.role === "all") return isPlaced;
  const needsFolder = (mark: string): boolean => isPlace(mark) || (isKeyword(mark) && !keepsKeywords);
  const lost = change.removed.filter((mark) => !has(wanted, mark));
  return rearrange(pass, copies, change.added.filter(needsFolder), lost);
}

/** Pushes some mails' changes, and gives how many. More remain if that is not zero. */
export async function pushChanges(pass: Pass): Promise<number> {
  const { sql, mailbox } = pass;
  const folders = new Map(pass.folders.followed.map((folder) => [folder.id, folder]));
  const mails = await sql.query<{ id: string; state: string; synced_state: string; links: Link[] }>(
    `SELECT id, state, synced_state, links FROM mail, LATERAL (
       SELECT json_agg(link) AS links FROM (
         SELECT folder, uid, flags, uid_validity FROM imap_messages JOIN imap_folders USING (folder)
         WHERE mail_id = id AND array_position($2::uuid[], folder) > 0
       ) AS link
     ) AS on_server
     WHERE owner = $1 AND synced_state IS NOT NULL AND links IS NOT NULL LIMIT ${MAILS_IN_A_PASS}`,
    [mailbox.owner, [...folders.keys()].filter(pass.isReadable)],
  );
  for (const { id, state, synced_state, links } of mails) {
    const [before, wanted] = [synced_state, state].map((text) => marksOf(JSON.parse(text) as MailState)) as [
      string[],
      string[],
    ];
    const change = changeBetween(before, wanted);
    const copies = links.map((link) => ({ ...link, folder: folders.get(link.folder) as Folder }));
    const isPlaced = await pushChange(pass, copies, change, wanted);
    await pass.database.asTenant(mailbox.tenantId, async (sql) => {
      // A run may have changed it again meanwhile.
      await sql.query("UPDATE mail SET synced_state = nullif($2, state) WHERE id = $1", [id, state]);
      if (isPlaced) return;
      const refused = change.added.filter((mark) => isPlace(mark) || mark === TRASHED);
      await reflect(pass, sql, id, (_known, marks) => ({ added: marks.flat().filter(isPlace), removed: refused }));
    });
    pass.report.pushed += 1;
  }
  return mails.length;
}
