/**
 * How a plan waits. Compiled code is synchronous. Code that must wait, for the host or for its next time slice, returns
 * the `Pause` in place of its result; each caller adds what it had left to do and returns the pause in turn. When the
 * wait is over those frames run, innermost first. There is only one pause, so code that never waits pays one comparison.
 */

// biome-ignore lint/suspicious/noExplicitAny: `andThen` has checked the types of each frame as it was added.
type Step = (input: any, first: any, second: any) => unknown;

interface Frame {
  readonly next: Step;
  readonly fail: ((error: unknown) => unknown) | undefined;
  readonly first: unknown;
  readonly second: unknown;
  /** The frame that runs after it. */
  outer: Frame | undefined;
}

class Wait {
  readonly until: Promise<unknown>;
  /** Whether it waits for a tool or the extractor, and not merely for its turn. */
  readonly onHost: boolean;
  private innermost: Frame | undefined = undefined;
  private outermost: Frame | undefined = undefined;

  constructor(until: Promise<unknown>, onHost: boolean) {
    this.until = until;
    this.onHost = onHost;
  }

  /** Frames are linked, so a wait takes over those of the last one at no cost. They are the last that it gets. */
  add(frame: Frame | undefined): void {
    if (this.outermost === undefined) this.innermost = frame;
    else this.outermost.outer = frame;
    this.outermost = frame;
  }

  /** Runs the frames on what the wait gave, which is an exception if `failed`. */
  resume(input: unknown, failed: boolean): unknown {
    let result = input;
    let throwing = failed;
    for (let frame = this.innermost; frame !== undefined; frame = frame.outer) {
      if (throwing && !frame.fail) continue;
      try {
        result = throwing ? frame.fail?.(result) : frame.next(result, frame.first, frame.second);
        throwing = false;
      } catch (error) {
        result = error;
        throwing = true;
      }
      if (isPause(result)) return result.add(frame.outer);
    }
    if (throwing) throw result;
    return result;
  }
}

/** Carries a wait outwards. Nothing else may run until it has been taken. */
export class Pause {
  private wait: Wait | undefined = undefined;

  /** State goes in `first` and `second`: a closure here would make its caller allocate even when nothing waits. */
  andThen<Input, First = void, Second = void>(
    next: (input: Input, first: First, second: Second) => unknown,
    first?: First,
    second?: Second,
  ): this {
    return this.add({ next, fail: undefined, first, second, outer: undefined });
  }

  andThenOrCatch(next: (input: unknown) => unknown, fail: (error: unknown) => unknown): this {
    return this.add({ next, fail, first: undefined, second: undefined, outer: undefined });
  }

  add(frame: Frame | undefined): this {
    (this.wait as Wait).add(frame);
    return this;
  }

  begin(wait: Wait): this {
    this.wait = wait;
    return this;
  }

  take(): Wait {
    const wait = this.wait as Wait;
    this.wait = undefined;
    return wait;
  }
}

const PAUSE = new Pause();

export const pauseUntil = (until: Promise<unknown>, onHost: boolean): Pause => PAUSE.begin(new Wait(until, onHost));

export const isPause = (result: unknown): result is Pause => result === PAUSE;

export type Paused<T> = T | Pause;

/** Gives `result` to `next`, at once or when the wait for it is over. */
export function after<Input, Output, First = void, Second = void>(
  result: Paused<Input>,
  next: (input: Input, first: First, second: Second) => Paused<Output>,
  first?: First,
  second?: Second,
): Paused<Output> {
  return isPause(result) ? result.andThen(next, first, second) : next(result, first as First, second as Second);
}

/**
 * Longer stretches of code that may wait are generators: `yield result` gives the result, having waited if it is a
 * pause. A hot loop yields only when it has a pause in hand.
 */
// biome-ignore lint/suspicious/noExplicitAny: what comes back has the type of what was yielded, which TypeScript cannot say.
export type Task<T> = Generator<unknown, T, any>;

export function runTask<T>(task: Task<T>, input?: unknown, failed = false): Paused<T> {
  let step = failed ? task.throw(input) : task.next(input);
  while (!step.done && !isPause(step.value)) step = task.next(step.value);
  if (step.done) return step.value;
  return PAUSE.andThenOrCatch(
    (result) => runTask(task, result),
    (error) => runTask(task, error, true),
  );
}
