/** Runs scenario files, and notes which rules had something to say. */
import { thrownBehind } from "../../../policies/compose.ts";
import type { Finding, Policy } from "../../../policies/index.ts";
import { prepareScenario } from "../../testing/prepare.ts";
import { UsageError } from "../../util/usage-error.ts";
import { type Found, findFiles } from "../files/find.ts";
import { readJson } from "../files/read.ts";
import { looksLikeTests, type TestScenario, testsIn } from "../files/scenario.ts";
import { record } from "../replay/record.ts";
import { type Report, reportOf, verdictsIn } from "../report.ts";
import { differences } from "./compare.ts";

export interface TestResult {
  readonly file: string;
  readonly name?: string;
  /** `invalid` is for a file that could not be run. */
  readonly result: "passed" | "failed" | "invalid";
  readonly problems: readonly string[];
  readonly seconds: number;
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

class Runner {
  readonly tests: TestResult[] = [];
  readonly skipped: string[] = [];
  readonly rules = new Set<string>();
  readonly fired = new Set<string>();
  private readonly policy: Policy | undefined;

  constructor(policy: Policy | undefined) {
    this.policy = policy;
  }

  async runFile(found: Found): Promise<void> {
    const scenarios = this.read(found);
    for (const [index, scenario] of scenarios.entries())
      await this.run(found.path, scenario.name ?? (scenarios.length > 1 ? `#${index + 1}` : undefined), scenario);
  }

  private read({ path, inFolder }: Found): TestScenario[] {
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

  private async run(file: string, name: string | undefined, scenario: TestScenario): Promise<void> {
    const start = performance.now();
    const { request, ports } = prepareScenario({ ...scenario, policy: this.policy ?? scenario.policy });
    const { result, run } = await record(request, ports);
    for (const rule of ports.judge.policy.rules ?? []) this.rules.add(rule);
    const findings = verdictsIn(run.entries).flatMap((verdict) => verdict.findings);
    for (const { rule } of findings) this.fired.add(rule);
    const actual = reportOf(result, run.entries);
    const problems = differences(scenario.expect, actual);
    if (problems.length > 0) problems.push(...findings.flatMap(exceptionText));
    const common = { file, name, problems, seconds: (performance.now() - start) / 1000 };
    this.tests.push(problems.length === 0 ? { ...common, result: "passed" } : { ...common, result: "failed", actual });
  }
}

/** `policy` takes the place of each scenario's own. */
export async function runSuite(paths: readonly string[], policy?: Policy): Promise<Suite> {
  const runner = new Runner(policy);
  for (const found of findFiles(paths)) await runner.runFile(found);
  const { tests, skipped, rules, fired } = runner;
  return { tests, skipped, neverFired: [...rules].filter((rule) => !fired.has(rule)) };
}
