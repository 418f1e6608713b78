/** A run's result as the commands show it, and as a scenario's `expect` sees it. */

import { formatDiagnostic } from "../../interpreter/index.ts";
import type { JournalEntry, VerdictEntry } from "../runs/journal/entries.ts";
import type { CallRecord, RunResult } from "../runs/run.ts";
import { DELIVERY_WORDS } from "../tools/delivery.ts";
import { briefJson, endingText, indented, rulingText, section } from "./text.ts";

export type ReportedCall = CallRecord & Pick<VerdictEntry, "line" | "rule">;

export interface Report extends Pick<RunResult, "status" | "output" | "error" | "limit" | "plan"> {
  readonly calls: readonly ReportedCall[];
  /** The call that stopped the run. */
  readonly block?: ReportedCall;
}

/** The verdicts of one uninterrupted run, one for each of its calls. A read that ran ahead is judged again in turn. */
export const verdictsIn = (entries: readonly JournalEntry[]): VerdictEntry[] =>
  entries.filter((entry) => entry.type === "verdict").filter(({ step, rule }) => step !== undefined || rule === "P1");

export function reportOf(result: RunResult, entries: readonly JournalEntry[]): Report {
  const { status, output, error, limit, plan } = result;
  const verdicts = verdictsIn(entries);
  const calls = result.calls.map((call, index) => ({
    ...call,
    line: verdicts[index]?.line,
    rule: verdicts[index]?.rule,
  }));
  return { status, plan, calls, output, block: result.block && calls.at(-1), error, limit };
}

export function callText(call: ReportedCall): string {
  const { line, tool, args, reason, notice, delivery } = call;
  const remarks = [[rulingText(call), reason].filter(Boolean).join(": "), ...(notice ? [notice] : [])];
  if (delivery) remarks.push(`mail: ${DELIVERY_WORDS[delivery.state]}`);
  return [`${line ? `line ${line}: ` : ""}${tool}(${briefJson(args)})`, ...remarks.map(indented)].join("\n");
}

/** `planned` is for a plan that the reader has not seen, because the planner wrote it. */
export function reportText(report: Report, planned: boolean): string {
  const { plan, calls, output, error } = report;
  const printed = output.map(({ text }) => text);
  const diagnostics = error?.diagnostics?.map((diagnostic) => formatDiagnostic(diagnostic)) ?? [];
  return [
    ...section("Plan", planned && plan ? [plan.trimEnd()] : []),
    ...section("Check", diagnostics),
    ...section("Calls", calls.map(callText)),
    ...section("Output", printed),
    ...section("Status", [endingText(report)]),
  ].join("\n");
}
