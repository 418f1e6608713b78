import type { CallExpression, NewExpression } from "acorn";
import { BuiltinFunction } from "../builtins/builtin.ts";
import { callTool } from "../builtins/host-calls.ts";
import { methodLookup } from "../builtins/members.ts";
import type { KnownTool } from "../check/facts.ts";
import { asBuilt } from "../labels/counts.ts";
import { join } from "../labels/sources.ts";
import { Halt } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { after, type Paused } from "../runtime/pause.ts";
import { call, construct, countArguments } from "../values/call.ts";
import { MOST_ARGUMENTS, PlanFunction } from "../values/opaque.ts";
import { UNDEFINED, type Value } from "../values/value.ts";
import { compileLookup, inOptionalChain, type Link, optionally, writtenName } from "./access.ts";
import { type Code, chain, constant, valuesOf } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileElements, type Elements } from "./containers.ts";
import { compileEach, compileExpression } from "./expressions.ts";
import { SPECIAL_FORMS } from "./special-forms.ts";

const isPlansOwn = ({ raw }: Value): boolean => raw instanceof PlanFunction && !(raw instanceof BuiltinFunction);

/** A spread decides how many arguments there are and where each goes, so it chooses them and what they are passed to. */
function spreadInto(elements: Elements, callee: Value, self: Value): [callee: Value, args: Value[]] {
  const selector = join(elements.via, join(elements.content, elements.choice));
  if (elements.items.length > MOST_ARGUMENTS)
    throw new Halt("limit-operation", `A call has more than ${MOST_ARGUMENTS} arguments.`);
  if (isPlansOwn(callee) || self.raw instanceof PlanFunction) countArguments(elements, elements.via);
  return [
    callee.chosenBy(isPlansOwn(callee) ? asBuilt(callee.content, selector) : selector),
    (elements.items as Value[]).map((item) => item.chosenBy(asBuilt(item.content, selector))),
  ];
}

function compileToolCall(node: CallExpression, tool: KnownTool, compiler: Compiler): Code {
  const line = compiler.lineOf(node);
  const [argument] = node.arguments;
  const given: Code = argument ? compileExpression(argument, compiler) : constant(UNDEFINED);
  return chain<Value, Value>(given, (value) => {
    machine.line = line;
    return callTool(tool, value);
  });
}

/** The line that a call's errors are reported at. */
const lineOf = (node: CallExpression | NewExpression, compiler: Compiler): number =>
  compiler.lineOf(
    node.type === "CallExpression" && node.callee.type === "MemberExpression" ? node.callee.property : node,
  );

/** The part of a call, or of a `new`, that comes after its function. */
function compileInvocation(node: CallExpression | NewExpression, compiler: Compiler): Link<Value> {
  const line = lineOf(node, compiler);
  const written = compiler.quote(node.callee);
  const argumentsOf: Code<Elements | Value[]> = node.arguments.some(({ type }) => type === "SpreadElement")
    ? compileElements(node.arguments, compiler)
    : valuesOf(compileEach(node.arguments, compiler));
  const isNew = node.type === "NewExpression";
  const invoke = (callee: Value, args: Value[], self: Value): Paused<Value> =>
    isNew ? construct(callee, args, written) : call(callee, args, self, written);

  function start(given: Elements | Value[], target: Value, self: Value): Paused<Value> {
    const turn = machine.tick(1);
    if (turn !== undefined) return turn.andThen(restart, [given, target, self] as const);
    machine.line = line;
    return Array.isArray(given) ? invoke(target, given, self) : invoke(...spreadInto(given, target, self), self);
  }
  const restart = (_turn: unknown, state: Readonly<Parameters<typeof start>>): Paused<Value> => start(...state);
  return (target, env, self) => after(argumentsOf(env), start, target, self);
}

export function compileCall(node: CallExpression, compiler: Compiler): Code {
  const tool = compiler.facts.toolCalls.get(node);
  if (tool) return compileToolCall(node, tool, compiler);
  const form = compiler.facts.specialCalls.get(node);
  if (form) return SPECIAL_FORMS[form](node, compiler);

  const { callee } = node;
  const invoke = optionally(node, compileInvocation(node, compiler));
  if (callee.type !== "MemberExpression")
    return chain(compileExpression(callee, compiler), (target, env) => invoke(target, env, UNDEFINED));

  const line = lineOf(node, compiler);
  const receiver = compileExpression(callee.object, compiler);
  const name = inOptionalChain(node) ? undefined : writtenName(callee);
  const lookUp = name === undefined ? compileLookup(callee, compiler) : methodLookup(name);
  return chain(receiver, (self, env) => {
    machine.line = line;
    return after(lookUp(self, env), invoke, env, self);
  });
}

export function compileNew(node: NewExpression, compiler: Compiler): Code {
  const type = compileExpression(node.callee, compiler);
  const invoke = compileInvocation(node, compiler);
  return chain(type, (target, env) => invoke(target, env, UNDEFINED));
}
