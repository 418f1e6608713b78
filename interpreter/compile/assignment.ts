import type { AnyNode, AssignmentExpression, LogicalOperator, UpdateExpression } from "acorn";
import { getMember } from "../builtins/members.ts";
import { machine } from "../runtime/machine.ts";
import { after, type Paused } from "../runtime/pause.ts";
import { applyUnary, type BinaryOperator, binaryOperator, toNumeric } from "../values/operators.ts";
import { setProperty, toKey } from "../values/properties.ts";
import { spelledOut, type Value } from "../values/value.ts";
import { writtenName } from "./access.ts";
import { branch, settles } from "./branches.ts";
import { type Code, chain, constant, pair } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import type { Env } from "./env.ts";
import { compileExpression } from "./expressions.ts";
import { compilePattern } from "./patterns.ts";
import { compileRead, Variable } from "./variables.ts";

/** The property that an assignment is to. For a variable there is none. As in V8, each use converts the key. */
export type Found = { readonly target: Value; readonly key: Value } | undefined;

/** Something that can be assigned to. `locate` runs once, and `get` and `set` work on what it found. */
export class Place {
  private readonly variable: Variable | undefined;
  private readonly readVariable: Code | undefined;
  private readonly property: Code<Found> | undefined;

  constructor(node: AnyNode, compiler: Compiler) {
    if (node.type === "Identifier") {
      this.variable = new Variable(node, compiler, "assign");
      this.readVariable = compileRead(node, compiler);
    } else if (node.type === "MemberExpression") {
      const object = compileExpression(node.object, compiler);
      const name = writtenName(node);
      const keyOf = name === undefined ? compileExpression(node.property, compiler) : constant(spelledOut(name));
      this.property = pair(object, keyOf, (key, target) => ({ target, key }));
    } else throw new Error(`The parser let an assignment to a ${node.type} through.`);
  }

  locate(env: Env): Paused<Found> {
    return this.property?.(env);
  }

  get(found: Found, env: Env): Value {
    return found !== undefined ? getMember(found.target, toKey(found.key)) : (this.readVariable?.(env) as Value);
  }

  set(value: Value, found: Found, env: Env): Value {
    if (found !== undefined) setProperty(found.target, toKey(found.key), value);
    else (this.variable as Variable).set(value, env);
    return value;
  }
}

const located =
  (place: Place): Code<Found> =>
  (env) =>
    place.locate(env);

/** An operator such as `+=`. It reads the old value before it runs its right side. */
function compoundAssignment(place: Place, apply: BinaryOperator, source: Code): Code {
  return chain(located(place), (found, env) => {
    const old = place.get(found, env);
    return after(source(env), (given) => place.set(apply(old, given), found, env));
  });
}

function logicalAssignment(place: Place, operator: LogicalOperator, source: Code): Code {
  return chain(located(place), (found, env) => {
    const old = place.get(found, env);
    const selector = machine.control.condition(old);
    if (settles(operator, old.raw)) return old.chosenBy(selector);
    const assign = chain(source, (value) => place.set(value, found, env));
    return branch(selector, assign, env);
  });
}

export function compileAssignment({ operator, left, right }: AssignmentExpression, compiler: Compiler): Code {
  const source = compileExpression(right, compiler, left.type === "Identifier" ? left.name : "");
  if (left.type === "ObjectPattern" || left.type === "ArrayPattern") {
    const target = compilePattern(left, compiler, "assign");
    return chain(source, (value, env) => after(target.bind(value, env), () => value));
  }
  const place = new Place(left, compiler);
  const applied = operator.slice(0, -1);
  if (applied === "&&" || applied === "||" || applied === "??") return logicalAssignment(place, applied, source);
  if (applied !== "") return compoundAssignment(place, binaryOperator(applied), source);
  return pair(located(place), source, (value, found, env) => place.set(value, found, env));
}

/** `++` and `--`. */
export function compileUpdate({ operator, argument, prefix }: UpdateExpression, compiler: Compiler): Code {
  const place = new Place(argument, compiler);
  return chain(located(place), (found, env) => {
    const old = toNumeric(place.get(found, env));
    const updated = place.set(applyUnary(old, operator), found, env);
    return prefix ? updated : old;
  });
}
