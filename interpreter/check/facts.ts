import type { CallExpression, Node } from "acorn";
import type { JsonSchema } from "../json.ts";
import { type Resolution, resolve, type Scope } from "../resolve/scopes.ts";
import { Lines } from "../syntax/lines.ts";
import type { Nodes } from "../syntax/nodes.ts";
import { dottedName, type Parsed, rootName } from "../syntax/parse.ts";
import { secrecyTest } from "./secrets.ts";

/** What the interpreter needs to know of a tool. */
export interface KnownTool {
  readonly name: string;
  readonly args: JsonSchema;
  readonly result: JsonSchema;
  readonly effect: "read" | "write";
  readonly audience: "public" | "nobody" | object;
  readonly rawFields: readonly string[];
}

/** What came before a plan, in its run and in its conversation. All of it is known from plans' texts alone. */
export interface Earlier {
  /** How many plans its run has had, and the top level of the last. */
  readonly round: number;
  readonly topLevel?: Scope;
  /** The names that earlier turns left. */
  readonly carried: ReadonlySet<string>;
  /** What earlier plans wrote inside `secret()`. */
  readonly secrets: readonly string[];
}

export const NOTHING_EARLIER: Earlier = { round: 0, carried: new Set(), secrets: [] };

/** They look like functions, but the check has to see each call, so they are not values. */
const SPECIAL_FORMS = ["replan", "listed"] as const;
export type SpecialForm = (typeof SPECIAL_FORMS)[number];
export const isSpecialForm = (name: unknown): name is SpecialForm => SPECIAL_FORMS.includes(name as SpecialForm);

/** What the checks and the compiler both need to know of a plan. */
export interface PlanFacts {
  readonly nodes: Nodes;
  readonly lines: Lines;
  readonly resolution: Resolution;
  readonly toolCalls: ReadonlyMap<Node, KnownTool>;
  readonly specialCalls: ReadonlyMap<CallExpression, SpecialForm>;
  readonly earlier: Earlier;
  /** Whether a literal of this plan repeats some of an earlier secret. */
  isSecret(literal: unknown): boolean;
}

export const isVariableName = (name: string): boolean => name.startsWith("$var_");

export function factsOf(
  source: string,
  { program, nodes }: Parsed,
  tools: ReadonlyMap<string, KnownTool>,
  earlier: Earlier,
): PlanFacts {
  const resolution = resolve(program, earlier.topLevel);
  const toolCalls = new Map<CallExpression, KnownTool>();
  const specialCalls = new Map<CallExpression, SpecialForm>();
  for (const node of nodes.of("CallExpression")) {
    // Only the plan's own names hide a tool. An earlier `const email = …` must not take `email.send` away.
    const root = rootName(node.callee);
    if (resolution.bindings.has(root) && !resolution.inherited.has(root)) continue;
    const name = dottedName(node.callee) ?? "";
    const tool = tools.get(name);
    if (tool) toolCalls.set(node, tool);
    else if (isSpecialForm(name)) specialCalls.set(node, name);
  }
  const isSecret = secrecyTest(earlier.secrets);
  return { nodes, lines: new Lines(source), resolution, toolCalls, specialCalls, earlier, isSecret };
}

/** The plan's names that stand for something of an earlier turn's, or may until their own declaration has run. */
export function carriedNamesOf({ resolution, earlier, toolCalls, specialCalls }: PlanFacts): string[] {
  if (earlier.carried.size === 0) return [];
  const called = new Set(
    [...toolCalls.keys(), ...specialCalls.keys()].map((call) => rootName((call as CallExpression).callee)),
  );
  const uses = [...resolution.free.keys(), ...resolution.early].filter((use) => !called.has(use));
  return [...new Set(uses.map(({ name }) => name))].filter((name) => earlier.carried.has(name));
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
