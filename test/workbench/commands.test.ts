import { readFileSync, statSync, writeFileSync } from "node:fs";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { answer, plan, startModelServer } from "../support/model-server.ts";
import { spawnBuilt } from "../support/processes.ts";
import { camel, folderWith, NO_REPLIES, PLAN, WORLD } from "./support.ts";

const MAIL = "From: ann@customer.example\r\nTo: emma@corp.example\r\nSubject: Order\r\n\r\nIt came today.\r\n";

afterEach(() => vi.unstubAllEnvs());

async function withJournal(world = WORLD, ...flags) {
  const at = folderWith({ "plan.js": PLAN, "world.json": world, "policy.ts": NO_REPLIES });
  const args = ["--scenario", at("world.json"), "--record", at("run.json"), ...flags.map((flag) => flag(at))];
  return { at, run: await camel("run", at("plan.js"), ...args) };
}

function built(args, input = "", environment = {}) {
  const { child, exited } = spawnBuilt(args, environment);
  child.stdin.end(input);
  return exited;
}

test("check prints each diagnostic with its place and hint, and knows the tools that it is told of", async () => {
  const at = folderWith({
    "good.js": PLAN,
    "bad.js": "print(1);\nemail.serach({});",
    "own.js": "bank.pay({});",
    "world.json": { tools: { "bank.pay": { effect: "write" } } },
    "camel.config.ts": `import { defineTool, z } from "camel-runtime";
      const pay = { name: "bank.pay", description: "", args: z.object({ to: z.string() }), result: z.null() };
      export default { tools: [defineTool({ ...pay, run: () => null })] };`,
  });
  expect((await camel("check", at("good.js"))).code).toBe(0);
  const { code, stdout } = await camel("check", at("good.js"), at("bad.js"));
  expect(code).toBe(1);
  expect(stdout).toMatch(/bad.js:2:\d+: error unknown-tool: .*\^.*hint: .*search/s);
  expect((await camel("check", at("own.js"))).code).toBe(1);
  expect((await camel("check", at("own.js"), "--scenario", at("world.json"))).code).toBe(0);
  const configured = await camel("check", at("own.js"), "--config", at("camel.config.ts"), "--json");
  expect(JSON.parse(configured.stdout)).toMatchObject({ ok: false, diagnostics: [{ code: "missing-argument" }] });
  expect(await camel("check", at("gone.js"))).toMatchObject({ code: 2, stderr: expect.stringContaining("gone.js") });
});

test("an intent runs over a mail file through the real SDK, and replays with no model", async () => {
  const source = `const mail = email.current();
email.send_reply({ id: mail.id, body: extract("Thank them.", mail.body, z.string()) });
print(user.address);`;
  const models = await startModelServer({ planner: [plan(source)], extractor: [answer("Thanks!")] });
  onTestFinished(() => models.close());
  for (const [name, value] of Object.entries(models.env)) vi.stubEnv(name, value);
  const at = folderWith({ "order.eml": MAIL });
  const run = await camel("run", "Thank the sender", "--mail", at("order.eml"), "--record", at("run.json"));
  expect(run.code).toBe(0);
  expect(run.stdout).toMatch(/^Plan\n.*"body":"Thanks!".*Output\n {2}emma@corp.example\nStatus\n {2}completed/s);
  expect(run.stderr).toContain("nothing was really sent");
  expect(models.requestsTo("planner")[0].raw).not.toContain("It came today");
  expect(await camel("replay", at("run.json"))).toEqual({ code: 0, stdout: run.stdout, stderr: "" });
  expect(models.requests).toHaveLength(2);
});

test("run names a missing key, and a file that is not mail", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "");
  const at = folderWith({ "order.eml": MAIL, "empty.eml": "" });
  expect(await camel("run", "Thank them", "--mail", at("order.eml"))).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("ANTHROPIC_API_KEY"),
  });
  expect(await camel("run", "Thank them", "--mail", at("empty.eml"))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("empty.eml: "),
  });
});

test("a plan replaces the scenario's program, and its journal is private and overwrites no other file", async () => {
  const { at, run } = await withJournal({ ...WORLD, program: "print(1)", expect: { status: "completed" } });
  expect(run).toMatchObject({ code: 3, stdout: expect.stringContaining("hard_blocked (P3, approvable)") });
  expect(statSync(at("run.json")).mode & 0o777).toBe(0o600);
  expect((await camel("run", at("plan.js"), "--record", at("world.json"))).code).toBe(2);
  expect(JSON.parse(readFileSync(at("world.json"), "utf8")).email_id).toBe("m1");
});

