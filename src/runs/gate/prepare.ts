/** Gets a resolved call ready for the judge: defuses its links, labels it, and works out what rules ask about it. */
import { bothSets, type Json, join, PLAN } from "../../../interpreter/index.ts";
import { describeCall } from "../../../policies/describe.ts";
import type { Call } from "../../../policies/index.ts";
import type { Resolution, Tool } from "../../tools/tool.ts";
import { addressPlacesOf } from "../approvals/address-places.ts";
import { approversOf } from "../approvals/question.ts";
import type { Ruling, VerdictEntry } from "../journal/entries.ts";
import { sourceEmailIn, variablesIn } from "../journal/trace.ts";
import type { RunState } from "../state.ts";
import { CallLabels } from "./call-labels.ts";
import type { GateCall } from "./edit.ts";
import { inertArguments } from "./inert-links.ts";
import { storedPlanWords, withStoredArguments } from "./stored-arguments.ts";

/** One tool call, resolved and labelled. */
export class PreparedCall {
  readonly call: GateCall;
  readonly tool: Tool;
  readonly resolution: Resolution;
  readonly labels: CallLabels;
  /** As the policy sees it. */
  readonly view: Call;
  /** The arguments as the tool gets them, if that differs. */
  readonly sent: Json | undefined;
  readonly audience: readonly string[] | "public";
  readonly step: number | undefined;
  private readonly run: RunState;

  constructor(run: RunState, call: GateCall, step: number | undefined, resolution: Resolution, sent: Json | undefined) {
    const tool = run.tools.named(call.tool);
    const { signature } = tool;
    this.run = run;
    this.call = call;
    this.tool = tool;
    this.step = step;
    this.resolution = resolution;
    const whole = withStoredArguments(call, resolution);
    this.labels = new CallLabels(run, whole, signature, resolution, step);
    this.sent = sent;
    this.view = describeCall({
      tool: call.tool,
      args: this.sent ?? call.args,
      arguments: whole.arguments,
      context: call.context,
      declares: signature,
      fields: Object.keys(signature.args.properties ?? {}),
      refers: this.labels.refers,
      resolved: resolution.recipients ?? [],
      earlier: run.log.earlier,
      isPlannedByOutsider: run.stages.isPlannedByOutsider,
      doneWrites: run.stages.doneWrites,
      planWords: run.output.planWords,
      user: run.user,
      provenance: run.provenance,
    });
    this.audience = this.view.public ? "public" : [...new Set(this.view.recipients.map((person) => person.address))];
  }

  /** The plan's arguments, and the user's if they have edited them. */
  get given(): Pick<VerdictEntry, "args" | "edit"> {
    const { args, plannedArgs } = this.call;
    return plannedArgs === undefined ? { args } : { args: plannedArgs, edit: args };
  }

  private forDeciders(ruling: Ruling): Pick<VerdictEntry, "addresses" | "restrictedTo"> {
    const { recipients, everything } = this.view;
    const readers = approversOf(ruling).length > 0 ? everything.contentRestrictedTo : "public";
    return {
      addresses: this.given.edit === undefined ? addressPlacesOf(recipients, this.run.provenance.records) : undefined,
      restrictedTo: readers === "public" ? undefined : readers,
    };
  }

  /** Adds the ruling on this call to the journal, where it is the call's audit row. */
  record(ruling: Ruling, at?: string): VerdictEntry {
    const { run, call, view, step, sent, audience, resolution } = this;
    const { tracer } = run.journal;
    const given = view.arguments.reduce((all, argument) => join(all, bothSets(argument)), PLAN);
    const content = view.arguments.reduce((all, argument) => join(all, argument.content), view.content);
    const isAsked = (ruling.held || ruling.approvable) && !ruling.skipped;
    const entry: VerdictEntry = {
      type: "verdict",
      step,
      ...ruling,
      line: call.line,
      round: call.round || undefined,
      tool: call.tool,
      effect: view.effect,
      ...(at && { at }),
      ...this.given,
      sent,
      audience,
      resolution,
      ...(isAsked && this.forDeciders(ruling)),
      variables: variablesIn(given),
      sourceEmailId: sourceEmailIn(content) ?? run.request.emailId,
      trace: {
        args: Object.fromEntries(view.arguments.map((argument) => [argument.name, tracer.label(argument)])),
        context: tracer.sources(view.context),
      },
    };
    if (step !== undefined) run.ports.observer?.verdict(view, entry);
    run.journal.record(() => entry, {
      refersTo: view.refers.find(({ record }) => record)?.record,
      content,
      arguments: view.arguments,
      conditions: call.conditions,
      context: view.context,
    });
    return entry;
  }
}

/** A call that has a verdict already goes out as it was judged. */
export async function prepare(
  run: RunState,
  call: GateCall,
  step: number | undefined,
  resolution: Resolution,
  judged?: VerdictEntry,
): Promise<PreparedCall> {
  const whole = withStoredArguments(call, resolution);
  if (resolution.restores) run.output.addPlanTexts(storedPlanWords(resolution));
  const changed = whole === call && call.plannedArgs === undefined ? undefined : whole.args;
  const sent = judged ? judged.sent : ((await inertArguments(run, whole, resolution)) ?? changed);
  return new PreparedCall(run, call, step, resolution, sent);
}
