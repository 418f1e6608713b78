/** The calls that a run has come to, as its caller is told of them and as rules see them. */
import type { EarlierCall } from "../../policies/call.ts";
import type { ResultEntry, Ruling, VerdictEntry } from "./journal/entries.ts";
import type { CallRecord } from "./run.ts";

/** The result of a call that was allowed and of which the journal says no more. */
export const UNANSWERED = { performed: true, answer: { kind: "unknown" } } as const;

const FATES = { value: "done", error: "failed", unknown: "unknown" } as const;

type Subject = Pick<VerdictEntry, "tool" | "args" | "audience" | "effect">;
type Result = Pick<ResultEntry, "performed" | "answer" | "notice" | "delivery">;

/** What does not apply is left out. */
export function callRecord(
  { tool, args, audience, effect }: Subject,
  { outcome, reason, approvable, bypass, held }: Ruling,
  result?: Result,
): CallRecord {
  const record: { -readonly [Field in keyof CallRecord]: CallRecord[Field] } = { tool, args, outcome, audience };
  if (reason !== undefined) record.reason = reason;
  if (outcome === "hard_blocked") record.approvable = approvable;
  if (bypass) record.trust_list_bypass = true;
  if (held) record.held = true;
  if (result?.performed && effect === "write") record.write = FATES[result.answer.kind];
  if (result?.delivery) record.delivery = result.delivery;
  if (result?.notice) record.notice = result.notice;
  return record;
}

export class CallLog {
  readonly calls: CallRecord[] = [];
  readonly earlier: EarlierCall[] = [];
  /** Those that wait for the user's approval. */
  readonly held: VerdictEntry[] = [];
  /** The writes that have started, whatever became of them. */
  writes = 0;

  add(call: Subject, ruling: Ruling, result?: Result): void {
    const { tool, args, audience, effect } = call;
    const [tookEffect, held] = [result?.answer.kind === "value", ruling.held === true];
    if (result?.performed && effect === "write") this.writes++;
    this.earlier.push({ tool, args, audience, outcome: ruling.outcome, tookEffect, held });
    this.calls.push(callRecord(call, ruling, result));
  }
}
