/**
 * A message is held in memory whole, so a replica takes in only so many bytes of them at once. A tenant may have half
 * of what the other tenants leave, so however slowly it uploads, it leaves as much room as it takes.
 */
import type { FastifyRequest, RouteShorthandOptions } from "fastify";
import { MAX_MESSAGE_BYTES } from "../../mail/index.ts";
import { busy, Refused } from "../refusal.ts";

const MOST_BYTES_AT_ONCE = 8 * MAX_MESSAGE_BYTES;

const tooManyUploads = (): Refused =>
  new Refused(429, "concurrency-budget", "This tenant is already uploading as much mail as it may.", {
    retryAfterSeconds: 1,
  });

/** Hooks for the route. */
export function limitUploads(): Pick<RouteShorthandOptions, "onRequest" | "onRequestAbort" | "onSend"> {
  const taken = new WeakMap<FastifyRequest, number>();
  const byTenant = new Map<string, number>();
  let totalHeld = 0;

  function add(tenantId: string, change: number): void {
    const held = (byTenant.get(tenantId) ?? 0) + change;
    if (held === 0) byTenant.delete(tenantId);
    else byTenant.set(tenantId, held);
    totalHeld += change;
  }

  async function take(request: FastifyRequest): Promise<void> {
    const { tenantId } = request.caller;
    const bytes = Math.min(Number(request.headers["content-length"] ?? MAX_MESSAGE_BYTES), MAX_MESSAGE_BYTES);
    const held = byTenant.get(tenantId) ?? 0;
    const share = (MOST_BYTES_AT_ONCE - (totalHeld - held)) / 2;
    if (bytes > share) throw busy("This replica is taking in as much mail as it can.");
    if (held + bytes > share) throw tooManyUploads();
    if (request.raw.destroyed) return;
    taken.set(request, bytes);
    add(tenantId, bytes);
  }

  async function giveBack(request: FastifyRequest): Promise<void> {
    const bytes = taken.get(request);
    if (bytes === undefined) return;
    taken.delete(request);
    add(request.caller.tenantId, -bytes);
  }

  // An upload breaks off or is answered. The response's `close` would not do: it comes when the caller hangs up, though
  // the message is still being stored, and never for a response that waits behind another on its connection.
  return { onRequest: take, onRequestAbort: giveBack, onSend: giveBack };
}
