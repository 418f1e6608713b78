/** The JavaScript that plans may not use. It is refused by name, with what to write in its place. */
import type { AnyNode } from "acorn";
import type { Nodes } from "./nodes.ts";
import { dottedName } from "./parse.ts";
import type { Report } from "./report.ts";

export const UNSUPPORTED = {
  modules: "Tools, `extract` and `z` are already in scope.",
  classes: "Use plain objects and functions.",
  "`this`": "Pass the object as an argument.",
  prototypes: "Call the method on the value itself.",
  "getters and setters": "Use a function.",
  generators: "Build a list.",
  "tagged templates": "Use a plain template.",
  "`eval` and `Function`": "Write the code in the plan.",
  symbols: "Use a string.",
  timers: "Tools and `extract` return their result directly.",
  "host objects": "Only the offered tools reach the outside.",
} as const;
type Feature = keyof typeof UNSUPPORTED;

const BY_NODE: Readonly<Partial<Record<AnyNode["type"], Feature>>> = {
  ImportDeclaration: "modules",
  ImportExpression: "modules",
  ExportAllDeclaration: "modules",
  ExportDefaultDeclaration: "modules",
  ExportNamedDeclaration: "modules",
  MetaProperty: "modules",
  ClassDeclaration: "classes",
  ClassExpression: "classes",
  Super: "classes",
  ThisExpression: "`this`",
};

const names = (feature: Feature, list: string): [string, Feature][] => list.split(" ").map((name) => [name, feature]);

const BY_NAME = new Map([
  ...names("modules", "require module exports"),
  ...names("`eval` and `Function`", "eval Function"),
  ...names("symbols", "Symbol"),
  ...names("timers", "setTimeout setInterval setImmediate queueMicrotask"),
  ...names("host objects", "process globalThis global window document fetch Buffer Proxy Reflect crypto"),
]);

const PROTOTYPE_KEYS = new Set(["prototype", "__proto__", "constructor"]);

/** The types of node that are refused only in some forms. */
const SOMETIMES = [
  "FunctionDeclaration",
  "FunctionExpression",
  "TaggedTemplateExpression",
  "MemberExpression",
  "Property",
];

function featureOf(node: AnyNode): Feature | undefined {
  switch (node.type) {
    case "FunctionDeclaration":
    case "FunctionExpression":
      return node.generator ? "generators" : undefined;
    case "TaggedTemplateExpression":
      return dottedName(node.tag) === "String.raw" ? undefined : "tagged templates";
    case "MemberExpression":
      return !node.computed && PROTOTYPE_KEYS.has(dottedName(node.property) ?? "") ? "prototypes" : undefined;
    case "Property": {
      const key = node.key.type === "Literal" ? node.key.value : dottedName(node.key);
      if (!node.computed && key === "__proto__") return "prototypes";
      return node.kind === "init" ? undefined : "getters and setters";
    }
    default:
      return BY_NODE[node.type];
  }
}

function refuse(feature: Feature | undefined, node: AnyNode, report: Report): boolean {
  if (feature) report.error(node, "unsupported", `Plans cannot use ${feature}.`, UNSUPPORTED[feature]);
  return feature !== undefined;
}

export function refuseSyntax(nodes: Nodes, report: Report): void {
  for (const type of nodes.types) {
    if (!(type in BY_NODE) && !SOMETIMES.includes(type)) continue;
    for (const node of nodes.of(type)) refuse(featureOf(node), node, report);
  }
}

/** Returns whether it refused. */
export const refuseName = (name: string, node: AnyNode, report: Report): boolean =>
  refuse(BY_NAME.get(name), node, report);
