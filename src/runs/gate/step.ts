/** One tool call's place in a run: what it adds to the journal and to the run's calls, and what the plan gets back. */
import { Halt, type ToolCall, type ToolOutcome } from "../../../interpreter/index.ts";
import type { Judgement } from "../../../policies/baseline.ts";
import { callRecord, type Ruling } from "../call-record.ts";
import type { VerdictEntry } from "../journal.ts";
import type { RunState } from "../state.ts";
import { failure, Stop } from "../stop.ts";
import { CallLabels } from "./call-labels.ts";
import type { PreparedCall } from "./judging.ts";
import type { Performed } from "./performing.ts";
import { placeholderFor } from "./placeholder.ts";

export class CallStep {
  readonly run: RunState;
  readonly call: ToolCall;
  readonly index: number;

  constructor(run: RunState, call: ToolCall) {
    this.run = run;
    this.call = call;
    this.index = run.steps++;
  }

  entry(prepared: PreparedCall, judgement: Judgement, extra: Partial<VerdictEntry>): VerdictEntry {
    const entry = Object.assign(prepared.entry(judgement), extra);
    this.run.ports.observer?.verdict(prepared.view, entry);
    return entry;
  }

  append(entry: VerdictEntry): VerdictEntry {
    this.run.record(() => entry);
    return entry;
  }

  recordResult({ performed, answer, notice, delivery }: Performed): void {
    const { tool } = this.call;
    this.run.record(() => ({ type: "result", step: this.index, tool, performed, answer, notice, delivery }));
  }

  list({ view, audience }: PreparedCall, ruling: Ruling, done?: Performed): void {
    const [tookEffect, held] = [done?.answer.kind === "value", ruling.held === true];
    this.run.earlier.push({ tool: view.tool, args: view.args, audience, outcome: ruling.outcome, tookEffect, held });
    this.run.calls.push(callRecord({ tool: view.tool, args: view.args, audience, effect: view.effect }, ruling, done));
  }

  stopOrHold(prepared: PreparedCall, entry: VerdictEntry): ToolOutcome {
    this.list(prepared, entry);
    if (entry.outcome === "error") throw failure("policy-error", entry.reason ?? "A rule failed.", entry.line);
    if (!entry.held) throw new Stop("blocked", { block: entry });
    this.run.held.push(entry);
    const value = placeholderFor(prepared.tool.signature.result);
    return prepared.labels.outcome({ kind: "value", value, labels: { trusted: true, readers: "public" } }, undefined);
  }

  finish(prepared: PreparedCall, ruling: Ruling, done: Performed): ToolOutcome {
    const { performed, answer, fault } = done;
    const writes = performed && prepared.view.effect === "write";
    if (writes) this.run.writes++;
    this.list(prepared, ruling, done);
    if (answer.kind === "value") this.run.output.noteAddresses(this.call, answer.labels);
    if (answer.kind !== "unknown") return prepared.labels.outcome(answer, prepared.view);
    if (!writes) throw this.toolFault(fault);
    const message = `It is not known whether ${this.call.tool} took effect, and it will not be tried again.`;
    throw failure("write-fate-unknown", message, this.call.line, fault);
  }

  /** The arguments did not fit the tool, so there was no call to judge. */
  misfit({ answer }: Performed): ToolOutcome {
    const { run, call, index } = this;
    const message = answer.kind === "error" ? answer.message : "";
    return new CallLabels(run, call, run.toolNamed(call.tool).signature, {}, index).outcome(
      { kind: "error", message },
      undefined,
    );
  }

  toolFault(fault: unknown): unknown {
    if (fault instanceof Stop || fault instanceof Halt) return fault;
    return failure("tool-failed", `${this.call.tool} failed unexpectedly.`, this.call.line, fault);
  }
}
