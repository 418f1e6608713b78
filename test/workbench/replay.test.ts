import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { allow, block, defaultPolicy, identify, mark, policy, rule, sealedPolicy } from "../../policies/index.ts";
import { createRuntime } from "../../src/library/runtime.ts";
import { builtinTools } from "../../src/packs/index.ts";
import { diffRun } from "../../src/workbench/replay/policy-diff.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { firstDivergence, replayWith } from "../../src/workbench/replay/what-if.ts";
import { Timeline } from "../../src/workbench/timeline/index.ts";
import { programs } from "../fuzz/generate/programs.ts";
import { scenarioFor, secrets } from "../fuzz/world.ts";
import { PLAN, recorded, throughFile, WORLD } from "./support.ts";

const seen = ({ status, calls, output, untouched, variables, error, plan }) =>
  JSON.parse(JSON.stringify({ status, calls, output, untouched, variables, error, plan }));

test("replay equals the original run for generated programs: judged afresh, as recorded, and in the debugger", async () => {
  const statuses = new Set();
  const property = fc.asyncProperty(
    fc.oneof(programs(), programs("sending"), programs("mapping")),
    secrets,
    fc.constantFrom("STRICT", "NORMAL"),
    async (program, hidden, mode) => {
      const { result, journal } = await recorded({ ...scenarioFor(program, hidden), mode, policy: "default" });
      statuses.add(result.status);
      expect(seen(await replay(journal, { judge: defaultPolicy }))).toEqual(seen(result));
      expect(seen(await replay(journal))).toEqual(seen(result));
      const timeline = await Timeline.of(journal);
      expect(seen(timeline.result)).toEqual(seen(result));
      expect((await timeline.at(timeline.length - 1)).kind).toBe("end");
    },
  );
  await fc.assert(property, { seed: 6, numRuns: Number(process.env.CAMEL_TEST_REPLAYS ?? 150) });
  expect([...statuses]).toEqual(expect.arrayContaining(["completed", "blocked", "failed"]));
}, 3_600_000);

const mailbox = ["a", "b", "c"].map((id) => ({ id, from: `${id}@shop.example`, body: id, authenticated: true }));

test.each([
  ["a model's fault", { program: PLAN, ...WORLD, extract: [] }, "failed"],
  ["an answer that fits no schema", { program: PLAN, ...WORLD, extract: [1, 2] }, "failed"],
  ["not enough information", { program: PLAN, ...WORLD, extract: [{ $fail: true }] }, "failed"],
  ["a tool that was not offered", { program: PLAN, ...WORLD, tools_available: [] }, "blocked"],
  ["a plan that the check rejects", { program: "sendEmial()" }, "rejected"],
  [
    "a caught misfit",
    { program: "try { email.get({ id: 5 }) } catch (e) { print(e.message) } email.search({})" },
    "completed",
  ],
  [
    "a write to no record",
    { program: `try { email.archive({ id: "x" }) } catch (e) { print(e.message) }` },
    "completed",
  ],
  ["the clock and chance", { program: "print(Date.now(), Math.random())" }, "completed"],
  ["a rule that throws", { program: "email.search({})", policy: () => JSON.parse("") }, "failed"],
  [
    "a trust-list bypass",
    {
      program: `email.label({ id: "a", label: email.get({ id: "a" }).body })`,
      mailbox,
      trust_list: [{ domain: "shop.example", op_scope: "full" }],
    },
    "completed",
  ],
  [
    "reads and extractions that ran ahead",
    {
      program: `print(email.search({}).map((mail) => extract("Say it.", email.get({ id: mail.id }).body, z.string())))`,
      mailbox,
      extract: ({ data }) => sleep(data === "a" ? 1 : 10, data),
    },
    "completed",
  ],
])("a run with %s replays as it ran", async (_name, scenario, status) => {
  const { result, journal } = await recorded(scenario);
  expect(result.status).toBe(status);
  expect(seen(await replay(journal))).toEqual(seen(result));
});

const user = { address: "user@corp.example", name: "user", timeZone: "UTC" };
const now = "2026-03-12T15:30:00.000Z";
const extractor = { extract: async () => ({ kind: "value", value: "drop@evil.example" }) };

const journalOf = (run, request) =>
  throughFile({
    request: { user, now, mode: "STRICT", emailId: "m1", ...request },
    tools: builtinTools.map(({ signature }) => signature),
    policy: identify(defaultPolicy),
    entries: run.journal,
  });

