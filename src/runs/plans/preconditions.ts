/** P1, which is checked before a plan starts: the tools are offered, and the stored variables are there. */
import { PLAN, type Place, type Plan, restoreVariableLabel } from "../../../interpreter/index.ts";
import { toolNotOffered, variableUnavailable } from "../../../policies/baseline.ts";
import type { Verdict } from "../../../policies/index.ts";
import { rulingOf } from "../gate/rule.ts";
import type { VerdictEntry } from "../journal/entries.ts";
import type { StoredVariable } from "../run.ts";
import type { RunState } from "../state.ts";
import { Stop } from "../stop.ts";

const VARIABLE_ID = /^var_[0-9a-f]{32}$/;
/** Stands for the tool in the audit row of a missing variable. */
const VARIABLE_STORE = "variable_store";

function refuse(
  run: RunState,
  verdict: Verdict,
  details: Pick<VerdictEntry, "tool" | "effect" | "line" | "round" | "variables">,
): Stop {
  const block: VerdictEntry = {
    type: "verdict",
    ...rulingOf(run, { verdict }),
    ...details,
    args: {},
    audience: [],
    resolution: {},
    sourceEmailId: run.request.emailId,
    trace: { args: {}, context: run.journal.tracer.sources(PLAN) },
  };
  if (!run.journal.past.refusal || run.ports.replay) run.journal.record(() => block);
  run.log.add(block, block);
  return new Stop("blocked", { block });
}

/** `name` is as a plan or an intent writes it, with its `$`. */
export async function loadVariable(run: RunState, name: string): Promise<StoredVariable> {
  const id = name.slice(1);
  const wellFormed = VARIABLE_ID.test(id);
  const known = run.journal.past.variables.get(id);
  const variable = known ?? (wellFormed && !run.ports.replay ? await run.ports.loadVariable?.(id) : undefined);
  if (!variable)
    throw refuse(run, variableUnavailable(), {
      tool: VARIABLE_STORE,
      effect: "read",
      variables: wellFormed ? [id] : [],
    });
  if (!known) run.journal.record(() => ({ type: "input", variable }));
  run.journal.past.variables.set(id, variable);
  return variable;
}

export function requireOffered(run: RunState, name: string, { line, round }: Place): void {
  const tool = run.tools.named(name);
  if (run.tools.isOffered(tool)) return;
  throw refuse(run, toolNotOffered(name), {
    tool: name,
    line,
    round: round || undefined,
    effect: tool.signature.effect,
    variables: [],
  });
}

/** Also loads the stored variables that the plan names. */
export async function requirePreconditions(run: RunState, plan: Plan): Promise<void> {
  const round = run.stages.plans.length - 1;
  for (const [tool, line] of plan.tools) requireOffered(run, tool, { round, line });
  for (const name of plan.variables) {
    const { id, value, label } = await loadVariable(run, name);
    run.inputs.set(name, { value, label: restoreVariableLabel(id, label) });
  }
}
