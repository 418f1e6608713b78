/** The shipped rules, on tools that they have never heard of. */
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { atMostOnce, defaultPolicy, onlyAfter, policy } from "../../policies/index.ts";
import { ToolError } from "../../src/tools/tool.ts";
import { cases, PRELUDE, says } from "./cases.ts";
import { ANN, BOSS, EVE, tool, toolsOf, VENDOR, verdict } from "./world.ts";

const text = z.string();
const LOOKUP = { effect: "read", audience: "nobody", lookup: true };
const PAYMENT = { iban: text, amount: z.number(), memo: text.optional() };
const file = (id, owner, authenticated) => ({
  record: { kind: "file", id },
  readers: [owner],
  author: { address: owner, authenticated },
  shape: { envelope: true },
  parts: [
    { fields: ["id"], trusted: true },
    { fields: ["size"], envelope: true, addressless: true },
    { fields: ["owner"], envelope: true },
  ],
});
const TEAM = [BOSS, VENDOR];

const tools = toolsOf(
  tool(
    "drive.list",
    {},
    {
      ...LOOKUP,
      run: () => [
        { id: "f1", name: "a", size: 1, owner: EVE },
        { id: "f2", name: "b", size: 2, owner: ANN },
      ],
      labels: { shape: { envelope: true }, onlyObjects: true, items: [file("f1", EVE, false), file("f2", ANN, true)] },
    },
  ),
  tool("drive.remove", { id: text }, { audience: "nobody", picks: ["id"] }),
  tool("drive.star", { id: text }, { audience: "nobody", open: "all", organises: true }),
  tool("drive.share", { to: text }, { audience: { fields: ["to"] }, grants: true }),
  tool("people.set", { who: text, role: text }, { audience: "nobody", open: ["role"], speaksFor: "who" }),
  tool("hr.case", {}, { ...LOOKUP, run: () => "Sick", labels: { trusted: true, readers: [BOSS], restricted: true } }),
  tool(
    "code.issue",
    {},
    {
      ...LOOKUP,
      run: () => ({ by: "Octo", text: "Help" }),
      labels: { record: { kind: "issue", id: "1" }, readers: ["github:octo"], members: "readers" },
    },
  ),
  tool("code.ping", { to: text }, { audience: { fields: ["to"], accounts: { to: "github" } } }),
  tool("chat.ping", { to: text }, { audience: { fields: ["to"] } }),
  tool(
    "team.post",
    { to: text, text },
    {
      audience: { fields: ["to"] },
      open: "all",
      resolve: () => ({ recipients: TEAM.map((address) => ({ field: "to", address })) }),
    },
  ),
  tool("shop.pay", PAYMENT, { audience: "nobody", open: ["memo"] }),
  tool("shop.set", PAYMENT, { audience: "nobody", idempotent: true }),
  tool("shop.undeclared", PAYMENT),
  tool("shop.refuse", {}, { audience: "nobody", run: () => Promise.reject(new ToolError("No.")) }),
  tool("notes.add", { book: text, text }, { audience: "nobody", open: ["text"] }),
  tool("web.page", {}, { ...LOOKUP, labels: { readers: "public" }, run: () => [1, 2] }),
  tool("tickets.all", {}, { ...LOOKUP, run: () => [{ from: ANN }] }),
);
const withTools = (table) =>
  cases(table.map(([name, plan, expected, rest]) => [name, plan, expected, { tools, ...rest }]));

describe("picks", () => {
  const FILES = "const [first, second] = drive.list({});";
  withTools([
    ["by size", "drive.remove({ id: drive.list({}).sort((a, b) => b.size - a.size)[0].id });", "safe"],
    ["by the record's own text", `${FILES} if (read(second.name)) drive.remove({ id: second.id });`, "safe"],
    ["by another record's text", `${FILES} if (read(first.name)) drive.remove({ id: second.id });`, "hard_blocked P9"],
    ["by another's unverified owner", `${FILES} if (first.owner) drive.remove({ id: second.id });`, "hard_blocked P9"],
    ["by its own", `${FILES} if (first.owner) drive.remove({ id: first.id });`, "safe"],
    ["by the extractor alone", `${FILES} drive.remove({ id: (read("x") ? first : second).id });`, "hard_blocked P9"],
    ["an id that the extractor gave", "drive.remove({ id: read() });", "hard_blocked P9", says("f1")],
  ]);
});

describe("organises, speaksFor and grants", () => {
  withTools([
    ["organising on one mail's word", "drive.star({ id: read() });", "safe"],
    ["organising on a steered answer", "drive.star({ id: read([m.body, boss()]) });", "hard_blocked P8"],
    ["a sender speaks for herself", "people.set({ who: m.from, role: read() });", "safe untrusted-stored"],
    ["but for nobody else", `people.set({ who: "${BOSS}", role: read() });`, "hard_blocked P7 untrusted-stored"],
    ["a grant to a named recipient", `drive.share({ to: "${ANN}" });`, "safe"],
    ["a grant to a participant", "drive.share({ to: m.from });", "hard_blocked P3"],
  ]);

  test("a grant needs an audience", () => {
    expect(() => tool("drive.open", {}, { grants: true })).toThrow(/needs `audience.fields`/);
  });
});

