/** The expressions that choose what runs: `&&`, `||`, `??` and `? :`. */
import type { ConditionalExpression, LogicalExpression, LogicalOperator } from "acorn";
import type { Sources } from "../labels/sources.ts";
import { machine } from "../runtime/machine.ts";
import { isPause, type Paused } from "../runtime/pause.ts";
import { leaveBranch } from "../values/call.ts";
import { interned } from "../values/property-table.ts";
import { isNullish, type Raw, type Value } from "../values/value.ts";
import type { Code } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import type { Env } from "./env.ts";
import { compileExpression } from "./expressions.ts";

/** Runs an expression that `selector` chose. */
export function branch(selector: Sources, chosen: Code, env: Env): Paused<Value> {
  const outer = machine.enterBranch(selector);
  const result = chosen.in(env);
  return isPause(result) ? result.andThen(leaveBranch, selector, outer) : leaveBranch(result, selector, outer);
}

/** Whether the left operand of a logical operator is already the result. */
export const settles = (operator: LogicalOperator, raw: Raw): boolean =>
  operator === "??" ? !isNullish(raw) : Boolean(raw) === (operator === "||");

export class Logical {
  readonly operator: LogicalOperator;
  readonly left: Code;
  readonly right: Code;

  constructor({ operator, left, right }: LogicalExpression, compiler: Compiler) {
    this.operator = interned(operator);
    this.left = compileExpression(left, compiler);
    this.right = compileExpression(right, compiler);
  }

  run(env: Env): Paused<Value> {
    const left = this.left.in(env);
    return isPause(left) ? left.andThen(withLeft, this, env) : withLeft(left, this, env);
  }
}

function withLeft(left: Value, { operator, right }: Logical, env: Env): Paused<Value> {
  const selector = machine.decide(left);
  return settles(operator, left.raw) ? left.chosenBy(selector) : branch(selector, right, env);
}

export class Conditional {
  readonly test: Code;
  readonly consequent: Code;
  readonly alternate: Code;

  constructor({ test, consequent, alternate }: ConditionalExpression, compiler: Compiler) {
    this.test = compileExpression(test, compiler);
    this.consequent = compileExpression(consequent, compiler);
    this.alternate = compileExpression(alternate, compiler);
  }

  run(env: Env): Paused<Value> {
    const test = this.test.in(env);
    return isPause(test) ? test.andThen(choose, this, env) : choose(test, this, env);
  }
}

const choose = (test: Value, node: Conditional, env: Env): Paused<Value> =>
  branch(machine.decide(test), test.raw ? node.consequent : node.alternate, env);
