/** Loops. The test of each turn encloses that turn and all later ones. */
import type { AnyNode, DoWhileStatement, ForInStatement, ForOfStatement, ForStatement, WhileStatement } from "acorn";
import { awaited } from "../builtins/promise.ts";
import { countingAlong, isRuler } from "../labels/counts.ts";
import type { Loop } from "../labels/loop.ts";
import { PLAN, type Sources } from "../labels/sources.ts";
import { exitsFrom } from "../resolve/exits.ts";
import { machine } from "../runtime/machine.ts";
import { after, isPause, type Paused, runTask, type Task } from "../runtime/pause.ts";
import { PlanArray, PlanIterator } from "../values/containers.ts";
import { endInStep, stillInStep } from "../values/in-step.ts";
import { Iteration } from "../values/iterate.ts";
import { ownEntries, ownProperty } from "../values/properties.ts";
import { forTurn, Heap, Value } from "../values/value.ts";
import { writtenName } from "./access.ts";
import { type Completion, leaveStatement, leaving, type Statement } from "./block.ts";
import type { Code } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { Env } from "./env.ts";
import { compileExpression } from "./expressions.ts";
import { compilePattern } from "./patterns.ts";
import { compileBlock } from "./statements.ts";
import { compileCounters } from "./turn-numbers.ts";

type Labels = readonly string[];

const goesOn = (completion: Completion | undefined, labels: Labels): boolean =>
  completion === undefined ||
  (completion.kind === "continue" && (completion.label === undefined || labels.includes(completion.label)));

/** What a loop or a switch passes outwards when its body ends this way. */
export const pastBreak = (completion: Completion | undefined): Completion | undefined =>
  completion?.kind === "break" && completion.label === undefined ? undefined : completion;

/** A `continue` decides nothing about later turns. Any other way out does. */
const endingTurn = (body: AnyNode): typeof leaveStatement =>
  exitsFrom(body).every((exit) => exit === "continue") ? leaveStatement : leaving(body);

function leaveLoop(completion: Completion | undefined, outer: Loop | undefined): Completion | undefined {
  machine.control.state.leaveLoops(outer);
  return completion;
}

function runLoop(loop: Task<Completion | undefined>): Paused<Completion | undefined> {
  const outer = machine.control.state.loop;
  return after(runTask(loop), leaveLoop, outer);
}

/**
 * L25. The `i` of `for (let i = 0; i < list.length; i++)` has the tests in its label, as a position does, and is no state.
 * L26. It counts what the loop's test has `tested`.
 */
function countOn(advance: Code, env: Env, tested: Sources): unknown {
  const { control } = machine;
  const { pc } = control;
  control.pc = countingAlong(tested, pc);
  const advanced = control.state.unfollowed(() => advance(env));
  control.pc = pc;
  return advanced;
}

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
    const counters = compileCounters(node, compiler, labels.length > 0);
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

    const [leave, endTurn] = [leaving(node), endingTurn(node.body)];

    function* loop(parent: Env): Task<Completion | undefined> {
      const outer = machine.control.pc;
      let env = frame.enter(parent);
      const started = (declare ?? start)?.(env);
      if (isPause(started)) yield started;
      machine.control.enterLoop(PLAN);
      counters.start(env);
      let isPosition = false;
      let bound = PLAN;
      for (let tested = node.type !== "DoWhileStatement"; ; tested = true) {
        const pause = machine.tick(steps);
        if (pause !== undefined) yield pause;
        if (tested && test) {
          const outcome = test(env);
          const passes: Value = isPause(outcome) ? yield outcome : outcome;
          const selector = machine.control.decide(passes);
          machine.control.enterTurn(selector, outer);
          machine.control.state.goOver(passes);
          isPosition = counters.inHead && !isRuler(selector);
          bound = passes.content;
          if (!passes.raw) return leave(undefined, outer);
        }
        const turn = machine.control.pc;
        const ran = body(env);
        const completion: Completion | undefined = isPause(ran) ? yield ran : ran;
        if (!goesOn(completion, labels)) return leave(pastBreak(completion), outer);
        endTurn(undefined, turn);
        if (copies) env = new Env(parent, env.slots.slice(), env);
        const advanced = isPosition ? countOn(advance as Code, env, bound) : advance?.(env);
        if (isPause(advanced)) yield advanced;
      }
    }
    return (env) => runLoop(loop(env));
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
    machine.control.decide(source),
  );
}

