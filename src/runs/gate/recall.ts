/** What is known of a call before it reaches the gate: from the journal, or from a scout that has made it already. */
import type { Json, JsonObject, ToolCall } from "../../../interpreter/index.ts";
import type { TrustEntry } from "../../../policies/baseline.ts";
import { isAllowed } from "../../../policies/verdict.ts";
import type { Reference, Resolution } from "../../tools/tool.ts";
import type { Decision } from "../approvals/decisions.ts";
import { UNANSWERED } from "../call-log.ts";
import type { Ruling, VerdictEntry, WaitEntry } from "../journal/entries.ts";
import { type PastCall, sameJson } from "../journal/past.ts";
import type { RunState } from "../state.ts";
import { failure } from "../stop.ts";
import type { Performed } from "./perform.ts";
import { InvalidArguments } from "./resolve.ts";

export interface Known {
  readonly resolution?: Resolution | InvalidArguments;
  /** The journal's verdict, if that is still the last word. */
  readonly verdict?: VerdictEntry;
  /** A ruling that has an audit row already. The call is judged again all the same. */
  readonly audited?: Ruling;
  /** The arguments that the user has put in the place of the plan's. */
  readonly edit?: Json | undefined;
  /** Those that they gave with the latest decision, which stand even if its approval does not. */
  readonly latestEdit?: Json | undefined;
  /** Null if the call has none, and none is to be looked for. */
  readonly decision?: Decision | null | undefined;
  /** Stands in for the tenant's. */
  readonly trustList?: readonly TrustEntry[];
  /** For a write: when it began. */
  readonly at?: string | undefined;
  readonly wait?: WaitEntry | undefined;
  readonly result?: Performed;
  /** The journal holds the result, and must not get it again. */
  readonly isJournaled?: boolean;
}

/** A write or a wait in between makes it another request, since the answer could differ. */
export const scoutedRequest = (run: RunState, { tool, args }: ToolCall): unknown => ({
  tool,
  args,
  writes: run.log.writes,
  waits: run.waits.ended,
});

/** With no verdict at its step, a result says that the arguments did not fit. */
const invalidIn = ({ verdict, result }: PastCall, call: ToolCall): InvalidArguments | undefined =>
  !verdict && result?.tool === call.tool && result.answer.kind === "error"
    ? new InvalidArguments(result.answer.message)
    : undefined;

/** A replay judges each call afresh and performs none, so it always brings a result. */
function forReplay(run: RunState, call: ToolCall, past: PastCall): Known {
  const invalid = invalidIn(past, call);
  if (invalid) return { resolution: invalid };
  const { verdict, result } = past;
  const diverged = failure("diverged", `The journal does not hold this call of ${call.tool}.`, call);
  if (verdict?.tool !== call.tool) throw diverged;
  const pointsAlike = ({ field }: Reference): boolean =>
    sameJson((verdict.args as JsonObject)[field], (call.args as JsonObject)[field]);
  if (!(verdict.resolution.refers ?? []).every(pointsAlike)) throw diverged;

  const isSame = sameJson(verdict.args, call.args);
  const { approvalId, skipped } = verdict;
  const isDecided = isSame && approvalId !== undefined && skipped !== "dropped";
  const decision = isDecided ? { ...verdict, approvalId, denied: skipped === "denied" } : null;
  run.decisions.passOver(verdict);
  const missing: Performed = { performed: false, answer: { kind: "unknown" }, fault: diverged };
  const { resolution, trustList = [], edit, at } = verdict;
  const same = isSame ? { edit, wait: past.wait, result: result ?? missing } : { result: missing };
  return { resolution, trustList, decision, at, ...same };
}

/** A read with no result is judged and made again unless it is waiting, and so is a call that the user has approved since. */
function isLastWord(run: RunState, verdict: VerdictEntry, { result, wait }: PastCall): boolean {
  if (result || wait || verdict.skipped) return true;
  if (isAllowed(verdict) && !verdict.held) return verdict.effect === "write";
  const isSinceDecision = run.journal.past.approval?.from !== undefined;
  return isSinceDecision || !run.decisions.awaits(verdict) || (verdict.held === true && run.log.held.length > 0);
}

function forResumedRun(run: RunState, call: ToolCall, step: number, past: PastCall): Known | undefined {
  const { verdict, result, wait } = past;
  const invalid = run.journal.past.writesFrom(step) && invalidIn(past, call);
  if (invalid) return { resolution: invalid, isJournaled: true };
  if (verdict?.tool !== call.tool || !sameJson(verdict.args, call.args) || !isLastWord(run, verdict, past))
    return undefined;
  run.decisions.passOver(verdict);
  const known = { resolution: verdict.resolution, verdict, edit: verdict.edit, decision: null, at: verdict.at, wait };
  if (result) return { ...known, result, isJournaled: true };
  // A write that was allowed and has no result may have happened.
  const mayRepeat = wait || run.tools.named(call.tool).signature.idempotent || run.ports.writesOnce?.(call.tool);
  return { ...known, result: mayRepeat || !isAllowed(verdict) ? undefined : UNANSWERED };
}

export function recall(run: RunState, call: ToolCall, step: number): Known | Promise<Known> {
  const past = run.journal.past.calls.get(step) ?? {};
  if (run.ports.replay) return forReplay(run, call, past);
  const edits = run.edits.takeFor(call, step);
  const resumed = forResumedRun(run, call, step, past);
  if (resumed) return resumed;
  run.journal.past.requireNoWriteFrom(step);
  const isEdited = (edits.edit ?? edits.latestEdit) !== undefined;
  return isEdited ? edits : (run.early.take<Known>(call.position, scoutedRequest(run, call)) ?? {});
}
