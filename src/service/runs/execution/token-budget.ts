/** Counts model tokens, and stops the runs of a tenant that has spent its budget for the day. */
import { type Meter, ModelError, type Models, metered } from "../../../models/index.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Metrics } from "../../metrics.ts";
import { Refused } from "../../refusal.ts";

const DAY_SECONDS = 86_400;
const SPENT = "This tenant has spent its model tokens for the day.";
const SPEND = `
  INSERT INTO camel_usage AS usage (tenant_id, tokens) VALUES (camel_tenant(), $1)
  ON CONFLICT (tenant_id, day) DO UPDATE SET tokens = usage.tokens + $1`;

const secondsToMidnight = (): number => DAY_SECONDS - (Math.floor(Date.now() / 1000) % DAY_SECONDS);

async function isSpent(sql: Sql, budget: number | undefined): Promise<boolean> {
  if (budget === undefined) return false;
  const spent = "SELECT FROM camel_usage WHERE day = (now() AT TIME ZONE 'UTC')::date AND tokens >= $1";
  return (await sql.query(spent, [budget])).length > 0;
}

export async function checkTokenBudget(sql: Sql, budget: number | undefined): Promise<void> {
  if (await isSpent(sql, budget))
    throw new Refused(429, "token-budget", SPENT, { retryAfterSeconds: secondsToMidnight() });
}

export function withTokenBudget(models: Models, metrics: Metrics, sql: Sql, budget: number | undefined): Models {
  const meterOf = (role: keyof Models): Meter => ({
    async before() {
      if (await isSpent(sql, budget)) throw new ModelError("model-quota", SPENT, secondsToMidnight());
    },
    async after({ usage }) {
      let total = 0;
      for (const [kind, tokens] of Object.entries(usage)) {
        if (tokens > 0) metrics.tokens.inc({ role, kind }, tokens);
        total += tokens;
      }
      if (budget !== undefined) await sql.query(SPEND, [total]);
    },
  });
  return {
    planner: metered(models.planner, meterOf("planner")),
    extractor: metered(models.extractor, meterOf("extractor")),
  };
}
