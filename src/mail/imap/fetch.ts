/** Reading from a server that may fail on one message: Gmail then answers NO to the whole FETCH, and Exchange OK without it. */
import type { FetchMessageObject, FetchQueryObject, ImapFlow, SearchObject } from "imapflow";
import { checkConnection, type ImapFault, isThrottling } from "./session.ts";

/** Servers limit the length of a command, some to 8,000 bytes. */
const UIDS_AT_ONCE = 500;

/** The connection ended during a FETCH. `uids` are the messages that had not come, of which one may be the cause. */
export class HungUpError extends Error {
  readonly uids: readonly number[];

  constructor(uids: readonly number[]) {
    super("The connection was lost.");
    this.uids = uids;
  }
}

/** In ascending order. */
export async function searchUids(imap: ImapFlow, query: SearchObject): Promise<number[]> {
  const uids = await imap.search(query, { uid: true });
  if (uids) return uids.sort((a, b) => a - b);
  checkConnection(imap);
  throw new Error("The server refused to list a folder's messages.");
}

/**
 * Those of the messages that the server hands over, in the order of `uids`. What is missing from an answer is asked for
 * again in halves, so that one bad message holds up no other. `isWhole` tells an answer from news of a message's flags,
 * which a server may slip in.
 */
export async function fetchWhatComes(
  imap: ImapFlow,
  uids: readonly number[],
  query: FetchQueryObject,
  isWhole: (message: FetchMessageObject) => boolean,
): Promise<FetchMessageObject[]> {
  const fetched = new Map<number, FetchMessageObject>();

  async function ask(some: number[]): Promise<void> {
    if (some.length === 0) return;
    try {
      for await (const message of imap.fetch(some, query, { uid: true })) {
        if (isWhole(message)) fetched.set(message.uid, message);
      }
    } catch (error) {
      if (isThrottling(error as ImapFault)) throw error;
      if (!imap.usable) throw new HungUpError(some.filter((uid) => !fetched.has(uid)));
      if (!(error as ImapFault).responseStatus) throw error;
    }
    const missing = some.filter((uid) => !fetched.has(uid));
    if (missing.length > 0) checkConnection(imap);
    if (some.length === 1) return;
    await askInParts(missing, Math.min(Math.ceil(missing.length / 2), UIDS_AT_ONCE));
  }

  async function askInParts(all: readonly number[], size: number): Promise<void> {
    for (let start = 0; start < all.length; start += size) await ask(all.slice(start, start + size));
  }

  await askInParts(uids, UIDS_AT_ONCE);
  return uids.flatMap((uid) => fetched.get(uid) ?? []);
}

/** The messages that have come or changed since CONDSTORE's counter stood there. Nothing, if the server will not say. */
export async function fetchChangedSince(
  imap: ImapFlow,
  changedSince: bigint,
  query: FetchQueryObject,
): Promise<FetchMessageObject[] | undefined> {
  const messages = await imap.fetchAll("1:*", query, { uid: true, changedSince }).catch(() => undefined);
  if (!messages) checkConnection(imap);
  const whole = messages?.filter(({ uid, flags, labels }) => uid && flags && (labels || !query.labels));
  return whole && [...new Map(whole.map((message) => [message.uid, message])).values()];
}
