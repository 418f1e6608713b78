/** A run's result as the commands show it, and as a scenario's `expect` sees it. */
import type { JournalEntry, PlanEntry, VerdictEntry } from "../runs/journal/entries.ts";
import type { CallRecord, RunRequest, RunResult } from "../runs/run.ts";

export type ReportedCall = CallRecord & Pick<VerdictEntry, "line" | "round" | "rule">;

export interface Report extends Pick<RunResult, "status" | "output" | "error" | "limit" | "plan"> {
  /** Those that ran. With more than one, each call and the error say which their line is in. */
  readonly plans: readonly Pick<PlanEntry, "source" | "after">[];
  /** No model wrote the plans. */
  readonly scripted?: boolean;
  readonly calls: readonly ReportedCall[];
  /** The call that stopped the run. */
  readonly block?: ReportedCall;
}

/** The verdicts of one uninterrupted run, one for each of its calls. A read that ran ahead is judged again in turn. */
export const verdictsIn = (entries: readonly JournalEntry[]): VerdictEntry[] =>
  entries.filter((entry) => entry.type === "verdict").filter(({ step, rule }) => step !== undefined || rule === "P1");

export function reportOf(result: RunResult, entries: readonly JournalEntry[], { scripted }: RunRequest): Report {
  const { status, output, limit, plan } = result;
  const plans = entries.filter((entry) => entry.type === "plan").map(({ source, after }) => ({ source, after }));
  const roundOf = (place?: { round?: number }): object => (plans.length > 1 ? { round: place?.round ?? 0 } : {});
  const verdicts = verdictsIn(entries);
  const calls = result.calls.map((call, index) => ({
    ...call,
    line: verdicts[index]?.line,
    ...roundOf(verdicts[index]),
    rule: verdicts[index]?.rule,
  }));
  const error = result.error?.line ? { ...result.error, ...roundOf(result.error) } : result.error;
  return { status, plan, plans, scripted, calls, output, block: result.block && calls.at(-1), error, limit };
}