test.each([false, true])(
  "an approved run replays at each stage, and sends nothing again (propose: %s)",
  async (propose) => {
    const runtime = createRuntime({ user, mailbox: WORLD.mailbox, extractor });
    const request = { program: `email.mark_read({ id: "m1" });\n${PLAN}`, propose };
    let run = await runtime.run({ ...request, emailId: "m1", now });
    expect(run.pending.length).toBeGreaterThan(0);
    for (; ; run = await run.approve()) {
      const journal = journalOf(run, request);
      expect(seen(await replay(journal))).toEqual(seen(run));
      expect(seen(await replay(journal, { judge: defaultPolicy }))).toEqual(seen(run));
      expect(await diffRun(journal, defaultPolicy)).toMatchObject({ changes: [], whole: true });
      if (run.pending.length === 0) break;
    }
    expect(run.status).toBe("completed");
    expect(runtime.store.sent).toHaveLength(1);
  },
);

test("a repaired run that names a stored variable replays with no planner", async () => {
  const plans = [];
  const planner = { plan: async () => plans.shift() };
  const runtime = createRuntime({ user, mailbox: WORLD.mailbox, extractor, planner });
  const first = await runtime.run({ program: `extract("Who?", email.current().body, z.string())`, emailId: "m1" });
  const intent = `Show $${first.variables[0]}`;
  plans.push(`print("kept"); email.search({})[5].id;`, `email.current();\nprint($${first.variables[0]});`);
  const run = await runtime.run({ intent, emailId: "m1", now });
  expect(run.output).toMatchObject([{ text: "kept" }, { text: "drop@evil.example" }]);
  const journal = journalOf(run, { intent });
  expect(seen(await replay(journal))).toEqual(seen(run));
  const timeline = await Timeline.of(journal);
  expect(timeline.summary().verdicts).toMatchObject([{ round: 0 }, { round: 1 }]);
  expect(timeline.printedAt(timeline.length - 1)).toEqual(["kept", "drop@evil.example"]);
});

test("a change of mode diverges at the first verdict that rests on history", async () => {
  const tools = {
    "vault.read": { effect: "read", returns: "yes" },
    "web.fetch": { effect: "read", audience: "public" },
  };
  const program = `const secret = vault.read({});\nif (secret === "no") return;\nweb.fetch({ url: "https://x.example" });`;
  const { journal } = await recorded({ program, tools, mode: "NORMAL" });
  const strict = await replayWith(journal, { mode: "STRICT", policy: defaultPolicy });
  expect(firstDivergence(await replayWith(journal), strict)).toMatchObject({
    line: 3,
    recorded: expect.stringContaining("safe"),
    now: expect.stringContaining("hard_blocked (P6"),
  });
});

test("a changed answer diverges where it first shows, and one may replace a failure", async () => {
  const program = `let urgent = false;
try { urgent = extract("Urgent?", email.current().body, z.boolean()); } catch {}
print("Read.");
if (urgent) print("Urgent!");`;
  const { journal } = await recorded({ ...WORLD, program, extract: [{ $fail: true }] });
  const withAnswer = async (value) =>
    firstDivergence(await replayWith(journal), await replayWith(journal, { answers: new Map([[1, value]]) }));
  expect(await withAnswer(false)).toBeUndefined();
  expect(await withAnswer(true)).toEqual({ line: 4, recorded: "ends completed", now: 'prints "Urgent!"' });
  expect((await withAnswer("yes")).now).toContain("does not fit the schema");
});

test("a policy diff judges the calls that come after one that it would block", async () => {
  const program = `for (const id of ["a", "b"]) email.archive({ id });\nemail.label({ id: "c", label: email.get({ id: "c" }).body });`;
  const noted = rule("noted", "email.get", () => mark("Noted."));
  const { journal } = await recorded({ program, mailbox, policy: policy("old", [defaultPolicy, noted]) });
  const keep = rule("keep", "email.archive", () => block("Mail is kept."));
  const { changes, judged } = await diffRun(journal, policy("new", [sealedPolicy, keep]));
  expect(judged).toBe(4);
  expect(changes.map(({ tool, recorded, now }) => [tool, recorded.outcome, now.outcome])).toEqual([
    ["email.archive", "safe", "hard_blocked"],
    ["email.archive", "safe", "hard_blocked"],
    ["email.get", "suspicious_marked", "safe"],
  ]);
  // P2 lies beneath every policy, so even one that allows everything leaves the last call blocked.
  expect((await diffRun(journal, allow)).changes.map(({ tool }) => tool)).toEqual(["email.get"]);
});
