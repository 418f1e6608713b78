/** A write in a branch takes the branch's conditions: what is left behind tells which way the branch went. */
import { describe, expect, test } from "vitest";
import { cases } from "../policies/cases.ts";
import { BOSS, VENDOR } from "../policies/world.ts";
import { probing } from "./probe.ts";

const SECRET = 'vault.read({}) === "pin"';

/** What is made before the branch, how the branch changes it, and how it is read afterwards. */
const WRITES = [
  ["a variable", "let x = 0", "x = 1", "x"],
  ["a counter", "let x = 0", "x++", "x"],
  ["a pattern's target", "let x = 0", "[x] = [1]", "x"],
  ["a variable of a closure", "let x = 0; const set = () => { x = 1; }", "set()", "x"],
  ["a property", "const o = { x: 0 }", "o.x = 1", "o.x"],
  ["a new property", "const o = {}", "o.x = 1", "Object.keys(o).length"],
  ["a deleted property", "const o = { x: 0, y: 0 }", "delete o.x", "Object.keys(o).length"],
  ["an element", "const list = [0]", "list[0] = 1", "list[0]"],
  ["a list's length", "const list = [0, 0]", "list.length = 1", "list.length"],
  ["a push", "const list = []", "list.push(1)", "list[0]"],
  ["a pop", "const list = [0, 0]", "list.pop()", "list.length"],
  ["an order", "const list = [0, 1]", "list.reverse()", "list[0]"],
  ["a map's entry", 'const map = new Map([["x", 0]])', 'map.set("x", 1)', 'map.get("x")'],
  ["a set's member", "const set = new Set()", "set.add(0)", "set.size"],
  ["Object.assign", "const o = { x: 0 }", "Object.assign(o, { x: 1 })", "o.x"],
  ["a date", "const date = new Date(0)", "date.setTime(1)", "date.getTime()"],
  ["a pattern's position", "const pattern = /a/g", 'pattern.test("a")', "pattern.lastIndex"],
  ["an iterator's position", "const each = [0, 1].values()", "each.next()", "each.next().value"],
];

/** Each runs `WRITE` once, because of the secret. */
const BRANCHES = [
  `if (${SECRET}) { WRITE; }`,
  `if (!(${SECRET})) {} else { WRITE; }`,
  `${SECRET} && (() => { WRITE; })();`,
  `${SECRET} ? (() => { WRITE; })() : 0;`,
  'switch (vault.read({})) { case "pin": WRITE; }',
  `while (${SECRET}) { WRITE; break; }`,
  `for (const turn of [0].filter(() => ${SECRET})) { WRITE; }`,
  `[0].filter(() => ${SECRET}).forEach(() => { WRITE; });`,
  `if (${SECRET}) { if (true) { WRITE; } }`,
];

describe.for(WRITES)("%s", ([, before, write, after]) => {
  const seen = (code, mode) => probing({ mode })(`${before}; ${code} probe.see({ value: ${after} });`);

  test("takes the conditions of each kind of branch into its choice", async () => {
    for (const branch of BRANCHES) {
      const { value, content, choice } = await seen(branch.replace("WRITE", write));
      expect([value, content.public, choice.public], branch).toEqual([1, true, false]);
    }
  });

  test("takes none from a branch that has ended", async () => {
    const { value, choice } = await seen(`if (${SECRET}) {} ${write};`);
    expect([value, choice.public]).toEqual([1, true]);
  });
});

test("what is made and changed within one branch takes no condition", async () => {
  const { choice, context } = await probing()(`if (${SECRET}) { let x = 0; x = 1; probe.see({ value: x }); }`);
  expect([choice.public, context.public]).toEqual([true, false]);
});

test("a value that a branch returns takes its conditions", async () => {
  const { choice } = await probing()(`const f = () => { if (${SECRET}) return 1; }; probe.see({ value: f() });`);
  expect(choice.public).toBe(false);
});

test("in NORMAL a write takes no condition, and a call only those around it", async () => {
  const see = probing({ mode: "NORMAL" });
  const after = await see(`let x = 0; if (${SECRET}) x = 1; probe.see({ value: x });`);
  const within = await see(`if (${SECRET}) { if (true) probe.see({ value: 1 }); }`);
  expect([after.choice.public, after.context.public, within.context.public]).toEqual([true, true, false]);
});

describe("a contact that an outsider's branch leaves in a variable is not named", () => {
  const contacts = [BOSS, VENDOR].map((email) => ({ email, company: "Ours" }));
  const choosing = (condition) =>
    `const [a, b] = crm.find_contacts({ company: "Ours" }); let to = a.email; if (${condition}) to = b.email; send(to);`;
  cases([
    ["the outsider's branch", choosing("read()"), "hard_blocked P3 release", { contacts }],
    ["the plan's own", choosing("true"), "safe release", { contacts }],
  ]);
});
