/** The expressions that apply an operator to values. */
import { hasMember } from "../builtins/members.ts";
import { isPause, type Paused } from "../runtime/pause.ts";
import { applyBinary, applyUnary } from "../values/operators.ts";
import { toKey } from "../values/properties.ts";
import { interned } from "../values/property-table.ts";
import type { Value } from "../values/value.ts";
import { Code, pair, Site } from "./code.ts";
import type { Env } from "./env.ts";

class Binary {
  readonly operator: string;
  readonly left: Code;
  readonly right: Code;

  constructor(operator: string, left: Code, right: Code) {
    this.operator = interned(operator);
    this.left = left;
    this.right = right;
  }

  run(env: Env): Paused<Value> {
    const a = this.left.in(env);
    return isPause(a) ? a.andThen(withLeft, this, env) : withLeft(a, this, env);
  }
}

function withLeft(a: Value, { operator, right }: Binary, env: Env): Paused<Value> {
  const b = right.in(env);
  return isPause(b) ? b.andThen(withBoth, a, operator) : applyBinary(operator, a, b);
}

const withBoth = (b: Value, a: Value, operator: string): Value => applyBinary(operator, a, b);

export const binary = (operator: string, left: Code, right: Code): Code =>
  operator === "in"
    ? pair(left, right, (target, key) => hasMember(toKey(key), target))
    : new Code(Site.Binary, new Binary(operator, left, right));

export class Unary {
  private readonly operator: string;
  private readonly operand: Code;

  constructor(operator: string, operand: Code) {
    this.operator = interned(operator);
    this.operand = operand;
  }

  run(env: Env): Paused<Value> {
    const operand = this.operand.in(env);
    return isPause(operand) ? operand.andThen(applyUnary, this.operator) : applyUnary(operand, this.operator);
  }
}
