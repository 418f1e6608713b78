/** The contents of attachments, and a mail's HTML, which is kept like one but is in no list of them. */
import { promisify } from "node:util";
import { deflateSync, inflate } from "node:zlib";
import type { AttachedFrom, OutgoingMail } from "../../packs/mail/store.ts";
import type { Sql } from "../../storage/database.ts";
import { ToolError } from "../../tools/tool.ts";
import { batchesOf } from "../batches.ts";
import { originalHtml } from "../out/original-html.ts";
import type { AttachedFile } from "../parse/content.ts";
import { ONE_MAIL, valuesOf } from "./rows.ts";

const PIECE_BYTES = 2 ** 20;
const HTML_INDEX = -1;

/** The table compresses nothing. */
export const packHtml = (html: string): Buffer => deflateSync(html, { level: 1 });

type WithFiles = { readonly id: string; readonly files: readonly AttachedFile[]; readonly packedHtml?: Buffer };

function* piecesOf(tenantId: string, mails: readonly WithFiles[]): Generator<{ size: number; row: unknown[] }> {
  for (const { id, files, packedHtml } of mails) {
    const html = packedHtml ? [[HTML_INDEX, { content: packedHtml }] as const] : [];
    for (const [index, { content, ...about }] of [...html, ...files.entries()]) {
      for (let piece = 0; piece === 0 || piece * PIECE_BYTES < content.length; piece += 1) {
        const bytes = content.subarray(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES);
        yield { size: bytes.length, row: [tenantId, id, index, piece, JSON.stringify(about), bytes] };
      }
    }
  }
}

export async function insertFiles(sql: Sql, tenantId: string, mails: readonly WithFiles[]): Promise<void> {
  for await (const batch of batchesOf(piecesOf(tenantId, mails))) {
    const [values, parameters] = valuesOf(batch.map(({ row }) => row));
    await sql.query(
      `INSERT INTO mail_attachments (tenant_id, mail_id, index, piece, about, content) VALUES ${values}`,
      parameters,
    );
  }
}

/** A mail's attachments, or only the one at `index`. */
export async function loadFiles(sql: Sql, owner: string, id: string, index?: number): Promise<AttachedFile[]> {
  const rows = await sql.query<{ index: number; piece: number; about: string; content: Buffer }>(
    `SELECT index, piece, about, content FROM mail_attachments
     WHERE mail_id = (SELECT coalesce(attachments_of, id) FROM mail WHERE ${ONE_MAIL}) AND coalesce(index = $3, index >= 0)
     ORDER BY index, piece`,
    [id, owner, index ?? null],
  );
  const contentAt = (at: number): Buffer => Buffer.concat(rows.flatMap((row) => (row.index === at ? row.content : [])));
  return rows
    .filter((row) => row.piece === 0)
    .map((row) => ({ ...JSON.parse(row.about), content: contentAt(row.index) }));
}

/** A sent mail gets a copy of its one file, so that it does not depend on the mail that the file came from. */
export async function copyFile(sql: Sql, owner: string, { id, index }: AttachedFrom, sentId: string): Promise<void> {
  await sql.query(
    `INSERT INTO mail_attachments (tenant_id, mail_id, index, piece, about, content)
     SELECT tenant_id, $4, 0, piece, about, content FROM mail_attachments
     WHERE mail_id = (SELECT coalesce(attachments_of, id) FROM mail WHERE ${ONE_MAIL}) AND index = $3
     ON CONFLICT DO NOTHING`,
    [id, owner, index, sentId],
  );
  const copied = await sql.query("SELECT FROM mail_attachments WHERE mail_id = $1 LIMIT 1", [sentId]);
  if (copied.length === 0) throw new ToolError("There is no such attachment.");
}

async function filesOfForward(sql: Sql, owner: string, id: string): Promise<AttachedFile[]> {
  const files = await loadFiles(sql, owner, id);
  const [packed] = await loadFiles(sql, owner, id, HTML_INDEX);
  return packed ? [...files, originalHtml(String(await promisify(inflate)(packed.content)), files)] : files;
}

/** The files of the sent mail or the draft `id`. */
export async function filesSentWith(
  sql: Sql,
  owner: string,
  id: string,
  { forwards, attaches }: Pick<OutgoingMail, "forwards" | "attaches">,
): Promise<AttachedFile[]> {
  if (forwards) return filesOfForward(sql, owner, forwards);
  if (!attaches) return [];
  const copied = await loadFiles(sql, owner, id);
  return copied.length > 0 ? copied : loadFiles(sql, owner, attaches.id, attaches.index);
}
