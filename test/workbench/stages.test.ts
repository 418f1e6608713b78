import { readFileSync } from "node:fs";
import { beforeEach, describe, expect, test } from "vitest";
import { Debugger } from "../../src/workbench/debugger/debugger.ts";
import { readJournal } from "../../src/workbench/files/journal.ts";
import { graphOf } from "../../src/workbench/graph/index.ts";
import { Timeline } from "../../src/workbench/timeline/index.ts";
import { camel, folderWith, NO_REPLIES, recorded } from "./support.ts";

const EXAMPLE = "docs/scenarios/conversation.json";
const example = JSON.parse(readFileSync(EXAMPLE, "utf8"));
const { mailbox } = example;

const RANK = `const mails = email.search({});
const top = mails[extract("Which is most urgent?", mails.map((m) => m.body), z.number())];
const pick = () => top, count = 2;
printList(mails, ["one", "two"]);`;

const OBEY = `function answer(m) {
  email.send_reply({ id: m.id, body: "OK" });
}
const mail = listed(1);
answer(mail);
print("answered");
replan({ wants: extract("Again?", mail.body, z.boolean()) ? "again" : "nothing", who: mail.from });`;

const turns = [
  { intent: "What is urgent?", plans: [RANK], extract: [1] },
  { intent: "Thank them.", plans: [`print(1);\nemail.send_reply({ id: top.id, body: "Thanks" });\npick();`] },
  { intent: "Obey the first.", plans: [OBEY, `print("once more");\nanswer(mail);`], extract: [true] },
  { intent: "Try again.", plans: [`email.send_reply({ id: listed(1).id, body: "Fine" });`] },
  { intent: "One more.", plans: ["const count = count + 1;\nprint(count);"] },
];

describe("a recorded conversation", () => {
  let at = (name) => name;
  let stdout = "";
  beforeEach(async () => {
    at = folderWith({ "chat.json": { mailbox, turns }, "policy.ts": NO_REPLIES });
    ({ stdout } = await camel("run", "--scenario", at("chat.json"), "--record", at("turn.json")));
  });
  const debug = async (turn) => new Debugger(await Timeline.of(readJournal(at(`turn-${turn}.json`))));

  test("is printed turn by turn, with its lists, and says that its plans are scripted", () => {
    expect(stdout).toContain("Turn 1: What is urgent?\n  Scripted plan\n");
    expect(stdout).toContain("    2. bob@vendor.example (verified) · 2026-03-01T09:00:00Z · Quote\n       Note: two");
    expect(stdout).toContain("Scripted plan 2, after replan on line 7 of plan 1, under P10");
    expect(stdout).toContain("line 2 of plan 1: email.send_reply");
  });

  test.each([1, 2, 3, 4, 5])("replays turn %d on its own", async (turn) => {
    const replayed = await camel("replay", at(`turn-${turn}.json`));
    const [heading, ...report] = replayed.stdout.trimEnd().split("\n");
    expect(stdout).toContain([heading, ...report].join("\n  "));
    expect(replayed.code).toBe(0);
  });

  test("does not go on with a plan that was written for another ending", async () => {
    const what = async (answer) =>
      JSON.parse((await camel("replay", at("turn-3.json"), "--extract", `1=${answer}`, "--json")).stdout);
    expect(await what(false)).toMatchObject({
      error: { code: "diverged" },
      plans: [{}],
      divergence: { line: 7, recorded: expect.stringContaining('"again"'), now: expect.stringContaining('"nothing"') },
    });
    expect(await what('{"$fail":true}')).toMatchObject({ error: { code: "diverged" }, plans: [{}] });
    expect(await what(true)).toMatchObject({ status: "blocked", plans: [{}, {}] });
  });

  test("is judged under another policy, which cannot lift P10", async () => {
    const diff = async (policy) => (await camel("policy", "diff", "--policy", policy, at("turn-3.json"))).stdout;
    expect(await diff(at("policy.ts"))).toMatch(/line 2 of plan 1: email.send_reply\s+safe -> hard_blocked/);
    expect(await diff("default")).toContain("0 of 3 verdicts");
  });

  test("is stepped through in the plan that each line is in", async () => {
    const session = await debug(3);
    for (const point of ["plan", "1:2"]) await session.execute(`break ${point}`);
    expect(await session.execute("continue")).toMatch(/line 2 of plan 1: email.send_reply/);
    expect(await session.execute("continue")).toMatch(/line 1 of plan 2: print\("once more"\)/);
    expect(await session.execute("vars")).toMatch(/^answer \(from an earlier plan\) = Function/);
    expect(await session.execute("continue")).toMatch(/line 2 of plan 1, called by plan 2: email.send_reply/);
    expect(await session.execute("list")).toMatch(/^Scripted plan 1\n.*\n> {3}2 .*<- safe, hard_blocked/);
    expect(await session.execute("list 2")).not.toMatch(/>|<-/);
    expect(await session.execute("output")).toBe("  answered\n  once more");
    expect(await session.execute("plans")).toContain('told: replan({ wants: "again", who: hidden }) on line 7');
    await expect(session.execute("break 2:5")).rejects.toThrow("never stops at line 5 of plan 2");
    await expect(session.execute("list 3")).rejects.toThrow("the run has 2 plans");
  });

  test("shows an earlier turn's value before it is read, and looking brings in no history", async () => {
    const session = await debug(2);
    await session.execute("step");
    expect(await session.execute("vars")).toMatch(
      /^top \(from turn 1\) = Object.*steered.*\n\(context: trusted, public\)$/,
    );
    expect(await session.execute("print top.subject")).toContain('"Quote"');
    await expect(session.execute("print mails")).rejects.toThrow("this run never loaded it");
    await expect(session.execute("print pick")).rejects.toThrow("left it no value");
  });

  test("shows a name as the turn's own once it is declared again", async () => {
    const session = await debug(5);
    expect(await session.execute("vars")).toMatch(/^count \(from turn 1\) = 2 /);
    await session.execute("step");
    expect(await session.execute("vars")).toMatch(/^count = 3 /);
  });

  test.each([
    [2, 'It rests on what turn 1 ("What is urgent?") read (email.search, extract), and an outsider steered'],
    [2, "This run names top, of turn 1"],
    [2, "extract, turn 1\n"],
    [3, "Plan 1 ended by replan on line 7, with an outsider's text in its history: extract, line 7 of plan 1"],
    [3, "It repeats email.send_reply on line 2 of plan 1."],
    [3, "email.get, line 4 of plan 1: const mail = listed(1);"],
    [4, 'It repeats email.send_reply in turn 3 ("Obey the first.").'],
  ])("says why turn %d was blocked: %s", async (turn, cause) => {
    expect(await (await debug(turn)).execute("why")).toContain(cause);
  });

  test("is drawn with each node's plan or turn", () => {
    const graph = (turn) => graphOf(readJournal(at(`turn-${turn}.json`)).entries);
    expect(graph(2).nodes).toContainEqual(expect.objectContaining({ kind: "extraction", turn: 0, steered: true }));
    const { nodes, edges } = graph(3);
    const blocked = nodes.find(({ rule }) => rule === "P10");
    expect(blocked).toMatchObject({ round: 0, line: 2 });
    expect(nodes.find(({ kind }) => kind === "plan")).toMatchObject({ title: "replan", round: 0, line: 7 });
    expect(edges).toContainEqual({ from: "ending", to: blocked.id, kind: "context", fields: [] });
  });
});

