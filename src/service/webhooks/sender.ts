/**
 * Sends webhooks, each at least once. The database writes one down with whatever caused it (see its migration), the queue
 * hands it to a replica, and its row goes when the endpoint has accepted it. No request waits for another's answer.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { EnvHttpProxyAgent } from "undici";
import type { Context } from "../context.ts";
import { type Endpoint, endpointsOf } from "./endpoints.ts";
import { bodyOf, post, type StoredWebhook } from "./post.ts";
import { MOST_DUE_PER_ENDPOINT, type WebhookJob } from "./queue.ts";

const IDLE_POLL_MS = 1000;
const BUSY_POLL_MS = 100;
const ANSWER_WITHIN_MS = 15_000;
/** Only retries that come due together can reach this. Those that pass it wait for their next turn. */
const MOST_OPEN_PER_ENDPOINT = 4 * MOST_DUE_PER_ENDPOINT;

const READ =
  "SELECT webhook_id, tenant_id, user_address, type, data, created_at FROM camel_webhooks WHERE webhook_id = $1";

class WebhookSender {
  readonly #context: Context;
  readonly #publicUrl: string;
  readonly #endpoints: Map<string, Endpoint>;
  /** With the id of each one's endpoint. */
  readonly #underWay = new Map<Promise<void>, string>();
  readonly #stopping = new AbortController();
  readonly #dispatcher = new EnvHttpProxyAgent();
  readonly #polling: Promise<void>;

  constructor(context: Context, endpoints: readonly Endpoint[], publicUrl: string) {
    this.#context = context;
    this.#publicUrl = publicUrl;
    this.#endpoints = new Map(endpoints.map((endpoint) => [endpoint.id, endpoint]));
    this.#polling = this.#poll();
  }

  /** Requests that are open fail, and so are made again later. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#polling;
    await this.#dispatcher.destroy();
    await Promise.all(this.#underWay.keys());
  }

  async #poll(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      const started = await this.#startDue().catch((error) => this.#warn(error));
      await sleep(started ? BUSY_POLL_MS : IDLE_POLL_MS, undefined, { signal }).catch(() => {});
    }
  }

  async #startDue(): Promise<number> {
    const queue = this.#context.jobs.webhooks;
    await queue.admit([...this.#endpoints.keys()]);
    const jobs = await queue.take();
    for (const job of jobs) {
      const endpoint = this.#endpoints.get(job.endpointId);
      const open = [...this.#underWay.values()].filter((id) => id === job.endpointId).length;
      // An endpoint that this replica lacks may be another's, during a rollout.
      const attempt = endpoint && open < MOST_OPEN_PER_ENDPOINT ? this.#send(job, endpoint) : queue.retryLater(job);
      const done: Promise<void> = attempt
        .catch((error) => this.#warn(error))
        .finally(() => this.#underWay.delete(done));
      this.#underWay.set(done, job.endpointId);
    }
    return jobs.length;
  }

  async #send(job: WebhookJob, endpoint: Endpoint): Promise<void> {
    const { storage, jobs, metrics } = this.#context;
    const sql = storage.tenant(endpoint.tenantId);
    // There is none if it was accepted just before a crash, or its user has been erased.
    const [webhook] = await sql.query<StoredWebhook>(READ, [job.webhookId]);
    if (webhook) {
      const result = await this.#attempt(webhook, endpoint, job);
      metrics.webhooks.inc({ result });
      if (result === "failed") return jobs.webhooks.retryLater(job);
      await sql.query("DELETE FROM camel_webhooks WHERE webhook_id = $1", [job.webhookId]);
    }
    await jobs.webhooks.remove(job);
  }

  async #attempt(webhook: StoredWebhook, endpoint: Endpoint, job: WebhookJob): Promise<"sent" | "failed" | "dropped"> {
    const { webhook_id, tenant_id, type } = webhook;
    const options = { dispatcher: this.#dispatcher, signal: AbortSignal.timeout(ANSWER_WITHIN_MS) };
    const answer: { status?: number; err?: unknown } = await post(
      endpoint,
      webhook_id,
      bodyOf(webhook, this.#publicUrl),
      options,
    ).then(
      (status) => ({ status }),
      (err) => ({ err }),
    );
    if (answer.status !== undefined && answer.status >= 200 && answer.status < 300) return "sent";
    const facts = { tenant_id, endpoint: endpoint.index, webhook_id, type, ...answer };
    if (job.isLastAttempt) this.#context.log.error(facts, "A webhook was never accepted, and is dropped.");
    else this.#context.log.warn(facts, "A webhook was not accepted, and will be sent again.");
    return job.isLastAttempt ? "dropped" : "failed";
  }

  #warn(error: unknown): void {
    this.#context.log.warn({ err: error }, "The webhooks' queue failed, and will be tried again.");
  }
}

/** Returns what stops it. With no endpoint in the configuration, nothing is started. */
export function startWebhooks(context: Context, publicUrl: string): () => Promise<void> {
  const endpoints = endpointsOf(context.config);
  const sender = endpoints.length > 0 ? new WebhookSender(context, endpoints, publicUrl) : undefined;
  return async () => sender?.stop();
}
