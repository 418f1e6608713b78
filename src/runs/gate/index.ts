/**
 * The gate that every tool call passes: resolve it, judge it, commit its audit row, and only then perform it. A call
 * that the journal already answers is not made again.
 */
import type { ToolCall, ToolOutcome } from "../../../interpreter/index.ts";
import { type Resolution, ToolError } from "../../tools/tool.ts";
import { sameJson } from "../past.ts";
import type { RunState } from "../state.ts";
import { PreparedCall } from "./judging.ts";
import { makeCall } from "./live.ts";
import { refusal } from "./performing.ts";
import { readAhead, takeEarlyRead } from "./reads-ahead.ts";
import { replay } from "./replay.ts";
import { resolveCall } from "./resolving.ts";
import { resume, stands } from "./resume.ts";
import { CallStep } from "./step.ts";

async function pass(step: CallStep): Promise<ToolOutcome> {
  const { run, call, index } = step;
  run.counter.count("toolCalls");
  if (run.toolNamed(call.tool).signature.audience !== "nobody") run.counter.count("audienceCalls");
  const past = run.past.calls.get(index);
  if (run.ports.replay) return replay(step, past);
  const recorded =
    past?.verdict?.tool === call.tool && sameJson(past.verdict.args, call.args) ? past.verdict : undefined;
  if (recorded && stands(step, recorded, past)) return resume(step, recorded, past?.result);
  if (past?.result && !past.verdict && past.result.tool === call.tool && run.past.writesFrom(index))
    return step.misfit(past.result);
  run.past.requireNoWriteFrom(index);

  const early = await takeEarlyRead(run, call);
  let resolution: Resolution;
  try {
    resolution = early?.resolution ?? (await resolveCall(run, call, run.toolNamed(call.tool)));
  } catch (fault) {
    if (!(fault instanceof ToolError)) throw step.toolFault(fault);
    const done = refusal(fault.message);
    step.recordResult(done);
    return step.misfit(done);
  }
  return makeCall(step, await PreparedCall.of(run, call, resolution, index), early);
}

export const callTool = (run: RunState, call: ToolCall): Promise<ToolOutcome> =>
  call.ahead ? readAhead(run, call) : pass(new CallStep(run, call));
