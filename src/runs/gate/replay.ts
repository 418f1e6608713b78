/** A call in a replay. It is judged afresh, takes its answer from the journal, and is never performed. */
import type { JsonObject, ToolOutcome } from "../../../interpreter/index.ts";
import { lets } from "../../../policies/verdict.ts";
import type { Reference } from "../../tools/tool.ts";
import { type PastCall, sameJson } from "../past.ts";
import { failure } from "../stop.ts";
import { applyApproval, CANNOT_BE_MADE } from "./approvals.ts";
import { PreparedCall } from "./judging.ts";
import type { CallStep } from "./step.ts";

export async function replay(step: CallStep, past: PastCall | undefined): Promise<ToolOutcome> {
  const { run, call, index } = step;
  const diverged = failure("diverged", `The journal does not hold this call of ${call.tool}.`, call.line);
  const { verdict: recorded, result } = past ?? {};
  if (!recorded && result?.tool === call.tool) {
    step.recordResult(result);
    return step.misfit(result);
  }
  if (recorded?.tool !== call.tool) throw diverged;
  const pointsAlike = ({ field }: Reference): boolean =>
    sameJson((recorded.args as JsonObject)[field], (call.args as JsonObject)[field]);
  if (!(recorded.resolution.refers ?? []).every(pointsAlike)) throw diverged;

  const same = sameJson(recorded.args, call.args);
  if (same && recorded.approvalId !== undefined) run.past.approve({ id: recorded.approvalId, calls: [recorded] });
  const prepared = await PreparedCall.of(run, call, recorded.resolution, index);
  const { judgement, held, approvalId } = applyApproval(step, prepared, await prepared.judge(recorded.trustList ?? []));
  const entry = step.append(step.entry(prepared, judgement, { held, approvalId }));
  if (held || (!lets(entry) && entry.rule !== CANNOT_BE_MADE.rule)) return step.stopOrHold(prepared, entry);
  if (!same || !result) {
    step.list(prepared, entry);
    throw diverged;
  }
  step.recordResult(result);
  return step.finish(prepared, entry, result);
}
