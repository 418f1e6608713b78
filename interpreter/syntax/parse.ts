import { type AnyNode, type Program, parse } from "acorn";
import { isStackOverflow } from "../runtime/halt.ts";
import type { Limits } from "../runtime/limits.ts";
import { Nodes } from "./nodes.ts";
import type { Report } from "./report.ts";

const START = { start: 0 };

/** The name that a chain such as `a.b.c` spells, if it is one. */
export function dottedName(node: AnyNode): string | undefined {
  if (node.type === "Identifier") return node.name;
  if (node.type !== "MemberExpression" || node.computed || node.property.type !== "Identifier") return undefined;
  const owner = dottedName(node.object);
  return owner && `${owner}.${node.property.name}`;
}

/** The one use of a prototype that ordinary code makes has an exact equivalent. */
function rewriteHasOwnProperty(nodes: Nodes): void {
  for (const node of nodes.of("MemberExpression")) {
    if (dottedName(node) !== "Object.prototype.hasOwnProperty.call") continue;
    Object.assign(node.property, { name: "hasOwn" });
    while (node.object.type === "MemberExpression") node.object = node.object.object;
  }
}

/** A UTF-16 unit takes from one to three bytes. */
const isLongerThan = (source: string, bytes: number): boolean =>
  source.length > bytes || (source.length * 3 > bytes && new TextEncoder().encode(source).length > bytes);

export interface Parsed {
  readonly program: Program;
  readonly nodes: Nodes;
}

export function parsePlan(source: string, limits: Limits, report: Report): Parsed | undefined {
  if (isLongerThan(source, limits.planBytes)) {
    report.error(START, "plan-too-large", `The plan is longer than ${limits.planBytes} bytes.`);
    return undefined;
  }
  const tooDeep = `The plan is nested more than ${limits.nesting} deep.`;
  let program: Program;
  try {
    program = parse(source, { ecmaVersion: 2024, sourceType: "module", allowReturnOutsideFunction: true });
  } catch (error) {
    const { message, pos = 0 } = error as SyntaxError & { pos?: number };
    if (isStackOverflow(error) || message.includes("stack space"))
      report.error({ start: pos }, "plan-too-deep", tooDeep);
    else report.error({ start: pos }, "syntax", message.replace(/ \(\d+:\d+\)$/, ""), "A plan is plain JavaScript.");
    return undefined;
  }
  const nodes = new Nodes(program, limits.nesting);
  if (nodes.tooDeep) {
    report.error(nodes.tooDeep, "plan-too-deep", tooDeep);
    return undefined;
  }
  if (!source.includes("hasOwnProperty")) return { program, nodes };
  rewriteHasOwnProperty(nodes);
  return { program, nodes: new Nodes(program, limits.nesting) };
}

/** The identifier that a dotted name starts with. */
export const rootName = (node: AnyNode): AnyNode => (node.type === "MemberExpression" ? rootName(node.object) : node);
