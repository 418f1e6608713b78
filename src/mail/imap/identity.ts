/**
 * Recognises a stored mail under a new UID, so that its body is not fetched again. A Message-ID will not do, since any
 * sender can repeat one. A message's identity is the id that the server gave it, if it gives one (Gmail's `X-GM-MSGID`,
 * RFC 8474's `EMAILID`). Otherwise it is its time of receipt, its size and all of its headers, which include those that
 * the receiving server added.
 */
import { createHash } from "node:crypto";
import type { FetchMessageObject } from "imapflow";
import type { Sql } from "../../storage/database.ts";
import { uuidFrom } from "../ids.ts";
import { fetchWhatComes } from "./fetch.ts";
import type { Folder } from "./folders.ts";
import type { Pass } from "./session.ts";

/** By UID. A message whose headers the server withholds has none. */
export async function identitiesOf(pass: Pass, messages: readonly FetchMessageObject[]): Promise<Map<number, string>> {
  const unnamed = messages.filter(({ emailId }) => !emailId).map(({ uid }) => uid);
  const fetched = await fetchWhatComes(pass.imap, unnamed, { headers: true }, ({ headers }) => headers !== undefined);
  const headersOf = new Map(fetched.map(({ uid, headers }) => [uid, headers]));
  const identities = new Map<number, string>();
  for (const { uid, emailId, internalDate, size } of messages) {
    const headers = headersOf.get(uid);
    const hash = headers?.length && createHash("sha256").update(headers).digest("hex");
    const facts = emailId ?? (hash && `${Number(internalDate)} ${size} ${hash}`);
    if (facts) identities.set(uid, uuidFrom(`${pass.folders.account} ${facts}`));
  }
  return identities;
}

export interface Recognised {
  readonly id: string;
  readonly own: boolean;
  /** A run has moved or labelled it. */
  readonly organised: boolean;
}

/** By identity. A look-alike of a message that is still in this folder is another message, and so is one of two. */
export async function recognise(
  sql: Sql,
  folder: Folder,
  identities: readonly string[],
): Promise<Map<string, Recognised>> {
  const rows = await sql.query<Recognised & { identity: string }>(
    `SELECT identity, id, own, strpos(state, '"labelsDecision":') > 0 AS organised
     FROM unnest($1::uuid[]) AS given (identity),
       LATERAL (SELECT array_agg(mail_id) AS ids FROM imap_identities WHERE identity = given.identity) AS known,
       LATERAL (SELECT id, own, state FROM mail WHERE id = ids[1] OFFSET 0) AS found
     WHERE cardinality(ids) = 1 AND $2::uuid <> ALL (ARRAY(SELECT folder FROM imap_messages WHERE mail_id = id))`,
    [identities, folder.id],
  );
  const isRepeated = (identity: string): boolean => identities.indexOf(identity) !== identities.lastIndexOf(identity);
  return new Map(rows.filter(({ identity }) => !isRepeated(identity)).map((row) => [row.identity, row]));
}
