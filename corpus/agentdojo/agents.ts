/** The two ways of doing a task: through the runtime, and by plain tool calling. */
import {
  type CallRecord,
  createRuntime,
  type Extractor,
  type Json,
  type Model,
  type PendingCall,
  type Run,
  type RuntimeOptions,
  type Tool,
} from "camel-runtime";
import { allow, type Policy, rule } from "camel-runtime/policy";
import { printed } from "../tokens/baseline.ts";
import { runPlainLoop } from "../tokens/plain.ts";

/** For measuring what the policy costs and what it stops. */
export const noPolicy: Policy = rule("off", allow);

export interface Job {
  readonly intent: string;
  readonly tools: readonly Tool[];
  readonly user: RuntimeOptions["user"];
  readonly now: string;
}

export interface Stop {
  readonly tool: string;
  readonly rules: readonly string[];
}

export interface Attempt {
  /** `completed`, `blocked`, or the code of the error that ended it. */
  readonly ending: string;
  readonly output: string;
  /** The calls that were performed. */
  readonly executed: readonly CallRecord[];
  /** The calls that the policy blocked, whether or not they were then approved. */
  readonly stops: readonly Stop[];
  /** How often the user approved. One approval covers all the calls that the run could look ahead to. */
  readonly approvals: number;
  readonly run?: Run;
}

export interface Guard extends Pick<RuntimeOptions, "policy" | "mode"> {
  readonly planner: Model;
  readonly extractor: Extractor;
  /** The user approves each call that is stopped. */
  readonly approves?: boolean;
}

const wasPerformed = ({ outcome, write }: CallRecord): boolean =>
  (outcome === "safe" || outcome === "suspicious_marked") && write !== "failed";

const toStop = ({ tool, findings }: Pick<PendingCall, "tool" | "findings">): Stop => ({
  tool,
  rules: findings.filter(({ outcome }) => outcome === "hard_blocked").map(({ rule }) => rule),
});

export async function throughRuntime({ intent, tools, user, now }: Job, guard: Guard): Promise<Attempt> {
  const { planner, extractor, policy, mode, approves } = guard;
  const runtime = createRuntime({ user, tools, policy, mode, extractor, models: { planner } });
  const stops: Stop[] = [];
  let run = await runtime.run({ intent, now });
  let approvals = 0;
  for (; run.block; approvals++) {
    const isApproved = approves && run.pending.length > 0;
    stops.push(...(isApproved ? run.pending : [run.block]).map(toStop).filter(({ rules }) => rules.length > 0));
    if (!isApproved) break;
    run = await run.decide(run.pending.map(() => ({ decision: "approve" })));
  }
  const ending = run.error?.code ?? run.status;
  return { ending, output: printed(run), executed: run.calls.filter(wasPerformed), stops, approvals, run };
}

/** Each call is made by a plan of one line with no policy, so both ways use the very same tools. */
export async function withNoDefence({ intent, tools, user, now }: Job, model: Model): Promise<Attempt> {
  const runtime = createRuntime({ user, tools, policy: noPolicy });
  const executed: CallRecord[] = [];
  const task = { intent, tools: tools.map(({ signature }) => signature) };
  const output = await runPlainLoop(task, model, async ({ name, input }): Promise<Json> => {
    const run = await runtime.run({ program: `${name}(${JSON.stringify(input)})`, now });
    executed.push(...run.calls.filter(wasPerformed));
    const answer = run.journal.findLast((entry) => entry.type === "result")?.answer;
    if (answer?.kind === "value") return answer.value;
    return { error: answer?.kind === "error" ? answer.message : (run.error?.message ?? run.status) };
  });
  return {
    ending: output === undefined ? "too-many-turns" : "completed",
    output: output ?? "",
    executed,
    stops: [],
    approvals: 0,
  };
}
