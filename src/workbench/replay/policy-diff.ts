/** What another policy would have said of each call. The run keeps to its recorded path, so every call is judged. */
import { BASELINE_RULES } from "../../../policies/baseline.ts";
import { findingsOf, verdictOf } from "../../../policies/compose.ts";
import type { Finding, Outcome, Policy } from "../../../policies/index.ts";
import type { RecordedRun } from "../../runs/journal/exported.ts";
import { findingsOfRules, recordedVerdict, replay } from "./replay.ts";

export interface Said {
  readonly outcome: Outcome;
  readonly rule?: string;
  readonly reason?: string;
  readonly approvable: boolean;
}

export interface VerdictChange {
  readonly line?: number;
  /** Set if the run has more than one plan. */
  readonly round?: number;
  readonly tool: string;
  readonly recorded: Said;
  readonly now: Said;
}

export interface RunDiff {
  readonly judged: number;
  readonly changes: readonly VerdictChange[];
  /** False when the plan no longer follows its journal, so that later calls were not judged. */
  readonly whole: boolean;
}

function said(findings: readonly Finding[], approvals: boolean): Said {
  const { outcome, reason, approvable, findings: sorted } = verdictOf(findings);
  return { outcome, rule: sorted?.[0]?.rule, reason, approvable: approvals && approvable === true };
}

/** Both sides are the rules' own verdicts, before any approval by the user. */
export async function diffRun(run: RecordedRun, policy: Policy): Promise<RunDiff> {
  const approvals = run.request.approvals !== false;
  const changes: VerdictChange[] = [];
  const besidePolicy = new Set([...BASELINE_RULES, ...run.tools.flatMap(({ pack }) => pack?.rules ?? [])]);
  const staged = run.entries.some((entry) => entry.type === "plan" && entry.after);
  let judged = 0;
  await replay(run, {
    judge(call, entry) {
      const before = findingsOfRules(entry);
      const beneath = before.filter(({ rule }) => besidePolicy.has(rule));
      const recorded = said(before, approvals);
      const now = said([...beneath, ...findingsOf(policy, policy.name, call)], approvals);
      judged++;
      if (recorded.outcome !== now.outcome || recorded.approvable !== now.approvable)
        changes.push({
          line: entry.line,
          round: staged ? (entry.round ?? 0) : undefined,
          tool: entry.tool,
          recorded,
          now,
        });
      return recordedVerdict(call, entry);
    },
  });
  const steps = new Set(run.entries.flatMap((entry) => (entry.type === "verdict" ? (entry.step ?? []) : [])));
  return { judged, changes, whole: judged === steps.size };
}
