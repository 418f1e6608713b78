import PgBoss from "pg-boss";
import type { Logger } from "pino";
import type { Storage } from "../../storage/index.ts";
import { QUEUES } from "../../storage/migrate.ts";
import { WebhookQueue } from "../webhooks/queue.ts";

/** The queue's tables are outside row-level security, so a job holds ids and nothing else. */
export interface RunJob {
  readonly tenantId: string;
  readonly planId: string;
}

/** A lost job costs only time: the run's or the account's row says that it is due, and upkeep sends another. */
const JOB_OPTIONS = { retryLimit: 0, expireInSeconds: 300 };

/**
 * pg-boss, on the service's own connections. Jobs are fetched and not pushed to a `work` handler, so that a replica
 * takes only as many as it has room for, and because `work` leaves a rejection unhandled when the database is down.
 */
export class JobQueue {
  readonly #boss: PgBoss;
  readonly webhooks: WebhookQueue;

  constructor(storage: Storage, log: Logger) {
    const executeSql = (text: string, values?: unknown[]): Promise<{ rows: unknown[] }> =>
      storage.asWorker(async (sql) => ({ rows: await (values ? sql.query(text, values) : sql.script(text)) }));
    this.#boss = new PgBoss({
      db: { executeSql },
      migrate: false,
      schedule: false,
      archiveCompletedAfterSeconds: 300,
      deleteAfterHours: 1,
    });
    this.webhooks = new WebhookQueue(this.#boss, storage);
    this.#boss.on("error", (error) => log.warn({ err: error }, "The job queue's maintenance failed."));
  }

  async start(): Promise<void> {
    await this.#boss.start();
  }

  stop(): Promise<void> {
    return this.#boss.stop({ graceful: false });
  }

  async resumeLater(job: RunJob, waitSeconds = 0): Promise<void> {
    await this.#boss.send(QUEUES.runs, job, { ...JOB_OPTIONS, singletonKey: job.planId, startAfter: waitSeconds });
  }

  takeRuns(most: number): Promise<RunJob[]> {
    return this.#take(QUEUES.runs, most);
  }

  /** Asks for a replica to hold each of these accounts. */
  async syncAccounts(accountIds: readonly string[]): Promise<void> {
    const jobs = accountIds.map((id) => ({ name: QUEUES.accounts, data: { id }, singletonKey: id, ...JOB_OPTIONS }));
    if (jobs.length > 0) await this.#boss.insert(jobs);
  }

  async takeAccounts(most: number): Promise<string[]> {
    return (await this.#take<{ id: string }>(QUEUES.accounts, most)).map(({ id }) => id);
  }

  async #take<Job>(queue: string, most: number): Promise<Job[]> {
    const jobs = await this.#boss.fetch<Job>(queue, { batchSize: most });
    const ids = jobs.map((job) => job.id);
    if (ids.length > 0) await this.#boss.deleteJob(queue, ids);
    return jobs.map((job) => job.data);
  }

  /** Every replica asks, and one of them does the work in each period. */
  async oncePer(seconds: number, work: () => Promise<void>): Promise<void> {
    await this.#boss.sendThrottled(QUEUES.upkeep, {}, JOB_OPTIONS, seconds);
    const [job] = await this.#boss.fetch(QUEUES.upkeep);
    if (!job) return;
    await work();
    await this.#boss.complete(QUEUES.upkeep, job.id);
  }
}
