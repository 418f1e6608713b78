/** A large reply is serialised in its tenant's turn, and counts against that tenant's memory until it has been read. */
import type { FastifyInstance } from "fastify";
import type { Context } from "../context.ts";
import { RunShare, SMALL_BYTES, sizeOf } from "../sharing/share.ts";

/** A caller that reads nothing for this long is cut off. */
const STALLED_MS = 60_000;

export function countLargeReplies(api: FastifyInstance, { scheduler }: Context): void {
  api.addHook("preSerialization", async ({ socket, caller }, reply, payload) => {
    const bytes = sizeOf(payload);
    if (bytes <= SMALL_BYTES || !caller || socket.destroyed) return;
    const share = new RunShare(scheduler, caller.tenantId);
    // As data, and as the text that is sent.
    share.hold(2 * bytes);
    const turn = share.turnFor(bytes);
    // A reply that waits behind another on its connection has no `close` of its own if that connection breaks.
    const streams = [socket, reply.raw];
    function end(): void {
      for (const stream of streams) stream.off("close", end);
      void turn.then(() => share.end());
    }
    for (const stream of streams) stream.on("close", end);
    await turn;
    reply.raw.setTimeout(STALLED_MS, () => socket.destroy());
  });
}
