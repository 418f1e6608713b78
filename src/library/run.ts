import { randomUUID } from "node:crypto";
import { ModelError } from "../models/roles.ts";
import { approvalOf } from "../runs/journal/approval.ts";
import type { JournalEntry } from "../runs/journal/entries.ts";
import type { RunResult } from "../runs/run.ts";

/** A run that has ended or stopped. While it has `pending` calls or a `limit`, the user can decide, once. */
export interface Run extends Omit<RunResult, "status" | "turn"> {
  readonly status: RunResult["status"] | "denied";
  /** Every plan, answer and verdict so far. It holds private data. */
  readonly journal: readonly JournalEntry[];
  /** Lets exactly the pending calls through, or raises the limit, and goes on. Nothing that was done is done again. */
  approve(options?: { readonly signal?: AbortSignal }): Promise<Run>;
  deny(): Run;
  /** Goes on, once, with a run that failed because a model gave no reply. Nothing that was done is done again. */
  retry(options?: { readonly signal?: AbortSignal }): Promise<Run>;
}

export type Resume = (past: readonly JournalEntry[], signal?: AbortSignal) => Promise<Run>;

export function decidableRun(result: RunResult, journal: readonly JournalEntry[], resume: Resume): Run {
  const { pending, limit, fault } = result;
  let decided = false;

  /** Two resumptions of one journal would each make its writes. */
  function decideOnce(): void {
    if (decided) throw new Error("This run has already been decided.");
    decided = true;
  }

  function decide(): void {
    if (pending.length === 0 && !limit) throw new Error("This run has nothing to decide.");
    decideOnce();
  }

  const run: Run = {
    ...result,
    journal,
    async approve({ signal } = {}) {
      decide();
      return resume([...journal, approvalOf(limit ?? pending, randomUUID())], signal);
    },
    deny() {
      decide();
      return { ...run, status: "denied", pending: [], limit: undefined };
    },
    async retry({ signal } = {}) {
      if (!(fault instanceof ModelError)) throw new Error("Only a run that got no reply from a model can be retried.");
      decideOnce();
      return resume(journal, signal);
    },
  };
  return run;
}
