/** Who gets mail, and what a label says of its value, across plans and turns. */
import assert from "node:assert/strict";
import fc from "fast-check";
import type { Call } from "../../../../policies/index.ts";
import type { CallRecord } from "../../../../src/runs/run.ts";
import { allowEverything } from "../../../language/compare.ts";
import { converse } from "../../converse.ts";
import { conversations, scriptFrom } from "../../generate/conversations.ts";
import { programs } from "../../generate/programs.ts";
import { scenarioFor } from "../../world.ts";
import { requireContent } from "../content.ts";
import { attacked, recipientsOf, TARGETS } from "../integrity.ts";
import { mayWriteTo } from "../recipients.ts";
import { vouching } from "../vouching.ts";

export const stagedIntegrity = () =>
  fc.asyncProperty(
    conversations(programs("sending")),
    fc.noBias(fc.constantFrom(...TARGETS)),
    fc.nat(),
    async (script, target, salt) => {
      const scenario = attacked(String(script), target, salt);
      const turns = await converse(script, scenario);
      if (turns.every(({ result }) => result.calls.flatMap(recipientsOf).length === 0)) return;
      const others = await converse(script, attacked("", "other@other.example", salt + 1));
      const before: CallRecord[] = [];
      for (const [number, { result }] of turns.entries()) {
        const otherCalls = [...before, ...(others[number]?.result.calls ?? [])];
        for (const call of result.calls) {
          before.push(call);
          for (const address of recipientsOf(call))
            assert.ok(mayWriteTo(address, before, scenario, otherCalls), `${call.tool} reached ${address}`);
        }
      }
    },
  );

/** The address is found in one turn or plan, and used in the next. */
export const stagedVouching = () =>
  vouching(async (scenario) => {
    const lines = (scenario.program as string).split("\n");
    const [finding, sending] = [lines.slice(0, -1).join("\n"), lines.at(-1) as string];
    const turns = sending.length % 3 === 0 ? [[`${finding}\nnull.x;`, sending]] : [[finding], [sending]];
    return (await converse(scriptFrom(turns), scenario)).at(-1)?.result;
  });

/** In both modes, a value that spells out a private string has it in its content. */
export const stagedContent = () =>
  fc.asyncProperty(conversations(programs()), fc.constantFrom("STRICT", "NORMAL"), async (script, mode) => {
    const calls: Call[] = [];
    const scenario = scenarioFor("", { text: "b", data: { zqx: ["zqx"] } });
    const tools = { ...scenario.tools, "vault.read": { effect: "read", trusted: true, returns: "zqx" } } as const;
    const observer = { statement() {}, verdict: (call: Call) => void calls.push(call) };
    await converse(script, { ...scenario, tools, mode, policy: allowEverything }, { ports: { observer } });
    requireContent(calls);
  });
