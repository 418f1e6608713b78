/** What the author of a pack meets: marks, reasons, errors, and the ways to test and debug it. */
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ticketPack } from "../../docs/examples/tickets.ts";
import { allow, block, rule } from "../../policies/index.ts";
import {
  author,
  createRuntime,
  definePack,
  defineTool,
  envelope,
  labelsOf,
  record,
  ToolError,
  trusted,
  z,
} from "../../src/index.ts";
import { runConversation, runScenario } from "../../src/testing/index.ts";
import { Debugger } from "../../src/workbench/debugger/debugger.ts";
import { readJournal } from "../../src/workbench/files/journal.ts";
import { Timeline } from "../../src/workbench/timeline/index.ts";
import { camel, folderWith } from "../workbench/support.ts";

const Claim = record("claim", {
  id: trusted(z.string()),
  from: author(z.email(), { authenticated: true }),
  amount: envelope(z.number()),
  lines: envelope(z.array(z.object({ cents: z.int() }))),
  tip: envelope(z.number()).optional(),
  limits: envelope(z.tuple([z.union([z.number(), z.null()])])),
  urgent: envelope(z.boolean()),
  text: z.string(),
});
const claims = ["sam@contractor.example", "eve@evil.example"].map((from, at) => ({
  id: `c${at + 1}`,
  from,
  amount: 80 + at,
  lines: [{ cents: 5 }],
  tip: 1,
  limits: [7],
  urgent: true,
  text: "A train.",
}));

function expenses(comments: object = { open: "all" }, rules = []) {
  const pointAt = ({ id }, repliedTo) => {
    const claim = claims.find((each) => each.id === id);
    if (!claim) return { problem: `MARKER ${id} is unknown.` };
    const recipients = repliedTo ? [{ field: "to", address: claim.from, isDefault: true }] : [];
    return { recipients, refers: [{ field: "id", labels: labelsOf(Claim, claim), repliedTo }] };
  };
  const write = { description: "", result: z.void(), run() {} };
  const tools = [
    defineTool({
      name: "expenses.list",
      description: "",
      args: z.object({}),
      result: z.array(Claim),
      effect: "read",
      audience: "nobody",
      lookup: true,
      run: () => claims,
    }),
    defineTool({
      ...write,
      name: "expenses.comment",
      args: z.object({ id: z.string(), text: z.string() }),
      audience: { fields: ["to"] },
      resolve: (args) => pointAt(args, true),
      ...comments,
    }),
    defineTool({
      ...write,
      name: "expenses.approve",
      args: z.object({ id: z.string() }),
      audience: "nobody",
      resolve: (args) => pointAt(args, false),
    }),
  ];
  return [definePack({ name: "expenses", tools, rules })];
}

const tellEve = (question: string) =>
  `const [sam, eve] = expenses.list({}); expenses.comment({ id: "c2", text: ${question} ? "High" : "Low" });`;

describe.each(["STRICT", "NORMAL"])("an envelope in %s", (mode) => {
  test.each([
    "eve.amount > secret(5000)",
    "eve.amount - sam.amount > 0",
    "eve.tip === secret(3)",
    "eve.limits[0] > secret(3)",
    "eve.lines[0].cents > secret(3)",
  ])("does not let a record's number ask %s", async (question) => {
    expect((await runScenario({ mode, packs: expenses(), program: tellEve(question) })).block?.rule).toBe("P5");
  });

  test.each(["eve.amount > 50", "eve.urgent === secret(true)"])("leaves %s alone", async (question) => {
    expect((await runScenario({ mode, packs: expenses(), program: tellEve(question) })).status).toBe("completed");
  });
});

