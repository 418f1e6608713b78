import { setImmediate as nextTurn } from "node:timers/promises";
import type { Work } from "../../policies/work.ts";
import type { Interruption } from "./interruption.ts";

/** About five milliseconds. */
const STEPS_PER_SLICE = 100_000;

/** A text can be as long as a mailbox, so other runs get their turn meanwhile. With no `interruption` it always ends. */
export async function inSlices<Result>(work: Work<Result>, interruption?: Interruption): Promise<Result> {
  let steps = 0;
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
    steps += step.value;
    if (steps < STEPS_PER_SLICE) continue;
    steps = 0;
    await (interruption ? interruption.wait(nextTurn()) : nextTurn());
  }
}
