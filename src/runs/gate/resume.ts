/** A call that a resumed run had reached before. What the journal answers is neither judged nor made again. */
import type { ToolOutcome } from "../../../interpreter/index.ts";
import { lets } from "../../../policies/verdict.ts";
import { UNANSWERED } from "../call-record.ts";
import type { VerdictEntry } from "../journal.ts";
import type { PastCall } from "../past.ts";
import { PreparedCall } from "./judging.ts";
import { type Performed, perform } from "./performing.ts";
import type { CallStep } from "./step.ts";

/** Whether a recorded verdict is still the last word on this call. */
export function stands({ run, call }: CallStep, verdict: VerdictEntry, past: PastCall | undefined): boolean {
  if (past?.result) return true;
  if (lets(verdict) && !verdict.held) return verdict.effect === "write";
  return !run.past.awaits(call.tool, call.args) || (verdict.held === true && run.held.length > 0);
}

/** Goes by the journal. A write that was allowed and has no result may have happened, so few can be made again. */
export async function resume(
  step: CallStep,
  verdict: VerdictEntry,
  result: Performed | undefined,
): Promise<ToolOutcome> {
  const prepared = new PreparedCall(step.run, step.call, verdict.resolution, step.index, verdict.sent);
  if (verdict.held || (!result && !lets(verdict))) return step.stopOrHold(prepared, verdict);
  if (result) return step.finish(prepared, verdict, result);
  const done = step.run.ports.writesOnce?.(verdict.tool) ? await perform(step.run, prepared) : UNANSWERED;
  step.recordResult(done);
  return step.finish(prepared, verdict, done);
}
