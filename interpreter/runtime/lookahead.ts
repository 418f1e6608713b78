/**
 * Concurrent `map`. The run itself stays in order. While it waits in one callback, scouts run the later ones on
 * machines of their own, only so that their extractions and reads get started; the host hands those answers over when
 * the run gets there. Nothing else that a scout does is kept, and it is abandoned before it changes anything outside
 * itself. So results, labels, verdicts and errors are those of a run in order.
 */
import { ControlFlow } from "../labels/control-flow.ts";
import type { Sources } from "../labels/sources.ts";
import { Budget } from "./budget.ts";
import { Abandoned } from "./halt.ts";
import { complete, Machine, machine } from "./machine.ts";
import { Meter } from "./meter.ts";

/** Scouts get at most this many rounds ahead, which bounds what is wasted when the run ends early. */
const ROUNDS_AHEAD = 4;

export class Lookahead {
  private readonly run = machine;
  private readonly pc: Sources = machine.control.pc;
  private readonly depth = machine.depth;
  private readonly outer = machine.position;
  private readonly path = `${this.outer.path}/${this.outer.count++}`;
  private readonly callAt: (index: number) => unknown;
  private count: number;
  private reached = 0;
  private next = 0;
  private scouts = 0;

  constructor(count: number, callAt: (index: number) => unknown) {
    this.count = count;
    this.callAt = callAt;
    if (machine.leads) machine.session.lookaheads.add(this);
  }

  /** The run itself is about to make this call. */
  reach(index: number): void {
    this.reached = index;
    this.run.position = this.positionOf(index);
  }

  end(): void {
    this.count = 0;
    this.reached = Number.POSITIVE_INFINITY;
    this.run.position = this.outer;
    this.run.session.lookaheads.delete(this);
  }

  start(): void {
    const { concurrency } = this.run.session.options;
    this.next = Math.max(this.next, this.reached + 1);
    const last = Math.min(this.count, this.reached + concurrency * ROUNDS_AHEAD);
    while (this.scouts < concurrency - 1 && this.next < last) void this.scout(this.next++);
  }

  private positionOf(index: number): Machine["position"] {
    return { path: `${this.path}:${index}`, count: 0 };
  }

  private async scout(index: number): Promise<void> {
    const { session, control, budget } = this.run;
    session.scoutBudget ??= new Budget(budget.limits);
    const forked = new ControlFlow(control.strict, control.history.fork(), this.pc);
    const scout = new Machine(session, new Meter(session.scoutBudget), forked, true);
    scout.leads = false;
    scout.depth = this.depth;
    scout.position = this.positionOf(index);
    const stopIfOvertaken = (): void => {
      if (index <= this.reached) throw new Abandoned();
    };
    this.scouts++;
    try {
      await complete(scout, () => this.callAt(index), stopIfOvertaken);
    } catch (error) {
      // The run will meet the same error in its turn, so nothing beyond it is needed.
      if (!(error instanceof Abandoned) || error.final) this.count = Math.min(this.count, index);
    }
    this.scouts--;
    this.start();
  }
}
