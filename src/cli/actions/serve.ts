import { collectDefaultMetrics } from "prom-client";
import { type Service, type ServiceOptions, startService } from "../../service/start.ts";

/** Starts the service as this process's one job. The first signal stops it gracefully, and a second at once. */
export async function serve(options?: ServiceOptions): Promise<Service> {
  const service = await startService(options);
  const { log, metrics } = service.context;
  collectDefaultMetrics({ register: metrics.registry });
  const signals = ["SIGTERM", "SIGINT"] as const;
  async function shutDown(): Promise<void> {
    for (const signal of signals) process.off(signal, shutDown);
    log.info("Shutting down.");
    await service.stop();
    // An operator's tool may have left a socket or a timer open.
    process.exit();
  }
  for (const signal of signals) process.on(signal, shutDown);
  return service;
}
