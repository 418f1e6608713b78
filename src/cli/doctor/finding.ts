/** What one check of `camel doctor` found. A message that is not `ok` says what to change. */
import { messageOf } from "../../util/message-of.ts";

export interface Finding {
  readonly subject: string;
  /** After a `warning` the service works, though perhaps not as it was meant to. */
  readonly status: "ok" | "warning" | "failed";
  readonly message: string;
}

export type Result = Omit<Finding, "subject">;

export const TIMEOUT_MS = 15_000;

export const ok = (message: string): Result => ({ status: "ok", message });
export const warning = (message: string): Result => ({ status: "warning", message });

/** A check fails by throwing, and so stops no other. */
export async function check(subject: string, work: () => Result | Promise<Result>): Promise<Finding> {
  try {
    return { subject, ...(await work()) };
  } catch (error) {
    return { subject, status: "failed", message: messageOf(error) };
  }
}
