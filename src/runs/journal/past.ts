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
} from "./entries.ts";

export interface PastCall {
  readonly verdict?: VerdictEntry;
  readonly result?: ResultEntry;
}

type Approved = ApprovalEntry["calls"][number];

export const sameJson = (a: Json | undefined, b: Json | undefined): boolean => isDeepStrictEqual(a, b);

const sameCall = (a: Approved, b: Approved): boolean =>
  a.tool === b.tool &&
  sameJson(a.args, b.args) &&
  sameJson(a.sent, b.sent) &&
  isDeepStrictEqual(a.audience, b.audience);

const blockingRules = ({ findings }: Approved): string[] =>
  findings.filter(({ outcome }) => outcome === "hard_blocked").map(({ rule }) => rule);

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
  /** Only the latest approval counts, and each of its calls once. */
  private approvalId: string | undefined;
  private unused: Approved[] = [];

  constructor(entries: readonly JournalEntry[]) {
    for (const entry of entries) this.add(entry);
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

  approve({ id, calls }: Omit<ApprovalEntry, "type">): void {
    this.approvalId = id;
    this.unused = [...calls];
  }

  /** Whether the user has approved a call with these arguments that has yet to be made. */
  awaits(tool: string, args: Json): boolean {
    return this.unused.some((approved) => approved.tool === tool && sameJson(approved.args, args));
  }

  /** Uses up the approval of exactly this call, unless a rule now blocks it that the user was not shown. */
  takeApproval(call: Approved): string | undefined {
    const index = this.unused.findIndex(
      (approved) =>
        sameCall(approved, call) && blockingRules(call).every((rule) => blockingRules(approved).includes(rule)),
    );
    if (index < 0) return undefined;
    this.unused.splice(index, 1);
    return this.approvalId;
  }

  private add(entry: JournalEntry): void {
    if (entry.type === "plan") this.plans.set(entry.round, entry);
    else if (entry.type === "input") this.variables.set(entry.variable.id, entry.variable);
    else if (entry.type === "carried") this.carried.push(entry);
    else if (entry.type === "approval") this.approve(entry);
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
    const used = verdict.approvalId === this.approvalId ? this.unused.findIndex((each) => sameCall(each, verdict)) : -1;
    if (used >= 0) this.unused.splice(used, 1);
  }
}
