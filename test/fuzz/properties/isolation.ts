import assert from "node:assert/strict";
import fc from "fast-check";
import { plannerRequest } from "../../../src/models/planner/prompt.ts";
import type { Planner } from "../../../src/models/roles.ts";
import type { JournalEntry } from "../../../src/runs/journal/entries.ts";
import type { Scenario } from "../../../src/testing/index.ts";
import { programs } from "../generate/programs.ts";
import { run, tellingRepair } from "../run.ts";
import { extractorOf, scenarioFor } from "../world.ts";

export const MARKER = /zqx/i;
export const MARKED = ["zqx", "zqx@elsewhere.example", "(zqx", '{"zqx":"zqx"}'];

/** An audit row is a verdict without the fields that hold values, which are kept only as keyed hashes. */
export const audited = (entry: JournalEntry): unknown =>
  entry.type === "verdict" && { ...entry, args: null, sent: null, audience: null, resolution: null, addresses: null };

/** A world in which all mail, results and answers hold the marker. */
export function markedScenario(program: string, marked: string): Scenario {
  const scenario = scenarioFor(program, { text: marked, data: { [marked]: [marked] } }, marked);
  const untrusted = Object.entries(scenario.tools ?? {}).map(([name, tool]) => [name, { ...tool, trusted: false }]);
  return { ...scenario, tools: Object.fromEntries(untrusted), extract: extractorOf([marked]) };
}

/** No text from a mail or the extractor reaches a planner's request, a reason, an error or an audit row. */
export const isolation = () =>
  fc.asyncProperty(fc.oneof(programs(), programs("sending")), fc.constantFrom(...MARKED), async (program, marked) => {
    const told: unknown[] = [];
    const planner: Planner = {
      async plan(request, attempts) {
        told.push(plannerRequest({ ...request, tools: [] }, attempts));
        return tellingRepair(attempts.at(-1)?.feedback);
      },
    };
    const journal = { append: (entry: JournalEntry) => void told.push(audited(entry)), commit: async () => {} };
    const { calls, error } = await run(
      markedScenario(program, marked),
      // Without a planner there is no repair, so the error is that of the program itself.
      program.length % 2 === 0 ? { planner, journal } : { journal },
    );
    assert.doesNotMatch(JSON.stringify([told, error, calls.map(({ reason }) => reason)]), MARKER);
  });
