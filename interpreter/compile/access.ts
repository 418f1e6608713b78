/** Member access and optional chains. */
import type { AnyNode, ChainExpression, MemberExpression } from "acorn";
import { getField, getMember } from "../builtins/members.ts";
import { PLAN, type Sources } from "../labels/sources.ts";
import { machine } from "../runtime/machine.ts";
import { after, type Paused } from "../runtime/pause.ts";
import { loaded } from "../values/deferred.ts";
import { deleteProperty, type Key } from "../values/properties.ts";
import { Field } from "../values/property-table.ts";
import { isNullish, labelled, Value } from "../values/value.ts";
import { type Code, chain } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileKey } from "./containers.ts";
import type { Env } from "./env.ts";
import { compileExpression } from "./expressions.ts";
import { indexingCounter } from "./turn-numbers.ts";

/** What an optional chain passes along once it has met `null` or `undefined`. */
class Skipped extends Value<undefined> {}

export function inOptionalChain(node: AnyNode): boolean {
  if (node.type === "MemberExpression") return node.optional || inOptionalChain(node.object);
  return node.type === "CallExpression" && (node.optional || inOptionalChain(node.callee));
}

export type Link<Extra = void> = (target: Value, env: Env, extra: Extra) => Paused<Value>;

function leaveLink(result: Value, outer: Sources): Value {
  machine.control.pc = outer;
  return result;
}

/** Makes one link of a chain obey any `?.` at or before it. The rest of such a chain is a branch on its target. */
export function optionally<Extra>(node: AnyNode & { optional: boolean }, link: Link<Extra>): Link<Extra> {
  if (!inOptionalChain(node)) return link;
  return (target, env, extra) => {
    const selector = node.optional ? machine.control.condition(target) : machine.control.decide(target);
    if (target instanceof Skipped || (node.optional && isNullish(target.raw)))
      return new Skipped(undefined, PLAN, selector);
    const outer = machine.control.enterBranch(selector);
    return after(link(target, env, extra), leaveLink, outer);
  };
}

/** The name in `target.name`. */
export const writtenName = ({ property, computed }: MemberExpression): string | undefined =>
  property.type === "Identifier" && !computed ? property.name : undefined;

/** The part of `target[key]` that comes after the target. `apply` reads or deletes the property. */
function compileKeyed(node: MemberExpression, compiler: Compiler, apply: (target: Value, key: Key) => Value): Link {
  const line = compiler.lineOf(node.property);
  const key = compileKey({ key: node.property as never, computed: node.computed }, compiler);
  const withKey = (key: Key, target: Value): Paused<Value> => {
    machine.line = line;
    return loaded(apply(target, key));
  };
  return optionally(node, (target, env) => after(key(env), withKey, target));
}

/** The part of a member access that comes after the target. */
export function compileLookup(node: MemberExpression, compiler: Compiler): Link {
  const name = writtenName(node);
  const asIndex = indexingCounter(node.property);
  if (asIndex) return compileKeyed(node, compiler, (target, key) => getMember(target, asIndex(key, target)));
  if (name === undefined) return compileKeyed(node, compiler, getMember);
  const [field, line] = [new Field(name), compiler.lineOf(node.property)];
  return optionally(node, (target) => {
    machine.line = line;
    return loaded(getField(target, field));
  });
}

export const compileMember = (node: MemberExpression, compiler: Compiler): Code =>
  chain(compileExpression(node.object, compiler), compileLookup(node, compiler));

export const compileChain = (node: ChainExpression, compiler: Compiler): Code =>
  chain(compileExpression(node.expression, compiler), (result) =>
    result instanceof Skipped ? labelled(undefined, result) : result,
  );

export function compileDelete(node: AnyNode, compiler: Compiler): Code {
  const member = node.type === "ChainExpression" ? node.expression : node;
  const deleted =
    member.type === "MemberExpression"
      ? chain(compileExpression(member.object, compiler), compileKeyed(member, compiler, deleteProperty))
      : compileExpression(node, compiler);
  return chain(deleted, (result) => new Value(true, PLAN, result.choice));
}
