import type { Json } from "../../../interpreter/index.ts";
import { choosePolicy, identify, type Policy } from "../../../policies/index.ts";
import type { RecordedRun } from "../../runs/journal/exported.ts";
import type { Mode } from "../../runs/run.ts";
import { UsageError } from "../../util/usage-error.ts";
import { readJournal } from "../../workbench/files/journal.ts";
import { isShippedName, loadPolicy } from "../../workbench/files/policy.ts";
import { type Divergence, firstDivergence, replayWith } from "../../workbench/replay/what-if.ts";
import { reportText } from "../../workbench/report.ts";
import { placeText } from "../../workbench/stages.ts";
import { section } from "../../workbench/text.ts";
import { EXIT } from "../exit.ts";
import { say, sayJson, warn } from "../terminal.ts";

export interface ReplayFlags {
  readonly mode?: Mode;
  readonly policy?: string;
  readonly extract?: readonly string[];
  readonly json?: boolean;
}

function parseAnswer(flag: string): [number, Json] {
  const [, number, json = ""] = /^(\d+)=(.*)$/s.exec(flag) ?? [];
  try {
    return [Number(number), JSON.parse(json)];
  } catch {
    throw new UsageError(
      `--extract takes an extraction's number and JSON, such as '1="ann@corp.example"', not ${flag}`,
    );
  }
}

/** A journal names its policy and does not hold it, so only a shipped one can judge again unasked. */
function recordedPolicy({ policy: { name, revision } }: RecordedRun, changed: boolean): Policy | undefined {
  const shipped = isShippedName(name) && !revision.includes("+") ? choosePolicy(name) : undefined;
  if (shipped && identify(shipped).revision === revision) return shipped;
  if (!changed) {
    warn(
      `The verdicts are those recorded under the policy ${name}, revision ${revision}. --policy judges them afresh.`,
    );
    return undefined;
  }
  if (!shipped) throw new UsageError(`The run was recorded under the policy ${name}. Name its module with --policy.`);
  warn(`The policy ${name} has had a new revision since this run, and judges it as it is now.`);
  return shipped;
}

function divergenceText(divergence: Divergence | undefined, staged: boolean): string {
  if (!divergence) return "No divergence: the calls, verdicts and output are as recorded.";
  const { line, recorded, now } = divergence;
  const sides = [...section("recorded", [recorded]), ...section("now", [now])];
  return section(`First divergence${line ? `, at ${placeText(divergence, staged)}` : ""}`, sides).join("\n");
}

export async function replayJournal(path: string, flags: ReplayFlags): Promise<number> {
  const run = readJournal(path);
  const answers = new Map(flags.extract?.map(parseAnswer));
  const changed = answers.size > 0 || (flags.mode ?? run.request.mode) !== run.request.mode;
  const policy = flags.policy ? await loadPolicy(flags.policy) : recordedPolicy(run, changed);
  const now = await replayWith(run, { mode: flags.mode, policy, answers });
  const recorded = policy ? await replayWith(run) : now;
  const divergence = firstDivergence(recorded, now);
  const asked = Boolean(flags.mode ?? flags.policy ?? flags.extract);
  if (flags.json) sayJson({ ...now.report, divergence });
  else {
    const { conversation, intent } = run.request;
    if (conversation) say([`Turn ${conversation.length + 1}`, intent].filter(Boolean).join(": "));
    say(reportText(now.report, run.request.program === undefined));
    if (asked || divergence) say(divergenceText(divergence, recorded.report.plans.length > 1));
  }
  return !asked && (divergence || now.report.error?.code === "diverged") ? EXIT.failed : EXIT.ok;
}
