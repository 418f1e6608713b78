import type { AuditRow, Run } from "../../client/index.ts";
import { DELIVERY_WORDS } from "../../tools/delivery.ts";
import { oneLine } from "../../util/printable.ts";

/** A model's words can hold anything, so no control character of theirs reaches the terminal. */
const indent = (text: string): string =>
  text
    .trim()
    .split("\n")
    .map((line) => `    ${oneLine(line)}`)
    .join("\n");

const section = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [`  ${title}`, ...lines.map(indent)] : [];

export function describeRun(title: string, run: Run, rows: readonly AuditRow[]): string {
  const calls = run.calls.flatMap(({ outcome, tool, args, reason, notice, delivery }) => [
    `${outcome.padEnd(18)}${tool}(${JSON.stringify(args)})`,
    ...[reason, notice, delivery && `mail: ${DELIVERY_WORDS[delivery.state]}`].flatMap((remark) =>
      remark ? `> ${remark}` : [],
    ),
  ]);
  const audit = rows
    .toReversed()
    .map((row) => `${row.outcome.padEnd(18)}${row.tool_name.padEnd(20)}log_id ${row.log_id}`);
  return [
    `\n${title}`,
    ...section("Intent", [run.user_intent ?? ""]),
    ...section(
      "Plan",
      run.plans.map(({ source }) => source),
    ),
    ...section("Calls", calls),
    ...section(
      "Output",
      run.output.map((part) => part.text),
    ),
    ...section(`Audit rows, trace_id ${run.trace_id}`, audit),
    ...section("Status", [run.error ? `${run.status}: ${run.error.message}` : run.status]),
  ].join("\n");
}
