import { isDeepStrictEqual } from "node:util";
import type { Json } from "../../../interpreter/index.ts";
import { isAllowed } from "../../../policies/verdict.ts";
import type { StoredVariable } from "../run.ts";
import { failure } from "../stop.ts";
import type {
  ApprovalEntry,
  CarriedEntry,
  ExtractionEntry,
  JournalEntry,
  PlanEntry,
  ResultEntry,
  VerdictEntry,
  WaitEntry,
} from "./entries.ts";

export interface PastCall {
  readonly verdict?: VerdictEntry;
  readonly wait?: WaitEntry;
  readonly result?: ResultEntry;
}

export const sameJson = (a: Json | undefined, b: Json | undefined): boolean => isDeepStrictEqual(a, b);

/** What a journal already holds, arranged for a run that resumes from it. */
export class Past {
  readonly plans = new Map<number, PlanEntry>();
  readonly variables = new Map<string, StoredVariable>();
  readonly carried: CarriedEntry[] = [];
  readonly extractions = new Map<number, ExtractionEntry>();
  readonly calls = new Map<number, PastCall>();
  /** The P1 block that ended the run before it began. */
  refusal: VerdictEntry | undefined;
  lastStep = -1;
  private lastWrite = -1;
  /** The decisions on calls, in order. Of all but the latest, only the edits still count. */
  readonly approvals: ApprovalEntry[] = [];
  /** By step, the verdicts of the look aheads that they ended. They have audit rows. */
  readonly superseded = new Map<number, VerdictEntry>();

  constructor(entries: readonly JournalEntry[]) {
    for (const entry of entries) this.add(entry);
  }

  get approval(): ApprovalEntry | undefined {
    return this.approvals.at(-1);
  }

  get callsInOrder(): PastCall[] {
    return [...this.calls].sort(([one], [other]) => one - other).map(([, call]) => call);
  }

  /** Whether a write was started at this step or a later one. */
  writesFrom(step: number): boolean {
    return this.lastWrite >= step;
  }

  /** A run that leaves its journal's path before a recorded write could make that write again. */
  requireNoWriteFrom(step: number): void {
    if (this.writesFrom(step))
      throw failure("journal-mismatch", "The run no longer follows its journal, so it cannot resume.");
  }

  /** A read that followed a held write saw a world without it, so all from the first pending call on is done again. */
  private addApproval(approval: ApprovalEntry): void {
    if (approval.calls.length === 0) return;
    this.approvals.push(approval);
    for (const [step, { verdict }] of this.calls) {
      if (approval.from === undefined || step < approval.from) continue;
      if (verdict) this.superseded.set(step, verdict);
      this.calls.delete(step);
    }
  }

  private add(entry: JournalEntry): void {
    if (entry.type === "plan") this.plans.set(entry.round, entry);
    else if (entry.type === "input") this.variables.set(entry.variable.id, entry.variable);
    else if (entry.type === "carried") this.carried.push(entry);
    else if (entry.type === "wait") this.calls.set(entry.step, { ...this.calls.get(entry.step), wait: entry });
    else if (entry.type === "approval") this.addApproval(entry);
    else if (entry.type === "extraction" || entry.type === "result") this.addStep(entry, entry.step);
    else if (entry.type === "verdict" && entry.step !== undefined) this.addStep(entry, entry.step);
    else if (entry.type === "verdict" && entry.rule === "P1") this.refusal = entry;
  }

  private addStep(entry: ExtractionEntry | VerdictEntry | ResultEntry, step: number): void {
    this.lastStep = Math.max(this.lastStep, step);
    if (entry.type === "extraction") this.extractions.set(step, entry);
    else if (entry.type === "result") this.calls.set(step, { ...this.calls.get(step), result: entry });
    else this.addVerdict(entry, step);
  }

  private addVerdict(verdict: VerdictEntry, step: number): void {
    this.calls.set(step, { verdict });
    if (verdict.effect === "write" && isAllowed(verdict) && !verdict.held)
      this.lastWrite = Math.max(this.lastWrite, step);
  }
}
