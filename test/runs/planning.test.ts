import { describe, expect, test } from "vitest";
import { ANN, EVE, world } from "../policies/world.ts";
import { planned, scripted, session } from "./harness.ts";

describe("the check", () => {
  test("sends its errors back in full", async () => {
    const planner = scripted("print(email.current().sender);", "print(1);");
    expect((await planned(planner).go()).status).toBe("completed");
    expect(planner.asked[1].attempts[0].feedback.diagnostics).toMatchObject([{ code: "unknown-field" }]);
  });

  test("warns of raw text once, and then lets the policy decide", async () => {
    const planner = scripted(`email.label({ id: "ann", label: email.current().subject });`);
    expect((await planned(planner).go()).block.rule).toBe("P2");
    expect(planner.asked.map(({ attempts }) => attempts.length)).toEqual([0, 1]);
  });

  test("rejects a plan that three repairs do not mend", async () => {
    const planner = scripted("const = 1");
    expect(await planned(planner).go()).toMatchObject({ status: "rejected", error: { code: "syntax" }, calls: [] });
    expect(planner.asked).toHaveLength(4);
  });
});

describe("a repair", () => {
  test("tells the planner the code and the line, and keeps what the failed plan printed", async () => {
    const planner = scripted(`print("old");\nthrow new Error(email.current().body);`, `print("new");`);
    expect((await planned(planner).go()).output.map(({ text }) => text)).toEqual(["old", "new"]);
    expect(planner.asked[1].attempts[0].feedback).toEqual({
      kind: "run",
      code: "thrown",
      round: 0,
      line: 2,
      stoppedRound: 0,
      done: [],
    });
  });

  test.each(["STRICT", "NORMAL"])("rests on all that the failed plan decided, in %s", async (mode) => {
    const planner = scripted(`if (vault.read({}) === "pin") null.x;`, `web.get({ url: "it-was-pin" });`);
    expect((await planned(planner, { mode }).go()).block.rule).toBe("P6");
  });

  test.each([[[1]], [null]])("rests on what an extraction that never started was given, be it %j", async (returns) => {
    const failing = `const data = vault.read({}); print({ toJSON: () => extract("?", data, z.boolean()) });`;
    const tools = { ...world.tools, "vault.read": { effect: "read", trusted: true, returns } };
    expect((await planned(scripted(failing, `web.get({ url: "a" });`), { tools }).go()).block.rule).toBe("P6");
  });

  test.each([
    ["a limit", "const f = () => f(); f();", "limit-call-depth"],
    ["a malformed extraction", `extract("n", "x", z.number());`, "model-malformed"],
  ])("does not follow %s", async (_name, plan, code) => {
    const planner = scripted(plan);
    expect((await planned(planner).go()).error.code).toBe(code);
    expect(planner.asked).toHaveLength(1);
  });

  test("is taken from the journal when the run resumes", async () => {
    const planner = scripted(
      "null.x;",
      `email.send({ to: [extract("Who?", email.current(), z.string())], subject: "", body: "" });`,
    );
    const run = planned(planner, { extract: () => EVE });
    expect((await run.approve(await run.go())).status).toBe("completed");
    expect(planner.asked).toHaveLength(2);
  });

  test("evicts the failed plan, and is not itself cached", async () => {
    const cached = [];
    const plans = {
      obtain: async (_request, make) => cached[cached.push(await make()) - 1],
      evict: () => void cached.pop(),
    };
    await planned(scripted("null.x;", "print(1);"), {}, {}, { plans }).go();
    expect(cached).toEqual([]);
  });
});

test("an error's message is withheld when it is made of untrusted text", async () => {
  const messageOf = async (program) => (await session({ program }).go()).error.message;
  expect(await messageOf(`throw new Error("Mine");`)).toBe("Mine");
  expect(await messageOf("throw new Error(email.current().body);")).not.toContain("Text of");
  expect(await messageOf("JSON.parse(email.current().body);")).toBe("parse cannot take this value");
});

describe("a stored variable", () => {
  async function stored(schema = "z.object({ to: z.string() })") {
    const program = `extract("Who?", email.current().body, ${schema});`;
    const first = session({ program, extract: () => ({ to: "it@client.example", extra: "dropped" }) });
    await first.go();
    const { variable } = first.entries.find(({ type }) => type === "extraction");
    return {
      variable,
      name: `$${variable.id}`,
      loadVariable: async (id) => (id === variable.id ? variable : undefined),
    };
  }

  test("comes back with its label and its mail, and shows the planner only its schema", async () => {
    const { variable, name, loadVariable } = await stored();
    const planner = scripted(`print(${name}); email.send({ to: [${name}.to], subject: "S", body: "B" });`);
    const result = await planned(planner, {}, { intent: `Write to ${name}.` }, { loadVariable }).go();
    expect(result.output).toEqual([{ text: '{"to":"it@client.example"}', trusted: false }]);
    expect(result.calls).toMatchObject([{ outcome: "suspicious_marked", audience: ["it@client.example"] }]);
    expect(planner.asked[0].request.variables).toEqual([{ id: variable.id, schema: variable.schema }]);
  });

  test("keeps from the planner a schema that is made from data", async () => {
    const { variable, name, loadVariable } = await stored(
      `z.object({ to: z.string().describe(crm.find_contacts({ email: "${ANN}" })[0].name) })`,
    );
    const planner = scripted("");
    await planned(planner, {}, { intent: name }, { loadVariable }).go();
    expect(planner.asked[0].request.variables).toEqual([{ id: variable.id }]);
  });

  test("that is missing blocks the run for good, before the planner is asked", async () => {
    const planner = scripted("");
    const result = await planned(planner, {}, { intent: `Use $var_${"0".repeat(32)}` }).go();
    expect(result).toMatchObject({ status: "blocked", pending: [], block: { rule: "P1" } });
    expect(planner.asked).toEqual([]);
  });
});
