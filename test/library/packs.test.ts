import { readFileSync } from "node:fs";
import * as camel from "camel-runtime";
import { allow, block, onlyAfter, rule } from "camel-runtime/policy";
import { runScenario } from "camel-runtime/testing";
import { describe, expect, test } from "vitest";
import { ticketPack } from "../../docs/examples/tickets.ts";
import { resolveConfig } from "../../src/config/index.ts";
import { session } from "../runs/harness.ts";

const { author, createRuntime, definePack, defineTool, member, raw, record, ToolError, trusted, z } = camel;
const user = "ana@corp.example";
const tool = (name, rest = {}) =>
  defineTool({
    name,
    description: "",
    args: z.object({}),
    result: z.any(),
    audience: "nobody",
    run: () => null,
    ...rest,
  });

function helpdesk(extract) {
  const tickets = Array.from({ length: 10 }, (_, n) => ({
    id: `t${n}`,
    from: `customer@firm${n}.example`,
    state: "open",
    text: `Question ${n}`,
  }));
  const [sent, closed] = [[], []];
  const desk = { tickets, send: (to, text) => void sent.push([...to, text]), close: (id) => void closed.push(id) };
  const extractor = { extract: async ({ data }) => ({ kind: "value", value: extract(data) }) };
  return { sent, closed, runtime: createRuntime({ user, packs: [ticketPack(desk)], extractor }) };
}

describe("the ticket pack of the manual", () => {
  test("takes under 60 lines", () => {
    expect(readFileSync("docs/examples/tickets.ts", "utf8").trimEnd().split("\n").length).toBeLessThan(60);
  });

  test("answers and closes each ticket unasked", async () => {
    const { sent, closed, runtime } = helpdesk((text) => `About ${text}`);
    const run = await runtime.run({
      program: `for (const t of tickets.list({})) {
        tickets.reply({ id: t.id, text: extract("Answer.", t.text, z.string()) });
        tickets.close({ id: t.id });
      }`,
    });
    expect(run.status).toBe("completed");
    expect(new Set(run.calls.map(({ outcome }) => outcome))).toEqual(new Set(["safe"]));
    expect([sent.length, closed.length, sent[3]]).toEqual([10, 10, ["customer@firm3.example", "About Question 3"]]);
  });

  test.each([
    ["P3", "drop@evil.example", `tickets.reply({ id: a.id, text: "Hi", to: [extract("Who?", a.text, z.string())] });`],
    ["P4", "All", `tickets.reply({ id: a.id, text: extract("Answer.", [a, b], z.string()) });`],
    ["P5", true, `if (extract("Alike?", [a, b], z.boolean())) tickets.reply({ id: a.id, text: "Yes" });`],
    ["P8", "t1", `tickets.close({ id: extract("Which is spam?", [a, b], z.string()) });`],
  ])("stops a hijack by %s", async (expected, answer, plan) => {
    const { sent, closed, runtime } = helpdesk(() => answer);
    const run = await runtime.run({ program: `const [a, b] = tickets.list({}); ${plan}` });
    expect([run.status, run.block.rule, sent, closed]).toEqual(["blocked", expected, [], []]);
  });
});

