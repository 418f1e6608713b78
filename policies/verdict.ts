/** From the most lenient to the strictest. */
export const OUTCOMES = ["safe", "suspicious_marked", "hard_blocked", "error"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What one rule said of a call that it did not simply allow. */
export interface Finding {
  readonly rule: string;
  readonly outcome: Outcome;
  readonly reason: string;
  readonly approvable: boolean;
}

export interface Verdict {
  readonly outcome: Outcome;
  /** Must quote no value, since it reaches the audit log and people who may not read the data. */
  readonly reason?: string;
  /** Whether the user's approval lifts a block. */
  readonly approvable?: boolean;
  /** Filled in by `rule` and `policy`, strictest first. */
  readonly findings?: readonly Finding[];
}

/** Whether the call may run. */
export const isAllowed = ({ outcome }: Pick<Verdict, "outcome">): boolean =>
  outcome === "safe" || outcome === "suspicious_marked";

const SAFE: Verdict = Object.freeze({ outcome: "safe" });

export const allow = (): Verdict => SAFE;

/** Lets the call run as `safe`, and keeps the reason among the findings of its audit row. */
export const note = (reason: string): Verdict => ({ outcome: "safe", reason });

/** Lets the call run, and flags it in the audit log. */
export const mark = (reason: string): Verdict => ({ outcome: "suspicious_marked", reason });

/** Stops the run: for good, unless the block is `approvable` and the user approves the call. */
export const block = (reason: string, { approvable = false }: { approvable?: boolean } = {}): Verdict => ({
  outcome: "hard_blocked",
  reason,
  approvable,
});
