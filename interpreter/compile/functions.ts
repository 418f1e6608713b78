import type { Function as FunctionNode, Pattern } from "acorn";
import { promiseOf } from "../builtins/promise.ts";
import type { PlanFacts } from "../check/facts.ts";
import type { Loop } from "../labels/loop.ts";
import type { Sources } from "../labels/sources.ts";
import { mayRunAhead } from "../resolve/run-ahead.ts";
import { machine } from "../runtime/machine.ts";
import { after, isPause, type Pause, type Paused } from "../runtime/pause.ts";
import { PlanArray } from "../values/containers.ts";
import { MOST_ARGUMENTS, PlanFunction } from "../values/opaque.ts";
import { picked } from "../values/updates.ts";
import { literal, UNDEFINED, type Value } from "../values/value.ts";
import type { Completion } from "./block.ts";
import { type Code, runCode } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { Env, type Frame } from "./env.ts";
import { compileExpression } from "./expressions.ts";
import { compilePattern, type Target } from "./patterns.ts";
import { enterWith } from "./recursion.ts";
import { compileStatements } from "./statements.ts";
import { watched } from "./watch.ts";

function leaveFunction(result: Value, line: number, outer: Loop | undefined): Value {
  const { state } = machine.control;
  // L25: what a recursion gives back can say how deep it went.
  const isKept = state.loop !== outer && state.loop?.callee !== undefined;
  state.leaveLoops(outer);
  machine.depth--;
  machine.line = line;
  return isKept ? result.chosenBy(state.marks.kept) : result;
}

class Closure extends PlanFunction {
  private readonly blueprint: Blueprint;
  private readonly env: Env;

  constructor(blueprint: Blueprint, env: Env) {
    super();
    this.blueprint = blueprint;
    this.env = env;
    // It keeps its scope alive.
    machine.meter.allocateSlots(3 + (env.slots.length >> 1));
  }

  get name(): string {
    return this.blueprint.name;
  }

  get length(): number {
    return this.blueprint.length;
  }

  get text(): string {
    return this.blueprint.text;
  }

  override get reach(): number {
    return this.blueprint.reach;
  }

  override get mayRunAhead(): boolean {
    return this.blueprint.mayRunAhead;
  }

  invoke(given: Value[]): Paused<Value> {
    const { line } = machine;
    const { loop } = machine.control.state;
    const turn = machine.enterFunction();
    const args = enterWith(this.blueprint, given);
    const result = turn === undefined ? this.blueprint.run(args, this.env) : this.runAfter(turn, args);
    return after(result, leaveFunction, line, loop);
  }

  private runAfter(turn: Pause, args: Value[]): Pause {
    return turn.andThen(() => this.blueprint.run(args, this.env));
  }
}

/** L19. The result of a function that was called under the program counter `entered`. */
function returned(completion: Completion | undefined, entered: Sources): Value {
  machine.control.pc = entered;
  if (completion?.kind !== "return") return UNDEFINED;
  return picked(completion.value, machine.control.conditionsSince(entered, completion.pc));
}

function compileBody({ body }: FunctionNode, compiler: Compiler): Code {
  if (body.type !== "BlockStatement") return watched(body, compileExpression(body, compiler), compiler);
  const statements = compileStatements(body.body, compiler);
  return (env) => {
    const entered = machine.control.pc;
    return after(statements(env), returned, entered);
  };
}

/** What every closure made from one function in the plan has in common. */
class Blueprint {
  readonly name: string;
  readonly length: number;
  readonly text: string;
  readonly reach: number;
  private readonly node: FunctionNode;
  private readonly facts: PlanFacts;
  private readonly frame: Frame;
  private readonly isAsync: boolean;
  private readonly targets: readonly Target[];
  private readonly body: Code;
  private readonly steps: number;
  private readonly restAt: number;
  private readonly argumentsAt: number | undefined;
  private runsAhead: boolean | undefined = undefined;

  constructor(node: FunctionNode, compiler: Compiler, name: string, frame: Frame) {
    const { params } = node;
    const { scopes } = compiler.facts.resolution;
    const targetOf = (param: Pattern): Target =>
      compilePattern(param.type === "RestElement" ? param.argument : param, compiler, "declare");
    const [[targets, body], steps] = compiler.costed(
      () => [params.map(targetOf), compileBody(node, compiler)] as const,
    );
    const countUntil = (ends: (param: Pattern) => boolean): number => {
      const index = params.findIndex(ends);
      return index < 0 ? params.length : index;
    };
    this.name = node.id?.name ?? name;
    this.length = countUntil(({ type }) => type === "AssignmentPattern" || type === "RestElement");
    this.text = compiler.source.slice(node.start, node.end);
    this.node = node;
    this.facts = compiler.facts;
    this.frame = frame;
    this.isAsync = node.async;
    this.targets = targets;
    this.body = body;
    this.steps = steps;
    this.restAt = countUntil(({ type }) => type === "RestElement");
    this.argumentsAt = scopes.get(node)?.bindings.get("arguments")?.slot;
    this.reach = this.argumentsAt === undefined && this.restAt === params.length ? params.length : MOST_ARGUMENTS;
  }

  get mayRunAhead(): boolean {
    this.runsAhead ??= mayRunAhead(this.node, this.facts);
    return this.runsAhead;
  }

  run(args: Value[], outer: Env): Paused<Value> {
    return this.isAsync ? this.promise(args, outer) : this.start(args, outer);
  }

  private promise(args: Value[], outer: Env): Paused<Value> {
    return promiseOf(() => this.start(args, outer));
  }

  private start(args: Value[], outer: Env): Paused<Value> {
    const env = this.frame.enter(outer);
    if (this.argumentsAt !== undefined) env.slots[this.argumentsAt] = literal(new PlanArray([...args]));
    return this.bindFrom(0, args, env);
  }

  private bindFrom(first: number, args: Value[], env: Env): Paused<Value> {
    for (let index = first; index < this.targets.length; index++) {
      const argument = index === this.restAt ? literal(new PlanArray(args.slice(index))) : (args[index] ?? UNDEFINED);
      const bound = (this.targets[index] as Target).bind(argument, env);
      if (isPause(bound)) return this.bindAfter(bound, index + 1, args, env);
    }
    const turn = machine.tick(this.steps);
    return turn === undefined ? this.body(env) : turn.andThen(runCode, this.body, env);
  }

  private bindAfter(wait: Pause, next: number, args: Value[], env: Env): Pause {
    return wait.andThen(() => this.bindFrom(next, args, env));
  }
}

function compileBlueprint(node: FunctionNode, compiler: Compiler, name: string): Blueprint {
  compiler.functions++;
  return compiler.within(node, (frame) => new Blueprint(node, compiler, name, frame));
}

export function compileFunction(node: FunctionNode, compiler: Compiler, name = ""): Code {
  if (node.type !== "FunctionExpression" || !node.id) {
    const blueprint = compileBlueprint(node, compiler, name);
    return (env) => literal(new Closure(blueprint, env));
  }
  // A named function expression sees its own name, in a scope that holds nothing else.
  const blueprint = compiler.within(node.id, () => compileBlueprint(node, compiler, name));
  return (outer) => {
    const env = new Env(outer, [undefined]);
    const self = literal(new Closure(blueprint, env));
    env.slots[0] = self;
    return self;
  };
}
