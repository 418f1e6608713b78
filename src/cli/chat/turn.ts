/** A conversation as `camel chat` sees it, whether a service holds it or this process does. */
import type { Approval, CallDecision, RunReply } from "../../client/index.ts";

export type PendingCall = Pick<
  Approval["calls"][number],
  "tool" | "args" | "audience" | "outcome" | "findings" | "trace" | "preview"
>;

export interface Watching {
  /** Is told of each step, by a tool's name or in a few words. */
  progress(step: string): void;
  /** Cancels the run. The turn then still says what had been done. */
  readonly signal: AbortSignal;
}

/** What a parked turn asks. */
export interface Question {
  readonly calls: readonly PendingCall[];
  /** The question, if it is whether to go on past a limit. */
  readonly limit?: string;
  decide(decision: "approve" | "deny" | readonly CallDecision[], watching: Watching): Promise<Turn>;
}

/** A turn that has ended or parked. Its output and calls are those from its start. */
export interface Turn
  extends Pick<RunReply, "status" | "output" | "calls" | "tool_name" | "blocked_reason" | "error" | "account_notice"> {
  readonly isParked: boolean;
  /** Absent if it is parked, but this caller may not decide. */
  readonly question?: Question;
}

export interface Chat {
  /** Whose mailbox it is, and where. */
  readonly greeting: string;
  /** How to go on later, if that is possible. */
  readonly farewell?: string;
  /** The last turn of a conversation that is taken up again, if it still waits for a decision. */
  readonly parked?: Turn;
  send(intent: string, watching: Watching): Promise<Turn>;
  close(): void;
}
