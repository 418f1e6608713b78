import type { RunResult } from "./run.ts";

/** Ends a run from outside the plan, which can neither catch it nor be repaired after it. */
export class Stop {
  readonly status: Exclude<RunResult["status"], "completed">;
  readonly details: Pick<RunResult, "error" | "block" | "limit" | "fault">;

  constructor(status: Stop["status"], details: Stop["details"] = {}) {
    this.status = status;
    this.details = details;
  }
}

export const failure = (code: string, message: string, line?: number, fault?: unknown): Stop =>
  new Stop("failed", { error: { code, message, ...(line && { line }) }, fault });
