import { Halt, NotLoaded, runPlan, type Session } from "../../interpreter/index.ts";
import { ModelError } from "../models/roles.ts";
import { endTurn } from "./conversation/end-turn.ts";
import { Planning } from "./plans/planning.ts";
import { requirePreconditions } from "./plans/preconditions.ts";
import { restartWith } from "./restart.ts";
import type { RunPorts, RunRequest, RunResult } from "./run.ts";
import { sessionFor } from "./session.ts";
import { RunState } from "./state.ts";
import { failure, Stop } from "./stop.ts";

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

function resultOf(run: RunState, stop: Stop | undefined): RunResult {
  const { variables } = run;
  const { calls, held } = run.log;
  const { parts: output, untouched } = run.output;
  const block = stop?.details.block;
  const status = stop?.status ?? (held.length > 0 ? "awaiting_approval" : "completed");
  const isProposal = status === "awaiting_approval" && !stop?.details.limit;
  const pending = block?.approvable ? [...held, block] : isProposal ? held : [];
  return {
    status,
    calls,
    output,
    untouched,
    variables,
    plan: run.stages.plans.at(-1)?.source,
    pending,
    ...stop?.details,
  };
}

/** An approval, or a provider that has room again, lets the run go on from its journal. */
const mayResume = ({ pending, limit, fault }: RunResult): boolean =>
  pending.length > 0 || limit !== undefined || fault instanceof ModelError;

/**
 * Runs an intent or a program to its end. It rejects only when a port does, such as a journal that cannot commit;
 * whatever the plan, a tool or a model does ends in a status.
 */
export async function executeRun(request: RunRequest, ports: RunPorts): Promise<RunResult> {
  let outcome = await execute(new RunState(request, ports));
  while (outcome instanceof RunState) outcome = await execute(outcome);
  return outcome;
}

/** Gives a new state if the run has to start again. */
async function execute(run: RunState): Promise<RunResult | RunState> {
  const session = sessionFor(run);
  let outcome: RunResult | RunState;
  try {
    run.interruption.check();
    outcome = resultOf(run, await runPlans(run, session).then(() => undefined, asStop));
    if (mayResume(outcome)) await run.answers.saveUnused();
  } catch (error) {
    const again = error instanceof NotLoaded ? restartWith(error.deferred, run) : Promise.reject(error);
    outcome = await again.catch((fault) => resultOf(run, asStop(fault)));
  } finally {
    run.interruption.end();
  }
  if (outcome instanceof RunState || !run.request.conversation || run.ports.replay) return outcome;
  return { ...outcome, turn: await endTurn(run, session, outcome.status) };
}
