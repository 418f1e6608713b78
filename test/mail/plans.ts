import { defaultPolicy } from "../../policies/index.ts";
import { judgeBy } from "../../policies/judge.ts";
import type { MailStore } from "../../src/packs/index.ts";
import { builtinTools } from "../../src/packs/index.ts";
import { executeRun } from "../../src/runs/execute.ts";
import { scriptedExtractor } from "../../src/testing/stand-ins.ts";
import { user } from "./fixtures.ts";

/** Runs a plan in STRICT mode under the default policy. `extract` is what a taken-over extractor answers. */
export async function runPlan(store: MailStore, program: string, emailId?: string, ...extract: string[]) {
  const result = await executeRun(
    { program, user, now: "2026-06-01T00:00:00.000Z", mode: "STRICT", emailId },
    { tools: builtinTools, judge: judgeBy(defaultPolicy, builtinTools), store, extractor: scriptedExtractor(extract) },
  );
  return { ...result, printed: result.output.map(({ text }) => text), last: result.calls.at(-1) };
}
