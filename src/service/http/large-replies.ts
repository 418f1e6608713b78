/** A reply stays in memory until its caller has read it, so a large one counts against its tenant until then. */
import type { FastifyInstance } from "fastify";
import type { Context } from "../context.ts";
import { RunShare, SMALL_BYTES } from "../sharing/share.ts";

/** As text, which can take two bytes for each character, and as the bytes that are sent. */
const COPIES = 3;
/** A caller that reads nothing for this long is cut off. */
const STALLED_MS = 60_000;

export function countLargeReplies(api: FastifyInstance, { scheduler }: Context): void {
  api.addHook("onSend", (request, reply, payload, done) => {
    const { socket, caller } = request;
    if (caller && typeof payload === "string" && payload.length > SMALL_BYTES && !socket.destroyed) {
      const share = new RunShare(scheduler, caller.tenantId);
      share.hold(payload.length * COPIES);
      // A reply that waits behind another on its connection has no `close` of its own if that connection breaks.
      const end = (): void => {
        for (const stream of [socket, reply.raw]) stream.off("close", end);
        share.end();
      };
      for (const stream of [socket, reply.raw]) stream.on("close", end);
      reply.raw.setTimeout(STALLED_MS, () => socket.destroy());
    }
    done();
  });
}
