/** What is still known of a run's calls once its values have gone: which tool, to how many, and what became of each. */
import { isAllowed } from "../../../../policies/verdict.ts";
import type { TracedCall, TraceStep } from "../../../client/schemas/index.ts";
import { FATES } from "../../../runs/call-log.ts";
import type { Sql } from "../../../storage/index.ts";
import { type DeliveryState, isUnderWay } from "../../../tools/delivery.ts";

type Step<Type> = Extract<TraceStep, { type: Type }>;

interface Traced {
  readonly verdict: Step<"verdict">;
  readonly result?: Step<"result">;
}

/** A trace tells where a mail was when its call ended, and the call's audit event leads to where it is now. */
const DELIVERIES_NOW = `
  SELECT body ->> 'log_id' AS log_id, (SELECT state FROM outbox WHERE id = (body ->> 'delivery_id')::uuid) AS state
  FROM camel_audit_events WHERE plan_id = $1 AND kind = 'email.camel_executed' AND body ->> 'delivery_id' IS NOT NULL`;

/** A call that was held is judged again after its approval, at the same step. */
function latestCalls(steps: readonly TraceStep[]): Traced[] {
  const calls = new Map<number, Traced>();
  for (const step of steps) {
    if (step.type === "verdict") calls.set(step.step ?? -1, { verdict: step });
    else if (step.type === "extraction") calls.delete(step.step);
    else if (step.type === "result") {
      const call = calls.get(step.step);
      if (call) calls.set(step.step, { ...call, result: step });
    }
  }
  return [...calls].sort(([one], [other]) => one - other).map(([, call]) => call);
}

function writeOf({ verdict, result }: Traced): TracedCall["write"] {
  if (verdict.effect !== "write" || verdict.held || !isAllowed(verdict)) return undefined;
  return result ? (result.performed ? FATES[result.answer] : undefined) : "unknown";
}

export async function tracedCalls(sql: Sql, planId: string, steps: readonly TraceStep[]): Promise<TracedCall[]> {
  const rows = await sql.query<{ log_id?: string; state: DeliveryState | null }>(DELIVERIES_NOW, [planId]);
  const now = new Map(rows.map(({ log_id, state }) => [log_id, state]));
  return latestCalls(steps).map((call) => {
    const { tool, outcome, audience, reason, held, skipped, edited, findings, log_id } = call.verdict;
    const approvable =
      outcome === "hard_blocked" ? findings.every((each) => isAllowed(each) || each.approvable) : undefined;
    const then = call.result?.delivery;
    const state = then && isUnderWay(then) ? (now.get(log_id) ?? "unknown") : then;
    return {
      tool,
      outcome,
      audience,
      reason,
      approvable,
      held,
      skipped,
      edited,
      write: writeOf(call),
      delivery: state && { state },
    };
  });
}
