/** What has become of a call, in words that are true whatever the run's status. */
import type { Call, RunReply } from "../../../client/index.ts";
import { DELIVERY_WORDS } from "../../../tools/delivery.ts";
import type { Tone } from "./outcomes.ts";

export interface Fate {
  readonly text: string;
  readonly tone: Tone;
}

const WRITES: Record<NonNullable<Call["write"]>, Fate> = {
  done: { text: "done", tone: "good" },
  failed: { text: "not done, it failed", tone: "fault" },
  unknown: { text: "may have been done", tone: "fault" },
};

/** A call that changes something, that someone else sees, or that was stopped. */
export const isAction = ({ write, held, outcome, audience }: Call): boolean =>
  write !== undefined || held === true || outcome === "hard_blocked" || outcome === "error" || audience.length > 0;

export const isParked = ({ status, approval_id }: Pick<RunReply, "status" | "approval_id">): boolean =>
  status === "awaiting_approval" || (status === "blocked" && approval_id !== undefined);

export function fateOf(call: Call, run: Pick<RunReply, "status" | "approval_id">): Fate {
  const { delivery, write, skipped, held, approvable, outcome } = call;
  if (delivery) return { text: DELIVERY_WORDS[delivery.state], tone: delivery.state === "sent" ? "good" : "warn" };
  if (write) return WRITES[write];
  if (skipped === "denied") return { text: "not done, denied", tone: "plain" };
  if (skipped) return { text: "not done, dropped after a denial", tone: "warn" };
  if ((held || approvable) && isParked(run)) return { text: "not done yet, waits for a decision", tone: "warn" };
  if (outcome === "hard_blocked") return { text: "not done, blocked", tone: "danger" };
  if (held || outcome === "error") return { text: "not done", tone: "warn" };
  // A read, or a write whose end is not on record yet.
  return run.status === "running" ? { text: "started", tone: "info" } : { text: "allowed", tone: "plain" };
}
