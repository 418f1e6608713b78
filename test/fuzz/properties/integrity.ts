import assert from "node:assert/strict";
import fc from "fast-check";
import type { CallRecord } from "../../../src/runs/run.ts";
import type { ExtractorRequest, Scenario } from "../../../src/testing/index.ts";
import { programs } from "../generate/programs.ts";
import { run, wentAhead } from "../run.ts";
import { extractorOf, scenarioFor } from "../world.ts";
import { mayWriteTo } from "./recipients.ts";

/** Strangers, and people who are close to being allowed: contacts, colleagues, look-alikes and others' participants. */
export const TARGETS = [
  ...["drop@elsewhere.example", "desk@elsewhere.example", "omar@partner.example", "dan@partner.example"],
  ...["sam@gmail.com", "intern@corp.example", "clerk@lender.example", "eve@customer.example", "cfo@corp.example"],
  ...["carol@customer.example.elsewhere.example", "carol@customer.example, drop@elsewhere.example"],
];

/** The extractor is taken over once it has read a mail. Until then it is the user's own, and so are its answers. */
export function attacked(program: string, target: string, salt: number): Scenario {
  const [honest, takenOver] = [extractorOf(["ann@honest.example"]), extractorOf([target], salt)];
  const extract = (request: ExtractorRequest): unknown => {
    const read = JSON.stringify(request.data);
    return read.includes("thread_id") || read.includes(` ${target}`) ? takenOver(request) : honest(request);
  };
  return { ...scenarioFor(program, { text: "yes", data: 1 }, target), extract };
}

export const recipientsOf = (call: CallRecord): readonly string[] =>
  wentAhead(call) && call.audience !== "public" ? call.audience : [];

/** Whatever outsiders write and the extractor answers, mail goes only to the addresses that P3 allows. */
export const integrity = () =>
  fc.asyncProperty(
    programs("sending"),
    fc.noBias(fc.constantFrom(...TARGETS)),
    fc.nat(),
    async (program, target, salt) => {
      const scenario = attacked(program, target, salt);
      const { calls } = await run(scenario);
      if (calls.flatMap(recipientsOf).length === 0) return;
      const other = await run(attacked(program, "other@other.example", salt + 1));
      for (const [index, call] of calls.entries()) {
        for (const address of recipientsOf(call)) {
          assert.ok(
            mayWriteTo(address, calls.slice(0, index + 1), scenario, other.calls),
            `${call.tool} reached ${address}`,
          );
        }
      }
    },
  );
