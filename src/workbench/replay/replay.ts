/** Runs a recorded run again. The plan really runs; every answer from outside comes from the journal. */
import { BASELINE_RULES } from "../../../policies/baseline.ts";
import { verdictOf } from "../../../policies/compose.ts";
import type { Call, Finding, Policy, Verdict } from "../../../policies/index.ts";
import { judgeBy } from "../../../policies/judge.ts";
import { executeRun } from "../../runs/execute.ts";
import type { JournalEntry, VerdictEntry } from "../../runs/journal/entries.ts";
import type { RecordedRun } from "../../runs/journal/exported.ts";
import { Past } from "../../runs/journal/past.ts";
import type { Observer, RunPorts, RunRequest, RunResult, Share } from "../../runs/run.ts";
import type { Tool, ToolSignature } from "../../tools/tool.ts";

export interface ReplayOptions {
  /** Gives the policy's verdict. `recorded` is the whole verdict that this step got. Default: the recorded policy's. */
  judge?(call: Call, recorded: VerdictEntry): Verdict;
  readonly observer?: Observer;
  /** Gets each entry as the replay makes it again. */
  onEntry?(entry: JournalEntry): void;
  readonly signal?: AbortSignal;
  /** In the service, where a replay takes turns with runs. */
  readonly share?: Share;
}

/** The runtime adds these two to what the rules said. */
const AFTERTHOUGHTS = ["approval", "resolve"];
/** What the world did to a run, which its plan cannot bring about again. */
const FAULT_FROM_OUTSIDE = /^(model-|tool-failed$|limit-time$|limit-journal$|limit-waiting$)/;

export const findingsOfRules = ({ findings }: VerdictEntry): Finding[] =>
  findings.filter(({ rule }) => !AFTERTHOUGHTS.includes(rule));

/** What the recorded policy said, which needs no copy of its module. The baseline is always judged afresh. */
export const recordedVerdict = (_call: Call, recorded: VerdictEntry): Verdict =>
  verdictOf(findingsOfRules(recorded).filter(({ rule }) => !BASELINE_RULES.includes(rule)));

function outOfReach(): never {
  throw new Error("A replay must not reach a tool, a store or a model.");
}

const inertTool = (signature: ToolSignature): Tool => ({
  name: signature.name,
  signature,
  parse: outOfReach,
  resolve: outOfReach,
  run: outOfReach,
});

function requestOf({ request, ending }: RecordedRun): RunRequest {
  const code = ending?.error?.code;
  // A watched run is slower, and must not run out of time where the recorded one did not.
  const { milliseconds: _lifted, ...untimed } = request.limits ?? {};
  return {
    ...request,
    limits: code === "limit-time" ? request.limits : untimed,
    // A run that failed at a limit could not park there, though its tenant may have had approvals on when it began.
    ceilings: code?.startsWith("limit-") ? undefined : request.ceilings,
  };
}

function withRecordedEnding(result: RunResult, { ending }: RecordedRun): RunResult {
  if (ending?.status === "cancelled" && result.status === "failed")
    return { ...result, status: "cancelled", error: undefined };
  const fromOutside = ending?.error !== undefined && FAULT_FROM_OUTSIDE.test(ending.error.code);
  return fromOutside && result.status === "failed" ? { ...result, error: ending.error } : result;
}

/** A replay that needs an answer which the journal lacks fails with the code `diverged`. */
export async function replay(run: RecordedRun, options: ReplayOptions = {}): Promise<RunResult> {
  const { judge = recordedVerdict, observer, signal, share } = options;
  const { calls, lastStep } = new Past(run.entries);
  let step = 0;
  function append(entry: JournalEntry): void {
    if ("step" in entry && entry.step !== undefined) step = entry.step + 1;
    options.onEntry?.(entry);
  }
  // The engine asks only about a call that the journal has a verdict for.
  const policy: Policy = Object.defineProperties(
    (call: Call) => judge(call, calls.get(step)?.verdict as VerdictEntry),
    {
      name: { value: run.policy.name },
      revision: { value: run.policy.revision },
    },
  );
  const ports: RunPorts = {
    tools: run.tools.map(inertTool),
    judge: judgeBy(policy, []),
    extractor: { extract: outOfReach },
    journal: { append, commit: async () => undefined },
    past: run.entries,
    replay: true,
    observer,
    signal,
    share,
  };
  const result = await executeRun(requestOf(run), ports);
  return step > lastStep ? withRecordedEnding(result, run) : result;
}
