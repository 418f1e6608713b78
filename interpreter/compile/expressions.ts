import type { AnyNode, BinaryExpression } from "acorn";
import { hasMember } from "../builtins/members.ts";
import { awaited } from "../builtins/promise.ts";
import { applyUnary, type BinaryOperator, binaryOperator } from "../values/operators.ts";
import { toKey } from "../values/properties.ts";
import type { Value } from "../values/value.ts";
import { compileChain, compileDelete, compileMember } from "./access.ts";
import { compileAssignment, compileUpdate } from "./assignment.ts";
import { compileConditional, compileLogical } from "./branches.ts";
import { compileCall, compileNew } from "./calls.ts";
import { type Code, chain, pair, valuesOf } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileArray, compileObject } from "./containers.ts";
import { compileFunction } from "./functions.ts";
import { compileLiteral, compileNegative, compileTemplate } from "./literals.ts";
import { comparedCounter } from "./turn-numbers.ts";
import { compileRead } from "./variables.ts";

export const compileEach = (nodes: readonly AnyNode[], compiler: Compiler): Code[] =>
  nodes.map((node) => compileExpression(node, compiler));

function compileBinary({ operator, left, right }: BinaryExpression, compiler: Compiler): Code {
  const apply: BinaryOperator = operator === "in" ? (a, b) => hasMember(toKey(a), b) : binaryOperator(operator);
  const [first, second] = [compileExpression(left, compiler), compileExpression(right, compiler)];
  const asOperand = comparedCounter(left);
  return pair(first, second, asOperand ? (b, a) => apply(asOperand(a, b), b) : (b, a) => apply(a, b));
}

/** `name` is what an anonymous function is being bound to. */
export function compileExpression(node: AnyNode, compiler: Compiler, name = ""): Code {
  compiler.nodes++;
  switch (node.type) {
    case "Identifier":
      return compileRead(node, compiler);
    case "Literal":
      return compileLiteral(node, compiler);
    case "TemplateLiteral":
      return compileTemplate(node, "cooked", compiler);
    case "TaggedTemplateExpression":
      return compileTemplate(node.quasi, "raw", compiler);
    case "ArrayExpression":
      return compileArray(node, compiler);
    case "ObjectExpression":
      return compileObject(node, compiler);
    case "FunctionExpression":
    case "ArrowFunctionExpression":
      return compileFunction(node, compiler, name);
    case "MemberExpression":
      return compileMember(node, compiler);
    case "ChainExpression":
      return compileChain(node, compiler);
    case "CallExpression":
      return compileCall(node, compiler);
    case "NewExpression":
      return compileNew(node, compiler);
    case "UnaryExpression":
      if (node.operator === "-" && node.argument.type === "Literal") return compileNegative(node.argument, compiler);
      if (node.operator === "delete") return compileDelete(node.argument, compiler);
      return chain(compileExpression(node.argument, compiler), (operand) => applyUnary(operand, node.operator));
    case "BinaryExpression":
      return compileBinary(node, compiler);
    case "LogicalExpression":
      return compileLogical(node, compiler);
    case "ConditionalExpression":
      return compileConditional(node, compiler);
    case "AssignmentExpression":
      return compileAssignment(node, compiler);
    case "UpdateExpression":
      return compileUpdate(node, compiler);
    case "AwaitExpression":
      return chain(compileExpression(node.argument, compiler), awaited);
    case "SequenceExpression":
      return chain(valuesOf(compileEach(node.expressions, compiler)), (all) => all.at(-1) as Value);
    default:
      throw new Error(`The check let a ${node.type} through.`);
  }
}
