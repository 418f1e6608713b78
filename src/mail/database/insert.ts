/** Stores messages that come from outside, a batch in a few statements. */

import { randomUUID } from "node:crypto";
import type { MailState } from "../../packs/mail/store.ts";
import type { Sql } from "../../storage/database.ts";
import { findOrigins, type Origin } from "../copies/origins.ts";
import { lineageOf, Threads } from "../threads.ts";
import { countArrival } from "./arrivals.ts";
import { seedContacts } from "./contacts.ts";
import { insertFiles } from "./files.ts";
import { type Mailbox, scopedId } from "./keys.ts";
import type { PreparedMail } from "./prepare.ts";
import { valuesOf } from "./rows.ts";
import { indexLabels } from "./state.ts";
import { mailboxTerm } from "./terms.ts";

export interface Arrival {
  readonly mail: PreparedMail;
  /** Default: unread unless it is the user's own, with no labels. */
  readonly state?: MailState;
  readonly sample?: boolean;
}

export interface Placed {
  readonly id: string;
  /** False if the mailbox already had it. */
  readonly added: boolean;
}

type NewMail = Arrival & { readonly id: string };

/** The ids of those that the mailbox already has, by digest. */
async function findKnown(sql: Sql, mailbox: Mailbox, mails: readonly PreparedMail[]): Promise<Map<string, string>> {
  const rows = await sql.query<{ digest: string; id: string | null }>(
    `SELECT digest, (SELECT id FROM mail WHERE digest = given.digest AND owner IS NOT DISTINCT FROM $1)
     FROM unnest($2::text[]) AS given (digest)`,
    [mailbox.owner, mails.map((mail) => mail.digest)],
  );
  return new Map(rows.flatMap(({ digest, id }) => (id ? [[digest, id]] : [])));
}

async function assignThreads(sql: Sql, mailbox: Mailbox, mails: readonly NewMail[]): Promise<string[]> {
  const lineages = mails.map(({ mail }) => lineageOf(mail).map((messageId) => scopedId(mailbox, messageId)));
  const keys = [...new Set(lineages.flat())];
  const rows = await sql.query<{ key: string; thread_id: string | null }>(
    "SELECT key, (SELECT thread_id FROM mail_threads WHERE key = given.key) FROM unnest($1::uuid[]) AS given (key)",
    [keys],
  );
  const threads = new Threads(rows.flatMap(({ key, thread_id }) => (thread_id ? [[key, thread_id] as const] : [])));
  for (const [index, { id }] of mails.entries()) threads.add(id, lineages[index] ?? []);
  for (const merged of threads.merged.keys()) {
    await sql.query(
      `WITH links AS (UPDATE mail_threads SET thread_id = $2 WHERE thread_id = $1)
       UPDATE mail SET thread_id = $2 WHERE thread_id = $1`,
      [merged, threads.current(merged)],
    );
  }
  const newKeys = rows.filter((row) => !row.thread_id).map((row) => row.key);
  await sql.query(
    `INSERT INTO mail_threads (key, thread_id, tenant_id)
     SELECT *, camel_tenant() FROM unnest($1::uuid[], $2::uuid[]) ON CONFLICT DO NOTHING`,
    [newKeys, newKeys.map((key) => threads.ofMessage(key))],
  );
  return mails.map(({ id }, index) => threads.ofMail(id, lineages[index] ?? []));
}

async function insertNew(sql: Sql, mailbox: Mailbox, mails: readonly NewMail[]): Promise<void> {
  const { tenantId, owner } = mailbox;
  const threadIds = await assignThreads(sql, mailbox, mails);
  const rows = mails.map(({ id, mail, sample = false, state: given }, index) => {
    const state = given ?? { unread: !mail.own, archived: false, labels: [] };
    const identity = [id, tenantId, owner, threadIds[index], mail.digest, mail.messageId, lineageOf(mail).join(" ")];
    const facts = [mail.date, mail.own, mail.authenticated, sample];
    return [...identity, ...facts, state.unread, JSON.stringify(state), mail.content];
  });
  const [values, mailParameters] = valuesOf(rows);
  await sql.query(
    `WITH stored AS (
       INSERT INTO mail (id, tenant_id, owner, thread_id, digest, message_id, lineage,
                         received_at, own, authenticated, sample, unread, state, content) VALUES ${values}
       RETURNING id, own
     )
     SELECT camel_announce_mail($${mailParameters.length + 1}, array_agg(id)) FROM stored WHERE NOT own HAVING count(*) > 0`,
    [...mailParameters, mailbox.address],
  );
  const [terms, parameters] = valuesOf(mails.map(({ id, mail }) => [id, mail.terms, mail.unindexed]));
  await sql.query(
    `INSERT INTO mail_terms (mail_id, tenant_id, terms, unindexed)
     SELECT id::uuid, camel_tenant(), string_to_array(terms, ' ') || $${parameters.length + 1}::text, unindexed
     FROM (VALUES ${terms}) AS given (id, terms, unindexed)`,
    [...parameters, mailboxTerm(mailbox)],
  );
  await insertFiles(
    sql,
    mailbox.tenantId,
    mails.map(({ id, mail }) => ({ id, files: mail.files, packedHtml: mail.packedHtml })),
  );
  await indexLabels(
    sql,
    mailbox,
    mails.flatMap(({ id, state }) => state?.labels.map(({ name }) => ({ id, name })) ?? []),
  );
}

