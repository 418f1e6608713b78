/** Checks what a plan does with `replan`, `listed` and the names of earlier turns. */
import type { CallExpression, Identifier, Node } from "acorn";
import { namesIn } from "../resolve/scopes.ts";
import type { Report } from "../syntax/report.ts";
import { writtenKey } from "./arguments.ts";
import type { PlanFacts } from "./facts.ts";

/** In all the `replan` calls that a run comes to. */
export const MOST_REPLAN_FIELDS = 32;

const isWithin = (node: Node, outer: Node): boolean => outer.start <= node.start && node.end <= outer.end;

function checkReplan(call: CallExpression, { nodes }: PlanFacts, report: Report): void {
  const functions = [
    ...nodes.of("FunctionDeclaration"),
    ...nodes.of("FunctionExpression"),
    ...nodes.of("ArrowFunctionExpression"),
  ];
  if (functions.some((outer) => isWithin(call, outer)))
    report.error(
      call,
      "unsupported",
      "Plans cannot call `replan` inside a function.",
      "Use a `for` loop, or return first.",
    );
  const [given, extra] = call.arguments;
  if (given === undefined) return;
  const hasFixedKeys =
    given.type === "ObjectExpression" &&
    given.properties.every((field) => field.type === "Property" && !field.computed && writtenKey(field) !== undefined);
  if (extra || !hasFixedKeys)
    report.error(extra ?? given, "unsupported", "`replan` takes one object literal, whose keys are written out.");
  else if (given.properties.length > MOST_REPLAN_FIELDS)
    report.error(given, "unsupported", `\`replan\` takes at most ${MOST_REPLAN_FIELDS} fields.`);
}

function checkListed({ arguments: [given, extra] }: CallExpression, report: Report): void {
  const wrong = extra ?? (given?.type === "SpreadElement" ? given : undefined);
  if (wrong) report.error(wrong, "unsupported", "`listed` takes one row's number, or nothing for all rows.");
}

function checkEarlierNames({ nodes, resolution, earlier }: PlanFacts, report: Report): void {
  const assigned = [
    ...nodes.of("AssignmentExpression").flatMap(({ left }) => namesIn(left)),
    ...nodes.of("UpdateExpression").flatMap(({ argument }) => namesIn(argument as Identifier)),
  ];
  for (const use of assigned) {
    if (!resolution.free.has(use) || !earlier.carried.has(use.name)) continue;
    const hint = `Declare it again: \`const ${use.name} = …\` can still read the old value.`;
    report.error(use, "unsupported", `\`${use.name}\` is from an earlier turn, and cannot change.`, hint);
  }
  for (const use of resolution.early) {
    const isEarlier = earlier.carried.has(use.name) || earlier.topLevel?.find(use.name) !== undefined;
    if (isEarlier && resolution.bindings.get(use)?.kind === "var")
      report.error(
        use,
        "unsupported",
        `\`var\` hides the earlier \`${use.name}\` from the start.`,
        "Use `const` or `let`.",
      );
  }
}

export function checkStages(facts: PlanFacts, report: Report): void {
  for (const [call, form] of facts.specialCalls) {
    if (form === "replan") checkReplan(call, facts, report);
    else checkListed(call, report);
  }
  if (facts.earlier.round > 0 || facts.earlier.carried.size > 0) checkEarlierNames(facts, report);
}
