import { harmless } from "../../util/printable.ts";
import type { TestResult } from "./suite.ts";

const escaped = (text: string): string => harmless(text).replace(/[<>&"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

function testCase({ file, name = file, result, problems, seconds }: TestResult): string {
  const opening = `<testcase classname="${escaped(file)}" name="${escaped(name)}" time="${seconds.toFixed(3)}"`;
  if (result === "passed") return `    ${opening}/>`;
  const tag = result === "failed" ? "failure" : "error";
  const details = `<${tag} message="${escaped(problems[0] ?? "")}">${escaped(problems.join("\n"))}</${tag}>`;
  return `    ${opening}>${details}</testcase>`;
}

export function toJunit(tests: readonly TestResult[]): string {
  const count = (result: TestResult["result"]): number => tests.filter((test) => test.result === result).length;
  const totals = `tests="${tests.length}" failures="${count("failed")}" errors="${count("invalid")}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="camel test" ${totals}>`,
    ...tests.map(testCase),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}
