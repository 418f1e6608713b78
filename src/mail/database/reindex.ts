/**
 * Brings the index of older mail up to date. A migration only marks that mail, so that start-up is quick. The service
 * then works through it, and a search that needs the index first finishes its own mailbox, so none misses a mail.
 */
import { setImmediate } from "node:timers/promises";
import type { Database, Sql, Storage } from "../../storage/index.ts";
import { batchesOf } from "../batches.ts";
import type { Mailbox } from "./keys.ts";
import { valuesOf } from "./rows.ts";
import { mailboxTerm, termsOfMail } from "./terms.ts";

type Owned = Pick<Mailbox, "tenantId" | "owner">;

export const ANY_TO_INDEX = "SELECT FROM mail WHERE owner = $1 AND needs_indexing LIMIT 1";

/** The mails at the head of the queue, as many as one transaction should hold. */
async function nextBatch(sql: Sql, { owner }: Owned): Promise<string[]> {
  const rows = await sql.query<{ id: string; size: number }>(
    "SELECT id, octet_length(content) AS size FROM mail WHERE owner = $1 AND needs_indexing LIMIT 200",
    [owner],
  );
  const { value: batch = [] } = await batchesOf(rows).next();
  return batch.map(({ id }: { id: string }) => id);
}

/** False if nothing was left to do. */
async function indexBatch(sql: Sql, mailbox: Owned): Promise<boolean> {
  // The lock of insert.ts. Whoever waits for it goes on from where the other stopped.
  await sql.query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0)), set_config('enable_seqscan', 'off', true)", [
    mailboxTerm(mailbox),
  ]);
  const ids = await nextBatch(sql, mailbox);
  if (ids.length === 0) return false;
  const mails = await sql.query<{ id: string; content: string }>(
    "UPDATE mail SET needs_indexing = false WHERE id = ANY ($1::uuid[]) RETURNING id, content",
    [ids],
  );
  if (mails.length === 0) return true;
  const [values, parameters] = valuesOf(
    mails.map(({ id, content }) => {
      const { terms, unindexed } = termsOfMail(JSON.parse(content));
      return [id, `${mailboxTerm(mailbox)} ${terms}`, unindexed];
    }),
  );
  await sql.query(
    `INSERT INTO mail_terms (mail_id, tenant_id, terms, unindexed)
     SELECT id::uuid, camel_tenant(), string_to_array(terms, ' '), unindexed FROM (VALUES ${values}) AS given (id, terms, unindexed)
     ON CONFLICT (mail_id) DO UPDATE SET terms = excluded.terms, unindexed = excluded.unindexed`,
    parameters,
  );
  return true;
}

export async function reindexMailbox(database: Database, mailbox: Owned, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && (await database.asTenant(mailbox.tenantId, (sql) => indexBatch(sql, mailbox)))) {
    // The embedded database answers without ever letting a request in.
    await setImmediate();
  }
}

/** Works through every mailbox, safely beside other replicas. The result stops it, after the batch under way. */
export function startReindexing(storage: Storage, onError: (error: unknown) => void): () => Promise<void> {
  const stopping = new AbortController();
  async function reindexAll(): Promise<void> {
    while (!stopping.signal.aborted) {
      const [mail] = await storage.asWorker((sql) =>
        sql.query<{ id: string; tenant_id: string }>("SELECT id, tenant_id FROM mail WHERE needs_indexing LIMIT 1"),
      );
      if (!mail) return;
      const tenantId = mail.tenant_id;
      const [found] = await storage
        .tenant(tenantId)
        .query<{ owner: string }>("SELECT owner FROM mail WHERE id = $1", [mail.id]);
      if (found) await reindexMailbox(storage, { tenantId, owner: found.owner }, stopping.signal);
    }
  }
  const done = reindexAll().catch(onError);
  return () => {
    stopping.abort();
    return done;
  };
}
