import type { AnyNode, CallExpression, Node } from "acorn";
import type { JsonSchema } from "../json.ts";
import { type Resolution, resolve } from "../resolve/scopes.ts";
import { Lines } from "../syntax/lines.ts";
import type { Nodes } from "../syntax/nodes.ts";
import { dottedName, type Parsed } from "../syntax/parse.ts";

/** What the interpreter needs to know of a tool. */
export interface KnownTool {
  readonly name: string;
  readonly args: JsonSchema;
  readonly result: JsonSchema;
  readonly effect: "read" | "write";
  readonly audience: "public" | "nobody" | object;
  readonly rawFields: readonly string[];
}

/** What the checks and the compiler both need to know of a plan. */
export interface PlanFacts {
  readonly nodes: Nodes;
  readonly lines: Lines;
  readonly resolution: Resolution;
  readonly toolCalls: ReadonlyMap<Node, KnownTool>;
}

export const isVariableName = (name: string): boolean => name.startsWith("$var_");

/** The identifier that a dotted name starts with. */
export const rootName = (node: AnyNode): AnyNode => (node.type === "MemberExpression" ? rootName(node.object) : node);

export function factsOf(source: string, { program, nodes }: Parsed, tools: ReadonlyMap<string, KnownTool>): PlanFacts {
  const resolution = resolve(program);
  const toolCalls = new Map<CallExpression, KnownTool>();
  for (const node of nodes.of("CallExpression")) {
    const tool = resolution.bindings.has(rootName(node.callee)) ? undefined : tools.get(dottedName(node.callee) ?? "");
    if (tool) toolCalls.set(node, tool);
  }
  return { nodes, lines: new Lines(source), resolution, toolCalls };
}

/** Every value that the plan spells out whole, object keys included. */
export function literalsOf({ nodes }: PlanFacts): Set<unknown> {
  const literals = new Set<unknown>();
  for (const { regex, value } of nodes.of("Literal")) {
    if (!regex) literals.add(value);
  }
  for (const { expressions, quasis } of nodes.of("TemplateLiteral")) {
    if (expressions.length === 0) literals.add(quasis[0]?.value.cooked);
  }
  for (const { key } of nodes.of("Property")) literals.add(key.type === "Literal" ? key.value : dottedName(key));
  for (const { operator, argument } of nodes.of("UnaryExpression")) {
    if (operator === "-" && argument.type === "Literal") literals.add(-Number(argument.value));
  }
  return literals;
}
