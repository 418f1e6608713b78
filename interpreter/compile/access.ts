/** Member access and optional chains. */
import type { AnyNode, ChainExpression, MemberExpression } from "acorn";
import { getField, getMember } from "../builtins/members.ts";
import { PLAN, type Sources } from "../labels/sources.ts";
import { machine } from "../runtime/machine.ts";
import { after, isPause, type Paused } from "../runtime/pause.ts";
import { loaded } from "../values/deferred.ts";
import { deleteProperty, type Key, toKey } from "../values/properties.ts";
import { Field } from "../values/property-table.ts";
import { isNullish, labelled, Value } from "../values/value.ts";
import { Code, chain, Site } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileKey } from "./containers.ts";
import type { Env } from "./env.ts";
import { compileExpression } from "./expressions.ts";

/** What an optional chain passes along once it has met `null` or `undefined`. */
class Skipped extends Value<undefined> {}

export function inOptionalChain(node: AnyNode): boolean {
  if (node.type === "MemberExpression") return node.optional || inOptionalChain(node.object);
  return node.type === "CallExpression" && (node.optional || inOptionalChain(node.callee));
}

export type Link<Extra = void> = (target: Value, env: Env, extra: Extra) => Paused<Value>;

function leaveLink(result: Value, outer: Sources): Value {
  machine.tests = outer;
  return result;
}

/** Makes one link of a chain obey any `?.` at or before it. The rest of such a chain is a branch on its target. */
export function optionally<Extra>(node: AnyNode & { optional: boolean }, link: Link<Extra>): Link<Extra> {
  if (!inOptionalChain(node)) return link;
  return (target, env, extra) => {
    const selector = machine.decide(target);
    if (target instanceof Skipped || (node.optional && isNullish(target.raw)))
      return new Skipped(undefined, PLAN, selector);
    const outer = machine.enterBranch(selector);
    return after(link(target, env, extra), leaveLink, outer);
  };
}

const compileMemberKey = ({ property, computed }: MemberExpression, compiler: Compiler): Code<Key> =>
  compileKey({ key: property as never, computed }, compiler);

/** The part of `target.key` that comes after the target. */
export function compileLookup(node: MemberExpression, compiler: Compiler, apply = getMember): Link {
  const line = compiler.lineOf(node.property);
  if (apply === getMember && node.property.type === "Identifier" && !node.computed) {
    const place = { field: new Field(node.property.name), line };
    return optionally(node, (target) => readField(target, place));
  }
  const withKey = (key: Key, target: Value): Paused<Value> => {
    machine.line = line;
    return loaded(apply(target, key));
  };
  const key = compileMemberKey(node, compiler);
  return optionally(node, (target, env) => after(key.in(env), withKey, target));
}

/** The name in a plain `target.name`. */
export const plainName = (node: MemberExpression): string | undefined =>
  node.property.type === "Identifier" && !node.computed && !inOptionalChain(node) ? node.property.name : undefined;

/** `target.name` */
class FieldRead {
  readonly target: Code;
  readonly field: Field;
  readonly line: number;

  constructor(node: MemberExpression, name: string, compiler: Compiler) {
    this.target = compileExpression(node.object, compiler);
    this.field = new Field(name);
    this.line = compiler.lineOf(node.property);
  }

  run(env: Env): Paused<Value> {
    const target = this.target.in(env);
    return isPause(target) ? target.andThen(readField, this) : readField(target, this);
  }
}

function readField(target: Value, { field, line }: Pick<FieldRead, "field" | "line">): Paused<Value> {
  machine.line = line;
  return loaded(getField(target, field));
}

/** `target[key]` */
class IndexRead {
  readonly target: Code;
  readonly key: Code;
  readonly line: number;

  constructor(node: MemberExpression, compiler: Compiler) {
    this.target = compileExpression(node.object, compiler);
    this.key = compileExpression(node.property, compiler);
    this.line = compiler.lineOf(node.property);
  }

  run(env: Env): Paused<Value> {
    const target = this.target.in(env);
    return isPause(target) ? target.andThen(withTarget, this, env) : withTarget(target, this, env);
  }
}

function withTarget(target: Value, node: IndexRead, env: Env): Paused<Value> {
  const key = node.key.in(env);
  return isPause(key) ? key.andThen(readIndex, target, node.line) : readIndex(key, target, node.line);
}

function readIndex(given: Value, target: Value, line: number): Paused<Value> {
  const key = toKey(given);
  machine.line = line;
  return loaded(getMember(target, key));
}

export function compileMember(node: MemberExpression, compiler: Compiler): Code {
  if (inOptionalChain(node)) return chain(compileExpression(node.object, compiler), compileLookup(node, compiler));
  const name = plainName(node);
  return name === undefined
    ? new Code(Site.Index, new IndexRead(node, compiler))
    : new Code(Site.Field, new FieldRead(node, name, compiler));
}

export const compileChain = (node: ChainExpression, compiler: Compiler): Code =>
  chain(compileExpression(node.expression, compiler), (result) =>
    result instanceof Skipped ? labelled(undefined, result) : result,
  );

export function compileDelete(node: AnyNode, compiler: Compiler): Code {
  const member = node.type === "ChainExpression" ? node.expression : node;
  const deleted =
    member.type === "MemberExpression"
      ? chain(compileExpression(member.object, compiler), compileLookup(member, compiler, deleteProperty))
      : compileExpression(node, compiler);
  return chain(deleted, (result) => new Value(true, PLAN, result.choice));
}
