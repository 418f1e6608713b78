import { Halt } from "./halt.ts";
import type { Limits } from "./limits.ts";

/** What a run has used of its limits. All its plans share one. */
export class Budget {
  readonly limits: Limits;
  steps = 0;
  /** Made since the host was last told. It includes what the limit lets off as likely garbage. */
  unreportedBytes = 0;
  private bytes = 0;
  private deadline: number;

  constructor(limits: Limits) {
    this.limits = limits;
    this.deadline = performance.now() + limits.milliseconds;
  }

  get millisecondsLeft(): number {
    return this.deadline - performance.now();
  }

  restartClock(): void {
    this.deadline = performance.now() + this.limits.milliseconds;
  }

  /** Returns what starts it again, with the time that was left. */
  stopClock(): () => void {
    const left = this.millisecondsLeft;
    this.deadline = Number.POSITIVE_INFINITY;
    return () => {
      this.deadline = performance.now() + left;
    };
  }

  chargeSteps(steps: number): void {
    this.steps += steps;
    if (this.steps > this.limits.steps) {
      throw new Halt("limit-steps", `The run took more than ${this.limits.steps} steps.`);
    }
  }

  chargeBytes(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes > this.limits.valueBytes) throw this.outOfMemory();
    this.unreportedBytes += bytes;
  }

  outOfMemory(): Halt {
    return new Halt("limit-memory", `The run made more than ${this.limits.valueBytes} bytes of values.`);
  }

  tooDeep(): Halt {
    return new Halt("limit-call-depth", `Calls are nested more than ${this.limits.callDepth} deep.`);
  }

  outOfTime(): Halt {
    return new Halt("limit-time", `The run took longer than ${this.limits.milliseconds} ms.`);
  }
}
