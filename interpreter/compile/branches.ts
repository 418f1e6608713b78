/** The expressions that choose what runs: `&&`, `||`, `??` and `? :`. */
import type { ConditionalExpression, LogicalExpression, LogicalOperator } from "acorn";
import type { Sources } from "../labels/sources.ts";
import { machine } from "../runtime/machine.ts";
import { after, type Paused } from "../runtime/pause.ts";
import { leavePicked } from "../values/call.ts";
import { isNullish, type Raw, type Value } from "../values/value.ts";
import { type Code, chain } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import type { Env } from "./env.ts";
import { compileExpression } from "./expressions.ts";

/** L4. Runs an expression that `selector` chose. */
export function branch(selector: Sources, chosen: Code, env: Env): Paused<Value> {
  const outer = machine.control.enterBranch(selector);
  return after(chosen(env), leavePicked, selector, outer);
}

/** Whether the left operand of a logical operator is already the result. */
export const settles = (operator: LogicalOperator, raw: Raw): boolean =>
  operator === "??" ? !isNullish(raw) : Boolean(raw) === (operator === "||");

export function compileLogical({ operator, left, right }: LogicalExpression, compiler: Compiler): Code {
  const [first, second] = [compileExpression(left, compiler), compileExpression(right, compiler)];
  return chain(first, (value, env) => {
    const selector = machine.control.condition(value);
    return settles(operator, value.raw) ? value.chosenBy(selector) : branch(selector, second, env);
  });
}

export function compileConditional(node: ConditionalExpression, compiler: Compiler): Code {
  const test = compileExpression(node.test, compiler);
  const consequent = compileExpression(node.consequent, compiler);
  const alternate = compileExpression(node.alternate, compiler);
  return chain(test, (value, env) => branch(machine.control.condition(value), value.raw ? consequent : alternate, env));
}
