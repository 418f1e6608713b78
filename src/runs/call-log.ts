/** The calls that a run has come to, as its caller is told of them and as rules see them. */
import type { Place } from "../../interpreter/index.ts";
import type { EarlierCall } from "../../policies/call.ts";
import { type DoneWrite, recordKey } from "../../policies/stages.ts";
import type { ResultEntry, Ruling, VerdictEntry } from "./journal/entries.ts";
import type { CallRecord } from "./run.ts";

/** The result of a call that was allowed and of which the journal says no more. */
export const UNANSWERED = { performed: true, answer: { kind: "unknown" } } as const;

export const FATES = { value: "done", error: "failed", unknown: "unknown" } as const;

type Subject = Pick<VerdictEntry, "tool" | "args" | "audience" | "effect" | "edit">;
type Result = Pick<ResultEntry, "performed" | "answer" | "notice" | "delivery">;

/** What does not apply is left out. */
export function callRecord(
  { tool, args, audience, effect, edit }: Subject,
  { outcome, reason, approvable, bypass, held, skipped }: Ruling,
  result?: Result,
): CallRecord {
  const record: { -readonly [Field in keyof CallRecord]: CallRecord[Field] } = { tool, args, outcome, audience };
  if (reason !== undefined) record.reason = reason;
  if (outcome === "hard_blocked") record.approvable = approvable;
  if (bypass) record.trust_list_bypass = true;
  if (held) record.held = true;
  if (skipped) record.skipped = skipped;
  if (edit !== undefined) record.edited = true;
  if (result?.performed && effect === "write") record.write = FATES[result.answer.kind];
  if (result?.delivery) record.delivery = result.delivery;
  if (result?.notice) record.notice = result.notice;
  return record;
}

type Located = Subject & Pick<VerdictEntry, "resolution" | "line" | "round">;

export function doneWriteOf({ tool, audience, resolution, round = 0, line = 0 }: Located): DoneWrite & Place {
  const records = (resolution.refers ?? []).flatMap(({ labels }) => (labels?.record ? recordKey(labels.record) : []));
  return { tool, audience, records, round, line };
}

export class CallLog {
  readonly calls: CallRecord[] = [];
  readonly earlier: EarlierCall[] = [];
  /** Those that wait for the user's approval. */
  readonly held: VerdictEntry[] = [];
  /** Whether a denial has kept a call from being made. */
  hasSkipped = false;
  /** The writes that have started, whatever became of them. */
  writes = 0;

  /** The writes that took effect, or may have. */
  readonly done: (DoneWrite & Place)[] = [];
  /** The writes that ended in an error that their tool declares. */
  private readonly refused: (DoneWrite & Place)[] = [];

  add(call: Located, ruling: Ruling, result?: Result): void {
    const { tool, args, audience, effect } = call;
    const tookEffect = result?.answer.kind === "value";
    // The run comes to a call after a block only if it is looking ahead, and then that one waits too.
    const held = (ruling.held === true || (ruling.approvable && !result)) && !ruling.skipped;
    this.hasSkipped ||= ruling.skipped !== undefined;
    if (result?.performed && effect === "write") this.addWrite(call, result.answer);
    this.earlier.push({ tool, args, audience, outcome: ruling.outcome, tookEffect, held });
    this.calls.push(callRecord(call, ruling, result));
  }

  /** For when P10 starts: an outsider may have brought the refusal about, to have the write tried again. */
  countRefusedAsDone(): void {
    for (const write of this.refused.splice(0)) this.done.push(write);
  }

  private addWrite(call: Located, answer: Result["answer"]): void {
    this.writes++;
    if (answer.kind !== "error") this.done.push(doneWriteOf(call));
    else if (answer.code !== undefined) this.refused.push(doneWriteOf(call));
  }
}
