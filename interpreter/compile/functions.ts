import type { Function as FunctionNode, Pattern } from "acorn";
import { promiseOf } from "../builtins/promise.ts";
import type { PlanFacts } from "../check/facts.ts";
import type { Sources } from "../labels/sources.ts";
import { mayRunAhead } from "../resolve/run-ahead.ts";
import { machine } from "../runtime/machine.ts";
import { isPause, type Pause, type Paused } from "../runtime/pause.ts";
import { PlanArray } from "../values/containers.ts";
import { MOST_ARGUMENTS, PlanFunction } from "../values/opaque.ts";
import { literal, UNDEFINED, type Value } from "../values/value.ts";
import type { Block, Completion } from "./block.ts";
import { Code } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { Env, type Frame } from "./env.ts";
import { compileExpression } from "./expressions.ts";
import { compilePattern, type Target } from "./patterns.ts";
import { compileStatements } from "./statements.ts";
import { watched } from "./watch.ts";

function leaveFunction(result: Value, line: number): Value {
  machine.depth--;
  machine.line = line;
  return result;
}

class Closure extends PlanFunction {
  private readonly blueprint: Blueprint;
  private readonly env: Env;

  constructor(blueprint: Blueprint, env: Env) {
    super();
    this.blueprint = blueprint;
    this.env = env;
    // It keeps its scope alive.
    machine.allocateSlots(3 + (env.slots.length >> 1));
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

  invoke(args: Value[]): Paused<Value> {
    const { line } = machine;
    const turn = machine.enterFunction();
    const result = turn === undefined ? this.blueprint.run(args, this.env) : this.later(turn, args);
    return isPause(result) ? result.andThen(leaveFunction, line) : leaveFunction(result, line);
  }

  private later(turn: Pause, args: Value[]): Pause {
    return turn.andThen(() => this.blueprint.run(args, this.env));
  }
}

/** In STRICT, a `return` inside a branch gives its value the branch's tests. */
function returned(completion: Completion | undefined, entered: Sources): Value {
  if (completion?.kind !== "return") return UNDEFINED;
  return machine.strict && completion.tests !== entered
    ? completion.value.chosenBy(completion.tests)
    : completion.value;
}

const compileBody = ({ body }: FunctionNode, compiler: Compiler): Code | Block =>
  body.type === "BlockStatement"
    ? compileStatements(body.body, compiler)
    : watched(body, compileExpression(body, compiler), compiler);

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
  /** The body is one or the other. */
  private readonly expression: Code | undefined;
  private readonly block: Block | undefined;
  private readonly steps: number;
  /** How many leading parameters are plain names, each in the slot of its position. They need no binding. */
  private readonly plain: number;
  /** With this many arguments, their list serves as the scope's slots. */
  private readonly exactly: number;
  private readonly restAt: number;
  private readonly argumentsAt: number | undefined;
  private runsAhead: boolean | undefined = undefined;

  constructor(node: FunctionNode, compiler: Compiler, name: string, frame: Frame) {
    const { params } = node;
    const { bindings, scopes } = compiler.facts.resolution;
    const targetOf = (param: Pattern): Target =>
      compilePattern(param.type === "RestElement" ? param.argument : param, compiler, "declare");
    const [[targets, body], steps] = compiler.costed(
      () => [params.map(targetOf), compileBody(node, compiler)] as const,
    );
    const countUntil = (ends: (param: Pattern, index: number) => boolean): number => {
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
    this.expression = body instanceof Code ? body : undefined;
    this.block = body instanceof Code ? undefined : body;
    this.steps = steps;
    this.plain = countUntil((param, index) => bindings.get(param)?.slot !== index);
    this.exactly = this.plain > 0 && this.plain === frame.size ? this.plain : -1;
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
    if (args.length === this.exactly) return this.bindFrom(this.plain, args, new Env(outer, args));
    const env = this.frame.enter(outer);
    if (this.argumentsAt !== undefined) env.slots[this.argumentsAt] = literal(new PlanArray([...args]));
    for (let index = 0; index < this.plain; index++) env.slots[index] = args[index] ?? UNDEFINED;
    return this.bindFrom(this.plain, args, env);
  }

  private bindFrom(first: number, args: Value[], env: Env): Paused<Value> {
    for (let index = first; index < this.targets.length; index++) {
      const argument = index === this.restAt ? literal(new PlanArray(args.slice(index))) : (args[index] ?? UNDEFINED);
      const bound = (this.targets[index] as Target).bind(argument, env);
      if (isPause(bound)) return this.bindLater(bound, index + 1, args, env);
    }
    const turn = machine.tick(this.steps);
    return turn !== undefined ? this.bodyLater(turn, env) : this.body(env);
  }

  private body(env: Env): Paused<Value> {
    if (this.expression !== undefined) return this.expression.in(env);
    const entered = machine.tests;
    const completion = (this.block as Block).run(env);
    return isPause(completion) ? completion.andThen(returned, entered) : returned(completion, entered);
  }

  private bodyLater(turn: Pause, env: Env): Pause {
    return turn.andThen(() => this.body(env));
  }

  private bindLater(pause: Pause, next: number, args: Value[], env: Env): Pause {
    return pause.andThen(() => this.bindFrom(next, args, env));
  }
}

function compileBlueprint(node: FunctionNode, compiler: Compiler, name: string): Blueprint {
  compiler.functions++;
  return compiler.within(node, (frame) => new Blueprint(node, compiler, name, frame));
}

export function compileFunction(node: FunctionNode, compiler: Compiler, name = ""): Code {
  if (node.type !== "FunctionExpression" || !node.id) {
    const blueprint = compileBlueprint(node, compiler, name);
    return Code.of((env) => literal(new Closure(blueprint, env)));
  }
  // A named function expression sees its own name, in a scope that holds nothing else.
  const blueprint = compiler.within(node.id, () => compileBlueprint(node, compiler, name));
  return Code.of((outer) => {
    const env = new Env(outer, [undefined]);
    const self = literal(new Closure(blueprint, env));
    env.slots[0] = self;
    return self;
  });
}
