/** One line of execution: the run itself, or a scout that runs a `map` callback or a plan's opening ahead of its turn. */
import type { ControlFlow } from "../labels/control-flow.ts";
import { join, newNodes, PLAN, type Sources } from "../labels/sources.ts";
import type { Place, Write } from "../labels/state.ts";
import type { Pattern } from "../regex/index.ts";
import type { Value } from "../values/value.ts";
import type { Budget } from "./budget.ts";
import { Abandoned } from "./halt.ts";
import type { Meter } from "./meter.ts";
import { isPause, type Pause, type Paused, pauseUntil } from "./pause.ts";
import type { Session } from "./session.ts";

const CALLS_ON_STACK = 20;

/** Anything that a plan can change: a scope or a heap value. */
export interface Mutable extends Place {
  readonly owner: Machine | undefined;
  readonly pcAtCreation: Sources;
}

/** A stretch of a machine's work whose label nodes are likely to be thrown away. It begins when it is made. */
class Scratch {
  private readonly machine: Machine;
  private readonly isNested: boolean;
  private readonly effects: number;
  private readonly history: Sources;
  private readonly uncharged = newNodes.uncharged;

  constructor(machine: Machine) {
    this.machine = machine;
    this.isNested = machine.isInScratch;
    this.effects = machine.effects;
    this.history = machine.control.history.sources;
    machine.isInScratch = newNodes.areScratch = true;
  }

  finish<Outcome>(outcome: Outcome): Outcome {
    const { machine } = this;
    this.leave();
    if (machine.effects === this.effects && machine.control.history.sources === this.history)
      newNodes.uncharged = Math.min(newNodes.uncharged, this.uncharged);
    return outcome;
  }

  fail(error: unknown): never {
    this.leave();
    throw error;
  }

  finishAfter(wait: Pause): Pause {
    return wait.andThenOrCatch(
      (outcome) => this.finish(outcome),
      (error) => this.fail(error),
    );
  }

  private leave(): void {
    this.machine.isInScratch = newNodes.areScratch = this.isNested;
  }
}

export class Machine {
  readonly session: Session;
  readonly budget: Budget;
  readonly meter: Meter;
  readonly control: ControlFlow;
  readonly scouting: boolean;
  /** It began at the top of the plan. Only such a machine sends out scouts. */
  leads = true;
  line = 1;
  depth = 0;
  /** The call of a plan's function at each depth. Those past `depth` have ended. */
  readonly activeCalls: ({ callee: object; args: readonly Value[]; pc: Sources } | undefined)[] = [];
  /** The calls up to this depth have left the host's stack, and wait as frames of a pause. */
  private floor = 0;
  /** Above zero while a builtin has called the plan back and has no way to wait. */
  pinned = 0;
  /** The `map` callback that is running, if it may run ahead, and how many host calls and maps it has begun. */
  position = { path: "", count: 0 };
  /** The patterns whose compilation has been charged for. */
  readonly patterns = new Map<string, Pattern>();
  /** While it is not running: the label nodes that it has made and not yet been charged for. */
  nodes = 0;
  /** Counts its writes and its calls of the host, which are the ways for a value to outlive the callback that made it. */
  effects = 0;
  isInScratch = false;
  private thrownByPlan: WeakSet<object> | undefined = undefined;

  constructor(session: Session, meter: Meter, control: ControlFlow, scouting: boolean) {
    this.session = session;
    this.budget = meter.budget;
    this.meter = meter;
    this.control = control;
    this.scouting = scouting;
  }

  /** Call before any change. Returns the choice of what is written, with the conditions that the target outlives (L19). `written` is the choice that the value has already. */
  writeTo(target: Mutable, choice: Sources, write: Write = {}, pc = this.control.pc, written = PLAN): Sources {
    if (this.scouting && target.owner !== this) throw new Abandoned();
    this.effects++;
    const { control } = this;
    const conditions = control.conditionsSince(target.pcAtCreation, pc);
    const mark = control.state.write(target, choice, conditions, write);
    if (mark === PLAN) return join(join(choice, conditions), control.hiddenPickUnder(conditions));
    // What is read from a container has the choice of its shape.
    const isMarked = (mark.flags & ~(written.flags | (target.shape?.choice.flags ?? 0))) === 0;
    return join(choice, isMarked ? conditions : join(conditions, mark));
  }