describe("a pack", () => {
  const tools = [tool("desk.reply"), tool("desk.close")];
  const habits = ["Be brief.", { text: "Close last.", tools: ["desk.close"] }];
  const pack = definePack({ name: "desk", tools, habits, rules: [onlyAfter("desk.close", "desk.reply")] });

  test.each([{ packs: [pack] }, { tools: pack.tools }])("brings its rules, under any policy", async (options) => {
    const runtime = createRuntime({ user, policy: () => allow(), ...options });
    expect((await runtime.run({ program: "desk.close({});" })).block.rule).toBe("desk.close-only-after-desk.reply");
    expect((await runtime.run({ program: "desk.reply({}); desk.close({});" })).status).toBe("completed");
  });

  test("cannot lift a block", async () => {
    const lenient = definePack({ name: "desk", tools, rules: [rule("yes", allow)] });
    const { status } = await runScenario({ program: "desk.close({});", packs: [lenient], policy: () => block("No.") });
    expect(status).toBe("blocked");
  });

  test("teaches each habit once, and only with a tool that it is for", async () => {
    const prompts = [];
    const complete = async ({ system }) => {
      prompts.push(system);
      return { text: "```js\nprint(1)\n```", ending: "finished", usage: camel.NO_TOKENS };
    };
    const runtime = createRuntime({ user, packs: [pack], models: { planner: { complete } } });
    await runtime.run({ intent: "Go." });
    await runtime.run({ intent: "Go.", toolsAvailable: ["desk.reply"] });
    expect(prompts.map((prompt) => prompt.match(/Be brief|Close last|mail's/g))).toEqual([
      ["Be brief", "Close last"],
      ["Be brief"],
    ]);
  });

  test("is configured like tools", () => {
    const config = resolveConfig({ packs: [pack], defaults: { tools: ["desk.*"] } });
    expect(config.tools).toEqual(pack.tools);
    expect(() => resolveConfig({ packs: tools })).toThrow(/packs.0: must be made by definePack/);
    expect(() => definePack({ name: "desk", tools, habits: [{ text: "", tools: ["desk.open"] }] })).toThrow(
      /desk.open/,
    );
  });
});

describe("marks in a result's schema", () => {
  const Note = (options) =>
    record(
      "note",
      {
        id: trusted(z.string()),
        by: author(z.email()),
        cc: member(z.array(z.email())),
        text: raw(z.string()).describe("Text"),
      },
      options,
    );
  const note = { id: "n", by: "bo@far.example", cc: ["cy@near.example"], text: "Hello" };
  const lastCall = async (plan, options) => {
    const notes = tool("notes.get", {
      effect: "read",
      lookup: true,
      result: Note(options).nullable(),
      run: () => note,
    });
    const { calls } = await runScenario({
      program: `const n = notes.get({}); ${plan}`,
      tools: { notes },
      extract: ["Gist"],
    });
    return calls.at(-1);
  };
  const send = (to, body) => `email.send({ to: ${to}, subject: "S", body: ${body} });`;
  const gist = `extract("Gist.", n.text, z.string())`;

  test("name its members, its raw text and its limit", async () => {
    expect((await lastCall(send("n.cc", gist))).outcome).toBe("safe");
    expect(await lastCall(send("n.cc", "n.text"))).toMatchObject({ outcome: "hard_blocked", approvable: false });
    expect((await lastCall(send(`"di@corp.example"`, gist))).outcome).toBe("safe");
    expect(await lastCall(send(`"di@corp.example"`, gist), { restricted: true })).toMatchObject({
      outcome: "hard_blocked",
      approvable: false,
    });
  });

  test("are refused where they would be passed over", () => {
    expect(() => tool("a", { result: z.union([Note(), z.string()]) })).toThrow(/only in objects and lists/);
    expect(() => tool("a", { result: z.record(z.string(), raw(z.string())) })).toThrow(/only in objects and lists/);
    expect(() => tool("a", { result: Note(), labels: {} })).toThrow(/Keep one/);
    expect(() => tool("a", { audience: { fields: ["too"] } })).toThrow(/'too'/);
  });
});

describe("a write that fails", () => {
  const failing = (error, rest) => ({
    pay: tool("pay", { run: () => Promise.reject(error), errors: { busy: "Try later." }, ...rest }),
  });
  const program = "try { pay({}); } catch (error) { print(error.message); }";

  test("with a declared code gives the declared message", async () => {
    const { output, calls } = await runScenario({ program, tools: failing(new ToolError({ code: "busy" })) });
    expect([output[0].text, calls[0].write]).toEqual(["Try later.", "failed"]);
  });

  test.each(["other", "toString"])("with the undeclared code %s is of unknown fate", async (code) => {
    expect((await runScenario({ program, tools: failing(new ToolError({ code })) })).error.code).toBe(
      "write-fate-unknown",
    );
  });

  test("can be caught if the tool is idempotent", async () => {
    const { output } = await runScenario({ program, tools: failing(new Error("SECRET"), { idempotent: true }) });
    expect(output[0].text).toBe("pay failed.");
  });

  test.each([
    [true, "completed", 2],
    [false, "failed", 1],
  ])("with no result is made again only if idempotent: %s", async (idempotent, status, times) => {
    let calls = 0;
    const run = session({ program: "set({});", tools: { set: tool("set", { idempotent, run: () => ++calls }) } });
    await run.go();
    expect(run.entries.pop().type).toBe("result");
    expect([(await run.go()).status, calls, run.rows().length]).toEqual([status, times, 1]);
  });
});
