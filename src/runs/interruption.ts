import type { Budget } from "../../interpreter/index.ts";
import { Stop } from "./stop.ts";

/** Ends a run's waits when it is cancelled, out of time or over. A run that waits for nothing sets no timer. */
export class Interruption {
  private readonly budget: Budget;
  private readonly cancellation: AbortSignal | undefined;
  private readonly waits = new Set<(reason: unknown) => void>();
  private controller: AbortController | undefined;
  private timer: NodeJS.Timeout | undefined;
  private writing = false;
  private ended = false;

  constructor(budget: Budget, cancellation: AbortSignal | undefined) {
    this.budget = budget;
    this.cancellation = cancellation;
    cancellation?.addEventListener("abort", this);
  }

  /** For tools and models, so that they can stop work that nobody waits for. */
  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    return this.controller.signal;
  }

  check(): void {
    if (this.ended || this.cancellation?.aborted) throw new Stop("cancelled");
  }

  /** Waits for `work`, whether or not it heeds the signal. */
  wait<T>(work: T | Promise<T>): Promise<T> {
    if (!this.ended && !this.timer) this.watchClock();
    return new Promise((resolve, reject) => {
      this.waits.add(reject);
      const settled = (): boolean => this.waits.delete(reject);
      Promise.resolve(work).then(resolve, reject).then(settled);
      if (this.cancellation?.aborted) this.handleEvent();
    });
  }

  /** For a pause that the plan has asked for, which is no part of the run's time. */
  async waitOffTheClock<T>(work: Promise<T>): Promise<T> {
    const startClock = this.budget.stopClock();
    try {
      return await this.wait(work);
    } finally {
      startClock();
      clearTimeout(this.timer);
      if (!this.ended) this.watchClock();
    }
  }

  /** Cancelling does not cut a write short, since that would leave its fate unknown. Only the time limit does. */
  async waitForWrite<T>(start: () => Promise<T>): Promise<T> {
    this.writing = true;
    try {
      return await this.wait(start());
    } finally {
      this.writing = false;
    }
  }

  end(): void {
    this.ended = true;
    clearTimeout(this.timer);
    this.cancellation?.removeEventListener("abort", this);
    if (this.waits.size > 0) this.interrupt(new Stop("cancelled"));
  }

  /** The run has been cancelled. */
  handleEvent(): void {
    if (!this.writing) this.interrupt(new Stop("cancelled"));
  }

  /** The clock may have been restarted by the time that the timer fires. */
  private watchClock(): void {
    const { budget } = this;
    const ring = (): void => {
      if (budget.millisecondsLeft > 0) this.watchClock();
      else this.interrupt(budget.outOfTime());
    };
    this.timer = setTimeout(ring, Math.min(budget.millisecondsLeft, 2 ** 31 - 1));
  }

  private interrupt(reason: unknown): void {
    for (const reject of this.waits) reject(reason);
    this.waits.clear();
    this.controller?.abort();
  }
}
