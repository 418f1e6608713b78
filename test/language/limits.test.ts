import { describe, expect, test } from "vitest";
import { runScenario } from "../../src/testing/index.ts";
import { casesIn, stubbornly } from "./cases.ts";
import { scenarioFor } from "./mailbox.ts";

/** Small, so that each plan ends at once. `test/bench/hostile.ts` runs the same plans under the defaults. */
const limits = { steps: 150_000, valueBytes: 16_000_000, toolCalls: 50, extractions: 20, audienceCalls: 5 };

const run = (program: string, more = {}) => runScenario({ ...scenarioFor(program), extract: () => null, ...more });

describe("ends in a limit that it cannot catch", () => {
  test.for(casesIn("hostile"))("%s", async ([, { program, error }]) => {
    const result = await run(stubbornly(program), { limits });
    expect(result.status).toBe("failed");
    expect(result.error?.code).toMatch(new RegExp(`^${error?.code}`));
  });
});

const many = (piece: (index: number) => string) => Array.from({ length: 5000 }, (_, index) => piece(index)).join("");

test.for([
  ["empty blocks", many(() => "{}")],
  ["holes in a pattern", `const [${many(() => ",")}] = [];`],
  ["variables that are never reached", `(() => { return; var x${many((index) => `,x${index}`)}; })();`],
])("is charged for %s", async ([, body]) => {
  const { error } = await run(`for (let i = 0; i < 1000; i++) { ${body} }`, { limits });
  expect(error?.code).toBe("limit-steps");
});

test.for([
  ["a deep recursion", "f(30)"],
  ["a tool call", "email.current()"],
])("is charged for the labels that it makes before %s", async ([, pausing]) => {
  const program = `const f = (n) => n && f(n - 1); const [a, b, c, d] = [1, 2, 3, 4].map(secret); let x = 0;
    for (let i = 0; i < 200; i++) { ${"x = x + a + b + c + d;".repeat(100)} ${pausing}; }`;
  expect((await run(program, { limits: { valueBytes: 1_000_000 } })).error?.code).toBe("limit-memory");
});

test.for([
  ["a", undefined],
  ["€", "limit-memory"],
])("is charged for copies of text made of %s by their bytes", async ([character, code]) => {
  const program = `const t = "${character}".repeat(1e5); for (let i = 0; i < 30; i++) (t + i).at(5);`;
  expect((await run(program, { limits: { valueBytes: 1_000_000 } })).error?.code).toBe(code);
});

test.for([
  ["plan-too-large", `"${"é".repeat(33_000)}"`],
  ["plan-too-deep", `${"[".repeat(201)}${"]".repeat(201)}`],
  ["plan-too-deep", `user${".a".repeat(20_000)}`],
  ["plan-too-deep", `${"(".repeat(30_000)}1${")".repeat(30_000)}`],
])("is rejected as %s", async ([code, program]) => {
  expect(await run(program)).toMatchObject({ status: "rejected", error: { code } });
});

test("ends when its time is up, though it only waits", async () => {
  const waiting = { extract: () => new Promise(() => {}), limits: { milliseconds: 20 } };
  expect((await run(stubbornly('extract("a", 1, z.null());'), waiting)).error?.code).toBe("limit-time");
});

test("a busy plan lets other work run", async () => {
  let turns = 0;
  const timer = setInterval(() => turns++);
  await run("for (;;);", { limits: { steps: 5_000_000 } });
  clearInterval(timer);
  expect(turns).toBeGreaterThan(0);
});

test.for([
  ["calls 199 deep", "const f = (n) => (n ? 1 + f(n - 1) : 0); print(f(199));", "199"],
  [
    "calls 199 deep, each inside 15 loops",
    `function f(n) { ${"for (const x of [1]) ".repeat(15)} return n ? 1 + f(n - 1) : 0; } print(f(199));`,
    "199",
  ],
  ["a list of 500,000", "print(Array.from({ length: 5e5 }, (_, i) => i).length);", "500000"],
  ["JSON of 300,000 objects", "print(JSON.stringify(Array(3e5).fill({ a: [1] })).length);", "3000001"],
  [
    "a string that grows to 2 MB",
    'let t = ""; for (let i = 0; i < 1e5; i++) t += "x".repeat(20); print(t.length);',
    "2000000",
  ],
])("is allowed %s", async ([, program, prints]) => {
  expect((await run(program)).output[0]?.text).toBe(prints);
});
