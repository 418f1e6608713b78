/** The latest decision in a run's journal, as the run comes to the calls that it is about. */
import { isDeepStrictEqual } from "node:util";
import type { Json } from "../../../interpreter/index.ts";
import type { ApprovalEntry, DecidedCall, Ruling, VerdictEntry } from "../journal/entries.ts";
import type { CallRecord } from "../run.ts";
import { blocksOn } from "./question.ts";

export interface Decision extends DecidedCall {
  readonly approvalId: string;
}

type Planned = Pick<DecidedCall, "tool" | "args">;
type Resolved = Pick<DecidedCall, "tool" | "args" | "edit" | "sent" | "audience" | "records">;

const isPlannedAlike = (a: Planned, b: Planned): boolean => a.tool === b.tool && isDeepStrictEqual(a.args, b.args);

/** A journal of version 1 does not say which records a call referred to. */
const isSameCall = (shown: Resolved, call: Resolved): boolean =>
  isPlannedAlike(shown, call) &&
  isDeepStrictEqual([shown.edit, shown.sent, shown.audience], [call.edit, call.sent, call.audience]) &&
  (shown.records === undefined || isDeepStrictEqual(shown.records, call.records));

/** Whether the decision lets a call with this ruling through. Nobody lifts a block that they were not shown. */
export function lifts(decision: Decision, ruling: Ruling): boolean {
  const wasShown = (rule: string): boolean => blocksOn(decision).some((finding) => finding.rule === rule);
  const blocks = blocksOn(ruling);
  if (decision.denied || ruling.outcome === "error" || (blocks.length > 0 && !ruling.approvable)) return false;
  return blocks.every(({ rule, approver }) =>
    approver === undefined
      ? !decision.withoutUser && (wasShown(rule) || decision.newArgs !== undefined)
      : wasShown(rule) && decision.signatures?.some(({ role }) => role === approver),
  );
}

export class Decisions {
  private readonly approval: ApprovalEntry | undefined;
  private readonly unused: DecidedCall[];
  private readonly hasDenial: boolean;

  constructor(approval: ApprovalEntry | undefined) {
    this.approval = approval;
    this.unused = [...(approval?.calls ?? [])];
    this.hasDenial = this.unused.some(({ denied }) => denied);
  }

  /** Whether a denial is in force at this step. Then nothing that others can see is done, unless it was approved. */
  isAfterDenial(step: number): boolean {
    return this.hasDenial && step >= (this.approval?.from ?? 0);
  }

  get hasApprovedCallsLeft(): boolean {
    return this.unused.some(({ denied }) => !denied);
  }

  /** The decided calls that the run has not come to. After a denial, it never will. */
  get neverReached(): CallRecord[] {
    return this.unused.map(({ tool, args, sent, audience, findings, denied }) => ({
      tool,
      args: sent ?? args,
      audience,
      outcome: findings[0]?.outcome ?? "safe",
      held: true,
      skipped: denied ? "denied" : "dropped",
    }));
  }

  awaits(call: Planned): boolean {
    return this.unused.some((decided) => isPlannedAlike(decided, call));
  }

  /** The user's edit of this call, if it was as edited that the call was shown. */
  editShownOf(call: Planned): Json | undefined {
    return this.unused.find((decided) => isPlannedAlike(decided, call))?.edit;
  }

  /** Uses up the decision on exactly this call. */
  take(call: Resolved): Decision | undefined {
    const index = this.unused.findIndex((decided) => isSameCall(decided, call));
    const [decided] = index < 0 ? [] : this.unused.splice(index, 1);
    return decided && { ...decided, approvalId: (this.approval as ApprovalEntry).id };
  }

  /** For a call that the journal already has a verdict on, which may have used its decision up. */
  passOver(verdict: VerdictEntry): void {
    if (verdict.approvalId === undefined || verdict.approvalId !== this.approval?.id) return;
    const index = this.unused.findIndex((decided) => isPlannedAlike(decided, verdict));
    if (index >= 0) this.unused.splice(index, 1);
  }
}