async function recordOrigin(sql: Sql, mailbox: Mailbox, { id, mail }: NewMail, origin: Origin): Promise<void> {
  const { sameAs, written, filed } = origin;
  if (filed) await sql.query("UPDATE outbox SET uploaded = true WHERE id = $1", [filed]);
  if (sameAs?.id !== id) {
    await sql.query("UPDATE mail SET written = $2 WHERE id = $1 AND written IS NULL", [id, JSON.stringify(written)]);
  } else if (mail.authenticated) {
    // The server may show this very copy in other folders, and replies will name the Message-ID that it gave it.
    await sql.query(
      `UPDATE mail SET digest = $2
       WHERE id = $1 AND digest IS NULL AND NOT EXISTS (SELECT FROM mail WHERE digest = $2 AND owner = $3)`,
      [id, mail.digest, mailbox.owner],
    );
    await assignThreads(sql, mailbox, [{ id, mail: { ...mail, references: [sameAs.messageId] } }]);
  }
}

/** One digest means the same headers. A quote inside a JSON string is escaped, so no text can hold the mark. */
async function addLaterFields(
  sql: Sql,
  stored: ReadonlyMap<string, string>,
  copies: readonly PreparedMail[],
): Promise<void> {
  if (copies.length === 0) return;
  await sql.query(
    `UPDATE mail SET content = left(content, -1) || ',' || substr(($2::text[])[array_position($1::uuid[], id)], 2), needs_indexing = true
     WHERE id = ANY ($1::uuid[]) AND written IS NULL AND strpos(coalesce(content_without_body, content), ',"automatic":') = 0`,
    [copies.map(({ digest }) => stored.get(digest)), copies.map(({ laterFields }) => laterFields)],
  );
}

/**
 * Call it inside a transaction. A second copy can show whether a mail is authenticated or the user's own, and give
 * fields that an older version did not keep.
 * A mail that a run wrote keeps its labels, however it comes back.
 */
export async function insertMails(sql: Sql, mailbox: Mailbox, arrivals: readonly Arrival[]): Promise<Placed[]> {
  // Two writers at once would each miss the other's duplicates and threads.
  await sql.query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [mailboxTerm(mailbox)]);
  const mails = arrivals.map(({ mail }) => mail);
  const known = await findKnown(sql, mailbox, mails);
  await addLaterFields(
    sql,
    known,
    mails.filter(({ digest }) => known.has(digest)),
  );
  const origins = await findOrigins(sql, mailbox, mails);
  const fresh: NewMail[] = [];
  const vouched: { id: string; own: boolean }[] = [];
  const placed = arrivals.map((arrival): Placed => {
    const { digest, authenticated, own } = arrival.mail;
    const existing = known.get(digest) ?? origins.get(arrival.mail)?.sameAs?.id;
    if (existing && authenticated) vouched.push({ id: existing, own });
    if (existing) return { id: existing, added: false };
    const id = randomUUID();
    known.set(digest, id);
    fresh.push({ ...arrival, id });
    return { id, added: true };
  });
  if (fresh.length > 0) await insertNew(sql, mailbox, fresh);
  for (const [index, mail] of mails.entries()) {
    const origin = origins.get(mail);
    if (origin) await recordOrigin(sql, mailbox, { id: (placed[index] as Placed).id, mail }, origin);
  }
  for (const { digest, authenticated } of mails.filter(({ misfiled }) => misfiled)) {
    await sql.query(
      `UPDATE mail SET own = false, authenticated = $3
       WHERE digest = $1 AND owner = $2 AND own AND NOT EXISTS (SELECT FROM outbox WHERE id = mail.id)`,
      [digest, mailbox.owner, authenticated],
    );
  }
  if (vouched.length > 0) {
    await sql.query(
      `UPDATE mail SET authenticated = true, own = own OR id = ANY ($2::uuid[])
       WHERE id = ANY ($1::uuid[]) AND (NOT authenticated OR NOT own AND id = ANY ($2::uuid[]))`,
      [vouched.map(({ id }) => id), vouched.filter(({ own }) => own).map(({ id }) => id)],
    );
  }
  const byHand = arrivals.filter(({ mail, sample }) => !sample && !origins.has(mail) && !mail.clues.byRun);
  await seedContacts(
    sql,
    mailbox,
    byHand.map(({ mail }) => mail),
  );
  if (mails.some(({ authenticated, own }) => authenticated && !own)) await countArrival(sql, mailbox);
  return placed;
}
