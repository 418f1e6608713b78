/** P1, which is checked before anything runs: the tools are offered, and the stored variables are there. */
import { type Json, type Label, PLAN, type Plan, restoreVariableLabel } from "../../interpreter/index.ts";
import { toolNotOffered, variableUnavailable } from "../../policies/baseline.ts";
import type { Verdict } from "../../policies/index.ts";
import { callRecord } from "./call-record.ts";
import { verdictFields } from "./gate/judging.ts";
import type { VerdictEntry } from "./journal.ts";
import type { RunRequest, StoredVariable } from "./run.ts";
import type { RunState } from "./state.ts";
import { Stop } from "./stop.ts";

const CURRENT_MAIL = "email.current";
const VARIABLE_ID = /^var_[0-9a-f]{32}$/;
/** Stands for the tool in the audit row of a missing variable. */
const VARIABLE_STORE = "variable_store";

function isOffered(name: string, { toolsAvailable, emailId }: RunRequest): boolean {
  if (name === CURRENT_MAIL && emailId !== undefined) return true;
  return toolsAvailable?.includes(name) ?? true;
}

/** There is no use in telling the planner of a current mail that is not there. */
export const isWorthPlanning = (name: string, request: RunRequest): boolean =>
  isOffered(name, request) && (name !== CURRENT_MAIL || request.emailId !== undefined);

function refuse(
  run: RunState,
  verdict: Verdict,
  details: Pick<VerdictEntry, "tool" | "effect" | "line" | "variables">,
): Stop {
  const block: VerdictEntry = {
    ...verdictFields(run, verdict),
    ...details,
    args: {},
    audience: [],
    resolution: {},
    sourceEmailId: run.request.emailId,
    trace: { args: {}, context: run.tracer.sources(PLAN) },
  };
  if (!run.past.refusal || run.ports.replay) run.record(() => block);
  run.calls.push(callRecord(block, block));
  return new Stop("blocked", { block });
}

/** `name` is as a plan or an intent writes it, with its `$`. */
export async function loadVariable(run: RunState, name: string): Promise<StoredVariable> {
  const id = name.slice(1);
  const wellFormed = VARIABLE_ID.test(id);
  const known = run.past.variables.get(id);
  const variable = known ?? (wellFormed && !run.ports.replay ? await run.ports.loadVariable?.(id) : undefined);
  if (!variable)
    throw refuse(run, variableUnavailable(), {
      tool: VARIABLE_STORE,
      effect: "read",
      variables: wellFormed ? [id] : [],
    });
  if (!known) run.record(() => ({ type: "input", variable }));
  run.past.variables.set(id, variable);
  return variable;
}

/** Returns the stored variables that the plan names. */
export async function admit(run: RunState, plan: Plan): Promise<Map<string, { value: Json; label: Label }>> {
  for (const [tool, line] of plan.tools) {
    if (isOffered(tool, run.request)) continue;
    throw refuse(run, toolNotOffered(tool), {
      tool,
      line,
      effect: run.toolNamed(tool).signature.effect,
      variables: [],
    });
  }
  const variables = new Map<string, { value: Json; label: Label }>();
  for (const name of plan.variables) {
    const { id, value, label } = await loadVariable(run, name);
    variables.set(name, { value, label: restoreVariableLabel(id, label) });
  }
  return variables;
}
