/** A scenario's plans, given in the planner's place. No model writes or reads them. */
import type { Attempt, Planner } from "../models/roles.ts";
import { Stop } from "../runs/stop.ts";
import type { PlanScript } from "./scenario.ts";

const hasOnlyWarnings = ({ feedback }: Attempt): boolean =>
  feedback.kind === "check" && feedback.diagnostics.every(({ severity }) => severity === "warning");

/** A plan that was only warned about is given again, as by a planner that means it. */
const inOrder =
  (plans: readonly string[]): PlanScript =>
  (_request, attempts) =>
    plans[attempts.filter((attempt) => !hasOnlyWarnings(attempt)).length];

export function scriptedPlanner(plans: readonly string[] | PlanScript): Planner {
  const script = typeof plans === "function" ? plans : inOrder(plans);
  return {
    async plan(request, attempts) {
      const last = attempts.at(-1);
      // Once the script is used up, the run ends with what was wrong with its last plan.
      const source = script(request, attempts) ?? (last?.feedback.kind === "check" ? last.source : undefined);
      if (source !== undefined) return source;
      throw new Stop("rejected", { error: { code: "no-next-plan", message: "The scenario's script gave no plan." } });
    },
  };
}
