import { Halt, type Place, type ToolCall } from "../../interpreter/index.ts";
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

export function failure(code: string, message: string, { line, round }: Partial<Place> = {}, fault?: unknown): Stop {
  return new Stop("failed", { error: { code, message, ...(line && { line }), ...(round && { round }) }, fault });
}

/** Whether a wait ended because the run did, and not because of what it was waiting for. */
export const endsRun = (fault: unknown): boolean => fault instanceof Stop || fault instanceof Halt;

export const toolFault = (call: ToolCall, fault: unknown): unknown =>
  endsRun(fault) ? fault : failure("tool-failed", `${call.tool} failed unexpectedly.`, call, fault);
