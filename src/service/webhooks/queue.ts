/**
 * Webhooks in pg-boss, which times their retries. A queue is first come, first served, so a backlog stays in
 * `camel_webhooks`, and each endpoint has only a few jobs that are due. One that does not answer then delays only itself.
 */
import type PgBoss from "pg-boss";
import type { Storage } from "../../storage/index.ts";
import { QUEUES } from "../../storage/migrate.ts";

export const MOST_DUE_PER_ENDPOINT = 32;
const JOBS_PER_FETCH = 256;

/** The waits double from about three seconds, and come to between 18 and 36 hours. A dead replica's job expires. */
const RETRIES = { retryLimit: 15, retryDelay: 2, retryBackoff: true, expireInSeconds: 60 };

export interface WebhookJob {
  readonly webhookId: string;
  readonly endpointId: string;
  readonly isLastAttempt: boolean;
}

const ADMIT = `
  WITH busy AS (
    SELECT singleton_key AS id, count(*) AS jobs FROM pgboss.job
    WHERE name = $2 AND state <= 'active' AND start_after <= now() GROUP BY singleton_key
  )
  UPDATE camel_webhooks SET queued = true WHERE webhook_id = ANY (ARRAY(
    SELECT webhook_id FROM unnest($1::text[]) AS ours (id) LEFT JOIN busy USING (id), LATERAL (
      SELECT webhook_id FROM camel_webhooks WHERE endpoint = id::uuid AND NOT queued AND due_at <= now()
      ORDER BY due_at LIMIT greatest(0, ${MOST_DUE_PER_ENDPOINT} - coalesce(jobs, 0)) FOR UPDATE SKIP LOCKED
    ) next
  ))
  RETURNING webhook_id AS id, replace(endpoint::text, '-', '') AS "singletonKey"`;

export class WebhookQueue {
  readonly #boss: PgBoss;
  readonly #storage: Storage;

  constructor(boss: PgBoss, storage: Storage) {
    this.#boss = boss;
    this.#storage = storage;
  }

  /** Gives jobs to the webhooks that are next for these endpoints. One transaction marks a row and makes its job. */
  admit(endpointIds: readonly string[]): Promise<void> {
    return this.#storage.asWorker(async (sql) => {
      const rows = await sql.query<{ id: string; singletonKey: string }>(ADMIT, [endpointIds, QUEUES.webhooks]);
      if (rows.length === 0) return;
      const db: PgBoss.Db = { executeSql: async (text, values) => ({ rows: await sql.query(text, values) }) };
      await this.#boss.insert(
        rows.map((row) => ({ name: QUEUES.webhooks, ...row, ...RETRIES })),
        { db },
      );
    });
  }

  async take(): Promise<WebhookJob[]> {
    const jobs = await this.#boss.fetch(QUEUES.webhooks, { batchSize: JOBS_PER_FETCH, includeMetadata: true });
    return jobs.map(({ id, singletonKey, retryCount, retryLimit }) => ({
      webhookId: id,
      endpointId: singletonKey ?? "",
      isLastAttempt: retryCount >= retryLimit,
    }));
  }

  async retryLater({ webhookId }: WebhookJob): Promise<void> {
    await this.#boss.fail(QUEUES.webhooks, webhookId);
  }

  async remove({ webhookId }: WebhookJob): Promise<void> {
    await this.#boss.deleteJob(QUEUES.webhooks, webhookId);
  }
}
