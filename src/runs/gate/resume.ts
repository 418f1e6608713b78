/** A call that a resumed run had reached before. What the journal answers is neither judged nor made again. */
import type { ToolOutcome } from "../../../interpreter/index.ts";
import { lets } from "../../../policies/verdict.ts";
import { UNANSWERED } from "../call-record.ts";
import type { VerdictEntry } from "../journal.ts";
import type { PastCall } from "../past.ts";
import { PreparedCall } from "./judging.ts";
import type { Performed } from "./performing.ts";
import type { CallStep } from "./step.ts";

/** Whether a recorded verdict is still the last word on this call. */
export function stands({ run, call }: CallStep, verdict: VerdictEntry, past: PastCall | undefined): boolean {
  if (past?.result) return true;
  if (lets(verdict) && !verdict.held) return verdict.effect === "write";
  return !run.past.awaits(call.tool, call.args) || (verdict.held === true && run.held.length > 0);
}

/** Goes by the journal. A write that was allowed and has no result may or may not have happened. */
export function resume(step: CallStep, verdict: VerdictEntry, result: Performed | undefined): ToolOutcome {
  const prepared = new PreparedCall(step.run, step.call, verdict.resolution, step.index, verdict.sent);
  if (verdict.held || (!result && !lets(verdict))) return step.stopOrHold(prepared, verdict);
  if (!result) step.recordResult(UNANSWERED);
  return step.finish(prepared, verdict, result ?? UNANSWERED);
}