  /** Runs a test of which only the outcome is kept. If nothing else has come of it, its label nodes are garbage, and free. */
  inScratch(test: (index: number) => Paused<boolean | undefined>, index: number): Paused<boolean | undefined> {
    const scratch = new Scratch(this);
    try {
      const outcome = test(index);
      return isPause(outcome) ? scratch.finishAfter(outcome) : scratch.finish(outcome);
    } catch (error) {
      return scratch.fail(error);
    }
  }

  /** For a `throw` statement. An error of the runtime's that the plan throws again becomes the plan's own. */
  noteThrow(thrown: unknown): void {
    if (typeof thrown !== "object" || thrown === null) return;
    this.thrownByPlan ??= new WeakSet();
    this.thrownByPlan.add(thrown);
  }

  hasThrown(error: object): boolean {
    return this.thrownByPlan?.has(error) ?? false;
  }

  /** Counts a call of one of the plan's functions. A deep recursion pauses now and then, which empties the host's stack. */
  enterFunction(): Pause | undefined {
    if (this.depth < this.floor) this.floor = this.depth;
    if (++this.depth > this.budget.limits.callDepth) throw this.budget.tooDeep();
    if (this.depth - this.floor <= CALLS_ON_STACK || this.pinned > 0) return undefined;
    this.floor = this.depth;
    this.meter.spend(CALLS_ON_STACK);
    return pauseUntil(Promise.resolve(), false);
  }

  /** Charges steps at a point where the plan can wait, and returns a pause if its time slice is over. */
  tick(steps: number): Pause | undefined {
    return this.meter.runsOutAfter(steps) ? this.checkpoint() : undefined;
  }

  private checkpoint(): Pause | undefined {
    if (this.pinned > 0) {
      this.meter.permit(0);
      return undefined;
    }
    this.meter.settle();
    if (this.budget.millisecondsLeft < 0) throw this.budget.outOfTime();
    const turn = this.session.waitForTurn(this.budget);
    return turn && pauseUntil(turn, false);
  }
}

/** The machine whose code is running. Code runs without interruption between pauses, so there is only ever one. */
export let machine: Machine;

/** Runs synchronous work as this machine, and keeps no reference to it afterwards. */
export function runAs<T>(current: Machine, work: () => T): T {
  const outer = machine;
  machine = current;
  newNodes.uncharged = current.nodes;
  newNodes.areScratch = current.isInScratch;
  try {
    return work();
  } finally {
    current.nodes = newNodes.uncharged;
    newNodes.areScratch = outer?.isInScratch ?? false;
    machine = outer;
  }
}

/** Runs code as `machine` to its end, through every pause. `beforeResuming` may throw to end it early. */
export async function complete(machine: Machine, start: () => unknown, beforeResuming: () => void): Promise<void> {
  const { session } = machine;
  const { lookaheads, options } = session;
  const run = (work: () => unknown): unknown => {
    // Many scouts can wake at once, so each looks first whether the slice is over.
    if (machine.scouting) machine.meter.drain();
    return session.inTurn(machine.budget, () => runAs(machine, work));
  };
  if (options.turns) {
    await options.turns.turn();
    beforeResuming();
  }
  let result = run(start);
  while (isPause(result)) {
    const wait = result.take();
    // Scouts set out only if the wait is real. An answer that is ready at once is no reason to run ahead.
    const mayScout = wait.onHost && machine.leads && lookaheads.size > 0;
    const scouting = mayScout ? setImmediate(() => lookaheads.forEach((each) => void each.start())) : undefined;
    let input: unknown;
    let failed = false;
    try {
      input = await wait.until;
    } catch (error) {
      [input, failed] = [error, true];
    }
    clearImmediate(scouting);
    if (!failed && options.turns) await options.turns.turn();
    if (!failed) beforeResuming();
    result = run(() => wait.resume(input, failed));
  }
}
