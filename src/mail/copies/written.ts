/** Looks up the sent mails and drafts that a message may have come from. Their keys are made when first needed. */

import type { WrittenMail } from "../../packs/mail/store.ts";
import type { Sql } from "../../storage/database.ts";
import { batchesOf } from "../batches.ts";
import type { Mailbox } from "../database/keys.ts";
import { plainTextOf } from "../out/body.ts";
import type { Message } from "../out/compose.ts";
import { COMPARED_CHARACTERS, headingKey, type Likeness, likenessOf, textKey } from "./likeness.ts";

export interface Written {
  readonly id: string;
  readonly message: Message;
  readonly written: WrittenMail;
}

type Row = Readonly<Record<"id" | "message" | "written", string>>;

const writtenOf = ({ id, message, written }: Row): Written => ({
  id,
  message: JSON.parse(message),
  written: JSON.parse(written),
});

/** The mails for which `condition` holds, a few megabytes at a time. */
async function* inBatches(
  sql: Sql,
  owner: string,
  table: string,
  condition: string,
): AsyncGenerator<(Message & { id: string })[]> {
  const sizes = await sql.query<{ id: string; size: number }>(
    `SELECT id, octet_length(message) AS size FROM ${table} WHERE owner = $1 AND ${condition}`,
    [owner],
  );
  for await (const batch of batchesOf(sizes)) {
    const ids = batch.map(({ id }) => id);
    const rows = await sql.query<Row>(`SELECT id, message FROM ${table} WHERE id = ANY ($1::uuid[])`, [ids]);
    yield rows.map(({ id, message }) => ({ ...JSON.parse(message), id }));
  }
}

/** False if no run has sent anything from this mailbox. */
export async function indexSentMail(sql: Sql, { owner }: Mailbox): Promise<boolean> {
  for await (const mails of inBatches(sql, owner, "outbox", "text_key IS NULL")) {
    await sql.query(
      `UPDATE outbox SET text_key = given.text, heading_key = given.heading
       FROM unnest($1::uuid[], $2::text[], $3::text[]) AS given (id, text, heading) WHERE outbox.id = given.id`,
      [
        mails.map(({ id }) => id),
        mails.map((mail) => textKey(owner, { ...mail, body: plainTextOf(mail) })),
        mails.map((mail) => headingKey(owner, mail, mail.date)),
      ],
    );
  }
  return (await sql.query("SELECT 1 FROM outbox WHERE owner = $1 LIMIT 1", [owner])).length > 0;
}

export interface Wanted {
  readonly ids: readonly string[];
  readonly text: string;
  readonly heading: string;
}

export interface SentMail extends Written {
  readonly sameText: boolean;
  /** The message has its id, or its subject, recipients and date. */
  readonly claimed: boolean;
}

/** A job can send one text to many, so the likeliest come first, and only a few. */
export async function findSentMail(sql: Sql, { owner }: Mailbox, { ids, text, heading }: Wanted): Promise<SentMail[]> {
  const rows = await sql.query<Row & { same_text: boolean; claimed: boolean }>(
    `SELECT id, message, written, text_key = $3 AS same_text, id = ANY ($2::uuid[]) OR heading_key = $4 AS claimed
     FROM outbox JOIN mail USING (id)
     WHERE (id = ANY ($2::uuid[]) OR text_key = $3 OR heading_key = $4) AND outbox.owner IS NOT DISTINCT FROM $1
     ORDER BY id = ANY ($2::uuid[]) DESC, heading_key = $4 DESC, text_key = $3 DESC, uploaded, created_at DESC LIMIT 8`,
    [owner, ids, text, heading],
  );
  return rows.map((row) => ({ ...writtenOf(row), sameText: row.same_text, claimed: row.claimed }));
}

export async function likenessesOfDrafts(sql: Sql, { owner }: Mailbox): Promise<(Likeness & { id: string })[]> {
  for await (const drafts of inBatches(sql, owner, "drafts", "likeness IS NULL")) {
    const likenesses = drafts.map((draft) =>
      JSON.stringify(likenessOf(owner, draft, draft.date, COMPARED_CHARACTERS.draft)),
    );
    await sql.query(
      `UPDATE drafts SET likeness = given.likeness
       FROM unnest($1::uuid[], $2::text[]) AS given (id, likeness) WHERE drafts.id = given.id`,
      [drafts.map(({ id }) => id), likenesses],
    );
  }
  const rows = await sql.query<{ id: string; likeness: string }>(
    "SELECT id, likeness FROM drafts WHERE owner = $1 AND likeness IS NOT NULL",
    [owner],
  );
  return rows.map(({ id, likeness }) => ({ ...JSON.parse(likeness), id }));
}

/** The user has sent these from their mail program, so no plan may send them again. */
export async function removeSentDrafts(sql: Sql, ids: readonly string[]): Promise<void> {
  if (ids.length > 0) await sql.query("UPDATE drafts SET removed = true WHERE id = ANY ($1::uuid[])", [ids]);
}

export async function labelsOfDrafts(sql: Sql, ids: readonly string[]): Promise<WrittenMail[]> {
  if (ids.length === 0) return [];
  const rows = await sql.query<Row>("SELECT written FROM drafts WHERE id = ANY ($1::uuid[])", [ids]);
  return rows.map(({ written }) => JSON.parse(written));
}
