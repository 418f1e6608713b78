/** Checks that every name is declared, an earlier turn's, a builtin, a stored variable, or a tool that is called by its written name. */
import type { AnyNode, Identifier, MemberExpression, NewExpression, Node } from "acorn";
import { GLOBALS, methodOf } from "../builtins/globals.ts";
import type { Scope } from "../resolve/scopes.ts";
import { dottedName, rootName } from "../syntax/parse.ts";
import { didYouMean, type Report } from "../syntax/report.ts";
import { refuseName } from "../syntax/subset.ts";
import { Fixed, PlanFunction } from "../values/opaque.ts";
import { isSpecialForm, isVariableName, type KnownTool, type PlanFacts } from "./facts.ts";

const namesInScope = (scope: Scope | undefined): string[] =>
  scope ? [...scope.bindings.keys(), ...namesInScope(scope.parent)] : [];

/** The builtin function or namespace that a chain such as `z.iso` names. */
function builtinAt(node: AnyNode, facts: PlanFacts): Fixed | undefined {
  let raw: unknown;
  if (node.type === "Identifier" && !facts.resolution.bindings.has(node) && !facts.earlier.carried.has(node.name))
    raw = GLOBALS.get(node.name)?.raw;
  if (node.type === "MemberExpression" && !node.computed) {
    raw = builtinAt(node.object, facts)?.members?.get(dottedName(node.property) ?? "")?.raw;
  }
  return raw instanceof Fixed ? raw : undefined;
}

function checkNew(node: NewExpression, facts: PlanFacts, report: Report): void {
  const type = builtinAt(node.callee, facts);
  if (type instanceof PlanFunction && type.construct) return;
  if (type || facts.resolution.bindings.get(node.callee)?.callable) {
    report.error(node, "unsupported", `Plans cannot use \`new ${dottedName(node.callee)}\`.`);
  }
}

function checkMember(node: MemberExpression, facts: PlanFacts, report: Report): void {
  const owner = node.computed ? undefined : builtinAt(node.object, facts);
  const name = dottedName(node.property) ?? "";
  if (!owner?.members || owner.members.has(name) || methodOf(owner.kind, name) || name === "name") return;
  if (dottedName(node) === "String.raw" || name === "prototype") return;
  const hint = didYouMean(name, owner.members.keys());
  report.error(node.property, "unsupported", `Plans cannot use \`${dottedName(node)}\`.`, hint);
}

type Tools = ReadonlyMap<string, KnownTool>;

/** Reports the names that nothing declares, except those that the plan only probes with `typeof`. */
function reportUnknown(
  unknown: readonly [Identifier, Scope][],
  { nodes, earlier }: PlanFacts,
  tools: Tools,
  report: Report,
): void {
  const groups = new Set([...tools.keys()].map((name) => name.split(".")[0]));
  const members = new Map<Node, MemberExpression>(nodes.of("MemberExpression").map((node) => [node.object, node]));
  const probes = nodes.of("UnaryExpression").filter(({ operator }) => operator === "typeof");
  const probed = new Set<Node>(probes.map(({ argument }) => argument));
  for (const [node, scope] of unknown) {
    const { name } = node;
    const written = dottedName(members.get(node) ?? node) ?? name;
    if (groups.has(name) && written !== name && !tools.has(written)) {
      report.error(node, "unknown-tool", `There is no tool \`${written}\`.`, didYouMean(written, tools.keys()));
    } else if (groups.has(name)) {
      const hint = "Write out the tool's whole name, and call it at once.";
      report.error(node, "tool-as-value", `\`${written}\` is not a value: tools can only be called.`, hint);
    } else if (isSpecialForm(name)) {
      report.error(node, "unsupported", `\`${name}\` is not a value: it can only be called.`);
    } else if (!refuseName(name, node, report) && !probed.has(node)) {
      const hint =
        didYouMean(name, [...namesInScope(scope), ...earlier.carried, ...GLOBALS.keys(), "user"]) ??
        didYouMean(written, tools.keys());
      report.error(node, "unknown-name", `\`${name}\` is not defined.`, hint);
    }
  }
}

export function checkNames(facts: PlanFacts, tools: Tools, report: Report): void {
  const { nodes, resolution, toolCalls, specialCalls, earlier } = facts;
  for (const node of nodes.of("MemberExpression")) checkMember(node, facts, report);
  for (const node of nodes.of("NewExpression")) checkNew(node, facts, report);
  const toolRoots = new Set<Node>();
  for (const node of nodes.of("CallExpression")) {
    const root = rootName(node.callee);
    const called = dottedName(node.callee) ?? "";
    if (toolCalls.has(node) || specialCalls.has(node)) toolRoots.add(root);
    else if (tools.has(called)) {
      const message = `A variable named \`${dottedName(root)}\` hides the tool \`${called}\`.`;
      report.warn(root, "tool-as-value", message, "Give the variable another name.");
    }
  }
  const isKnown = (node: Identifier): boolean =>
    toolRoots.has(node) ||
    earlier.carried.has(node.name) ||
    GLOBALS.has(node.name) ||
    node.name === "user" ||
    isVariableName(node.name);
  const unknown = [...resolution.free].filter(([node]) => !isKnown(node));
  if (unknown.length > 0) reportUnknown(unknown, facts, tools, report);
}
