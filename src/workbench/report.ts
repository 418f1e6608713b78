/** A run's report, as the commands print it. */

import { formatDiagnostic } from "../../interpreter/index.ts";
import type { Report, ReportedCall } from "../testing/report.ts";
import { DELIVERY_WORDS } from "../tools/delivery.ts";
import { briefJson } from "../util/brief.ts";
import { afterText, placeText } from "./stages.ts";
import { endingText, indented, rulingText, section } from "./text.ts";

export function callText(call: ReportedCall, staged = false): string {
  const { line, tool, args, reason, notice, delivery } = call;
  const remarks = [[rulingText(call), reason].filter(Boolean).join(": "), ...(notice ? [notice] : [])];
  if (delivery) remarks.push(`mail: ${DELIVERY_WORDS[delivery.state]}`);
  return [`${line ? `${placeText(call, staged)}: ` : ""}${tool}(${briefJson(args)})`, ...remarks.map(indented)].join(
    "\n",
  );
}

function planLines({ plans, scripted }: Report): string[] {
  return plans.flatMap(({ source, after }, round) => {
    const name = `${scripted ? "Scripted plan" : "Plan"}${plans.length > 1 ? ` ${round + 1}` : ""}`;
    return section(after ? `${name}, ${afterText(after)}` : name, [source.trimEnd()]);
  });
}

/** `planned` is for a plan that the reader has not seen, because the planner wrote it. */
export function reportText(report: Report, planned: boolean): string {
  const { plans, calls, output, error } = report;
  const staged = plans.length > 1;
  const printed = output.map(({ text }) => text);
  const diagnostics = error?.diagnostics?.map((diagnostic) => formatDiagnostic(diagnostic)) ?? [];
  return [
    ...(planned ? planLines(report) : []),
    ...section("Check", diagnostics),
    ...section(
      "Calls",
      calls.map((call) => callText(call, staged)),
    ),
    ...section("Output", printed),
    ...section("Status", [endingText(report, staged)]),
  ].join("\n");
}
