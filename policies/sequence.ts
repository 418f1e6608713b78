/** Rules about the order and number of a run's calls. A call that is held for approval counts as made. */
import type { Call } from "./call.ts";
import { type Policy, rule } from "./compose.ts";
import { allow, type BlockOptions, block } from "./verdict.ts";

const hasHappened = (tool: string, { earlier }: Call): boolean =>
  earlier.some((call) => call.tool === tool && (call.tookEffect || call.held));

/**
 * Lets a run call `tool` only once a call of `first` has taken effect.
 *
 * @example
 * onlyAfter("email.archive", "email.send_reply")
 */
export const onlyAfter = (tool: string, first: string, options: BlockOptions = {}): Policy =>
  rule(`${tool}-only-after-${first}`, tool, (call) =>
    hasHappened(first, call) ? allow() : block(`${tool} must wait until ${first} has taken effect.`, options),
  );

/** Lets `tool` take effect once in a run. A call that failed may be tried again. */
export const atMostOnce = (tool: string, options: BlockOptions = {}): Policy =>
  rule(`${tool}-at-most-once`, tool, (call) =>
    hasHappened(tool, call) ? block(`${tool} has already been called in this run.`, options) : allow(),
  );
