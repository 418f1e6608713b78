import { DatabaseUnavailableError, type Sql, type Storage } from "../../storage/index.ts";
import type { MailSettings } from "../settings.ts";
import { deliver } from "./outbox.ts";

const POLL_MS = 30_000;

const giveUp = (sql: Sql, id: string): Promise<unknown> =>
  sql.query("UPDATE outbox SET state = 'unknown' WHERE id = $1 AND state = 'sending' AND due_at <= now()", [id]);

/**
 * Tries each mail that is due, in every tenant, and gives up on those whose sender stopped while sending. A fault with
 * one mail is thrown only at the end, since that mail would be first again in every round.
 */
export async function deliverDue(storage: Storage, smtpUrl: string, signal?: AbortSignal): Promise<void> {
  const due = await storage.asWorker((sql) =>
    sql.query<{ id: string; tenant_id: string; state: string }>(
      `SELECT id, tenant_id, state FROM outbox WHERE state IN ('queued', 'partly_queued', 'sending') AND due_at <= now()
       ORDER BY due_at LIMIT 1000`,
    ),
  );
  const faults: unknown[] = [];
  for (const { id, tenant_id, state } of due) {
    if (signal?.aborted) break;
    const sql = storage.tenant(tenant_id);
    await (state === "sending" ? giveUp(sql, id) : deliver(sql, id, smtpUrl)).catch((fault) => {
      if (fault instanceof DatabaseUnavailableError) throw fault;
      faults.push(fault);
    });
  }
  if (faults.length > 0) throw faults[0];
}

/** Keeps trying deferred mail, safely beside other replicas. The result stops it, after any attempt under way. */
export function startRetries(
  storage: Storage,
  settings: MailSettings,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const { smtpUrl } = settings;
  if (smtpUrl === undefined) return async () => {};
  const stopping = new AbortController();
  let round: Promise<void> | undefined;
  const timer = setInterval(() => {
    round ??= deliverDue(storage, smtpUrl, stopping.signal)
      .catch(onError)
      .finally(() => {
        round = undefined;
      });
  }, POLL_MS).unref();
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await round;
  };
}
