/** One run, from its request to its result. */
import { Halt, NotLoaded, runPlan, type Session } from "../../interpreter/index.ts";
import { ModelError } from "../models/roles.ts";
import { withCallsAhead } from "./approvals/look-ahead.ts";
import { endTurn, noteValuesBeforeP10 } from "./conversation/end-turn.ts";
import { Planning } from "./plans/planning.ts";
import { requirePreconditions } from "./plans/preconditions.ts";
import { restartWith } from "./restart.ts";
import type { RunPorts, RunRequest, RunResult } from "./run.ts";
import { sessionFor } from "./session.ts";
import { RunState } from "./state.ts";
import { failure, Stop } from "./stop.ts";
import { Parked } from "./waiting/clock.ts";

async function runPlans(run: RunState, session: Session): Promise<void> {
  const planning = new Planning(run);
  let { plan, seed } = await planning.first();
  try {
    for (;;) {
      run.begin(plan);
      await requirePreconditions(run, plan);
      await run.earlier.loadFor(plan);
      const ending = await runPlan(plan, session, seed);
      if (!ending) return;
      ({ plan, seed } = await planning.next(ending));
      if (run.request.conversation && run.stages.plansBeforeP10 === run.stages.plans.length)
        noteValuesBeforeP10(run, session);
    }
  } catch (error) {
    if (error instanceof Stop && error.details.block?.approvable === false) await planning.forget();
    throw error;
  }
}

function asStop(error: unknown): Stop {
  if (error instanceof Stop) return error;
  if (error instanceof Halt) return failure(error.code, error.message);
  if (!(error instanceof ModelError)) throw error;
  const { code, message, retryAfterSeconds } = error;
  return new Stop("failed", {
    error: { code, message, ...(retryAfterSeconds !== undefined && { retryAfterSeconds }) },
    fault: error,
  });
}

function statusOf({ log, decisions, journal }: RunState, stop: Stop | undefined): RunResult["status"] {
  const isDenied = decisions.isAfterDenial(journal.steps);
  // After a denial there is nothing more to ask.
  if (stop) return isDenied && stop.status === "awaiting_approval" ? "denied" : stop.status;
  if (log.held.length > 0) return "awaiting_approval";
  return isDenied ? "denied" : "completed";
}

function pendingIn(
  { log, isLookingAhead }: RunState,
  status: RunResult["status"],
  stop: Stop | undefined,
): RunResult["pending"] {
  const { block, limit } = stop?.details ?? {};
  // Whatever ends a look ahead, the run will meet it again once the user has decided.
  if (isLookingAhead || (status === "awaiting_approval" && !limit)) return log.held;
  return block?.approvable ? [block] : [];
}

async function resultOf(run: RunState, stop: Stop | undefined): Promise<RunResult> {
  const { variables, decisions, journal, log, stages } = run;
  const output = await run.output.finish();
  const { untouched } = run.output;
  const status = statusOf(run, stop);
  const calls = decisions.isAfterDenial(journal.steps) ? [...log.calls, ...decisions.neverReached] : log.calls;
  const pending = pendingIn(run, status, stop);
  const details = status === "denied" ? { error: stop?.details.error } : stop?.details;
  return { status, calls, output, untouched, variables, plan: stages.plans.at(-1)?.source, pending, ...details };
}

/** An approval, or a provider that has room again, lets the run go on from its journal. */
const mayResume = ({ pending, limit, fault }: RunResult): boolean =>
  pending.length > 0 || limit !== undefined || fault instanceof ModelError;

/**
 * Runs an intent or a program to its end. It rejects only when a port does, such as a journal that cannot commit;
 * whatever the plan, a tool or a model does ends in a status.
 */
export async function executeRun(request: RunRequest, ports: RunPorts): Promise<RunResult> {
  const [result, run] = await executeToEnd(new RunState(request, ports));
  if (!ports.looksAhead || !result.block?.approvable) return result;
  const [ahead] = await executeToEnd(run.again(request, true));
  return withCallsAhead(result, ahead);
}

async function executeToEnd(run: RunState): Promise<[RunResult, RunState]> {
  const outcome = await execute(run);
  return outcome instanceof RunState ? executeToEnd(outcome) : [outcome, run];
}

/** Gives a new state if the run has to start again. */
async function execute(run: RunState): Promise<RunResult | RunState> {
  const session = sessionFor(run);
  let outcome: RunResult | RunState;
  try {
    run.interruption.check();
    outcome = await resultOf(run, await runPlans(run, session).then(() => undefined, asStop));
    if (mayResume(outcome)) await run.answers.saveUnused();
  } catch (error) {
    if (error instanceof Parked) await run.answers.saveUnused();
    const again = error instanceof NotLoaded ? restartWith(error.deferred, run) : Promise.reject(error);
    outcome = await again.catch((fault) => resultOf(run, asStop(fault)));
  } finally {
    run.interruption.end();
  }
  if (outcome instanceof RunState || !run.request.conversation || run.ports.replay || run.isLookingAhead)
    return outcome;
  return { ...outcome, turn: await endTurn(run, session, outcome.status) };
}
