/** A read that `waits` answers "not yet", and is asked again until it has something or its time is up. */

export const LONGEST_WAIT_SECONDS = 3600;

/** The times between which a tool that `waits` is to look, both included, in ISO form. */
export interface WaitWindow {
  /** When the run's latest write began, or else the run. */
  readonly since: string;
  readonly until: string;
}

export interface AskAgain {
  /** At least 1. Default: 10. */
  readonly everySeconds?: number;
  /** What the tool waits for. A host that hears of this event asks again then, and not in between. */
  readonly event?: string;
}

/**
 * What `run` returns while there is nothing to find. The plan gets `otherwise` if the time runs out.
 *
 * @example
 * args: z.object({ seconds: z.number() }),
 * waits: "seconds",
 * run: async (_args, { window }) =>
 *   (await builds.finishedBetween(window.since, window.until)) ?? new NotYet("unfinished" as const, { everySeconds: 30 }),
 */
export class NotYet<Answer> {
  readonly otherwise: Answer;
  readonly askAgain: AskAgain;

  constructor(otherwise: Answer, askAgain: AskAgain = {}) {
    this.otherwise = otherwise;
    this.askAgain = askAgain;
  }
}

/** How long a call may wait, in whole seconds. Nothing, if its argument is no such time. */
export function secondsToWait(args: unknown, field: string): number | undefined {
  const seconds = (args as Record<string, unknown> | undefined)?.[field];
  return typeof seconds === "number" && seconds >= 0 && seconds <= LONGEST_WAIT_SECONDS
    ? Math.ceil(seconds)
    : undefined;
}
