/** Outsiders write events, so all work on one is counted. It is counted in steps, so that load changes no result. */

const STEPS = 500_000;

export class Budget {
  private left = STEPS;

  spend(steps: number): void {
    this.left -= steps;
    if (this.left < 0) throw new RangeError("The event takes too much work to read.");
  }
}
