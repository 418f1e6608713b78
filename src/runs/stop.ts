import { Halt, type Place, type ToolCall } from "../../interpreter/index.ts";
import { DeclarationError, ToolError } from "../tools/tool.ts";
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

/** Why a tool gave no answer. What it threw may hold data, and so is not quoted. */
export function causeOf(tool: string, fault: unknown): string {
  if (fault instanceof DeclarationError) return fault.message;
  if (fault instanceof ToolError) return `${tool} threw a ToolError with a code that is not among its \`errors\`.`;
  return `${tool} threw an exception, which is not shown since it may hold data.`;
}

export const toolFault = (call: ToolCall, fault: unknown): unknown =>
  endsRun(fault) ? fault : failure("tool-failed", causeOf(call.tool, fault), call, fault);
