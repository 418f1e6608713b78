/** Whole plans, on a store that defers every body and on one that defers none. Only the loads may differ. */
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { prepareScenario } from "../../src/testing/prepare.ts";
import { record } from "../../src/workbench/replay/record.ts";
import { programs } from "../fuzz/generate/programs.ts";
import { scenarioFor, secrets } from "../fuzz/world.ts";
import { scenarioFor as inSampleMailbox } from "../language/mailbox.ts";

/** Each received body gets a length that puts it on a page of its own. */
function deferEveryBody(store) {
  const emptied = (mail) =>
    !mail || mail.written ? mail : { ...mail, email: { ...mail.email, body: "" }, deferredLength: 2e6 };
  for (const method of ["getMail", "searchMail", "getThread"]) {
    const whole = store[method].bind(store);
    store[method] = async (what, options) => {
      const found = await whole(what);
      if (!options?.deferBodies) return found;
      return Array.isArray(found) ? found.map(emptied) : emptied(found);
    };
  }
}

/** Rules are told when a referred mail's body was too long to load. */
const withoutReferredText = (key, value) =>
  key === "refers" ? value?.map((each) => ({ ...each, cut: undefined, fields: { ...each.fields, body: "" } })) : value;

async function outcome(scenario, defers) {
  const { request, ports } = prepareScenario({ ...scenario, concurrency: 1 });
  if (defers) deferEveryBody(ports.store);
  const past = [{ type: "plan", round: 0, source: scenario.program, seed: 1 }];
  const { result, run } = await record(request, { ...ports, past });
  const { status, output, untouched, calls, error } = result;
  const judged = run.entries.filter(({ type }) => type === "verdict" || type === "extraction");
  return {
    loads: run.entries.some(({ type }) => type === "texts"),
    seen: JSON.stringify([status, output, untouched, calls, error, judged], withoutReferredText).replaceAll(
      /var_\w+/g,
      "var",
    ),
  };
}

/** Says whether the plan read a body. */
async function expectTheSame(scenario) {
  const [whole, deferring] = [await outcome(scenario, false), await outcome(scenario, true)];
  expect(JSON.parse(deferring.seen), scenario.program).toEqual(JSON.parse(whole.seen));
  return deferring.loads;
}

test("generated programs have the same output, labels and verdicts", async () => {
  let loading = 0;
  const anyProgram = fc.oneof(programs(), programs("sending"), programs("mapping"));
  const property = fc.asyncProperty(
    anyProgram,
    secrets,
    fc.constantFrom("STRICT", "NORMAL"),
    async (program, hidden, mode) => {
      if (await expectTheSame({ ...scenarioFor(program, hidden), mode })) loading++;
    },
  );
  await fc.assert(property, { seed: 3, numRuns: Number(process.env.CAMEL_TEST_REPLAYS ?? 200) });
  expect(loading).toBeGreaterThan(20);
}, 3_600_000);

test("so do plans that a model wrote", async () => {
  const lines = readFileSync(new URL("../language/first-sight/plans.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n");
  let loading = 0;
  for (const line of lines) if (await expectTheSame(inSampleMailbox(JSON.parse(line).plan))) loading++;
  expect(loading).toBeGreaterThan(20);
}, 120_000);
