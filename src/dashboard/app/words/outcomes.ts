import { Ban, CircleCheck, Flag, type LucideIcon, TriangleAlert } from "lucide-preact";
import type { Outcome } from "../../../../policies/verdict.ts";
import type { RunStatus } from "../../../client/index.ts";

/** Picks a colour in the style sheet. */
export type Tone = "good" | "warn" | "danger" | "fault" | "info" | "plain";

interface OutcomeWords {
  readonly label: string;
  readonly tone: Tone;
  readonly icon: LucideIcon;
  readonly meaning: string;
  /** Follows a tool's name. */
  readonly happened: string;
}

export const OUTCOME_WORDS: Record<Outcome, OutcomeWords> = {
  hard_blocked: {
    label: "Blocked",
    tone: "danger",
    icon: Ban,
    meaning: "Stopped before it ran",
    happened: "was blocked",
  },
  suspicious_marked: {
    label: "Flagged",
    tone: "warn",
    icon: Flag,
    meaning: "Allowed, but worth a look",
    happened: "was allowed and flagged",
  },
  error: {
    label: "Error",
    tone: "fault",
    icon: TriangleAlert,
    meaning: "Not judged, so not run",
    happened: "was stopped by an error",
  },
  safe: { label: "Safe", tone: "good", icon: CircleCheck, meaning: "Passed every rule", happened: "was allowed" },
};

/** What most needs attention comes first. */
export const BY_URGENCY = Object.keys(OUTCOME_WORDS) as Outcome[];

export const STATUS_WORDS: Record<RunStatus, { readonly label: string; readonly tone: Tone }> = {
  running: { label: "Running", tone: "info" },
  awaiting_approval: { label: "Awaiting approval", tone: "warn" },
  completed: { label: "Completed", tone: "good" },
  blocked: { label: "Blocked", tone: "danger" },
  denied: { label: "Denied", tone: "danger" },
  cancelled: { label: "Cancelled", tone: "plain" },
  failed: { label: "Failed", tone: "fault" },
  rejected: { label: "Plan rejected", tone: "fault" },
};
