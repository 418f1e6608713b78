/**
 * A function outlives the plan that declared it, so a running line has to say which of the run's plans it is in. While a
 * plan runs, both are one number, which costs nothing to keep up to date. Whatever leaves the interpreter has them apart.
 */

export interface Place {
  /** Which of the run's plans, from 0. */
  readonly round: number;
  /** From 1. */
  readonly line: number;
}

const LINES_PER_ROUND = 2 ** 24;

export const runningLine = ({ round, line }: Place): number => round * LINES_PER_ROUND + line;

export const placeOf = (running: number): Place => ({
  round: Math.floor(running / LINES_PER_ROUND),
  line: running % LINES_PER_ROUND,
});
