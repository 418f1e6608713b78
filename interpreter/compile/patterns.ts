/** Destructuring. It reads through the same functions as member access and iteration, and so loses no label. */
import type { ArrayPattern, AssignmentPattern, ObjectPattern, Pattern } from "acorn";
import { getField, getMember } from "../builtins/members.ts";
import { writtenKey } from "../check/arguments.ts";
import { join, PLAN } from "../labels/sources.ts";
import { machine } from "../runtime/machine.ts";
import { after, isPause, type Pause, type Paused } from "../runtime/pause.ts";
import { PlanArray, PlanObject } from "../values/containers.ts";
import { loaded } from "../values/deferred.ts";
import { typeError } from "../values/errors.ts";
import { Iteration } from "../values/iterate.ts";
import { copyProperties, type Key, lookUp } from "../values/properties.ts";
import { Field } from "../values/property-table.ts";
import { isNullish, literal, UNDEFINED, Value } from "../values/value.ts";
import { type Found, Place } from "./assignment.ts";
import { branch } from "./branches.ts";
import type { Compiler } from "./compiler.ts";
import { compileKey } from "./containers.ts";
import type { Env } from "./env.ts";
import { compileExpression } from "./expressions.ts";
import { type Purpose, Variable } from "./variables.ts";

type Bind = (value: Value, env: Env, found?: Found) => Paused<undefined>;

/** Where a value goes: into a variable, a property, or the parts of a pattern. */
export interface Target {
  readonly bind: Bind;
  /** If it is a property. A pattern finds that before it takes the value, and passes it as `found`. */
  readonly place?: Place | undefined;
}

function compileDefault({ left, right }: AssignmentPattern, compiler: Compiler, purpose: Purpose): Target {
  const target = compilePattern(left, compiler, purpose);
  const fallback = compileExpression(right, compiler, left.type === "Identifier" ? left.name : "");
  const withDefault: Bind = (value, env, found) => {
    // Whether a value is there does not read its text, so a digest can pass through a default parameter unsteered.
    const selector = join(value.content, value.choice);
    machine.control.history.add(selector);
    if (value.raw !== undefined) return target.bind(value.chosenBy(selector), env, found);
    return after(branch(selector, fallback, env), (given) => target.bind(given, env, found));
  };
  return { bind: withDefault, place: target.place };
}

/** One part of a pattern. It takes what it needs from `from`, and binds it. */
type Part<From> = (from: From, env: Env) => Paused<undefined>;

function unpack<From>(parts: readonly Part<From>[], from: From, env: Env): Paused<undefined> {
  for (let index = 0; index < parts.length; index++) {
    const bound = (parts[index] as Part<From>)(from, env);
    if (isPause(bound)) return unpackAfter(bound, parts.slice(index + 1), from, env);
  }
  return undefined;
}

const unpackAfter = <From>(wait: Pause, parts: readonly Part<From>[], from: From, env: Env): Pause =>
  wait.andThen(() => unpack(parts, from, env));

/** A target that is a property is found before its value is taken. */
function partFor<From>(target: Target, take: (from: From) => Paused<Value>): Part<From> {
  const { place } = target;
  const bind = (from: From, env: Env, found?: Found): Paused<undefined> => after(take(from), target.bind, env, found);
  return place ? (from, env) => after(place.locate(env), (found) => bind(from, env, found)) : bind;
}

interface Unpacked {
  readonly source: Value;
  /** The keys so far, if the pattern ends in a rest element. */
  readonly taken: Key[] | undefined;
}

function compileObjectPart(
  node: ObjectPattern["properties"][number],
  compiler: Compiler,
  purpose: Purpose,
): Part<Unpacked> {
  const target = compilePattern(node.type === "RestElement" ? node.argument : node.value, compiler, purpose);
  if (node.type === "RestElement") {
    return ({ source, taken }, env) => {
      const rest = new PlanObject();
      copyProperties(rest, source, PLAN, taken);
      return target.bind(literal(rest), env);
    };
  }
  if (!node.computed) {
    const field = new Field(writtenKey(node) as string);
    // `const { body, ...rest } = mail` is how a plan leaves a field out, and then its text need not be loaded.
    const binding = compiler.facts.resolution.bindings.get(node.value);
    const unused = binding !== undefined && !binding.used;
    return partFor(target, ({ source, taken }) => {
      taken?.push(field.name);
      const value = getField(source, field);
      return unused ? value : loaded(value);
    });
  }
  const keyOf = compileKey(node, compiler);
  return (from, env) =>
    after(keyOf(env), (key) => {
      from.taken?.push(key);
      return partFor(target, () => loaded(getMember(from.source, key)))(from, env);
    });
}

function compileObjectPattern(node: ObjectPattern, compiler: Compiler, purpose: Purpose, written: string): Bind {
  const parts = node.properties.map((part) => compileObjectPart(part, compiler, purpose));
  const hasRest = node.properties.at(-1)?.type === "RestElement";
  const [first] = node.properties;
  const name = first?.type === "Property" ? writtenKey(first) : undefined;
  const what = name === undefined ? `'${written}'` : `property '${name}' of '${written}'`;
  return (source, env) => {
    machine.control.restOn(source);
    if (isNullish(source.raw)) throw typeError(`Cannot destructure ${what} as it is ${source.raw}.`, source);
    return unpack(parts, { source, taken: hasRest ? [] : undefined }, env);
  };
}

const nextOf = (iteration: Iteration): Value => iteration.next() ?? UNDEFINED.chosenBy(iteration.selector);

function restOf(iteration: Iteration): Value {
  const items = iteration.rest();
  return new Value(new PlanArray(items, iteration.shape), PLAN, iteration.via);
}

/** L15 and L25. A pattern takes entries by their places, as an index does. */
function takenByPlace(source: Value, last: Value): Value {
  if (!(source.raw instanceof PlanArray)) return source;
  const selector = lookUp(last, source.raw);
  return source.raw.shape.content.summed ? source.chosenBy(selector) : source;
}

function compileArrayPattern(node: ArrayPattern, compiler: Compiler, purpose: Purpose): Bind {
  compiler.nodes += node.elements.length;
  const parts = node.elements.map((element): Part<Iteration> => {
    if (element === null) return (iteration) => void iteration.take();
    const isRest = element.type === "RestElement";
    return partFor(compilePattern(isRest ? element.argument : element, compiler, purpose), isRest ? restOf : nextOf);
  });
  const last = literal(Math.max(0, parts.length - 1));
  return (source, env) => unpack(parts, new Iteration(takenByPlace(source, last)), env);
}

/** `written` is how the plan wrote the value, for an error message. */
export function compilePattern(node: Pattern, compiler: Compiler, purpose: Purpose, written = "the value"): Target {
  compiler.nodes++;
  switch (node.type) {
    case "Identifier": {
      const variable = new Variable(node, compiler, purpose);
      return { bind: (value, env) => variable.set(value, env) };
    }
    case "AssignmentPattern":
      return compileDefault(node, compiler, purpose);
    case "ObjectPattern":
      return { bind: compileObjectPattern(node, compiler, purpose, written) };
    case "ArrayPattern":
      return { bind: compileArrayPattern(node, compiler, purpose) };
    default: {
      const place = new Place(node, compiler);
      const bind: Bind = (value, env, found) =>
        after(found ?? place.locate(env), (at) => void place.set(value, at, env));
      return { bind, place };
    }
  }
}
