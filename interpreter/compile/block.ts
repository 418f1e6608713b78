/** Statements in a row, as they run. */
import type { Sources } from "../labels/sources.ts";
import { machine } from "../runtime/machine.ts";
import { isPause, type Pause, type Paused } from "../runtime/pause.ts";
import type { Value } from "../values/value.ts";
import type { Code } from "./code.ts";
import type { Env, Frame } from "./env.ts";

/** How a statement ends when it does not simply run on. */
export type Completion =
  | { readonly kind: "break" | "continue"; readonly label: string | undefined }
  | { readonly kind: "return"; readonly value: Value; readonly tests: Sources };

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

export class Block {
  private readonly frame: Frame;
  private readonly lines: readonly Line[];

  constructor(frame: Frame, lines: readonly Line[]) {
    this.frame = frame;
    this.lines = lines;
  }

  run(parent: Env): Paused<Completion | undefined> {
    return this.from(0, this.frame.enter(parent));
  }

  private from(first: number, env: Env): Paused<Completion | undefined> {
    const { lines } = this;
    for (let index = first; index < lines.length; index++) {
      const { line, steps, code, completes } = lines[index] as Line;
      if (line !== SAME_LINE) machine.line = line;
      const turn = machine.tick(steps);
      const result = turn !== undefined ? runLater(turn, code, env) : code.in(env);
      if (result === undefined) continue;
      if (isPause(result)) return this.later(result, index, env);
      if (completes) return result as Completion;
    }
    return undefined;
  }

  private later(pause: Pause, index: number, env: Env): Pause {
    const { completes } = this.lines[index] as Line;
    return pause.andThen((result: unknown) => (completes && result ? result : this.from(index + 1, env)));
  }
}

/** Runs `code` once it is this plan's turn again. */
const runLater = (turn: Pause, code: Code<unknown>, env: Env): Pause => turn.andThen(() => code.in(env));

export function leaveStatement(completion: Completion | undefined, outer: Sources): Completion | undefined {
  machine.tests = outer;
  return completion;
}
