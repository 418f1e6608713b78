import type { CallExpression, NewExpression } from "acorn";
import { callTool } from "../builtins/host-calls.ts";
import { Method } from "../builtins/members.ts";
import type { KnownTool } from "../check/facts.ts";
import { join } from "../labels/sources.ts";
import { Halt } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { isPause, type Pause, type Paused } from "../runtime/pause.ts";
import { call, construct } from "../values/call.ts";
import { MOST_ARGUMENTS } from "../values/opaque.ts";
import { UNDEFINED, type Value } from "../values/value.ts";
import { compileLookup, inOptionalChain, optionally, plainName } from "./access.ts";
import { Code, chain, Site, valuesOf } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileElements, type Elements } from "./containers.ts";
import type { Env } from "./env.ts";
import { compileEach, compileExpression } from "./expressions.ts";

/** A spread decides how many arguments there are and where each goes, so it chooses them and what they are passed to. */
function spreadInto(elements: Elements, callee: Value): [callee: Value, args: Value[]] {
  const selector = join(elements.via, join(elements.content, elements.choice));
  if (elements.items.length > MOST_ARGUMENTS)
    throw new Halt("limit-operation", `A call has more than ${MOST_ARGUMENTS} arguments.`);
  return [callee.chosenBy(selector), (elements.items as Value[]).map((item) => item.chosenBy(selector))];
}

function compileToolCall(node: CallExpression, tool: KnownTool, compiler: Compiler): Code {
  const line = compiler.lineOf(node);
  const [argument] = node.arguments;
  const given: Code = argument ? compileExpression(argument, compiler) : Code.constant(UNDEFINED);
  return chain<Value, Value>(given, (value) => {
    machine.line = line;
    return callTool(tool, value);
  });
}

/** The part of a call, or of a `new`, that comes after its function. */
class Invocation {
  readonly line: number;
  private readonly constructs: boolean;
  private readonly written: string;
  private readonly plain: readonly Code[] | undefined;
  private readonly spread: Code<Elements> | undefined;

  constructor(node: CallExpression | NewExpression, compiler: Compiler) {
    const { callee } = node;
    const spreads = node.arguments.some(({ type }) => type === "SpreadElement");
    this.constructs = node.type === "NewExpression";
    this.line = compiler.lineOf(callee.type === "MemberExpression" && !this.constructs ? callee.property : node);
    this.written = compiler.quote(callee);
    this.plain = spreads ? undefined : compileEach(node.arguments, compiler);
    this.spread = spreads ? compileElements(node.arguments, compiler) : undefined;
  }

  of(target: Value, env: Env, self: Value): Paused<Value> {
    const args = this.plain !== undefined ? valuesOf(this.plain, env) : (this.spread as Code<Elements>).in(env);
    return isPause(args) ? this.later(args, target, self) : this.start(args, target, self);
  }

  private start(args: Elements | Value[], target: Value, self: Value): Paused<Value> {
    const turn = machine.tick(1);
    if (turn !== undefined) return this.later(turn, target, self, args);
    machine.line = this.line;
    if (this.plain === undefined) return this.apply(...spreadInto(args as Elements, target), self);
    return this.apply(target, args as Value[], self);
  }

  private apply(target: Value, args: Value[], self: Value): Paused<Value> {
    return this.constructs ? construct(target, args, this.written) : call(target, args, self, this.written);
  }

  /** Without `args`, the pause is for them. */
  private later(pause: Pause, target: Value, self: Value, args?: Elements | Value[]): Pause {
    return pause.andThen((given: Elements | Value[]) => this.start(args ?? given, target, self));
  }
}

/** `first(…)`, or with a method, `first.name(…)`. */
class PlainCall {
  readonly first: Code;
  readonly method: Method | undefined;
  readonly invocation: Invocation;

  constructor(first: Code, method: Method | undefined, invocation: Invocation) {
    this.first = first;
    this.method = method;
    this.invocation = invocation;
  }

  run(env: Env): Paused<Value> {
    const first = this.first.in(env);
    return isPause(first) ? first.andThen(withFirst, this, env) : withFirst(first, this, env);
  }
}

function withFirst(first: Value, { method, invocation }: PlainCall, env: Env): Paused<Value> {
  if (method === undefined) return invocation.of(first, env, UNDEFINED);
  machine.line = invocation.line;
  return invocation.of(method.of(first), env, first);
}

export function compileCall(node: CallExpression, compiler: Compiler): Code {
  const tool = compiler.facts.toolCalls.get(node);
  if (tool) return compileToolCall(node, tool, compiler);

  const { callee } = node;
  const invocation = new Invocation(node, compiler);
  const member = callee.type === "MemberExpression" ? callee : undefined;
  const first = compileExpression(member?.object ?? callee, compiler);
  const name = member && plainName(member);
  if (!inOptionalChain(node) && (!member || name !== undefined))
    return new Code(Site.Call, new PlainCall(first, name === undefined ? undefined : new Method(name), invocation));

  const withCallee = optionally(node, (target: Value, env: Env, self: Value) => invocation.of(target, env, self));
  if (!member) return chain(first, (target, env) => withCallee(target, env, UNDEFINED));
  const lookup = compileLookup(member, compiler);
  return chain(first, (self, env) => {
    machine.line = invocation.line;
    const method = lookup(self, env);
    return isPause(method) ? method.andThen(withCallee, env, self) : withCallee(method, env, self);
  });
}

export const compileNew = (node: NewExpression, compiler: Compiler): Code =>
  new Code(
    Site.Call,
    new PlainCall(compileExpression(node.callee, compiler), undefined, new Invocation(node, compiler)),
  );
