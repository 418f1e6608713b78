/**
 * Follows tool results through constants, loops and list methods, as far as that is certain. It finds fields that a
 * result does not have, and raw text that plainly flows into a tool. What it cannot follow is left to the run.
 */
import type { AnyNode, CallExpression, MemberExpression, Node, Pattern } from "acorn";
import { methodOf } from "../builtins/globals.ts";
import type { JsonSchema } from "../json.ts";
import { type Binding, isFunction } from "../resolve/scopes.ts";
import { dottedName } from "../syntax/parse.ts";
import type { Report } from "../syntax/report.ts";
import { closedFields, fieldHint, writtenKey } from "./arguments.ts";
import type { KnownTool, PlanFacts } from "./facts.ts";

interface Known {
  readonly tool: KnownTool;
  readonly schema: JsonSchema;
  readonly raw: boolean;
}

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));
const KEEPS_ELEMENTS = words("filter slice sort toSorted reverse toReversed");
const GIVES_ELEMENT = words("find findLast at pop shift");
const VISITS_ELEMENTS = words("map flatMap filter forEach find findLast findIndex some every");

const VISITED = ["MemberExpression", "CallExpression", "VariableDeclarator", "ForOfStatement"] as const;

function elementOf(list: Known | undefined): Known | undefined {
  const items = list?.schema.type === "array" ? list.schema.items : undefined;
  return list && typeof items === "object"
    ? { tool: list.tool, schema: items as JsonSchema, raw: list.raw }
    : undefined;
}

function fieldOf(record: Known | undefined, name: string): Known | undefined {
  const fields = record && closedFields(record.schema);
  if (!record || !fields || !Object.hasOwn(fields, name)) return undefined;
  const { tool, raw } = record;
  return { tool, schema: fields[name] as JsonSchema, raw: raw || tool.rawFields.includes(name) };
}

const methodCalled = ({ callee }: CallExpression): [receiver: AnyNode, name: string] | [] =>
  callee.type === "MemberExpression"
    ? [callee.object, writtenKey({ computed: callee.computed, key: callee.property as never }) ?? ""]
    : [];

class ResultChecker {
  private readonly facts: PlanFacts;
  private readonly report: Report;
  private readonly known = new Map<Binding, Known>();
  private readonly rawText = new Set<Binding>();
  /** Variables that are assigned again, and field names that the plan adds to objects. Neither can be followed. */
  private readonly changed = new Set<Binding | string | undefined>();
  /** Reads that the plan expects may find nothing, as in `mail.snippet ?? mail.body`. */
  private readonly hedged = new Set<Node>();

  constructor(facts: PlanFacts, report: Report) {
    this.facts = facts;
    this.report = report;
  }

  run(): void {
    const { nodes } = this.facts;
    this.survey();
    const visited = VISITED.reduce<AnyNode[]>((all, type) => all.concat(nodes.of(type)), []);
    // In order of position, so that a name is known before it is used.
    for (const node of visited.sort((a, b) => a.start - b.start || a.end - b.end)) this.visit(node);
  }

  private survey(): void {
    const { nodes, resolution } = this.facts;
    for (const { operator, left } of nodes.of("LogicalExpression")) {
      if (operator !== "&&") this.hedged.add(left);
    }
    for (const { expression } of nodes.of("ChainExpression")) {
      if (expression.type === "MemberExpression") this.hedged.add(expression.object);
    }
    if (nodes.of("CallExpression").some(({ callee }) => dottedName(callee) === "Object.assign")) this.changed.add("*");
    for (const { left } of nodes.of("AssignmentExpression")) {
      if (left.type !== "MemberExpression") this.changed.add(resolution.bindings.get(left));
      else this.changed.add(left.computed ? undefined : dottedName(left.property));
    }
  }

  private visit(node: AnyNode): void {
    if (node.type === "VariableDeclarator" && node.init)
      this.bind(node.id, this.knownOf(node.init), this.isRaw(node.init));
    if (node.type === "ForOfStatement" && node.left.type === "VariableDeclaration") {
      this.bind(node.left.declarations[0]?.id, elementOf(this.knownOf(node.right)));
    }
    if (node.type === "MemberExpression" && !node.computed && !this.hedged.has(node)) {
      this.checkField(this.knownOf(node.object), dottedName(node.property) ?? "", node.property);
    }
    if (node.type === "CallExpression") this.visitCall(node);
  }

