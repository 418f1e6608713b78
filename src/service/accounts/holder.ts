/**
 * Shares the mail accounts out between replicas. An account that nobody holds gets a job, and the replica that fetches
 * the job takes a lease on its row and keeps renewing it. Every transaction of a sync checks that lease, so a replica
 * that has been taken over, or whose user has disconnected, stores nothing more.
 */
import { randomUUID } from "node:crypto";
import { mailboxOf } from "../../mail/database/keys.ts";
import type { Context } from "../context.ts";
import type { Owner } from "../identity/tokens.ts";
import { MAIL } from "./providers.ts";
import type { AccountId } from "./rows.ts";
import { AccountSync } from "./sync.ts";

/** Spreads the accounts over the replicas that are up, and their logins over time. */
const ACCOUNTS_PER_POLL = 32;

const DUE = `name = '${MAIL}' AND key_id IS NOT NULL AND held_until <= now()`;
const LEASE = "$3::float8 * interval '1 second'";

/** A row that is locked, as while its user is erased, is passed over: the others must not wait for it. */
const lease = (condition: string): string => `
  UPDATE accounts SET holder = $2, held_until = now() + ${LEASE} WHERE account_id = ANY (ARRAY(
    SELECT account_id FROM accounts WHERE account_id = ANY ($1::uuid[]) AND ${condition} FOR NO KEY UPDATE SKIP LOCKED
  ))`;

const TAKE = `${lease(DUE)} RETURNING tenant_id, account_id`;

const RENEW = `
  WITH renewed AS (${lease(`holder = $2 AND held_until < now() + ${LEASE} * 0.6`)})
  SELECT account_id, changes FROM accounts WHERE account_id = ANY ($1::uuid[]) AND holder = $2 AND key_id IS NOT NULL`;

export async function queueDueAccounts({ storage, jobs }: Context): Promise<void> {
  const due = await storage.asWorker((sql) => sql.query<AccountId>(`SELECT account_id FROM accounts WHERE ${DUE}`));
  await jobs.syncAccounts(due.map(({ account_id }) => account_id));
}

const WAKE = `UPDATE accounts SET changes = changes + 1 WHERE mailbox = $1 AND name = '${MAIL}'`;
/** Little beside the second that a holder takes to look, and enough for many of a job's writes to share one wake. */
const WAKE_MS = 100;
const mailboxesToWake = new Set<string>();

/** Tells whichever replica holds the user's account that there may be changes to write back. It never fails. */
export function wakeSyncSoon({ storage, config }: Context, { tenantId, address }: Owner): void {
  const { owner } = mailboxOf(tenantId, address);
  if (config.tenant(tenantId).mailProviders.size === 0 || mailboxesToWake.has(owner)) return;
  mailboxesToWake.add(owner);
  setTimeout(() => {
    mailboxesToWake.delete(owner);
    storage
      .tenant(tenantId)
      .query(WAKE, [owner])
      .catch(() => {});
  }, WAKE_MS);
}

export class AccountHolder {
  readonly #context: Context;
  readonly #id = randomUUID();
  readonly #held = new Map<string, AccountSync>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Only one call may be under way at a time. */
  async poll(): Promise<void> {
    await this.#renew();
    await this.#takeMore();
    this.#context.metrics.accounts.set(this.#held.size);
  }

  /** Leaves the accounts due at once. If the database is down, their leases lapse instead. */
  async stop(): Promise<void> {
    const syncs = [...this.#held.values()];
    if (syncs.length === 0) return;
    for (const sync of syncs) sync.stop();
    await Promise.all(syncs.map(({ ended }) => ended));
    await this.#context.storage
      .asWorker((sql) =>
        sql.query("UPDATE accounts SET holder = NULL, held_until = now() WHERE holder = $1", [this.#id]),
      )
      .catch(() => {});
  }

  async #renew(): Promise<void> {
    const rows = await this.#lease<AccountId & { changes: number }>(RENEW, [...this.#held.keys()]);
    const kept = new Map(rows.map(({ account_id, changes }) => [account_id, changes]));
    for (const [accountId, sync] of this.#held) {
      const changes = kept.get(accountId);
      if (changes === undefined) sync.stop();
      else sync.pushUpTo(changes);
    }
  }

  async #takeMore(): Promise<void> {
    const { jobs, settings } = this.#context;
    const room = Math.min(settings.CAMEL_MAX_ACCOUNTS - this.#held.size, ACCOUNTS_PER_POLL);
    const offered = room > 0 ? await jobs.takeAccounts(room) : [];
    const wanted = offered.filter((accountId) => !this.#held.has(accountId));
    for (const id of await this.#lease<AccountId>(TAKE, wanted)) {
      const sync = new AccountSync(this.#context, id, this.#id);
      this.#held.set(id.account_id, sync);
      void sync.ended.then(() => this.#held.delete(id.account_id));
    }
  }

  async #lease<Row>(statement: string, accountIds: readonly string[]): Promise<Row[]> {
    if (accountIds.length === 0) return [];
    const { storage, settings } = this.#context;
    return storage.asWorker((sql) => sql.query<Row>(statement, [accountIds, this.#id, settings.CAMEL_LEASE_SECONDS]));
  }
}
