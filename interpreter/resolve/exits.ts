/** Which of `break`, `continue` and `return` can take a run out of a statement. */
import type { AnyNode } from "acorn";

export type Exit = "break" | "continue" | "return";

const found = new WeakMap<AnyNode, readonly Exit[]>();

const inAny = (nodes: readonly (AnyNode | null | undefined)[]): Exit[] => [
  ...new Set(nodes.flatMap((node) => (node ? exitsFrom(node) : []))),
];

function search(node: AnyNode): readonly Exit[] {
  switch (node.type) {
    case "ReturnStatement":
      return ["return"];
    // A label may be any way out, so it counts as the farthest.
    case "BreakStatement":
      return [node.label ? "return" : "break"];
    case "ContinueStatement":
      return [node.label ? "return" : "continue"];
    case "BlockStatement":
      return inAny(node.body);
    case "IfStatement":
      return inAny([node.consequent, node.alternate]);
    case "TryStatement":
      return inAny([node.block, node.handler?.body, node.finalizer]);
    case "LabeledStatement":
      return exitsFrom(node.body);
    case "SwitchStatement":
      return inAny(node.cases.flatMap(({ consequent }) => consequent)).filter((exit) => exit !== "break");
    case "ForStatement":
    case "ForInStatement":
    case "ForOfStatement":
    case "WhileStatement":
    case "DoWhileStatement":
      return exitsFrom(node.body).filter((exit) => exit === "return");
    default:
      return [];
  }
}

export function exitsFrom(node: AnyNode): readonly Exit[] {
  if (!found.has(node)) found.set(node, search(node));
  return found.get(node) as readonly Exit[];
}
