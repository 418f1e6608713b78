/**
 * Drafts in the database. A row's message never changes: a change adds a row for the same draft, and marks the last one as
 * removed. Removed rows stay, since the user may yet send the copy in their mail program, which must get its labels back.
 */
import type { Draft, OutgoingMail } from "../../packs/mail/store.ts";
import type { Sql } from "../../storage/database.ts";
import { ToolError } from "../../tools/tool.ts";
import { isUuid } from "../ids.ts";
import type { Message } from "../out/compose.ts";

const ONE_DRAFT = "owner = $1 AND coalesce(revises, id) = $2";

export async function findDrafts(sql: Sql, owner: string, id?: string): Promise<Draft[]> {
  if (id !== undefined && !isUuid(id)) return [];
  const rows = await sql.query<{ id: string; message: string; written: string; arguments: string | null }>(
    `SELECT coalesce(revises, id) AS id, message, written, arguments FROM drafts
     WHERE owner = $1 AND NOT removed AND coalesce(coalesce(revises, id) = $2, true) ORDER BY created_at DESC, drafts.id`,
    [owner, id ?? null],
  );
  return rows.map((row) => ({
    ...JSON.parse(row.message),
    id: row.id,
    written: JSON.parse(row.written),
    arguments: row.arguments === null ? undefined : JSON.parse(row.arguments),
  }));
}

export async function deleteDraft(sql: Sql, owner: string, id: string): Promise<void> {
  if (isUuid(id)) await sql.query(`UPDATE drafts SET removed = true WHERE ${ONE_DRAFT} AND NOT removed`, [owner, id]);
}

/** Removes a draft for the revision or the sent mail that takes its place. Of two runs that try at once, one fails. */
export async function supersedeDraft(sql: Sql, owner: string, id: string, successor: string): Promise<void> {
  const key = [owner, id, successor];
  if ((await sql.query(`SELECT FROM drafts WHERE ${ONE_DRAFT} AND successor = $3`, key)).length > 0) return;
  const removed = await sql.query(
    `UPDATE drafts SET removed = true, successor = $3 WHERE ${ONE_DRAFT} AND NOT removed RETURNING id`,
    key,
  );
  if (removed.length === 0) throw new ToolError("There is no such draft.");
}

/** For a draft whose mail was refused. */
export async function restoreDraft(sql: Sql, owner: string, id: string, successor: string): Promise<void> {
  await sql.query(`UPDATE drafts SET removed = false WHERE ${ONE_DRAFT} AND successor = $3`, [owner, id, successor]);
}

export async function insertDraft(
  sql: Sql,
  owner: string,
  id: string,
  message: Message,
  mail: OutgoingMail,
): Promise<void> {
  const kept = mail.arguments ? JSON.stringify(mail.arguments) : null;
  await sql.query(
    `INSERT INTO drafts (id, tenant_id, owner, message, written, arguments, revises)
     VALUES ($1, camel_tenant(), $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
    [id, owner, JSON.stringify(message), JSON.stringify(mail.written), kept, mail.draftId ?? null],
  );
}