describe("acting on a record", () => {
  const picking = expenses({ open: ["text"], picks: ["id"] });

  test("a loop needs its id to be open, and the reason says so", async () => {
    const program = `for (const { id } of expenses.list({})) expenses.comment({ id, text: "Received." });`;
    const { calls, block } = await runScenario({ packs: picking, program });
    expect([calls.length, block.rule]).toEqual([3, "P9"]);
    expect(block.reason).toMatch(/once a call has referred to that record.*`open`/);
    expect((await runScenario({ packs: expenses(), program })).status).toBe("completed");
  });

  test("an id that no lookup gave has another reason", async () => {
    const program = `expenses.comment({ id: extract("Which?", expenses.list({})[0].text, z.string()), text: "Hi" });`;
    expect((await runScenario({ packs: picking, program, extract: ["c1"] })).block.reason).toMatch(/no lookup gave it/);
  });

  test("the manual's rule keeps a claim from approving itself", async () => {
    const [source] = /^rule\("user-decides".*?;$/ms.exec(readFileSync("docs/tools.md", "utf8"));
    const packs = expenses(undefined, [new Function("rule", "block", "allow", `return ${source}`)(rule, block, allow)]);
    const approve = `expenses.approve({ id: "c2" });`;
    const asked = {
      program: `if (extract("In policy?", expenses.list({})[1].text, z.boolean())) ${approve}`,
      extract: [true],
    };
    expect((await runScenario({ ...asked, packs: expenses() })).status).toBe("completed");
    expect((await runScenario({ ...asked, packs })).block.rule).toBe("user-decides");
    expect((await runScenario({ program: approve, packs })).status).toBe("completed");
  });
});

describe("a scenario's expect", () => {
  const scenario = {
    packs: [
      ticketPack({
        tickets: [{ id: "t", from: "ann@customer.example", state: "open", text: "" }],
        send() {},
        close() {},
      }),
    ],
    program: /program: `(.*)`/.exec(readFileSync("docs/tools.md", "utf8"))[1],
    extract: ["drop@evil.example"],
  };

  test("passes if it is right", async () => {
    const expected = { status: "blocked", block: { tool: "tickets.reply", rule: "P3", line: 1 } };
    expect(await runScenario({ ...scenario, expect: expected })).toMatchObject(expected);
  });

  test("rejects if it is wrong, in a turn too", async () => {
    await expect(runScenario({ ...scenario, expect: { block: { rule: "P4" } } })).rejects.toThrow(
      'block.rule: expected "P4", got "P3"',
    );
    const turns = ["completed", "blocked"].map((status) => ({ program: "", expect: { status } }));
    await expect(runConversation({ turns })).rejects.toThrow("Turn 2 differs");
  });
});

describe("an error", () => {
  const tool = (fields) =>
    defineTool({
      name: "x.y",
      description: "",
      args: z.object({ id: z.string() }),
      result: z.object({ n: z.number() }),
      effect: "read",
      audience: "nobody",
      run: () => ({ n: 1 }),
      ...fields,
    });
  const throwing = (error) => () => Promise.reject(error);

  test.each([
    [{ run: () => ({ n: "MARKER" }) }, "tool-failed", "result schema: 'n' (invalid type, expected number)"],
    [{ result: z.array(Claim), run: () => [{ ...claims[0], from: "MARKER" }] }, "tool-failed", "result schema: 'from'"],
    [{ result: z.record(z.string(), z.number()), run: () => ({ MARKER: "" }) }, "tool-failed", "schema: the result"],
    [
      { effect: "write", result: z.void(), run: () => "MARKER" },
      "write-fate-unknown",
      "the result (invalid type, expected void)",
    ],
    [{ run: throwing(new Error("MARKER")) }, "tool-failed", "x.y threw an exception"],
    [{ resolve: throwing(new Error("MARKER")) }, "tool-failed", "x.y threw an exception"],
    [{ effect: "write", run: throwing(new Error("MARKER")) }, "write-fate-unknown", "x.y threw an exception"],
    [{ run: throwing(new ToolError({ code: "MARKER" })) }, "tool-failed", "not among its `errors`"],
  ])("names its cause and quotes no data: %#", async (fields, code, cause) => {
    const { error, fault } = await runScenario({ tools: { "x.y": tool(fields) }, program: `x.y({ id: "a" });` });
    expect(error).toMatchObject({ code, message: expect.stringContaining(cause) });
    expect(error.message).not.toContain("MARKER");
    expect(fault).toBeInstanceOf(Error);
  });

  test("names the tool that had a problem", async () => {
    const { error } = await runScenario({ packs: expenses(), program: `expenses.approve({ id: "c9" });` });
    expect(error.message).toMatch(/^expenses\.approve failed/);
    expect(error.message).not.toContain("MARKER");
  });

  test.each(["open", "picks"])("refuses `%s` with no such argument", (field) => {
    expect(() => tool({ [field]: ["txt"], resolve: () => ({}) })).toThrow("names 'txt', which is not an argument");
    expect(() => tool({ [field]: ["txt"], args: z.looseObject({}) })).not.toThrow();
  });
});

describe("the commands", () => {
  test("take a configuration's packs, afresh for each scenario", async () => {
    const scenario = { program: "print(count.next({}));", expect: { output: [{ text: "1" }] } };
    const at = folderWith({
      "cases.json": [scenario, scenario],
      "plan.js": scenario.program,
      "camel.config.ts": `import { definePack, defineTool, z } from "camel-runtime";
        let count = 0;
        const next = defineTool({ name: "count.next", description: "", args: z.object({}), result: z.number(), run: () => ++count });
        export default { packs: [definePack({ name: "count", tools: [next] })] };`,
    });
    const config = ["--config", at("camel.config.ts")];
    expect((await camel("test", at("cases.json"), ...config)).stdout).toContain("2 passed, 0 failed");
    const ran = await camel("run", at("plan.js"), ...config, "--record", at("run.json"));
    expect(ran).toMatchObject({ code: 0, stderr: expect.stringContaining("was real") });
    expect((await camel("replay", at("run.json"))).code).toBe(0);
  });

  test("read a library run's journal, before and after an approval", async () => {
    const runtime = createRuntime({ user: "ana@corp.example", packs: expenses() });
    const run = await runtime.run({ program: tellEve("eve.amount > secret(5000)") });
    const at = folderWith({
      "blocked.json": run.exportJournal(),
      "completed.json": (await run.approve()).exportJournal(),
    });
    for (const status of ["blocked", "completed"]) {
      const { code, stdout } = await camel("replay", at(`${status}.json`), "--json");
      expect([code, JSON.parse(stdout).status]).toEqual([0, status]);
    }
    expect(await new Debugger(await Timeline.of(readJournal(at("blocked.json")))).execute("why")).toContain("P5");
  });
});
