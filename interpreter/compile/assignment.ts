import type { AnyNode, AssignmentExpression, LogicalOperator, UpdateExpression } from "acorn";
import { getMember } from "../builtins/members.ts";
import { machine } from "../runtime/machine.ts";
import { after, isPause, type Pause, type Paused } from "../runtime/pause.ts";
import { applyBinary, applyUnary, toNumeric } from "../values/operators.ts";
import { setProperty, toKey } from "../values/properties.ts";
import { interned } from "../values/property-table.ts";
import { literal, type Value } from "../values/value.ts";
import { branch, settles } from "./branches.ts";
import { Code, chain, Site } from "./code.ts";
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
  /** The variable itself, or the object that has the property. */
  private readonly base: Code;
  private readonly key: Code | undefined;

  constructor(node: AnyNode, compiler: Compiler) {
    if (node.type !== "Identifier" && node.type !== "MemberExpression")
      throw new Error(`The parser let an assignment to a ${node.type} through.`);
    const isVariable = node.type === "Identifier";
    this.variable = isVariable ? new Variable(node, compiler, "assign") : undefined;
    this.base = isVariable ? compileRead(node, compiler) : compileExpression(node.object, compiler);
    if (isVariable) this.key = undefined;
    else if (node.computed) this.key = compileExpression(node.property, compiler);
    else this.key = Code.constant(literal(interned((node.property as { name: string }).name)));
  }

  locate(env: Env): Paused<Found> {
    if (this.key === undefined) return undefined;
    const target = this.base.in(env);
    return isPause(target) ? target.andThen(withTarget, this.key, env) : withTarget(target, this.key, env);
  }

  get(found: Found, env: Env): Value {
    return found !== undefined ? getMember(found.target, toKey(found.key)) : (this.base.in(env) as Value);
  }

  set(value: Value, found: Found, env: Env): Value {
    if (found !== undefined) setProperty(found.target, toKey(found.key), value);
    else (this.variable as Variable).set(value, env);
    return value;
  }
}

function withTarget(target: Value, keyOf: Code, env: Env): Paused<Found> {
  const key = keyOf.in(env);
  return isPause(key) ? key.andThen(property, target) : property(key, target);
}

const property = (key: Value, target: Value): Found => ({ target, key });

/** `=`, and the operators such as `+=` that always assign. */
class Assignment {
  private readonly place: Place;
  private readonly operator: string | undefined;
  private readonly source: Code;

  constructor(place: Place, operator: string, source: Code) {
    this.place = place;
    this.operator = operator === "" ? undefined : interned(operator);
    this.source = source;
  }

  run(env: Env): Paused<Value> {
    const found = this.place.locate(env);
    return isPause(found) ? found.andThen(assignAt, this, env) : this.at(found, env);
  }

  at(found: Found, env: Env): Paused<Value> {
    const old = this.operator === undefined ? undefined : this.place.get(found, env);
    const given = this.source.in(env);
    return isPause(given) ? this.later(given, old, found, env) : this.store(given, old, found, env);
  }

  private later(pause: Pause, old: Value | undefined, found: Found, env: Env): Pause {
    return pause.andThen((given: Value) => this.store(given, old, found, env));
  }

  private store(given: Value, old: Value | undefined, found: Found, env: Env): Value {
    return this.place.set(old !== undefined ? applyBinary(this.operator as string, old, given) : given, found, env);
  }
}

const assignAt = (found: Found, node: Assignment, env: Env): Paused<Value> => node.at(found, env);

function logicalAssignment(place: Place, operator: LogicalOperator, source: Code): Code {
  const located = Code.of<Found>((env) => place.locate(env));
  return chain(located, (found, env) => {
    const old = place.get(found, env);
    const selector = machine.decide(old);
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
  return new Code(Site.Assignment, new Assignment(place, applied, source));
}

/** `++` and `--`. */
class Update {
  readonly place: Place;
  readonly operator: string;
  readonly prefix: boolean;

  constructor({ operator, argument, prefix }: UpdateExpression, compiler: Compiler) {
    this.place = new Place(argument, compiler);
    this.operator = interned(operator);
    this.prefix = prefix;
  }

  run(env: Env): Paused<Value> {
    const found = this.place.locate(env);
    return isPause(found) ? found.andThen(updateAt, this, env) : updateAt(found, this, env);
  }
}

function updateAt(found: Found, { place, operator, prefix }: Update, env: Env): Value {
  const old = toNumeric(place.get(found, env));
  const updated = place.set(applyUnary(old, operator), found, env);
  return prefix ? updated : old;
}

export const compileUpdate = (node: UpdateExpression, compiler: Compiler): Code =>
  new Code(Site.Update, new Update(node, compiler));