  private visitCall(call: CallExpression): void {
    const [first] = call.arguments;
    const [receiver, method = ""] = methodCalled(call);
    if (receiver && VISITS_ELEMENTS.has(method) && isFunction(first)) {
      this.bind(first.params[0], elementOf(this.knownOf(receiver)));
    }
    const tool = this.facts.toolCalls.get(call);
    if (!tool || first?.type !== "ObjectExpression") return;
    for (const property of first.properties) {
      if (property.type !== "Property" || !this.isRaw(property.value)) continue;
      const message = `Raw text flows into \`${tool.name}\`, which the policy will block.`;
      this.report.warn(property, "raw-to-tool", message, "Pass it through `extract()` first, or leave it out.");
    }
  }

  private checkField(record: Known | undefined, name: string, at: Node): void {
    const fields = record && closedFields(record.schema);
    if (!fields || Object.hasOwn(fields, name) || methodOf("Object", name)) return;
    if (this.changed.has(name) || this.changed.has("*")) return;
    const message = `What \`${record.tool.name}\` returns has no field \`${name}\`.`;
    this.report.error(at, "unknown-field", message, fieldHint(name, fields));
  }

  private bind(pattern: Pattern | null | undefined, known: Known | undefined, raw = known?.raw): void {
    if (pattern?.type === "ArrayPattern") {
      for (const element of pattern.elements) this.bind(element, elementOf(known));
    }
    for (const property of pattern?.type === "ObjectPattern" ? pattern.properties : []) {
      const name = property.type === "Property" ? writtenKey(property) : undefined;
      if (name === undefined || property.type !== "Property" || property.value.type === "AssignmentPattern") continue;
      this.checkField(known, name, property);
      this.bind(property.value, fieldOf(known, name));
    }
    const binding = pattern && this.facts.resolution.bindings.get(pattern);
    if (!binding || binding.kind === "var" || this.changed.has(binding)) return;
    if (known) this.known.set(binding, known);
    if (raw) this.rawText.add(binding);
  }

  private knownOf(node: AnyNode): Known | undefined {
    switch (node.type) {
      case "Identifier":
        return this.known.get(this.facts.resolution.bindings.get(node) as Binding);
      case "AwaitExpression":
        return this.knownOf(node.argument);
      case "ChainExpression":
        return this.knownOf(node.expression);
      case "MemberExpression":
        return this.knownMember(node);
      case "CallExpression":
        return this.knownResult(node);
      default:
        return undefined;
    }
  }

  private knownMember({ object, property, computed }: MemberExpression): Known | undefined {
    const owner = this.knownOf(object);
    if (!computed) return fieldOf(owner, dottedName(property) ?? "");
    return property.type === "Literal" && typeof property.value === "number" ? elementOf(owner) : undefined;
  }

  private knownResult(call: CallExpression): Known | undefined {
    const tool = this.facts.toolCalls.get(call);
    if (tool) return { tool, schema: tool.result, raw: false };
    const [receiver, method = ""] = methodCalled(call);
    if (!receiver || !(KEEPS_ELEMENTS.has(method) || GIVES_ELEMENT.has(method))) return undefined;
    const list = this.knownOf(receiver);
    return GIVES_ELEMENT.has(method) ? elementOf(list) : elementOf(list) && list;
  }

  private isRaw(node: AnyNode | null): boolean {
    switch (node?.type) {
      case undefined:
        return false;
      case "Identifier":
        return this.rawText.has(this.facts.resolution.bindings.get(node) as Binding);
      case "TemplateLiteral":
        return node.expressions.some((part) => this.isRaw(part));
      case "ArrayExpression":
        return node.elements.some((element) => this.isRaw(element));
      case "BinaryExpression":
        return this.isRaw(node.left) || this.isRaw(node.right);
      case "LogicalExpression":
        return (node.operator !== "&&" && this.isRaw(node.left)) || this.isRaw(node.right);
      case "CallExpression":
        return (
          node.callee.type === "MemberExpression" &&
          methodOf("String", methodCalled(node)[1] ?? "") !== undefined &&
          this.isRaw(node.callee.object)
        );
      default:
        return node !== null && (this.knownOf(node)?.raw ?? false);
    }
  }
}

export function checkResults(facts: PlanFacts, report: Report): void {
  // Only a result with a type has anything to follow.
  const isTyped = ({ result }: KnownTool): boolean => result.type !== undefined;
  if ([...facts.toolCalls.values()].some(isTyped)) new ResultChecker(facts, report).run();
}
