/** Loops. The test of each turn encloses that turn and all later ones. */
import type { DoWhileStatement, ForInStatement, ForOfStatement, ForStatement, WhileStatement } from "acorn";
import { awaited } from "../builtins/promise.ts";
import { PLAN, type Sources } from "../labels/sources.ts";
import { machine } from "../runtime/machine.ts";
import { drive, isPause, type Pause, type Paused, type Task } from "../runtime/pause.ts";
import { PlanArray } from "../values/containers.ts";
import { Iteration } from "../values/iterate.ts";
import { ownEntries, ownProperty } from "../values/properties.ts";
import { Heap, Value } from "../values/value.ts";
import { type Block, type Completion, leaveStatement, type Statement } from "./block.ts";
import { Code, Site } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { Env, type Frame } from "./env.ts";
import { compileExpression } from "./expressions.ts";
import { compilePattern, type Target } from "./patterns.ts";
import { compileBlock } from "./statements.ts";

type Labels = readonly string[];

const goesOn = (completion: Completion | undefined, labels: Labels): boolean =>
  completion === undefined ||
  (completion.kind === "continue" && (completion.label === undefined || labels.includes(completion.label)));

/** What a loop or a switch passes outwards when its body ends this way. */
export const pastBreak = (completion: Completion | undefined): Completion | undefined =>
  completion?.kind === "break" && completion.label === undefined ? undefined : completion;

function compileTested(
  node: ForStatement | WhileStatement | DoWhileStatement,
  compiler: Compiler,
  labels: Labels,
): Statement {
  return compiler.within(node, (frame) => {
    const { init, update } = node as Partial<ForStatement>;
    const { functions } = compiler;
    const declare = init?.type === "VariableDeclaration" ? compileBlock(init, compiler) : undefined;
    const start = init && !declare ? compileExpression(init, compiler) : undefined;
    const [[test, advance, body], steps] = compiler.costed(
      () =>
        [
          node.test && compileExpression(node.test, compiler),
          update && compileExpression(update, compiler),
          compileBlock(node.body, compiler),
        ] as const,
    );
    // Each turn has its own copy of the loop's variables, if a closure or a debugger could keep one.
    const copies = frame.size > 0 && (compiler.functions > functions || compiler.observed);

    function* loop(parent: Env): Task<Completion | undefined> {
      const outer = machine.tests;
      let env = frame.enter(parent);
      const started = declare ? declare.run(env) : start?.in(env);
      if (isPause(started)) yield started;
      for (let tested = node.type !== "DoWhileStatement"; ; tested = true) {
        const pause = machine.tick(steps);
        if (pause !== undefined) yield pause;
        if (tested && test) {
          const outcome = test.in(env);
          const passes: Value = isPause(outcome) ? yield outcome : outcome;
          machine.enterBranch(machine.decide(passes));
          if (!passes.raw) return leaveStatement(undefined, outer);
        }
        const ran = body.run(env);
        const completion: Completion | undefined = isPause(ran) ? yield ran : ran;
        if (!goesOn(completion, labels)) return leaveStatement(pastBreak(completion), outer);
        if (copies) env = new Env(parent, env.slots.slice(), env.born);
        const advanced = advance?.in(env);
        if (isPause(advanced)) yield advanced;
      }
    }
    return Code.of((env) => drive(loop(env)));
  });
}

function keysOf(source: Value): Value {
  const { entries, shape } = ownEntries(source);
  return new Value(
    new PlanArray(
      entries.map(({ key }) => key),
      shape,
    ),
    PLAN,
    machine.decide(source),
  );
}

/** One run of a loop over a value. */
interface Pass {
  readonly parent: Env;
  /** The tests to put back at its end. */
  readonly outer: Sources;
  readonly source: Value;
  readonly iteration: Iteration;
}

/** `for…of` and `for…in`. */
class Iterating {
  private readonly frame: Frame;
  private readonly source: Code;
  private readonly target: Target;
  private readonly body: Block;
  private readonly steps: number;
  private readonly labels: Labels;
  private readonly written: string;
  private readonly overKeys: boolean;
  private readonly awaits: boolean;

  constructor(node: ForOfStatement | ForInStatement, compiler: Compiler, frame: Frame, labels: Labels) {
    const { left } = node;
    this.frame = frame;
    this.source = compileExpression(node.right, compiler);
    [[this.target, this.body], this.steps] = compiler.costed(
      () =>
        [
          left.type === "VariableDeclaration"
            ? compilePattern(left.declarations[0]?.id as never, compiler, "declare")
            : compilePattern(left, compiler, "assign"),
          compileBlock(node.body, compiler),
        ] as const,
    );
    this.labels = labels;
    this.written = compiler.quote(node.right);
    this.overKeys = node.type === "ForInStatement";
    this.awaits = node.type === "ForOfStatement" && node.await;
  }

  run(parent: Env): Paused<Completion | undefined> {
    const source = this.source.in(this.frame.enter(parent));
    return isPause(source) ? source.andThen(startPass, this, parent) : this.start(source, parent);
  }

  start(source: Value, parent: Env): Paused<Completion | undefined> {
    const iteration = new Iteration(this.overKeys ? keysOf(source) : source, this.written);
    return this.goOn(undefined, { parent, outer: machine.tests, source, iteration });
  }

  /** Takes the remaining turns, given how the last one ended. */
  goOn(last: Completion | undefined, pass: Pass): Paused<Completion | undefined> {
    let ended: Paused<Completion | undefined> = last;
    while (goesOn(ended, this.labels)) {
      const item = pass.iteration.next();
      if (item === undefined) return leaveStatement(undefined, pass.outer);
      const pause = machine.tick(this.steps);
      ended = pause === undefined ? this.turn(item, pass) : this.turnLater(pause, item, pass);
      if (isPause(ended)) return ended.andThen(resumePass, this, pass);
    }
    return leaveStatement(pastBreak(ended), pass.outer);
  }

  private turn(item: Value, pass: Pass): Paused<Completion | undefined> {
    // A key that an earlier turn deleted is skipped.
    if (this.overKeys && !stillThere(pass.source, item)) return undefined;
    machine.enterBranch(pass.iteration.selector);
    const env = this.frame.enter(pass.parent);
    const bound = this.target.bind(this.awaits ? awaited(item) : item, env);
    return isPause(bound) ? bound.andThen(runBody, this.body, env) : this.body.run(env);
  }

  private turnLater(pause: Pause, item: Value, pass: Pass): Pause {
    return pause.andThen(() => this.turn(item, pass));
  }
}

const startPass = (source: Value, loop: Iterating, parent: Env): unknown => loop.start(source, parent);
const resumePass = (ended: Completion | undefined, loop: Iterating, pass: Pass): unknown => loop.goOn(ended, pass);
const runBody = (_bound: undefined, body: Block, env: Env): unknown => body.run(env);

/** Every deletion has put what decided it in the history already. */
const stillThere = ({ raw }: Value, key: Value): boolean =>
  !(raw instanceof Heap) || ownProperty(raw, key.raw as string) !== undefined;

export function compileLoop(
  node: ForStatement | WhileStatement | DoWhileStatement | ForOfStatement | ForInStatement,
  compiler: Compiler,
  labels: Labels,
): Statement {
  const iterates = node.type === "ForOfStatement" || node.type === "ForInStatement";
  if (!iterates) return compileTested(node, compiler, labels);
  return compiler.within(node, (frame) => new Code(Site.Iterating, new Iterating(node, compiler, frame, labels)));
}
