import { finished, Readable } from "node:stream";
import { z } from "zod";
import * as Api from "../../../client/schemas/index.ts";
import type { Context } from "../../context.ts";
import { ProgressReader } from "../../progress/reader.ts";
import { ProgressStream } from "../../progress/stream.ts";
import { RunWatcher } from "../../progress/watcher.ts";
import { MAILBOX_ROLES } from "../access.ts";
import type { Routes } from "./api.ts";

/** A caller that does not read its last event in this time is cut off. */
const GRACE_MS = 1000;
/** Node's timers reach no further. A token that lives longer is good for another stream. */
const LONGEST_TIMER_MS = 2 ** 31 - 1 - GRACE_MS;

export function progressRoutes(api: Routes, { storage }: Context): void {
  const watcher = new RunWatcher(storage);
  const open = new Set<ProgressStream>();
  api.addHook("preClose", async () => {
    for (const stream of open) stream.end("shutdown");
  });

  api.get(
    "/events",
    {
      config: { roles: MAILBOX_ROLES },
      exposeHeadRoute: false,
      schema: {
        summary: "Your runs' progress and approvals, as server-sent events",
        querystring: z.strictObject({}),
        headers: z.looseObject({ "last-event-id": Api.LastEventId.optional() }),
        response: { 200: { content: { "text/event-stream": { schema: Api.ProgressEvent } } } },
      },
    },
    ({ caller, headers, socket }, reply) => {
      const reader = new ProgressReader(storage.tenant(caller.tenantId), caller.address, headers["last-event-id"]);
      const stream = new ProgressStream(reader);
      const stopListening = watcher.listen(caller, stream);
      open.add(stream);
      const lifetime = Math.min(caller.expiresAt - Date.now(), LONGEST_TIMER_MS);
      const timers = [
        setTimeout(() => stream.end("token-expired"), lifetime),
        setTimeout(() => socket.destroy(), lifetime + GRACE_MS),
      ];
      // The connection ends with the stream. This is called even if it has ended already.
      finished(socket, () => {
        timers.forEach(clearTimeout);
        stopListening();
        open.delete(stream);
        stream.end("shutdown");
      });
      reply.headers({ "content-type": "text/event-stream", connection: "close", "x-accel-buffering": "no" });
      reply.send(Readable.from(stream.text(), { objectMode: false }) as never);
    },
  );
}
