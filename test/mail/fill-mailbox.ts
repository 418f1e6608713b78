import { randomUUID } from "node:crypto";
import { insertMails } from "../../src/mail/database/insert.ts";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { prepareMail } from "../../src/mail/database/prepare.ts";
import type { Database } from "../../src/storage/index.ts";

export const TWENTY_MEGABYTES = `${"large ".repeat(12)}\n`.repeat(20e6 / 73).trim();

/** Stores one message as many mails, and gives their ids. It is parsed only once, since that is most of the time. */
export async function addCopies(database: Database, tenantId: string, address: string, message: string, count: number) {
  const prepared = await prepareMail(Buffer.from(message), {});
  const perBatch = Math.min(500, Math.ceil(1e6 / message.length));
  const ids: string[] = [];
  while (ids.length < count) {
    const arrivals = Array.from({ length: Math.min(perBatch, count - ids.length) }, () => ({
      mail: { ...prepared, digest: randomUUID(), messageId: `<${randomUUID()}@mail.example>` },
    }));
    const placed = await database.asTenant(tenantId, (sql) => insertMails(sql, mailboxOf(tenantId, address), arrivals));
    ids.push(...placed.map(({ id }) => id));
  }
  return ids;
}
