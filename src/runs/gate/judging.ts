/** Gets a tool call ready for the policy, and turns the policy's answer into a journal entry. */
import { bothSets, type Json, join, PLAN, type ToolCall } from "../../../interpreter/index.ts";
import { effectiveEntries, hasRawContent, type Judgement, judge, type TrustEntry } from "../../../policies/baseline.ts";
import { describeCall } from "../../../policies/describe.ts";
import { allow, type Call, identify, type Verdict } from "../../../policies/index.ts";
import type { Resolution, Tool } from "../../tools/tool.ts";
import type { VerdictEntry } from "../journal.ts";
import type { RunState } from "../state.ts";
import { mailIn, variablesIn } from "../trace.ts";
import { CallLabels } from "./call-labels.ts";
import { inertArguments } from "./inert-links.ts";

/** One tool call, resolved and labelled. */
export class PreparedCall {
  readonly call: ToolCall;
  readonly tool: Tool;
  readonly resolution: Resolution;
  readonly labels: CallLabels;
  /** As the policy sees it. */
  readonly view: Call;
  readonly sent: Json | undefined;
  readonly audience: readonly string[] | "public";
  private readonly run: RunState;
  private readonly step: number | undefined;

  static async of(run: RunState, call: ToolCall, resolution: Resolution, step?: number): Promise<PreparedCall> {
    return new PreparedCall(run, call, resolution, step, await inertArguments(run, call, resolution));
  }

  /** `sent` is the arguments as the tool gets them, if that differs. */
  constructor(run: RunState, call: ToolCall, resolution: Resolution, step: number | undefined, sent: Json | undefined) {
    const tool = run.toolNamed(call.tool);
    const { signature } = tool;
    this.run = run;
    this.call = call;
    this.tool = tool;
    this.step = step;
    this.resolution = resolution;
    this.labels = new CallLabels(run, call, signature, resolution, step);
    this.sent = sent;
    this.view = describeCall({
      tool: call.tool,
      args: this.sent ?? call.args,
      arguments: call.arguments,
      context: call.context,
      declares: signature,
      fields: Object.keys(signature.args.properties ?? {}),
      refers: this.labels.refers,
      resolved: resolution.recipients ?? [],
      earlier: run.earlier,
      user: run.user,
      provenance: run.provenance,
    });
    this.audience = this.view.public ? "public" : [...new Set(this.view.recipients.map((person) => person.address))];
  }

  /** `trustList` stands in for the tenant's, which is otherwise asked for when the call has raw content. */
  async judge(trustList?: readonly TrustEntry[]): Promise<Judgement> {
    const { ports, user } = this.run;
    if (ports.unprotected) return { verdict: allow() };
    if (!hasRawContent(this.view)) return judge(this.view, ports.policy, []);
    const entries = trustList ?? effectiveEntries((await ports.trustList?.()) ?? [], user.sharedProviders);
    return judge(this.view, ports.policy, entries);
  }

  entry({ verdict, bypass }: Judgement): VerdictEntry {
    const { run, call, view, step, sent, audience, resolution } = this;
    const given = view.arguments.reduce((all, argument) => join(all, bothSets(argument)), PLAN);
    const made = view.arguments.reduce((all, { content }) => join(all, content), view.content);
    return {
      step,
      ...verdictFields(run, verdict),
      line: call.line,
      tool: call.tool,
      effect: view.effect,
      args: call.args,
      sent,
      audience,
      resolution,
      bypass: bypass?.map((entry) => entry.ciso_audit_id ?? ""),
      trustList: bypass?.map(({ domain, op_scope }) => ({ domain, op_scope })),
      variables: variablesIn(given),
      sourceEmailId: mailIn(made) ?? run.request.emailId,
      trace: {
        args: Object.fromEntries(view.arguments.map((argument) => [argument.name, run.tracer.label(argument)])),
        context: run.tracer.sources(view.context),
      },
    };
  }
}

type VerdictFields = Pick<VerdictEntry, "type" | "outcome" | "rule" | "reason" | "findings" | "approvable" | "policy">;

export function verdictFields(run: RunState, { outcome, reason, approvable, findings = [] }: Verdict): VerdictFields {
  return {
    type: "verdict",
    outcome,
    rule: outcome === "safe" ? undefined : findings[0]?.rule,
    reason,
    findings,
    approvable: approvable === true && run.request.approvals !== false,
    policy: identify(run.ports.policy),
  };
}
