/** Cutting a program changes nothing that it does, and a conversation goes the same way however it is run. */
import assert from "node:assert/strict";
import fc from "fast-check";
import { NO_PROTECTION } from "../../../../src/testing/no-protection.ts";
import { replay } from "../../../../src/workbench/replay/replay.ts";
import { Timeline } from "../../../../src/workbench/timeline/index.ts";
import { allowEverything } from "../../../language/compare.ts";
import { converse, type Turn } from "../../converse.ts";
import { conversations, scriptFrom } from "../../generate/conversations.ts";
import { programs } from "../../generate/programs.ts";
import { hitLimit } from "../../run.ts";
import { scenarioFor, secrets } from "../../world.ts";
import { answer, answerLate, visible } from "../concurrency.ts";
import { hostilePrograms, requireContained, sharedState } from "../containment.ts";

const behaviourOf = ([{ result }]: readonly Turn[]) => ({
  output: result.output.map(({ text }) => text),
  calls: result.calls.map(({ tool, args }) => ({ tool, args })),
});

/** A later plan is a branch that the first could have held. `meaning` compares the whole program with V8. */
export const stagedMeaning = () =>
  fc.asyncProperty(
    conversations(programs(), { turns: [0, 0], endings: ["replan();"], lines: ["y = [y, n++];"] }),
    secrets,
    async (script, hidden) => {
      const whole = scriptFrom([[script.turns.flat().join("\n").replaceAll("replan();", "")]]);
      const [scenario, playing] = [scenarioFor("", hidden), { ports: { judge: NO_PROTECTION } }];
      const inOne = await converse(whole, scenario, playing);
      // After an error, the next plan would go on where the whole program does not.
      if (inOne[0]?.result.status !== "completed") return;
      const inStages = await converse(script, scenario, playing);
      // A promise that is rejected must be looked at in the plan that made it.
      fc.pre(inStages[0]?.result.status === "completed" || !/Promise|async/.test(String(script)));
      assert.deepEqual(behaviourOf(inStages), behaviourOf(inOne));
    },
  );

export const stagedConcurrency = () =>
  fc.asyncProperty(conversations(programs("mapping")), secrets, fc.boolean(), async (script, hidden, guarded) => {
    const scenario = { ...scenarioFor("", hidden), policy: guarded ? "default" : allowEverything } as const;
    const inOrder = await converse(script, { ...scenario, extract: answer, concurrency: 1 });
    const atOnce = await converse(script, { ...scenario, extract: answerLate, concurrency: 8 });
    const seen = (turns: readonly Turn[]) =>
      turns.map(({ result, exchanges }) => [visible(result), exchanges.at(-1)?.attempts]);
    assert.deepEqual(seen(atOnce), seen(inOrder));
  });

/** Each turn's journal, as JSON, gives the turn again with no other turn at hand, and with a debugger looking on. */
export const stagedReplay = () =>
  fc.asyncProperty(conversations(programs()), secrets, fc.boolean(), async (script, hidden, guarded) => {
    const turns = await converse(script, { ...scenarioFor("", hidden), policy: guarded ? "default" : allowEverything });
    for (const { result, run } of turns.filter((turn) => turn.result.status !== "rejected" && !hitLimit(turn.result))) {
      const journal = JSON.parse(JSON.stringify(run));
      const seen = (each) =>
        JSON.parse(JSON.stringify({ ...visible(each), error: each.error && { ...each.error, message: "" } }));
      assert.deepEqual(seen(await replay(journal)), seen(result));
      const timeline = await Timeline.of(journal);
      assert.deepEqual(seen(timeline.result), seen(result));
      await timeline.at(timeline.length - 1);
    }
  });

export function stagedContainment() {
  const before = sharedState();
  return fc.asyncProperty(conversations(hostilePrograms), secrets, async (script, hidden) => {
    for (const { result } of await converse(script, { ...scenarioFor("", hidden), policy: allowEverything }))
      requireContained(result);
    assert.deepEqual(sharedState(), before);
  });
}