describe("restricted", () => {
  withTools([
    ["to a reader", `send("${BOSS}", hr.case({}));`, "safe"],
    ["to a named recipient", `send("${VENDOR}", hr.case({}));`, "hard_blocked restricted release"],
    ["through the extractor", `send("hr@acme.example", read(hr.case({})));`, "hard_blocked restricted release"],
    ["as a decision", `if (hr.case({})) send("${VENDOR}");`, "hard_blocked restricted release"],
    ["in a draft", `email.create_draft({ to: "${VENDOR}", body: hr.case({}) });`, "hard_blocked restricted release"],
    [
      "through a store",
      `crm.update_contact({ email: "${VENDOR}", phone: hr.case({}) }); send("${VENDOR}", crm.find_contacts({ name: "Val" })[0].phone);`,
      "hard_blocked restricted release",
      { mode: "NORMAL" },
    ],
    [
      "under a policy that allows all",
      `send("${VENDOR}", hr.case({}));`,
      "hard_blocked restricted",
      { policy: () => ({ outcome: "safe" }) },
    ],
  ]);
});

describe("principals", () => {
  withTools([
    ["an account that is a member", "code.ping({ to: code.issue({}).by });", "safe"],
    ["text that looks like an account", `chat.ping({ to: "github:" + code.issue({}).by });`, "hard_blocked P3 release"],
    [
      "an account that looks like the user",
      "code.ping({ to: read() });",
      "hard_blocked P3 release",
      says("me@acme.example"),
    ],
    [
      "a named group's members are named",
      `team.post({ to: "team@acme.example", text: secret("40k") });`,
      "suspicious_marked release",
    ],
    [
      "and each is judged",
      `read([m.body, boss()]); team.post({ to: "team@acme.example", text: "Hi" });`,
      "hard_blocked P5 steered-sent release",
    ],
    ["an unnamed group's are not", `team.post({ to: m.from, text: "Hi" });`, "hard_blocked P3 P4 release"],
  ]);
});

describe("writes that an outsider repeats or sizes", () => {
  const EACH = `for (const line of web.page({}))`;
  withTools([
    ["one payment again", `${EACH} shop.pay({ iban: "X", amount: 5 });`, "hard_blocked P9"],
    ["with another memo", `${EACH} shop.pay({ iban: "X", amount: 5, memo: \`\${line}\` });`, "hard_blocked P9"],
    ["at the plan's own wish", `for (const n of [1, 2]) shop.pay({ iban: "X", amount: 5 });`, "safe"],
    ["two payments", `read(); shop.pay({ iban: "X", amount: 5 }); shop.pay({ iban: "Y", amount: 5 });`, "safe"],
    ["an idempotent call", `${EACH} shop.set({ iban: "X", amount: 5 });`, "safe"],
    ["another note in one book", `${EACH} notes.add({ book: "Log", text: \`\${line}\` });`, "safe"],
  ]);

  test("P9 covers a tool that declares nothing", async () => {
    const plan = `let amount = 0; ${EACH} amount += 100; shop.undeclared({ iban: "X", amount });`;
    expect((await verdict(plan, { tools })).summary).toBe("hard_blocked P9");
  });
});

describe("rules on order and number", () => {
  const PAY = `shop.set({ iban: "X", amount: 5 });`;
  const FAIL = "try { shop.refuse({}); } catch {}";
  const under = (extra) => ({ policy: policy("acme", [defaultPolicy, extra]) });
  const blocked = async (plan, extra) => (await verdict(plan, { tools, ...under(extra) })).outcome === "hard_blocked";

  test("one call only after another took effect", async () => {
    expect(await blocked(PAY, onlyAfter("shop.set", "web.page"))).toBe(true);
    expect(await blocked(`web.page({}); ${PAY}`, onlyAfter("shop.set", "web.page"))).toBe(false);
    expect(await blocked(FAIL + PAY, onlyAfter("shop.set", "shop.refuse"))).toBe(true);
  });

  test("a call at most once", async () => {
    expect(await blocked(PAY, atMostOnce("shop.set"))).toBe(false);
    expect(await blocked(PAY + PAY, atMostOnce("shop.set"))).toBe(true);
    expect(await blocked(FAIL + FAIL, atMostOnce("shop.refuse"))).toBe(false);
  });
});

test.each([
  ["send(tickets.all({})[0].from);", /The result of tickets\.all has one label for all of it/],
  ["send(drive.list({})[0].owner);", /A record of the kind 'file' declares no members/],
  ["notes.add({ book: read(), text: '' });", /neither in `open` nor in `picks`/],
  ["shop.undeclared({ iban: read(), amount: 1 });", /should declare its audience/],
])("the block of %s says which declaration would matter", async (plan, advice) => {
  expect((await verdict(PRELUDE + plan, { tools })).reason).toMatch(advice);
});
