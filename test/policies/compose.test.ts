import { expect, test, vi } from "vitest";
import {
  allow,
  block,
  choosePolicy,
  defaultPolicy,
  identify,
  mark,
  OUTCOMES,
  policy,
  rule,
  sealedPolicy,
} from "../../policies/index.ts";
import { builtinTools } from "../../src/packs/index.ts";
import { ANN, BEN, ME, run, verdict } from "./world.ts";

const READ = "vault.read({});";
const judged = (...rules) => verdict(READ, { policy: policy("mine", rules) });
const always = (name, answer) => rule(name, () => answer);

test("there are exactly four outcomes", () => {
  expect(OUTCOMES).toEqual(["safe", "suspicious_marked", "hard_blocked", "error"]);
});

test("the strictest rule wins, and the earliest among equals", async () => {
  const [fine, marks, asks, stops] = [
    always("a", allow()),
    always("b", mark("B")),
    always("c", block("C", { approvable: true })),
    always("d", block("D")),
  ];
  expect(await judged(fine)).toMatchObject({ outcome: "safe", findings: [] });
  expect(await judged(fine, marks, always("e", mark("E")))).toMatchObject({
    summary: "suspicious_marked b e",
    reason: "B",
    approvable: false,
  });
  expect(await judged(marks, asks)).toMatchObject({ summary: "hard_blocked c b", approvable: true });
  expect(await judged(asks, policy("inner", [marks, stops]))).toMatchObject({
    summary: "hard_blocked d c b",
    reason: "D",
    approvable: false,
  });
  expect((await judged(stops, always("f", 1))).summary).toBe("error f d");
});

test.each([
  [
    () => {
      throw new Error("a private value");
    },
    "threw an exception",
  ],
  [() => undefined, "did not return a verdict"],
  [() => ({ outcome: "fine" }), "did not return a verdict"],
  [() => ({ outcome: "safe", reason: 1 }), "did not return a verdict"],
  [
    async () => {
      throw new Error("late");
    },
    "did not return a verdict",
  ],
])("a faulty rule gives error, and nothing runs: %s", async (faulty, what) => {
  const returns = vi.fn();
  const result = await run(`try { ${READ} } catch {}`, {
    policy: rule("faulty", faulty),
    tools: { "vault.read": { effect: "read", returns } },
  });
  expect(result).toMatchObject({ status: "failed", error: { code: "policy-error" } });
  expect(result.calls).toMatchObject([{ outcome: "error", reason: `The rule 'faulty' ${what}.` }]);
  expect(returns).not.toHaveBeenCalled();
  expect((await judged(faulty)).approvable).toBe(false);
});

test("a plain function is a policy, and cannot forge findings or make a mark approvable", async () => {
  const [anonymous] = [() => ({ outcome: "hard_blocked", approvable: 1, findings: [] })];
  expect(await verdict(READ, { policy: anonymous })).toMatchObject({
    summary: "hard_blocked custom",
    reason: "The rule 'custom' gave no reason.",
    approvable: false,
    policy: { name: "custom" },
  });
  const cautious = () => ({ outcome: "suspicious_marked", approvable: true });
  expect(await verdict(READ, { policy: cautious })).toMatchObject({
    summary: "suspicious_marked cautious",
    approvable: false,
  });
  expect((await judged(anonymous, cautious)).summary).toBe("hard_blocked mine cautious");
  expect(policy("mine", [anonymous, cautious, always("a", allow())]).rules).toEqual(["mine", "cautious", "a"]);
});

test("a rule applies to the tools that it names, by name or by definition", async () => {
  const current = builtinTools.find(({ name }) => name === "email.current");
  const marks = rule("marks", ["vault.read", current], () => mark("Seen."));
  const { calls } = await run(`${READ} email.current(); email.search({});`, { policy: marks });
  expect(calls.map(({ outcome }) => outcome)).toEqual(["suspicious_marked", "suspicious_marked", "safe"]);
});

test("a rule sees the arguments, the recipients, the records and the earlier calls", async () => {
  const seen = {};
  const watch = rule("watch", "email.send_reply", (call) => {
    Object.assign(seen, call, { earlier: call.earlier.map(({ tool }) => tool) });
    return allow();
  });
  await run(`${READ} email.send_reply({ id: "ann", body: vault.read({}), cc: ["${BEN}", "${ME}"], to: null });`, {
    policy: watch,
  });
  expect(seen).toMatchObject({
    effect: "write",
    public: false,
    earlier: ["vault.read", "vault.read"],
    refers: [{ field: "id", repliedTo: true, record: { kind: "mail", id: "ann", readers: [ANN, BEN] } }],
    recipients: [
      { address: BEN, field: "cc", named: true, participant: true, colleagueOf: [ANN], inside: false, isUser: false },
      { address: ME, field: "cc", inside: true, isUser: true, colleagueOf: [] },
      { address: ANN, field: "to", named: false, participant: true, colleagueOf: [] },
    ],
  });
  expect(seen.recipients[2].content.trusted).toBe(false);
  expect(seen.argument("body").content.tools).toEqual(["vault.read"]);
  expect(seen.argument("subject")).toBeUndefined();
});

test("a revision follows the rules", () => {
  const revisionOf = (...rules) => identify(policy("p", rules)).revision;
  const [a, b] = [() => allow(), () => block("No.")];
  const distinct = [
    revisionOf(a),
    revisionOf(b),
    revisionOf(rule("x", a)),
    revisionOf(rule("y", a)),
    revisionOf(rule("x", b)),
    revisionOf(rule("x", "t", a)),
  ];
  expect(new Set(distinct).size).toBe(distinct.length);
  expect(revisionOf(a)).toBe(distinct[0]);
  expect(distinct.every((revision) => /^[0-9a-f]{16}$/.test(revision))).toBe(true);
  expect(identify(policy("p", [a], { revision: "7" }))).toEqual({ name: "p", revision: "7" });
});

test("the shipped policies are chosen by name, and nothing else is", () => {
  expect([choosePolicy(), choosePolicy("default"), choosePolicy("sealed")]).toEqual([
    defaultPolicy,
    defaultPolicy,
    sealedPolicy,
  ]);
  expect([defaultPolicy.name, sealedPolicy.name]).toEqual(["default", "sealed"]);
  expect(() => choosePolicy("off")).toThrow('not "off"');
  expect(() => rule("r", "email.send")).toThrow("'r' needs a function");
  expect(() => policy("p", [allow, undefined])).toThrow("'p' must be a function");
});
