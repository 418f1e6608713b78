import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import type { RunResult } from "../../../src/runs/run.ts";
import type { ExtractorRequest } from "../../../src/testing/index.ts";
import { allowEverything } from "../../language/compare.ts";
import { hashOf } from "../../language/extractor.ts";
import { programs } from "../generate/programs.ts";
import { run } from "../run.ts";
import { extractorOf, scenarioFor, secrets } from "../world.ts";

export const answer = extractorOf(["yes", "no", "a"]);

/** Waits a number of turns that has nothing to do with the order of the requests. */
export async function answerLate(request: ExtractorRequest): Promise<unknown> {
  for (let turns = 2 + (hashOf(JSON.stringify(request.data)) % 4); turns > 0; turns--) await setImmediate();
  return answer(request);
}

export const visible = ({ status, output, untouched, calls, error }: RunResult) => ({
  status,
  output,
  untouched,
  calls,
  error,
});

/** A concurrent `map` gives the output, calls and verdicts that it gives in order. */
export const concurrency = () =>
  fc.asyncProperty(
    programs("mapping"),
    secrets,
    fc.constantFrom("STRICT", "NORMAL"),
    fc.boolean(),
    async (program, hidden, mode, guarded) => {
      const scenario = {
        ...scenarioFor(program, hidden),
        mode,
        policy: guarded ? "default" : allowEverything,
      } as const;
      const inOrder = await run({ ...scenario, extract: answer, concurrency: 1 });
      const atOnce = await run({ ...scenario, extract: answerLate, concurrency: 8 });
      assert.deepEqual(visible(atOnce), visible(inOrder));
    },
  );
