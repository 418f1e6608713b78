/** Takes in messages that the database has no link to. Only those that it does not recognise are fetched whole. */
import type { FetchMessageObject } from "imapflow";
import pLimit from "p-limit";
import { MAX_MESSAGE_BYTES } from "../../packs/mail/store.ts";
import { batchesOf } from "../batches.ts";
import { type Arrival, insertMails, type Placed } from "../database/insert.ts";
import { BadMailError, problemOf, tooLarge } from "../errors.ts";
import { prepareSafely } from "../heavy/prepare.ts";
import { LIGHT_BYTES } from "../heavy/subprocess.ts";
import { fetchWhatComes, HungUpError } from "./fetch.ts";
import { type Folder, marksOn } from "./folders.ts";
import { identitiesOf, recognise } from "./identity.ts";
import { addLinks, type NewLink } from "./links.ts";
import { has, IN_SENT, withChange } from "./marks.ts";
import type { Pass } from "./session.ts";

/** New mail waits for one batch at most. */
const UIDS_IN_A_BATCH = 100;
/** For all accounts together, so that many first syncs fit in memory. Small batches do not wait. */
const whenThereIsRoom = pLimit(8);

interface Taken {
  /** Stored, linked, or never to be stored. */
  readonly done: number[];
  /** Not tried yet, since the batch was full. */
  readonly postponed: number[];
  /** How many were mails that the database had already. */
  recognised: number;
}

async function passOver(pass: Pass, folder: Folder, uid: number, taken: Taken, error?: BadMailError): Promise<void> {
  if (error) pass.report.failed.push(problemOf(`${folder.path}, UID ${uid}`, error));
  const text = "UPDATE imap_folders SET unstorable = unstorable || $2::bigint WHERE folder = $1";
  await pass.sql.query(text, [folder.id, String(uid)]);
  taken.done.push(uid);
}

type Download = Arrival & { readonly uid: number };

async function download(
  pass: Pass,
  folder: Folder,
  wanted: readonly FetchMessageObject[],
  taken: Taken,
): Promise<Download[]> {
  const described = new Map(wanted.map((message) => [message.uid, message]));
  // Exchange may answer with no text for a message that has some.
  const isWhole = ({ uid, source }: FetchMessageObject): boolean =>
    Boolean(source?.length) || described.get(uid)?.size === 0;
  const downloads: Download[] = [];
  for (const { uid, source } of await fetchWhatComes(pass.imap, [...described.keys()], { source: true }, isWhole)) {
    const message = described.get(uid) as FetchMessageObject;
    const marks = marksOn(message, folder);
    const own = has(marks, IN_SENT);
    const receivedAt = message.internalDate instanceof Date ? message.internalDate : undefined;
    try {
      const mail = await prepareSafely(source || Buffer.alloc(0), { authservId: pass.authservId, own, receivedAt });
      const state = withChange({ unread: true, archived: !own, labels: [] }, { added: marks, removed: [] });
      downloads.push({ uid, mail, state });
    } catch (error) {
      // Such as a process that could not be started.
      if (!(error instanceof BadMailError)) throw error;
      await passOver(pass, folder, uid, taken, error);
    }
  }
  return downloads;
}

async function store(pass: Pass, folder: Folder, messages: readonly FetchMessageObject[], taken: Taken): Promise<void> {
  const identities = await identitiesOf(pass, messages);
  const known = await recognise(pass.sql, folder, [...identities.values()]);
  const placed = new Map<number, Placed>();
  for (const message of messages) {
    const mail = known.get(identities.get(message.uid) ?? "");
    // Only its headers show whether a copy in Sent makes it the user's own. Where a run may have put it, nothing does.
    const mayBecomeOwn = mail && has(marksOn(message, folder), IN_SENT) && !mail.own && !mail.organised;
    if (mail && !mayBecomeOwn) placed.set(message.uid, { id: mail.id, added: false });
  }
  const unknown = messages.filter(({ uid }) => !placed.has(uid));
  const downloads = await download(pass, folder, unknown, taken);
  await pass.database.asTenant(pass.mailbox.tenantId, async (sql) => {
    const inserted = await insertMails(sql, pass.mailbox, downloads);
    for (const [index, { uid }] of downloads.entries()) placed.set(uid, inserted[index] as Placed);
    const links = messages.flatMap((message): NewLink[] => {
      const { uid } = message;
      const mail = placed.get(uid);
      return mail ? [{ ...mail, uid, marks: marksOn(message, folder), identity: identities.get(uid) }] : [];
    });
    await addLinks(pass, sql, folder, links);
  });
  for (const [uid, { added }] of placed) {
    taken.done.push(uid);
    if (added) pass.report.received += 1;
    else taken.recognised += 1;
  }
}

async function takeNewest(pass: Pass, folder: Folder, uids: readonly number[], taken: Taken): Promise<void> {
  const query = { size: true, flags: true, internalDate: true, labels: folder.role === "all" };
  const storable: FetchMessageObject[] = [];
  for (const message of await fetchWhatComes(pass.imap, uids, query, ({ size }) => size !== undefined)) {
    const { uid, size = 0, labels } = message;
    if (size > MAX_MESSAGE_BYTES) await passOver(pass, folder, uid, taken, tooLarge());
    else if (labels?.has("\\Draft")) await passOver(pass, folder, uid, taken);
    else storable.unshift(message);
  }
  const { value: batch = [] }: { value?: FetchMessageObject[] } = await batchesOf(storable).next();
  taken.postponed.push(...storable.slice(batch.length).map(({ uid }) => uid));
  if (batch.length === 0) return;
  const work = (): Promise<void> => store(pass, folder, batch.toReversed(), taken);
  await (batch.reduce((bytes, { size = 0 }) => bytes + size, 0) > LIGHT_BYTES ? whenThereIsRoom(work) : work());
}

/**
 * Takes one batch from the end of `missing`, which is in ascending order, and so the newest. The folder must be open.
 * What the server withholds is reported.
 */
export async function takeBatch(
  pass: Pass,
  folder: Folder,
  missing: readonly number[],
): Promise<{ readonly left: number[]; readonly withheld: number[]; readonly recognised: number }> {
  const keyOf = (uid: number): string => `${folder.id} ${uid}`;
  const hangUpsAt = (uid: number): number => pass.hangUps.get(keyOf(uid)) ?? 0;
  // Those that were on their way when the server hung up are asked for one by one, which shows the one at fault.
  const uids = missing.slice(missing.slice(-UIDS_IN_A_BATCH).some(hangUpsAt) ? -1 : -UIDS_IN_A_BATCH);
  const taken: Taken = { done: [], postponed: [], recognised: 0 };
  try {
    await takeNewest(
      pass,
      folder,
      uids.filter((uid) => hangUpsAt(uid) < 2),
      taken,
    );
  } catch (error) {
    for (const uid of error instanceof HungUpError ? error.uids : []) pass.hangUps.set(keyOf(uid), hangUpsAt(uid) + 1);
    throw error;
  }
  const withheld = uids.filter((uid) => !taken.done.includes(uid) && !taken.postponed.includes(uid));
  const reason = "The server did not hand it over. It will be asked for again.";
  for (const uid of withheld) pass.report.failed.push({ where: `${folder.path}, UID ${uid}`, reason });
  const left = missing.slice(0, -uids.length).concat(taken.postponed.toReversed());
  return { left, withheld, recognised: taken.recognised };
}
