/**
 * A message is held in memory whole, so a replica takes in only so many bytes of them at once. A tenant may have half
 * of what the other tenants leave, so however slowly it uploads, it leaves as much room as it takes.
 */
import type { onRequestAsyncHookHandler } from "fastify";
import { MAX_MESSAGE_BYTES } from "../../mail/index.ts";
import { busy, Refused } from "../refusal.ts";

const MOST_BYTES_IN_FLIGHT = 8 * MAX_MESSAGE_BYTES;

const tooManyUploads = (): Refused =>
  new Refused(429, "concurrency-budget", "This tenant is already uploading as much mail as it may.", {
    retryAfterSeconds: 1,
  });

export function limitUploads(): onRequestAsyncHookHandler {
  const byTenant = new Map<string, number>();
  let inFlight = 0;

  function add(tenantId: string, change: number): void {
    const held = (byTenant.get(tenantId) ?? 0) + change;
    if (held === 0) byTenant.delete(tenantId);
    else byTenant.set(tenantId, held);
    inFlight += change;
  }

  return async ({ caller: { tenantId }, headers }, reply) => {
    const bytes = Math.min(Number(headers["content-length"] ?? MAX_MESSAGE_BYTES), MAX_MESSAGE_BYTES);
    const held = byTenant.get(tenantId) ?? 0;
    const share = (MOST_BYTES_IN_FLIGHT - (inFlight - held)) / 2;
    if (bytes > share) throw busy("This replica is taking in as much mail as it can.");
    if (held + bytes > share) throw tooManyUploads();
    if (reply.raw.closed) return;
    add(tenantId, bytes);
    reply.raw.once("close", () => add(tenantId, -bytes));
  };
}
