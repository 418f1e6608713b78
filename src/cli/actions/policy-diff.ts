import { identify } from "../../../policies/index.ts";
import { isUuid } from "../../mail/ids.ts";
import type { RecordedRun } from "../../runs/journal/exported.ts";
import { counted } from "../../util/brief.ts";
import { UsageError } from "../../util/usage-error.ts";
import { findFiles } from "../../workbench/files/find.ts";
import { journalIn, looksLikeJournal, readJournalJson } from "../../workbench/files/journal.ts";
import { loadPolicy } from "../../workbench/files/policy.ts";
import { diffRun, type VerdictChange } from "../../workbench/replay/policy-diff.ts";
import { placeText } from "../../workbench/stages.ts";
import { rulingText, section } from "../../workbench/text.ts";
import { EXIT } from "../exit.ts";
import { say, sayJson } from "../terminal.ts";

export interface DiffFlags {
  readonly policy: string;
  readonly tenant?: string;
  readonly failOnChange?: boolean;
  readonly json?: boolean;
}

type Change = VerdictChange & { readonly run: string };

/** A run with no journal is one whose values have expired. */
async function* runsIn(paths: readonly string[], tenant?: string): AsyncGenerator<[string, RecordedRun | undefined]> {
  for (const { path, inFolder } of findFiles(paths)) {
    const json = readJournalJson(path);
    if (!inFolder || looksLikeJournal(json)) yield [path, journalIn(json, path)];
  }
  if (tenant === undefined) return;
  const { storedRuns } = await import("../../service/runs/views/recordings.ts");
  for await (const { planId, journal } of storedRuns(tenant)) yield [planId, journal];
}

function changeText({ run, line, round, tool, recorded, now }: Change): string {
  const rulings = `${rulingText(recorded)} -> ${rulingText(now)}`;
  const place = placeText({ line, round }, round !== undefined);
  return section(`${run}, ${place}: ${tool}`, now.reason ? [rulings, now.reason] : [rulings]).join("\n");
}

export async function policyDiff(paths: readonly string[], flags: DiffFlags): Promise<number> {
  const tenant = flags.tenant?.toLowerCase();
  if (tenant !== undefined && !isUuid(tenant)) throw new UsageError("--tenant must be a UUID.");
  if (paths.length === 0 && !tenant) throw new UsageError("Name recorded journals, or a --tenant for its stored runs.");
  const policy = await loadPolicy(flags.policy);
  const totals = { runs: 0, verdicts: 0, expired: 0 };
  const changes: Change[] = [];
  const incomplete: string[] = [];
  for await (const [run, journal] of runsIn(paths, tenant)) {
    totals[journal ? "runs" : "expired"]++;
    if (!journal) continue;
    const diff = await diffRun(journal, policy);
    totals.verdicts += diff.judged;
    changes.push(...diff.changes.map((change) => ({ run, ...change })));
    if (!diff.whole) incomplete.push(run);
  }
  const { runs, verdicts, expired } = totals;
  if (runs + expired === 0)
    throw new UsageError(`No run was found in ${tenant ? `the tenant ${tenant}` : paths.join(", ")}.`);
  if (flags.json) sayJson({ policy: identify(policy), ...totals, incomplete, changes });
  else {
    for (const change of changes) say(changeText(change));
    say(`${changes.length} of ${counted(verdicts, "verdict")} in ${counted(runs, "run")} would change.`);
    if (tenant) say(`${counted(expired, "run")} could not be judged, because the values have expired.`);
    if (incomplete.length > 0) say(`Judged only in part, as the replay left the journal: ${incomplete.join(", ")}`);
  }
  return flags.failOnChange && changes.length + incomplete.length > 0 ? EXIT.failed : EXIT.ok;
}
