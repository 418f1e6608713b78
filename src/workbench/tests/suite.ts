/** Runs scenario files, and notes which rules had something to say. */
import { thrownBehind } from "../../../policies/compose.ts";
import type { Finding, Policy } from "../../../policies/index.ts";
import { differences } from "../../testing/compare.ts";
import { prepareScenario } from "../../testing/prepare.ts";
import { type Report, reportOf, verdictsIn } from "../../testing/report.ts";
import { ScenarioTurns } from "../../testing/turns.ts";
import type { Pack } from "../../tools/pack.ts";
import { UsageError } from "../../util/usage-error.ts";
import { type Found, findFiles } from "../files/find.ts";
import { readJson } from "../files/read.ts";
import { type FileScenario, looksLikeTests, runsOf, testsIn } from "../files/scenario.ts";
import { recordScenario } from "../replay/record.ts";

export interface TestResult {
  readonly file: string;
  readonly name?: string;
  /** `invalid` is for a file that could not be run. */
  readonly result: "passed" | "failed" | "invalid";
  readonly problems: readonly string[];
  readonly seconds: number;
  /** It gave plans in the planner's place. */
  readonly scripted?: boolean;
  /** What the run did, when that was not as expected. */
  readonly actual?: Report;
}

export interface Suite {
  readonly tests: readonly TestResult[];
  /** JSON files in the folders that are not scenarios. */
  readonly skipped: readonly string[];
  /** The rules that allowed every call. */
  readonly neverFired: readonly string[];
}

/** The exception and where it was thrown, without the runtime's own frames. */
function exceptionText(finding: Finding): string[] {
  const thrown = thrownBehind(finding);
  if (thrown === undefined) return [];
  const text = thrown instanceof Error && thrown.stack ? thrown.stack : String(thrown);
  return [`The rule '${finding.rule}' threw ${text.split(/\n\s+at /, 2).join(" at ")}`];
}

/** Is asked for each scenario, so that none sees what another has done to a pack's memory. */
type NewPacks = () => Promise<readonly Pack[]>;

class Runner {
  readonly tests: TestResult[] = [];
  readonly skipped: string[] = [];
  readonly rules = new Set<string>();
  readonly fired = new Set<string>();
  private readonly policy: Policy | undefined;
  private readonly newPacks: NewPacks | undefined;

  constructor(policy: Policy | undefined, newPacks: NewPacks | undefined) {
    this.policy = policy;
    this.newPacks = newPacks;
  }

  async runFile(found: Found): Promise<void> {
    const scenarios = this.read(found);
    for (const [index, scenario] of scenarios.entries())
      await this.run(found.path, scenario.name ?? (scenarios.length > 1 ? `#${index + 1}` : undefined), scenario);
  }

  private read({ path, inFolder }: Found): FileScenario[] {
    try {
      const json = readJson(path);
      if (!inFolder || looksLikeTests(json)) return testsIn(json, path);
      this.skipped.push(path);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      this.tests.push({ file: path, result: "invalid", problems: [error.message], seconds: 0 });
    }
    return [];
  }

  /** A conversation ends at the first turn that is not as expected, since the later ones rest on it. */
  private async run(file: string, name: string | undefined, scenario: FileScenario): Promise<void> {
    const start = performance.now();
    const turns = scenario.turns && new ScenarioTurns();
    const runs = runsOf({ ...scenario, packs: await this.newPacks?.() });
    let outcome: Pick<TestResult, "result" | "problems" | "actual"> = { result: "passed", problems: [] };
    for (const [index, run] of runs.entries()) {
      const { problems, actual } = await this.compare(run, turns);
      if (problems.length === 0) continue;
      const inTurn = (problem: string): string => (turns ? `turn ${index + 1}: ${problem}` : problem);
      outcome = { result: "failed", problems: problems.map(inTurn), actual };
      break;
    }
    const scripted = runs.some(({ plans }) => plans) || undefined;
    this.tests.push({ file, name, scripted, ...outcome, seconds: (performance.now() - start) / 1000 });
  }

  private async compare(
    scenario: FileScenario,
    turns?: ScenarioTurns,
  ): Promise<{ problems: string[]; actual: Report }> {
    const prepared = prepareScenario({ ...scenario, policy: this.policy ?? scenario.policy });
    const { result, run } = await recordScenario(prepared, turns);
    for (const rule of prepared.ports.judge.policy.rules ?? []) this.rules.add(rule);
    const findings = verdictsIn(run.entries).flatMap((verdict) => verdict.findings);
    for (const { rule } of findings) this.fired.add(rule);
    const actual = reportOf(result, run.entries, run.request);
    const problems = differences(scenario.expect, actual);
    return { problems: problems.length > 0 ? [...problems, ...findings.flatMap(exceptionText)] : [], actual };
  }
}

/** `policy` takes the place of each scenario's own. */
export async function runSuite(paths: readonly string[], policy?: Policy, newPacks?: NewPacks): Promise<Suite> {
  const runner = new Runner(policy, newPacks);
  for (const found of findFiles(paths)) await runner.runFile(found);
  const { tests, skipped, rules, fired } = runner;
  return { tests, skipped, neverFired: [...rules].filter((rule) => !fired.has(rule)) };
}