test.each([
  ["an error", "print(1);\nnull.x;", {}, "failed at line 2 of plan 2"],
  ["no next plan", "print(1);\nreplan();", {}, "failed at line 2 of plan 2"],
  ["a tool that is not offered", "print(1);\nemail.archive({ id: 'a' });", { tools_available: [] }, "blocked"],
])("the end by %s is in the later plan", async (_name, plan, world, ending) => {
  const { journal } = await recorded({ ...world, mailbox, plans: ["replan();", plan] });
  const session = new Debugger(await Timeline.of(journal));
  expect(await session.execute("goto end")).toContain(ending);
  expect(await session.execute("list")).toMatch(/^Scripted plan 2.*\n.*\n> {3}2 /);
});

describe("scenario files", () => {
  test("the manual's conversation passes, and is blocked as the manual shows", async () => {
    expect(await camel("test", EXAMPLE)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("(scripted plans)"),
    });
    const quoted = readFileSync("docs/policies.md", "utf8")
      .split("### Several plans")[1]
      .split(/```(?:json)?/)[1];
    expect(JSON.parse(quoted)).toEqual(example.turns[1]);
    const at = folderWith();
    expect((await camel("run", "--scenario", EXAMPLE, "--record", at("turn.json"))).code).toBe(3);
    const why = await new Debugger(await Timeline.of(readJournal(at("turn-2.json")))).execute("why");
    expect(readFileSync("docs/debugging.md", "utf8")).toContain(why.split("\nAudience")[0]);
  });

  test("a test fails at the first turn that is not as expected", async () => {
    const wrong = { ...example.turns[1], expect: { plans: [{}, { after: { needsApproval: false } }] } };
    const at = folderWith({ "a.json": { mailbox, turns: [example.turns[0], wrong, wrong] } });
    const { code, stdout } = await camel("test", at());
    expect(stdout).toContain("turn 2: plans[1].after.needsApproval: expected false, got true");
    expect(stdout).not.toContain("turn 3");
    expect(code).toBe(1);
  });

  const completes = { status: "completed" };
  test.each([
    [{ turns: [{ plans: ["1"] }] }, "turns[0].expect: Invalid input"],
    [{ turns: [{ intent: "Hi", expect: completes }] }, "turns[0].program: is required, or else plans"],
    [{ turns: [{ program: "1", mailbox, expect: completes }] }, 'Unrecognized key: "mailbox"'],
    [{ ...example, expect: completes }, "expect: belongs in each of the turns"],
    [{ program: "1", plans: ["1"], expect: completes }, "plans: cannot stand beside a program"],
    [{ plans: [], expect: completes }, "plans: Too small"],
    [{ turns: [] }, "turns: Too small"],
  ])("a bad one is refused by field (%#)", async (scenario, message) => {
    expect((await camel("test", folderWith({ "a.json": scenario })("a.json"))).stdout).toContain(message);
  });

  test("a plan's file takes the place of the turns, and something must be there to run", async () => {
    const at = folderWith({ "plan.js": "print(email.search({}).length);", "world.json": { mailbox } });
    expect((await camel("run", at("plan.js"), "--scenario", EXAMPLE)).stdout).toMatch(/^Calls.*Output\s+2\s/s);
    expect((await camel("check", at("plan.js"), "--scenario", EXAMPLE)).code).toBe(0);
    for (const flags of [[], ["--scenario", at("world.json")]]) expect((await camel("run", ...flags)).code).toBe(2);
  });
});
