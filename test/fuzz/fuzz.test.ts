import fc from "fast-check";
import { afterEach, beforeAll, describe, expect, test } from "vitest";
import { listBuiltins } from "../../interpreter/index.ts";
import { FULL } from "../support/size.ts";
import { BREAKAGES, broken, withBreakages } from "./breakages.ts";
import { programs } from "./generate/programs.ts";
import { type Fuzzer, loadFuzzer } from "./load.ts";

const SEED = 1;
/** A search for a leak that is known to be there stops when it finds one, which is long before this. */
const AT_MOST = 10_000;

let fuzzer: Fuzzer;
beforeAll(async () => {
  fuzzer = await loadFuzzer(withBreakages);
});

test.for([
  ["meaning", 1500],
  ["secrecy", 1000],
  ["integrity", 500],
  ["isolation", 400],
  ["containment", 500],
  ["concurrency", 300],
  ["content", 500],
  ["steering", 300],
  ["vouching", 500],
  ["declassification", 600],
  ["planner", 200],
  ["carrying", 200],
  ["leftovers", 200],
  ["replay", 100],
  ["staged-meaning", 200],
  ["staged-secrecy", 300],
  ["staged-integrity", 150],
  ["staged-containment", 150],
  ["staged-concurrency", 100],
  ["staged-content", 150],
  ["staged-steering", 150],
  ["staged-vouching", 150],
  ["staged-declassification", 150],
] as const)("%s holds", { timeout: 180_000 }, async ([name, inFull]) => {
  const count = FULL ? inFull : inFull / 2;
  const verdict = await fuzzer.fuzz(name, { seed: SEED, programs: count });
  expect(verdict.counterexample).toBeUndefined();
  expect(verdict.skipped).toBeLessThan(count / 10);
});

describe("the programs", () => {
  test("call every builtin", () => {
    const text = fc.sample(programs(), { seed: SEED, numRuns: 40_000 }).join("\n");
    const called = new Set(text.match(/(?:new )?(?:z\.\w+\.|Intl\.|[A-Za-z]\w*\.|\.)?\w+(?=\()/g));
    const methods = new Set(Array.from(called, (callee) => callee.split(".").at(-1)));
    const missing = listBuiltins().filter(({ name, form }) =>
      form === "method" ? !methods.has(name) : !called.has(form === "constructor" ? `new ${name}` : name),
    );
    expect(missing.map(({ name }) => name)).toEqual([]);
  });

  test("mostly reach a tool call that holds or rests on private data", async () => {
    expect(await fuzzer.shareReachingACall(SEED, 400)).toBeGreaterThan(0.5);
  });
});

test("the conversations get to later plans and turns, and use what those left", async () => {
  const shares = await fuzzer.sharesOfConversations(SEED, 300);
  expect(shares.laterPlan).toBeGreaterThan(0.4);
  expect(shares.carriedValue).toBeGreaterThan(0.4);
  expect(shares.rejected).toBeLessThan(0.2);
});

describe("the fuzzer finds a leak", () => {
  afterEach(() => {
    broken.rule = undefined;
  });

  test("in NORMAL, and shrinks it", async () => {
    const { counterexample } = await fuzzer.fuzz("secrecy in NORMAL", { seed: SEED, programs: AT_MOST });
    expect(counterexample).toContain("deep-equal");
    expect(counterexample?.indexOf("\nwith ")).toBeLessThan(400);
  });

  const sought = BREAKAGES.filter(
    ({ foundBy }) => FULL || ["secrecy", "steering", "declassification"].includes(foundBy),
  );

  test.for(sought)("unless $rule", { timeout: 180_000 }, async ({ rule, foundBy }) => {
    broken.rule = rule;
    const { counterexample, repeat } = await fuzzer.fuzz(foundBy, { seed: SEED, programs: AT_MOST, shrink: false });
    expect(counterexample).toBeDefined();
    broken.rule = undefined;
    expect(await repeat?.()).toBe("passes");
  });
});
