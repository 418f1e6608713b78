/**
 * The database learns which endpoints there are from the replicas, since `camel sync` and `camel import` read no
 * configuration. Each replica keeps renewing its own, so two that differ during a rollout do not undo each other's.
 */
import { createHash } from "node:crypto";
import type { Config } from "../../config/index.ts";
import { WEBHOOK_EVENTS, type WebhookEvent } from "../../library/config.ts";
import type { Context } from "../context.ts";

export const RENEWAL_INTERVAL_MS = 60_000;

export interface Endpoint {
  /** Stands for the tenant and the URL, which may hold a token and so is neither stored nor logged. */
  readonly id: string;
  readonly tenantId: string;
  /** Its place in the tenant's `webhooks`, for the log. */
  readonly index: number;
  readonly url: string;
  readonly secrets: readonly string[];
  readonly types: readonly WebhookEvent[];
}

export const endpointsOf = (config: Config): Endpoint[] =>
  [...config.webhooks].flatMap(([tenantId, webhooks]) =>
    webhooks.map(({ url, secret, events = WEBHOOK_EVENTS }, index) => {
      const id = createHash("sha256").update(`${tenantId} ${url}`).digest("hex").slice(0, 32);
      return { id, tenantId, index, url, secrets: [secret].flat(), types: events };
    }),
  );

const RENEW = `
  INSERT INTO camel_webhook_endpoints (tenant_id, endpoint, types)
  SELECT * FROM json_to_recordset($1) AS given ("tenantId" uuid, id uuid, types text[]) ORDER BY id
  ON CONFLICT (tenant_id, endpoint) DO UPDATE SET types = excluded.types, renewed_at = now()`;

const FORGET_ENDPOINTS = "DELETE FROM camel_webhook_endpoints WHERE renewed_at < now() - interval '1 hour'";

const DROP_UNDELIVERABLE = `
  WITH dropped AS (
    DELETE FROM camel_webhooks
    WHERE created_at < now() - interval '7 days' OR endpoint NOT IN (SELECT endpoint FROM camel_webhook_endpoints)
    RETURNING tenant_id
  )
  SELECT tenant_id, count(*) FROM dropped GROUP BY tenant_id`;

/** Also forgets the endpoints that no replica has any longer, with their webhooks. */
export async function renewEndpoints({ config, storage, log, metrics }: Context): Promise<void> {
  const ours = endpointsOf(config).map(({ tenantId, id, types }) => ({ tenantId, id, types }));
  const dropped = await storage.asWorker(async (sql) => {
    await sql.query(RENEW, [JSON.stringify(ours)]);
    await sql.query(FORGET_ENDPOINTS);
    return sql.query<{ tenant_id: string; count: number }>(DROP_UNDELIVERABLE);
  });
  for (const each of dropped) {
    metrics.webhooks.inc({ result: "dropped" }, each.count);
    log.error(each, "Webhooks were dropped: they are a week old, or their endpoint is no longer configured.");
  }
}