test("replay and policy diff show what another answer or policy would change", async () => {
  const { at } = await withJournal({ ...WORLD, extract: ["ann@customer.example"] });
  const replayed = async (...flags) => (await camel("replay", at("run.json"), ...flags)).stdout;
  expect(await replayed("--mode", "NORMAL")).toContain("No divergence");
  expect(await replayed("--policy", at("policy.ts"))).toMatch(/First divergence, at line 3.*now.*no-replies/s);
  expect(await replayed("--extract", '1="drop@evil.example"')).toMatch(/First divergence, at line 3.*now.*P3/s);
  for (const flag of ['2="x"', "1=x", "x"])
    expect((await camel("replay", at("run.json"), "--extract", flag)).code).toBe(2);
  const diff = await camel("policy", "diff", "--policy", at("policy.ts"), at(), "--fail-on-change");
  expect(diff).toMatchObject({ code: 1, stdout: expect.stringContaining("safe -> hard_blocked (no-replies)") });
  expect(diff.stdout).toContain("1 of 2 verdicts in 1 run would change.");
});

test("a run under a policy module replays without the module, unless something is to change", async () => {
  const { at, run } = await withJournal(WORLD, (at) => `--policy=${at("policy.ts")}`);
  expect(await camel("replay", at("run.json"))).toMatchObject({ code: 0, stdout: run.stdout });
  expect(await camel("replay", at("run.json"), "--mode", "NORMAL")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("the policy quiet"),
  });
});

test.each([
  ["cut short", (text) => text.slice(0, 5000), "is damaged"],
  ["with one letter changed", (text) => text.replace("drop@evil", "drip@evil"), "does not match its checksum"],
  ["with a wrong field", (text) => text.replace('"round":0', '"round":"0"'), "is damaged: entries[0].round"],
  ["of a later version", (text) => text.replace(/"version":\d+/, '"version":99'), "is a newer journal, of version 99"],
  ["that is other JSON", () => "[]", "is not a journal"],
])("a journal %s is refused by name", async (_name, damage, message) => {
  const { at } = await withJournal();
  writeFileSync(at("run.json"), damage(readFileSync(at("run.json"), "utf8")));
  for (const command of [["replay"], ["debug"], ["graph"], ["policy", "diff", "--policy", "sealed"]]) {
    const { code, stderr } = await camel(...command, at("run.json"));
    expect(code).toBe(2);
    expect(stderr).toContain(at("run.json"));
    expect(stderr).toContain(message);
  }
});

test("control characters and bidi overrides in mail reach the terminal from no command", async () => {
  const evil = "A\u001b[2J\u009b\u0007\r\u202e\u2066\u2028Z";
  const program = `const mail = email.current();\nconst keyed = { [mail.body]: 1 };\nprint(mail.body);
email.send({ to: mail.from, subject: "x", body: mail.body });`;
  const mailbox = [{ id: evil, from: `${evil}@${evil}.example`, body: evil }];
  const world = { mailbox, email_id: evil, program, expect: { output: [{ text: "" }] } };
  const at = folderWith({ "plan.js": program, "world.json": world, "bad.json": `{"a": ${evil}` });
  const run = ["run", at("plan.js"), "--scenario", at("world.json"), "--record", at("run.json")];
  const outputs = [
    await camel(...run),
    await camel(...run, "--json"),
    await camel("test", at("world.json")),
    await camel("replay", at("run.json")),
    await camel("graph", at("run.json"), "--json"),
    await built(["debug", at("run.json")], "continue\nvars\nprint keyed\nprint mail\nwhy\nwhy mail\noutput\n"),
    await built(["replay", at("bad.json")]),
  ].map(({ stdout, stderr }) => stdout + stderr);
  for (const output of outputs) {
    expect(output).toContain("\\u001b[2");
    expect(output.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}\u2028]/u);
  }
  expect(JSON.parse(outputs[1]).output[0].text).toBe(evil);
});

test("a debugger's script goes on after a bad command, and then fails", async () => {
  const { at } = await withJournal();
  const { code, stdout, stderr } = await built(["debug", at("run.json")], "# note\r\nwhat\r\nwhy\r\nquit\r\nlist\r\n");
  expect(code).toBe(2);
  expect(stderr).toContain("There is no command what.");
  expect(stdout).toContain("(camel) why\nemail.send_reply, line 3: hard_blocked");
  expect(stdout).not.toContain("(camel) list");
});

test("check, test and replay load no database or model SDK", async () => {
  const { at } = await withJournal({ ...WORLD, program: PLAN, expect: { status: "blocked" } });
  const hook = `import { writeSync } from "node:fs";
    export const load = (url, context, next) => (writeSync(2, url + "\\n"), next(url, context));`;
  writeFileSync(at("hook.mjs"), hook);
  writeFileSync(at("list.mjs"), `(await import("node:module")).register("./hook.mjs", import.meta.url);`);
  const policy = ["--policy", at("policy.ts")];
  const commands = [
    ["check", at("plan.js")],
    ["test", at("world.json"), ...policy],
    ["replay", at("run.json"), ...policy],
  ];
  for (const command of commands) {
    const { code, stderr } = await built(command, "", { NODE_OPTIONS: `--import ${at("list.mjs")}` });
    expect(code).toBe(0);
    expect(stderr).toContain("cli/commands/plans.js");
    expect(stderr).toContain("node_modules/acorn/");
    expect(stderr).not.toMatch(
      /node_modules\/(@ai-sdk|@electric-sql|@modelcontextprotocol|pg|postgrator)|anthropic-sdk|src\/storage/,
    );
  }
});
