/** From the most lenient to the strictest. */
export const OUTCOMES = ["safe", "suspicious_marked", "hard_blocked", "error"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What one rule said of a call that it did not simply allow. */
export interface Finding {
  readonly rule: string;
  readonly outcome: Outcome;
  readonly reason: string;
  readonly approvable: boolean;
  /** The role whose holder can lift the block. The run's own user then cannot. */
  readonly approver?: string;
}

export interface Verdict {
  readonly outcome: Outcome;
  /** Must quote no value, since it reaches the audit log and people who may not read the data. */
  readonly reason?: string;
  /** Whether the user's approval lifts a block. */
  readonly approvable?: boolean;
  /** The role whose holder's approval it takes instead. */
  readonly approver?: string;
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

export interface BlockOptions {
  /** Whether the user may lift the block. Default: false. */
  readonly approvable?: boolean;
  /** A role. Only someone who holds it, and is not the run's user, may lift the block. */
  readonly approver?: string;
}

/** Stops the run: for good, unless someone may approve the call. */
export const block = (reason: string, { approvable = false, approver }: BlockOptions = {}): Verdict =>
  approver === undefined
    ? { outcome: "hard_blocked", reason, approvable }
    : { outcome: "hard_blocked", reason, approvable: true, approver };
