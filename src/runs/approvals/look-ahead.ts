/**
 * So that the user decides once, a run that must ask shows all that it has left to do. It goes on with each write, and each
 * call with an audience, held: such a call is judged, is not made, and gives the plan a placeholder. A proposal does that
 * from its start. A run that was blocked has already ended, and looks ahead by going over its journal a second time.
 */
import { bothSets, type HostCall, type Label } from "../../../interpreter/index.ts";
import type { CallRecord, RunResult } from "../run.ts";
import type { RunState } from "../state.ts";
import { Stop } from "../stop.ts";

/** Whether the plan is running on placeholders, of calls that are held or were skipped. */
export const isPretending = ({ log, decisions, journal }: RunState): boolean =>
  log.held.length > 0 || decisions.isAfterDenial(journal.steps - 1);

/** Ends such a run, which can go no further. */
export const endOfPretence = ({ log }: RunState, details?: Stop["details"]): Stop =>
  log.held.length > 0 ? new Stop("awaiting_approval") : new Stop("denied", details);

/** Call before a step. There is nothing to show past one that needs a held call's result, or to do past the last approved call. */
export function requireReasonToGoOn(run: RunState, { conditions }: HostCall, inputs: readonly Label[]): void {
  const { decisions, journal } = run;
  const needsResult = conditions.placeholder || inputs.some((label) => bothSets(label).placeholder);
  if ((needsResult && isPretending(run)) || (decisions.isAfterDenial(journal.steps) && !decisions.hasApprovedCallsLeft))
    throw endOfPretence(run);
}

/** A blocked run's result, with the calls that looking ahead has found. Its output and its turn stay as at the block. */
export function withCallsAhead(blocked: RunResult, { status, calls, pending, variables }: RunResult): RunResult {
  if (status === "cancelled") return { ...blocked, status, calls, pending: [], block: undefined };
  return pending.length > 0 ? { ...blocked, calls, pending, variables } : blocked;
}

interface Shown extends Pick<RunResult, "output" | "untouched"> {
  readonly calls: readonly Pick<CallRecord, "held" | "approvable" | "skipped">[];
}

/** For a parked run that will not go on: no output that took its pending calls for made. */
export function withoutProvisionalOutput<Run extends Shown>(run: Run): Run {
  const stands = (_: unknown, index: number): boolean => !run.output[index]?.provisional;
  return { ...run, output: run.output.filter(stands), untouched: run.untouched.filter(stands) };
}

/** What a run has to show once all of its pending calls are denied. */
export const whollyDenied = <Run extends Shown>(run: Run): Run => ({
  ...withoutProvisionalOutput(run),
  calls: run.calls.map((call) => (call.held || call.approvable ? { ...call, held: true, skipped: "denied" } : call)),
});
