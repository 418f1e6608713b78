/** The latest decision in a run's journal, as the run comes to the calls that it is about. */
import { isDeepStrictEqual } from "node:util";
import type { ApprovalEntry, DecidedCall, Ruling, VerdictEntry } from "../journal/entries.ts";
import type { CallRecord } from "../run.ts";
import { groupLikeCalls, type PlannedCall, plannedKey } from "./like-calls.ts";
import { blocksOn, recordsIn } from "./question.ts";

export interface Decision extends DecidedCall {
  readonly approvalId: string;
}

type Resolved = Pick<DecidedCall, "tool" | "args" | "edit" | "sent" | "audience" | "records">;

/** Of two like calls. A journal of version 1 does not say which records a call referred to. */
const isSameCall = (shown: Resolved, call: Resolved): boolean =>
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
  private readonly unused: Set<DecidedCall>;
  private readonly unusedByKey: Map<string, DecidedCall[]>;
  private approvedLeft: number;
  private readonly hasDenial: boolean;

  constructor(approval: ApprovalEntry | undefined) {
    this.approval = approval;
    const calls = approval?.calls ?? [];
    this.unused = new Set(calls);
    this.unusedByKey = groupLikeCalls(calls);
    this.approvedLeft = calls.filter(({ denied }) => !denied).length;
    this.hasDenial = this.approvedLeft < calls.length;
  }

  /** Whether a denial is in force at this step. Then nothing that others can see is done, unless it was approved. */
  isAfterDenial(step: number): boolean {
    return this.hasDenial && step >= (this.approval?.from ?? 0);
  }

  get hasApprovedCallsLeft(): boolean {
    return this.approvedLeft > 0;
  }

  /** The decided calls that the run has not come to. After a denial, it never will. */
  get neverReached(): CallRecord[] {
    return [...this.unused].map(({ tool, args, sent, audience, findings, denied }) => ({
      tool,
      args: sent ?? args,
      audience,
      outcome: findings[0]?.outcome ?? "safe",
      held: true,
      skipped: denied ? "denied" : "dropped",
    }));
  }

  awaits(call: PlannedCall): boolean {
    return this.unusedLike(call).length > 0;
  }

  /** Uses up the decision on exactly this call. */
  take(call: Resolved): Decision | undefined {
    const decided = this.unusedLike(call).find((each) => isSameCall(each, call));
    if (decided) this.useUp(decided);
    return decided && { ...decided, approvalId: (this.approval as ApprovalEntry).id };
  }

  /** For a call that the journal already has a verdict on, which may have used its decision up. */
  passOver(verdict: VerdictEntry): void {
    if (verdict.approvalId === undefined || verdict.approvalId !== this.approval?.id) return;
    const call = { ...verdict, records: recordsIn(verdict.resolution) };
    const ledToIt = (each: DecidedCall): boolean =>
      each.newArgs === undefined ? isSameCall(each, call) : isDeepStrictEqual(each.newArgs, verdict.edit);
    const like = this.unusedLike(verdict);
    const decided = like.find(ledToIt) ?? like[0];
    if (decided) this.useUp(decided);
  }

  private unusedLike(call: PlannedCall): DecidedCall[] {
    return (this.unused.size > 0 && this.unusedByKey.get(plannedKey(call))) || [];
  }

  private useUp(decided: DecidedCall): void {
    const like = this.unusedLike(decided);
    like.splice(like.indexOf(decided), 1);
    this.unused.delete(decided);
    if (!decided.denied) this.approvedLeft--;
  }
}