const ITERATOR_METHODS = new Set<unknown>(["entries", "keys", "values", "matchAll"]);

/** L25. Nothing but the loop holds the iterator of `for (… of list.entries())`, so its place is no state. */
const isNewIterator = (node: AnyNode): boolean =>
  node.type === "CallExpression" &&
  node.callee.type === "MemberExpression" &&
  ITERATOR_METHODS.has(writtenName(node.callee));

/** `for…of` and `for…in`. */
function compileIterating(node: ForOfStatement | ForInStatement, compiler: Compiler, labels: Labels): Statement {
  return compiler.within(node, (frame) => {
    const { left, right } = node;
    const sourceOf = compileExpression(right, compiler);
    const counters = compileCounters(node, compiler, labels.length > 0);
    const [[target, body], steps] = compiler.costed(
      () =>
        [
          left.type === "VariableDeclaration"
            ? compilePattern(left.declarations[0]?.id as never, compiler, "declare")
            : compilePattern(left, compiler, "assign"),
          compileBlock(node.body, compiler),
        ] as const,
    );
    const written = compiler.quote(right);
    const overKeys = node.type === "ForInStatement";
    const makesIterator = isNewIterator(right);

    const [leave, endTurn] = [leaving(node), endingTurn(node.body)];

    function* loop(parent: Env): Task<Completion | undefined> {
      const head = frame.enter(parent);
      const source: Value = yield sourceOf(head);
      const iteration = new Iteration(overKeys ? keysOf(source) : source, written);
      const outer = machine.control.pc;
      machine.control.enterLoop(iteration.selector);
      machine.control.state.goOver(iteration.shape);
      if (makesIterator && source.raw instanceof PlanIterator) source.raw.madeIn = machine.control.state.loop;
      counters.start(head);
      let turns = 0;
      let inStep: readonly PlanArray[] | undefined;
      for (let item = iteration.next(); item !== undefined; item = iteration.next()) {
        const pause = machine.tick(steps);
        if (pause !== undefined) yield pause;
        // A key that an earlier turn deleted is skipped.
        if (overKeys && !stillThere(source, item)) continue;
        machine.control.enterTurn(iteration.selector, outer);
        const env = frame.enter(parent);
        const bound = target.bind(!overKeys && node.await ? awaited(item) : forTurn(item), env);
        if (isPause(bound)) yield bound;
        const turn = machine.control.pc;
        const ran = body(env);
        const completion: Completion | undefined = isPause(ran) ? yield ran : ran;
        if (!goesOn(completion, labels)) return leave(pastBreak(completion), outer);
        endTurn(undefined, turn);
        inStep = stillInStep(++turns, inStep);
      }
      endInStep(source, inStep);
      return leave(undefined, outer);
    }
    return (env) => runLoop(loop(env));
  });
}

/** Every deletion has put what decided it in the history already. */
const stillThere = ({ raw }: Value, key: Value): boolean =>
  !(raw instanceof Heap) || ownProperty(raw, key.raw as string) !== undefined;

export function compileLoop(
  node: ForStatement | WhileStatement | DoWhileStatement | ForOfStatement | ForInStatement,
  compiler: Compiler,
  labels: Labels,
): Statement {
  const iterates = node.type === "ForOfStatement" || node.type === "ForInStatement";
  return iterates ? compileIterating(node, compiler, labels) : compileTested(node, compiler, labels);
}
