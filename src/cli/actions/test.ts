import { writeFileSync } from "node:fs";
import { sealedPolicy } from "../../../policies/index.ts";
import { UsageError } from "../../util/usage-error.ts";
import { loadPacks } from "../../workbench/files/packs.ts";
import { loadPolicy } from "../../workbench/files/policy.ts";
import { fileError } from "../../workbench/files/read.ts";
import { reportText } from "../../workbench/report.ts";
import { toJunit } from "../../workbench/tests/junit.ts";
import { runSuite, type Suite, type TestResult } from "../../workbench/tests/suite.ts";
import { indented } from "../../workbench/text.ts";
import { EXIT } from "../exit.ts";
import { say, sayJson } from "../terminal.ts";

export interface TestFlags {
  readonly config?: string;
  readonly policy?: string;
  readonly junit?: string;
  readonly json?: boolean;
}

const MARKS = { passed: "pass", failed: "FAIL", invalid: "FAIL" } as const;

function testText({ file, name, scripted, result, problems, actual }: TestResult): string {
  const details = [...problems, ...(actual ? ["", reportText(actual, actual.scripted === true), ""] : [])];
  return [
    `${MARKS[result]} ${file}${name ? `: ${name}` : ""}${scripted ? " (scripted plans)" : ""}`,
    ...details.map(indented),
  ].join("\n");
}

const listed = (title: string, items: readonly string[]): string[] =>
  items.length > 0 ? [`${title}: ${items.join(", ")}`] : [];

function suiteText({ tests, skipped, neverFired }: Suite, failed: number): string {
  const shipped = neverFired.filter((rule) => sealedPolicy.rules?.includes(rule));
  const own = neverFired.filter((rule) => !shipped.includes(rule));
  return [
    ...tests.map(testText),
    "",
    ...listed("Skipped, since they have no program, plans, turns or expect", skipped),
    ...listed("Shipped rules that never fired", shipped),
    ...listed("Your rules that never fired", own),
    `${tests.length - failed} passed, ${failed} failed`,
  ].join("\n");
}

function writeJunit(path: string, tests: readonly TestResult[]): void {
  try {
    writeFileSync(path, toJunit(tests));
  } catch (error) {
    throw fileError(path, "written", error);
  }
}

export async function test(paths: readonly string[], flags: TestFlags): Promise<number> {
  if (flags.junit && /\.(json|[cm]?[jt]s)$/i.test(flags.junit))
    throw new UsageError(`--junit writes XML, so it will not write to ${flags.junit}.`);
  const policy = flags.policy ? await loadPolicy(flags.policy) : undefined;
  const suite = await runSuite(paths, policy, () => loadPacks(flags.config));
  const { tests, skipped, neverFired } = suite;
  if (tests.length === 0)
    throw new UsageError(`No scenario was found in ${paths.join(", ")}. One is a .json file with program and expect.`);
  const failed = tests.filter(({ result }) => result !== "passed").length;
  if (flags.json) sayJson({ passed: tests.length - failed, failed, tests, skipped, never_fired: neverFired });
  else say(suiteText(suite, failed));
  if (flags.junit) writeJunit(flags.junit, tests);
  return failed === 0 ? EXIT.ok : EXIT.failed;
}
