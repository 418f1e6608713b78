/** What comes of a call that has been through the gate: for the journal, for the run's log, and for the plan. */
import type { ToolCall, ToolOutcome } from "../../../interpreter/index.ts";
import type { Ruling, VerdictEntry } from "../journal/entries.ts";
import type { RunState } from "../state.ts";
import { causeOf, endsRun, failure, Stop, toolFault } from "../stop.ts";
import { CallLabels } from "./call-labels.ts";
import { type Performed, refusal } from "./perform.ts";
import { placeholderFor } from "./placeholder.ts";
import type { PreparedCall } from "./prepare.ts";
import type { Known } from "./recall.ts";
import { InvalidArguments } from "./resolve.ts";
import { CANNOT_BE_MADE } from "./rule.ts";

/** With no result, the call was not let through. */
export type Passage =
  InvalidArguments | { readonly prepared: PreparedCall; readonly ruling: Ruling; readonly result?: Performed };

function recordResult(run: RunState, { tool }: ToolCall, step: number, result: Performed): void {
  const { performed, answer, notice, delivery } = result;
  run.journal.record(() => ({ type: "result", step, tool, performed, answer, notice, delivery }));
}

function addToLog(run: RunState, prepared: PreparedCall, ruling: Ruling, result?: Performed): void {
  const { view, audience, resolution, call } = prepared;
  run.log.add(
    {
      tool: view.tool,
      args: view.args,
      effect: view.effect,
      audience,
      resolution,
      edit: prepared.given.edit,
      line: call.line,
      round: call.round,
    },
    ruling,
    result,
  );
}

function stopOrHold(run: RunState, prepared: PreparedCall, entry: VerdictEntry): ToolOutcome {
  addToLog(run, prepared, entry);
  if (entry.outcome === "error") throw failure("policy-error", entry.reason ?? "A rule failed.", entry);
  if (!entry.held && !(entry.approvable && run.isLookingAhead)) throw new Stop("blocked", { block: entry });
  if (!entry.skipped) run.log.held.push(entry);
  return prepared.labels.placeholder(placeholderFor(prepared.tool.signature.result));
}

/** A tool that `delivers` reports where its message is only if it gets that far. */
function withDelivery({ tool }: PreparedCall, result: Performed): Performed {
  const { performed, answer } = result;
  if (!tool.signature.delivers || !performed || answer.kind === "value") return result;
  return { ...result, delivery: { state: answer.kind === "error" ? "refused" : "unknown" } };
}

export async function conclude(
  run: RunState,
  call: ToolCall,
  step: number,
  passage: Passage,
  known: Known,
): Promise<ToolOutcome> {
  if (passage instanceof InvalidArguments) {
    const { message } = passage;
    if (!known.isJournaled) recordResult(run, call, step, refusal(message));
    const labels = new CallLabels(run, call, run.tools.named(call.tool).signature, {}, step);
    return labels.outcome({ kind: "error", message }, undefined);
  }

  const { prepared, ruling } = passage;
  const { problem } = prepared.resolution;
  if (!passage.result) {
    const entry = known.verdict ?? prepared.record(ruling);
    if (entry.rule !== CANNOT_BE_MADE.rule || problem === undefined) return stopOrHold(run, prepared, entry);
  }

  const result = withDelivery(prepared, passage.result ?? known.result ?? refusal(problem as string));
  const { performed, answer, fault } = result;
  const wrote = performed && prepared.view.effect === "write";
  // A call that was cut short, and can be made again, has no answer to keep.
  const isInDoubt = answer.kind === "unknown" && wrote && !prepared.tool.signature.idempotent;
  if (!known.isJournaled && (answer.kind !== "unknown" || isInDoubt)) {
    recordResult(run, call, step, result);
    if (wrote) await run.journal.commitSoon();
  }
  addToLog(run, prepared, ruling, result);

  if (answer.kind === "value") run.output.noteAddresses(call, answer.labels);
  if (answer.kind !== "unknown") return prepared.labels.outcome(answer, prepared.view);
  if (!isInDoubt) throw toolFault(call, fault);
  const message = `It is not known whether ${call.tool} took effect, and it will not be tried again.`;
  // A run that was cut short has no cause to tell.
  const cause = fault === undefined || endsRun(fault) ? "" : ` ${causeOf(call.tool, fault)}`;
  throw failure("write-fate-unknown", message + cause, call, fault);
}
