/** `switch` and `try`. */
import type { CatchClause, SwitchStatement, TryStatement } from "acorn";
import { machine } from "../runtime/machine.ts";
import { after, type Paused, runTask, type Task } from "../runtime/pause.ts";
import { Thrown } from "../values/errors.ts";
import { applyBinary } from "../values/operators.ts";
import type { Value } from "../values/value.ts";
import { block, type Completion, type leaveStatement, leaving, type Statement } from "./block.ts";
import type { Compiler } from "./compiler.ts";
import { type Env, NO_VARIABLES } from "./env.ts";
import { compileExpression } from "./expressions.ts";
import { pastBreak } from "./loops.ts";
import { compilePattern } from "./patterns.ts";
import { compileBlock, compileHoisting, compileLines } from "./statements.ts";

export function compileSwitch(node: SwitchStatement, compiler: Compiler): Statement {
  const subjectOf = compileExpression(node.discriminant, compiler);
  return compiler.within(node, (frame) => {
    const all = node.cases.flatMap((clause) => clause.consequent);
    const hoist = block(NO_VARIABLES, compileHoisting(all, compiler));
    const tests = node.cases.map(({ test }) => test && compileExpression(test, compiler));
    const bodies = node.cases.map(({ consequent }) => block(NO_VARIABLES, compileLines(consequent, compiler)));

    const leave = leaving(node);

    function* choose(subject: Value, env: Env): Task<number> {
      for (const [index, test] of tests.entries()) {
        if (!test) continue;
        const matches = applyBinary("===", subject, yield test(env));
        machine.control.enterBranch(machine.control.condition(matches));
        if (matches.raw) return index;
      }
      return tests.findIndex((test) => !test);
    }

    function* run(parent: Env): Task<Completion | undefined> {
      const outer = machine.control.pc;
      const subject: Value = yield subjectOf(parent);
      const env = frame.enter(parent);
      yield hoist(env);
      const chosen = yield* choose(subject, env);
      for (const body of chosen < 0 ? [] : bodies.slice(chosen)) {
        const completion: Completion | undefined = yield body(env);
        if (completion) return leave(pastBreak(completion), outer);
      }
      return leave(undefined, outer);
    }
    return (env) => runTask(run(env));
  });
}

type Handler = (error: Value, env: Env) => Paused<Completion | undefined>;

function compileCatch(node: CatchClause, compiler: Compiler): Handler {
  return compiler.within(node, (frame): Handler => {
    const target = node.param && compilePattern(node.param, compiler, "declare");
    const body = compileBlock(node.body, compiler);
    return (error, parent) => {
      // That something was thrown decides that this runs. NORMAL does not follow errors.
      if (machine.control.strict) machine.control.enterBranch(error.choice);
      const env = frame.enter(parent);
      return after(target?.bind(error, env), () => body(env));
    };
  });
}

/** Gives what the plan threw as a result. Limits, blocks and the host's own faults pass straight through. */
function* attempt(
  work: () => Paused<Completion | undefined>,
  leave: typeof leaveStatement,
): Task<Completion | Thrown | undefined> {
  const [{ pc }, { loop }, depth] = [machine.control, machine.control.state, machine.depth];
  try {
    return leave(yield work(), pc);
  } catch (error) {
    if (!(error instanceof Thrown)) throw error;
    machine.control.recover(pc, loop, error.value.choice);
    machine.depth = depth;
    return error;
  }
}

export function compileTry(node: TryStatement, compiler: Compiler): Statement {
  const tried = compileBlock(node.block, compiler);
  const handler = node.handler && compileCatch(node.handler, compiler);
  const finalizer = node.finalizer && compileBlock(node.finalizer, compiler);
  const leave = leaving(node);

  function* run(env: Env): Task<Completion | undefined> {
    const first = yield* attempt(() => {
      machine.control.enterAttempt();
      return tried(env);
    }, leave);
    const outcome = first instanceof Thrown && handler ? yield* attempt(() => handler(first.value, env), leave) : first;
    const overriding: Completion | undefined = finalizer ? yield finalizer(env) : undefined;
    if (overriding) return overriding;
    if (outcome instanceof Thrown) throw outcome;
    return outcome;
  }
  return (env) => runTask(run(env));
}
