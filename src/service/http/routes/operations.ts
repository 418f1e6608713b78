import type { Context } from "../../context.ts";
import { busy } from "../../refusal.ts";
import type { Routes } from "./api.ts";

/** For probes and scrapers. They need no token, and say nothing of any tenant. */
export function operationRoutes(app: Routes, { storage, active, scheduler, metrics }: Context): void {
  app.get("/healthz", { schema: { summary: "The process is alive", security: [] } }, () => ({ status: "ok" }));

  app.get("/readyz", { schema: { summary: "The replica can take requests", security: [] } }, async () => {
    if (active.draining) throw busy("This replica is shutting down.");
    await storage.asWorker((sql) => sql.query("SELECT"));
    return { status: "ready" };
  });

  app.get("/metrics", { schema: { summary: "Prometheus metrics", security: [] } }, (_request, reply) => {
    metrics.active.set(active.count);
    metrics.memory.set(scheduler.memory.bytes);
    reply.type(metrics.registry.contentType);
    return metrics.registry.metrics();
  });

  app.get("/openapi.json", { schema: { summary: "This document", security: [] } }, () => app.swagger());
}
