import type { Call, TracedCall } from "./schemas/index.ts";

/** A call that changes something, that someone else sees, or that was stopped. Any other is only a read. */
export const isAction = ({ write, held, outcome, audience }: Call | TracedCall): boolean =>
  write !== undefined ||
  held === true ||
  outcome === "hard_blocked" ||
  outcome === "error" ||
  (typeof audience === "number" ? audience : audience.length) > 0;
