import { type AuditFilter, AuditRow } from "../../client/schemas/audit.ts";
import type { Sql } from "../../storage/index.ts";
import type { AuditMac } from "./keys.ts";
import { readLog } from "./log.ts";

const COLUMNS = Object.keys(AuditRow.shape) as (keyof AuditRow)[];
const JSON_COLUMNS = ["decided_by", "signatures", "findings"];
const BATCH = 1000;

/** A spreadsheet runs a cell that begins like a formula, quoted or not, unless an apostrophe comes first. */
function csvCell(text: string): string {
  const inert = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

function textOf(row: AuditRow, column: keyof AuditRow): string {
  const value = row[column] ?? "";
  if (!Array.isArray(value)) return String(value);
  return JSON_COLUMNS.includes(column) ? JSON.stringify(value) : value.join(" ");
}

export const EXPORT_FORMATS = {
  ndjson: { contentType: "application/x-ndjson", header: "", line: (row: AuditRow) => `${JSON.stringify(row)}\n` },
  csv: {
    contentType: "text/csv; charset=utf-8",
    header: `${COLUMNS.join(",")}\r\n`,
    line: (row: AuditRow) => `${COLUMNS.map((column) => csvCell(textOf(row, column))).join(",")}\r\n`,
  },
} as const;

/** Every matching row, newest first. A slow reader holds one batch in memory, and no transaction open. */
export async function* exportLog(
  sql: Sql,
  mac: AuditMac,
  filter: AuditFilter,
  format: keyof typeof EXPORT_FORMATS,
): AsyncGenerator<string> {
  const { header, line } = EXPORT_FORMATS[format];
  let cursor: string | undefined;
  do {
    const page = await readLog(sql, mac, { ...filter, limit: BATCH, cursor });
    yield (cursor ? "" : header) + page.items.map(line).join("");
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}
