/** What has become of a call, in words that are true whatever the run's status. */
import type { Call, Run, TracedCall } from "../../../client/index.ts";
import { DELIVERY_WORDS } from "../../../tools/delivery.ts";
import type { Tone } from "./outcomes.ts";

/** With its values, or as an expired run's trace has it. */
export type KnownCall = Call | TracedCall;
export type RunState = Pick<Run, "status"> & Partial<Pick<Run, "approval_id" | "expired" | "error_code">>;

export interface Fate {
  readonly text: string;
  readonly tone: Tone;
}

const WRITES: Record<NonNullable<Call["write"]>, Fate> = {
  done: { text: "done", tone: "good" },
  failed: { text: "not done, it failed", tone: "fault" },
  unknown: { text: "may have been done", tone: "fault" },
};

export const isParked = ({ status, approval_id }: RunState): boolean =>
  status === "awaiting_approval" || (status === "blocked" && approval_id !== undefined);

export const hasLapsed = ({ status, expired, error_code }: RunState): boolean =>
  error_code === "approval-expired" || (status === "awaiting_approval" && expired === true);

export function fateOf(call: KnownCall, run: RunState): Fate {
  const { delivery, write, skipped, held, approvable, outcome } = call;
  if (delivery) {
    // An event has changed even while its invitation waits.
    const change = write === "done" && call.tool.startsWith("calendar.") ? "done, mail " : "";
    return { text: change + DELIVERY_WORDS[delivery.state], tone: delivery.state === "sent" ? "good" : "warn" };
  }
  if (write) return WRITES[write];
  const wasAsked = !skipped && (outcome === "hard_blocked" ? approvable : held && outcome !== "error");
  // A trace does not mark the calls of a run that was denied as a whole.
  if (skipped === "denied" || (wasAsked && run.expired && run.status === "denied"))
    return { text: "not done, denied", tone: "plain" };
  if (skipped) return { text: "not done, dropped after a denial", tone: "warn" };
  if (wasAsked && hasLapsed(run)) return { text: "not done, its approval lapsed", tone: "plain" };
  if (wasAsked && isParked(run)) return { text: "not done yet, waits for a decision", tone: "warn" };
  if (outcome === "hard_blocked") return { text: "not done, blocked", tone: "danger" };
  if (held || outcome === "error") return { text: "not done", tone: "warn" };
  // A read, or a write whose end is not on record yet.
  return run.status === "running" ? { text: "started", tone: "info" } : { text: "allowed", tone: "plain" };
}
