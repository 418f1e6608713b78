/**
 * Tells a replica's streams when a user's runs have changed, on whichever replica. It asks the database, so a run does
 * nothing for its listeners, and no connection is held, which `LISTEN` would need and a pooler would not give. One
 * statement serves all the streams of a tenant, and with no stream there is none.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../../storage/index.ts";
import type { Owner } from "../identity/tokens.ts";
import { Refused } from "../refusal.ts";
import { LONGEST_COMMIT } from "./reader.ts";

const POLL_MS = 200;
const MOST_STREAMS = { user: 8, tenant: 2000 };

/** For each user, a text that changes whenever one of their runs starts, takes a step, waits, parks or ends. */
const FINGERPRINTS = `
  WITH running AS MATERIALIZED (
    SELECT user_address AS address, string_agg(concat_ws(' ', seq, journal_bytes, waits_until), ' ' ORDER BY seq) AS progress
    FROM camel_runs WHERE status = 'running' AND user_address = ANY ($1::text[]) GROUP BY user_address
  )
  SELECT address, md5(concat_ws(',', progress,
    (SELECT max(seq) FROM camel_runs WHERE user_address = address AND seq > 0 AND created_at > now() - ${LONGEST_COMMIT}),
    (SELECT concat_ws(' ', count(*), max(seq)) FROM camel_approvals WHERE user_address = address AND state = 'pending')
  )) AS fingerprint
  FROM unnest($1::text[]) AS listening (address) LEFT JOIN running USING (address)`;

export interface Listener {
  /** Called at each look, with the fingerprint of the user's runs, or with nothing if the database did not answer. */
  looked(fingerprint: string | undefined): void;
}

type ListenersByUser = Map<string, Set<Listener>>;

const tooManyStreams = (whose: keyof typeof MOST_STREAMS): Refused =>
  new Refused(429, "concurrency-budget", `This ${whose} already has ${MOST_STREAMS[whose]} event streams open here.`, {
    retryAfterSeconds: 5,
  });

export class RunWatcher {
  readonly #database: Database;
  readonly #tenants = new Map<string, ListenersByUser>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** Throws if there are too many listeners. Returns what takes this one off again. */
  listen({ tenantId, address }: Owner, listener: Listener): () => void {
    const users: ListenersByUser = this.#tenants.get(tenantId) ?? new Map();
    const listeners = users.get(address) ?? new Set();
    if (listeners.size >= MOST_STREAMS.user) throw tooManyStreams("user");
    if ([...users.values()].reduce((sum, { size }) => sum + size, 0) >= MOST_STREAMS.tenant)
      throw tooManyStreams("tenant");
    users.set(address, listeners.add(listener));
    if (!this.#tenants.has(tenantId)) void this.#watch(tenantId, users);
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) users.delete(address);
    };
  }

  async #watch(tenantId: string, users: ListenersByUser): Promise<void> {
    this.#tenants.set(tenantId, users);
    while (users.size > 0) {
      const addresses = [...users.keys()];
      const rows = await this.#database
        .tenant(tenantId)
        .query<{ address: string; fingerprint?: string }>(FINGERPRINTS, [addresses])
        .catch(() => addresses.map((address) => ({ address, fingerprint: undefined })));
      for (const { address, fingerprint } of rows) {
        for (const listener of users.get(address) ?? []) listener.looked(fingerprint);
      }
      await sleep(POLL_MS, undefined, { ref: false });
    }
    this.#tenants.delete(tenantId);
  }
}
