/** Statements in a row, as they run. */

import type { AnyNode } from "acorn";
import { mayBeTheirs } from "../labels/control-flow.ts";
import type { Sources } from "../labels/sources.ts";
import { exitsFrom } from "../resolve/exits.ts";
import { machine } from "../runtime/machine.ts";
import { isPause, type Paused } from "../runtime/pause.ts";
import type { Value } from "../values/value.ts";
import { type Code, runCode } from "./code.ts";
import type { Env, Frame } from "./env.ts";

/** How a statement ends when it does not simply run on. */
export type Completion =
  | { readonly kind: "break" | "continue"; readonly label: string | undefined }
  | { readonly kind: "return"; readonly value: Value; readonly pc: Sources };

export type Statement = Code<Completion | undefined>;

/** For a block or a hoisted function, which is no place that an error could be reported at. */
export const SAME_LINE = 0;

export interface Line {
  readonly line: number;
  readonly steps: number;
  readonly code: Code<unknown>;
  /** Whether what the code gives is a completion, and not a value that nobody wants. */
  readonly completes: boolean;
}

export function block(frame: Frame, lines: readonly Line[]): Statement {
  function runFrom(first: number, env: Env): Paused<Completion | undefined> {
    for (let index = first; index < lines.length; index++) {
      const { line, steps, code, completes } = lines[index] as Line;
      if (line !== SAME_LINE) machine.line = line;
      const turn = machine.tick(steps);
      const result = turn === undefined ? code(env) : turn.andThen(runCode, code, env);
      if (isPause(result)) return result.andThen(resume, index, env);
      if (completes && result !== undefined) return result as Completion;
    }
    return undefined;
  }
  const resume = (result: unknown, index: number, env: Env): unknown =>
    lines[index]?.completes && result ? result : runFrom(index + 1, env);
  return (parent) => runFrom(0, frame.enter(parent));
}

export function leaveStatement(completion: Completion | undefined, outer: Sources): Completion | undefined {
  machine.control.pc = outer;
  return completion;
}

/**
 * L19. Leaves a statement that may have been left early. After `if (theySay) break;` the rest of the loop runs only
 * because they did not, so in STRICT an outsider's conditions stay until the loop or the function ends.
 */
function leaveGuard(completion: Completion | undefined, outer: Sources): Completion | undefined {
  return mayBeTheirs(machine.control.conditionsSince(outer)) ? completion : leaveStatement(completion, outer);
}

/** How the program counter is put back after this statement. */
export const leaving = (node: AnyNode): typeof leaveStatement =>
  exitsFrom(node).length > 0 ? leaveGuard : leaveStatement;
