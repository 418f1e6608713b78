import { type Machine, runAs } from "./machine.ts";
import { isPause } from "./pause.ts";

/** Runs code as `machine` to its end, through every pause. `beforeResuming` may throw to end it early. */
export async function complete(machine: Machine, start: () => unknown, beforeResuming: () => void): Promise<void> {
  const { session } = machine;
  const { lookaheads, options } = session;
  const run = (work: () => unknown): unknown => {
    // Many scouts can wake at once, so each looks first whether the slice is over.
    if (machine.scouting) machine.drain();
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
    const mayScout = wait.onHost && !machine.scouting && lookaheads.size > 0;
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
