/** One attempt to hand a webhook to its endpoint, signed as standardwebhooks.com specifies. */
import { Webhook } from "standardwebhooks";
import { type Dispatcher, request } from "undici";
import type { WebhookEvent } from "../../library/config.ts";
import type { Endpoint } from "./endpoints.ts";

export interface StoredWebhook {
  readonly webhook_id: string;
  readonly tenant_id: string;
  readonly user_address: string;
  readonly type: WebhookEvent;
  readonly data: { readonly plan_id?: string };
  readonly created_at: Date;
}

function pageAbout({ type, data }: StoredWebhook): string {
  if (type.startsWith("approval.")) return "approvals";
  return data.plan_id ? `runs/${data.plan_id}` : "";
}

export function bodyOf(webhook: StoredWebhook, publicUrl: string): string {
  const { type, created_at, tenant_id, user_address: user, data } = webhook;
  const link = `${publicUrl.replace(/\/+$/, "")}/dashboard/#/${pageAbout(webhook)}`;
  return JSON.stringify({ type, timestamp: created_at, data: { tenant_id, user, ...data, link } });
}

/** Gives the answer's status. A redirect is an answer like any other, and is not followed. */
export async function post(
  { url, secrets }: Endpoint,
  id: string,
  body: string,
  options: { dispatcher: Dispatcher; signal: AbortSignal },
): Promise<number> {
  const now = new Date();
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": secrets.map((secret) => new Webhook(secret).sign(id, now, body)).join(" "),
  };
  const response = await request(url, { method: "POST", headers, body, ...options });
  await response.body.dump().catch(() => {});
  return response.statusCode;
}
