import { type Failure, Halt, type Host, NotLoaded, type Plan, runPlan } from "../../interpreter/index.ts";
import { ModelError } from "../models/roles.ts";
import { extract } from "./extraction/extract.ts";
import { callTool } from "./gate/index.ts";
import { Planning } from "./plans/planning.ts";
import { requirePreconditions } from "./plans/preconditions.ts";
import { restartWith } from "./restart.ts";
import type { RunPorts, RunRequest, RunResult } from "./run.ts";
import { RunState } from "./state.ts";
import { failure, Stop } from "./stop.ts";

async function runOne(run: RunState, plan: Plan, seed: number): Promise<Failure | undefined> {
  const { request, ports, history, budget, concurrency } = run;
  run.begin(plan);
  const variables = await requirePreconditions(run, plan);
  const { share } = ports;
  const host: Host = {
    callTool: (call) => callTool(run, call),
    extract: (call) => extract(run, call),
    print: (text, label, context) => run.output.print(text, label, context),
  };
  return runPlan(plan, {
    host,
    strict: request.mode !== "NORMAL",
    user: request.user,
    now: Date.parse(request.now),
    seed,
    history,
    budget,
    variables,
    concurrency,
    interrupt: () => run.interruption.check(),
    turns: share && { allocated: (bytes) => share.allocated(bytes), turn: () => run.interruption.wait(share.turn()) },
    observe: ports.observer && ((moment) => ports.observer?.statement(moment)),
  });
}

async function runAll(run: RunState): Promise<void> {
  const planning = new Planning(run);
  let { plan, seed } = await planning.first();
  try {
    for (let failed = await runOne(run, plan, seed); failed; failed = await runOne(run, plan, seed)) {
      const repaired = await planning.repair(plan, failed);
      if (!repaired) throw failure(failed.code, failed.message, failed.line);
      ({ plan, seed } = repaired);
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
  const pending = stop ? (block?.approvable ? [...held, block] : []) : held;
  return { status, calls, output, untouched, variables, plan: run.plan?.source, pending, ...stop?.details };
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
  try {
    run.interruption.check();
    const result = resultOf(run, await runAll(run).then(() => undefined, asStop));
    if (mayResume(result)) await run.answers.saveUnused();
    return result;
  } catch (error) {
    const again = error instanceof NotLoaded ? restartWith(error.deferred, run) : Promise.reject(error);
    return await again.catch((fault) => resultOf(run, asStop(fault)));
  } finally {
    run.interruption.end();
  }
}
