import type { AnyNode } from "acorn";
import { awaited } from "../builtins/promise.ts";
import type { Value } from "../values/value.ts";
import { compileChain, compileDelete, compileMember } from "./access.ts";
import { compileAssignment, compileUpdate } from "./assignment.ts";
import { Conditional, Logical } from "./branches.ts";
import { compileCall, compileNew } from "./calls.ts";
import { Code, chain, Site, valuesOf } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileArray, compileObject } from "./containers.ts";
import { compileFunction } from "./functions.ts";
import { compileLiteral, Template } from "./literals.ts";
import { binary, Unary } from "./operations.ts";
import { compileRead } from "./variables.ts";

export const compileEach = (nodes: readonly AnyNode[], compiler: Compiler): Code[] =>
  nodes.map((node) => compileExpression(node, compiler));

/** `name` is what an anonymous function is being bound to. */
export function compileExpression(node: AnyNode, compiler: Compiler, name = ""): Code {
  compiler.nodes++;
  switch (node.type) {
    case "Identifier":
      return compileRead(node, compiler);
    case "Literal":
      return compileLiteral(node);
    case "TemplateLiteral":
      return new Code(Site.Template, new Template(node, "cooked", compiler));
    case "TaggedTemplateExpression":
      return new Code(Site.Template, new Template(node.quasi, "raw", compiler));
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
      if (node.operator === "delete") return compileDelete(node.argument, compiler);
      return new Code(Site.Unary, new Unary(node.operator, compileExpression(node.argument, compiler)));
    case "BinaryExpression":
      return binary(node.operator, compileExpression(node.left, compiler), compileExpression(node.right, compiler));
    case "LogicalExpression":
      return new Code(Site.Logical, new Logical(node, compiler));
    case "ConditionalExpression":
      return new Code(Site.Conditional, new Conditional(node, compiler));
    case "AssignmentExpression":
      return compileAssignment(node, compiler);
    case "UpdateExpression":
      return compileUpdate(node, compiler);
    case "AwaitExpression":
      return chain(compileExpression(node.argument, compiler), awaited);
    case "SequenceExpression": {
      const parts = compileEach(node.expressions, compiler);
      const values = Code.of<Value[]>((env) => valuesOf(parts, env));
      return chain(values, (all) => all.at(-1) as Value);
    }
    default:
      throw new Error(`The check let a ${node.type} through.`);
  }
}
