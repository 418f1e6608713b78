/** Outsiders write events, so all work on one is counted. It is counted in steps, so that load changes no result. */

const STEPS = {
  event: 500_000,
  /** Once the events of one list have taken this many, each further one gets only what an ordinary series needs. */
  list: 5_000_000,
  ordinary: 30_000,
};

export class Budget {
  spent = 0;
  private readonly limit: number;

  constructor(spentOnOthers = 0) {
    this.limit = spentOnOthers < STEPS.list ? STEPS.event : STEPS.ordinary;
  }

  spend(steps: number): void {
    if (this.spent + steps > this.limit) throw new RangeError("The event takes too much work to read.");
    this.spent += steps;
  }
}
