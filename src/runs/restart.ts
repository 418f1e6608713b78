/**
 * A plan can read a deferred text where it has no way to wait for it, as in a `toString` of its own, and it never waits
 * for an oversized one. The text is then loaded, and the run resumes from its journal, which now holds it. It takes the
 * same path, and repeats no call.
 */
import { type DeferredText, Halt } from "../../interpreter/index.ts";
import type { RunState } from "./state.ts";

/** Each start gets the whole limit on steps, so that the plan sees no difference. Together they get it this many times. */
const MOST_STEPS_REPEATED = 10;

export async function restartWith(deferred: DeferredText, run: RunState): Promise<RunState> {
  const { request, budget } = run;
  const stepsRepeated = run.stepsRepeated + budget.steps;
  if (stepsRepeated > MOST_STEPS_REPEATED * budget.limits.steps) {
    throw new Halt("limit-steps", "The run had to start again too often, to load long texts.");
  }
  await deferred.load();
  await run.answers.saveUnused();
  run.interruption.end();
  const timed = request.limits?.milliseconds !== undefined;
  const limits = timed ? { ...request.limits, milliseconds: Math.ceil(budget.millisecondsLeft) } : request.limits;
  const again = run.again({ ...request, limits });
  again.stepsRepeated = stepsRepeated;
  return again;
}
