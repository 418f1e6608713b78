import { Counter, Gauge, Histogram, Registry } from "prom-client";

/** No label names a tenant or a user, so the metrics need no token and their number is bounded. */
export class Metrics {
  readonly registry = new Registry();
  readonly requests = new Histogram({
    name: "camel_http_request_duration_seconds",
    help: "Time to answer a request.",
    labelNames: ["method", "route", "status"],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 600],
    registers: [this.registry],
  });
  readonly active = new Gauge({
    name: "camel_runs_active",
    help: "Runs in progress here.",
    registers: [this.registry],
  });
  readonly memory = new Gauge({
    name: "camel_runs_memory_bytes",
    help: "Memory that the runs here are counted as holding.",
    registers: [this.registry],
  });
  readonly accounts = new Gauge({
    name: "camel_accounts_held",
    help: "Mail accounts that are synced here.",
    registers: [this.registry],
  });
  readonly runs = this.counter("camel_runs_total", "Runs that ended or parked, by status.", "status");
  readonly verdicts = this.counter("camel_verdicts_total", "Audit rows committed, by outcome.", "outcome");
  readonly tokens = this.counter("camel_model_tokens_total", "Model tokens used.", "role", "kind");
  readonly queued = this.counter("camel_runs_queued_total", "Times that a run was queued for want of model quota.");
  readonly takeovers = this.counter("camel_takeovers_total", "Runs taken over after their lease had lapsed.");
  readonly webhooks = this.counter(
    "camel_webhooks_total",
    "Webhooks that were sent, failed or were dropped.",
    "result",
  );

  private counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }
}
