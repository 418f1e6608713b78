import pLimit from "p-limit";
import { DatabaseUnavailableError, type Sql, type Storage } from "../../storage/index.ts";
import { type MailSettings, smtpFor } from "../settings.ts";
import { deliver } from "./outbox.ts";

const POLL_MS = 30_000;
const SENDERS_AT_ONCE = 8;

interface DueMail {
  readonly id: string;
  readonly tenantId: string;
  readonly owner: string;
  readonly state: string;
}

/** Each sender's first mail comes before any sender's second. */
const DUE = `
  SELECT id, tenant_id AS "tenantId", owner, state FROM outbox
  WHERE state IN ('queued', 'partly_queued', 'sending') AND due_at <= now()
  ORDER BY row_number() OVER (PARTITION BY owner ORDER BY due_at), due_at LIMIT 1000`;

const giveUp = (sql: Sql, id: string): Promise<unknown> =>
  sql.query("UPDATE outbox SET state = 'unknown' WHERE id = $1 AND state = 'sending' AND due_at <= now()", [id]);

async function retry(storage: Storage, settings: MailSettings, mail: DueMail): Promise<void> {
  const sql = storage.tenant(mail.tenantId);
  if (mail.state === "sending") return void (await giveUp(sql, mail.id));
  const smtp = await smtpFor(settings, mail);
  if (smtp) await deliver(sql, mail.id, smtp);
}

/**
 * Tries each mail that is due, in every tenant, and gives up on those whose sender stopped while sending. One user's
 * mails go in turn, and several users' at once, so a server that hangs delays only its own. Users in `busy` are left to
 * an earlier round. A fault with one mail is thrown only at the end, since that mail would be first again in every round.
 */
export async function deliverDue(
  storage: Storage,
  settings: MailSettings,
  signal?: AbortSignal,
  busy = new Set<string>(),
): Promise<void> {
  const byOwner = new Map<string, DueMail[]>();
  for (const mail of await storage.asWorker((sql) => sql.query<DueMail>(DUE)))
    byOwner.set(mail.owner, [...(byOwner.get(mail.owner) ?? []), mail]);
  const faults: unknown[] = [];
  async function retryAllOf(owner: string, mails: readonly DueMail[]): Promise<void> {
    if (busy.has(owner)) return;
    busy.add(owner);
    for (const mail of mails) {
      if (signal?.aborted || faults.at(-1) instanceof DatabaseUnavailableError) break;
      await retry(storage, settings, mail).catch((fault) => faults.push(fault));
    }
    busy.delete(owner);
  }
  const limit = pLimit(SENDERS_AT_ONCE);
  await Promise.all([...byOwner].map(([owner, mails]) => limit(retryAllOf, owner, mails)));
  if (faults.length > 0) throw faults[0];
}

/** Keeps trying deferred mail, safely beside other replicas. The result stops it, after any attempt under way. */
export function startRetries(
  storage: Storage,
  settings: MailSettings,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const stopping = new AbortController();
  const [busy, rounds] = [new Set<string>(), new Set<Promise<unknown>>()];
  const timer = setInterval(() => {
    const round = deliverDue(storage, settings, stopping.signal, busy)
      .catch(onError)
      .finally(() => rounds.delete(round));
    rounds.add(round);
  }, POLL_MS).unref();
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await Promise.all(rounds);
  };
}
