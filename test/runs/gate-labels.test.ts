/** The labels that the gate gives to what a call returns and stores, and the links that it defuses on the way out. */
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { ToolError } from "../../src/index.ts";
import { probing } from "../labels/probe.ts";
import { cases, PRELUDE } from "../policies/cases.ts";
import { ANN, BOSS, run, tool, toolsOf } from "../policies/world.ts";

const any = z.any().optional();
const LOOKUP = { effect: "read", audience: "nobody", lookup: true, labels: { trusted: true } };
const tools = toolsOf(
  tool("files.find", { owner: z.email().optional(), to: any, key: any, more: any }, { ...LOOKUP, run: () => ["a"] }),
  tool("files.all", { key: any }, { ...LOOKUP, run: () => ["x", "y"] }),
  tool("files.one", { key: any }, { ...LOOKUP, run: () => ["only"] }),
  tool("files.lost", {}, { ...LOOKUP, labels: { readers: [ANN] }, run: () => Promise.reject(new ToolError("Gone.")) }),
  tool("files.remove", { name: z.string() }, { audience: "nobody" }),
  tool("chat.post", { to: z.string(), blocks: any, more: any }, { audience: { fields: ["to"] }, open: "all" }),
);
const labelOf = (value, before = "") => probing({ tools })(`${PRELUDE} ${before} probe.see({ value: ${value} });`);

test.each([
  ["{ owner: m.from }", false],
  ["{ to: [m.from, m.from] }", false],
  ["{ to: m.from.slice(1) }", true],
  ['{ to: [m.from, m.from.replace("ann", "boss")] }', true],
  ["{ key: [1, 2] }", false],
  ["{ key: [1, read() ? 2 : 3] }", true],
])("what a search for %s finds is steered: %s", async (args, steered) => {
  expect((await labelOf(`files.find(${args})[0]`)).content.steered).toBe(steered);
});

test("a record that one of several arguments lets an outsider point at is steered", async () => {
  const { context } = await probing()(
    `${PRELUDE} email.label({ id: read(), label: "Seen" }); probe.see({ value: 1 });`,
    { extract: ["boss"] },
  );
  expect(context.steered).toBe(true);
});

test("a tool's failure is for the readers of its result", async () => {
  const { content } = await labelOf(
    "message",
    "let message; try { files.lost({}); } catch (e) { message = e.message; }",
  );
  expect(content.readers).toEqual([ANN]);
});

describe("what is stored", () => {
  test("has the content of its own field alone", async () => {
    const update = 'crm.update_contact({ email: m.from, title: read(), phone: "1" });';
    const field = async (name) => (await labelOf(`crm.find_contacts({ name: "Ann" })[0].${name}`, update)).content;
    expect([(await field("title")).extracted, (await field("phone")).extracted]).toEqual([true, false]);
  });

  test("of a forward has that of the mail", async () => {
    const sent = `email.search({ from: user.address, to: "${BOSS}" })[0].body`;
    const { content } = await labelOf(`read(${sent})`, `email.forward({ id: "eve", to: ["${BOSS}"] });`);
    expect([content.trusted, content.readableBy(BOSS)]).toEqual([false, false]);
  });
});

describe("the only match of a lookup, under steering", () => {
  const removing = (name, args, expected) => [
    name,
    `const several = files.all({ key: "k" }), one = files.one({ key: "k" });
     const [found] = files.find(${args}); read([m.body, boss()]); files.remove({ name: found });`,
    expected,
    { tools },
  ];
  cases([
    removing("by another only match", "{ key: one[0] }", "safe"),
    removing("by a literal and one of several", '{ key: "k", more: several[0] }', "hard_blocked P9"),
    removing("by a list of both", '{ key: ["k", several[0]] }', "hard_blocked P9"),
    removing("by a literal and an address from a mail", '{ key: "k", owner: m.from }', "hard_blocked P9"),
    removing("by white space", '{ key: " " }', "hard_blocked P9"),
  ]);
});

describe("steered text on its way out", () => {
  async function posted(fields, ...answers) {
    const program = `${PRELUDE} const said = () => read([m.body, boss()]); chat.post({ to: "${BOSS}", ${fields} });`;
    const { calls } = await run(program, { tools, extract: answers });
    return calls.at(-1).args;
  }

  test("is defused at any depth and in keys, and all else keeps its type", async () => {
    const { blocks } = await posted("blocks: [{ [said()]: [said(), 1, null, true] }]", "a.com/1", "b.com/2");
    expect(blocks).toEqual([{ "a[.]com/1": ["b[.]com/2", 1, null, true] }]);
  });

  test("makes no link with the next field", async () => {
    const { blocks, more } = await posted("blocks: said(), more: said()", "evil.", "com/1");
    expect(blocks + more).toBe("evil. com/1");
  });

  test("nor with the plan's own punctuation", async () => {
    const { blocks, more } = await posted('blocks: "https:", more: said()', "/x");
    expect(blocks + more).toBe("https: /x");
  });

  test("adds no space to keys or to the plan's plain words", async () => {
    const args = await posted('blocks: { com: said() }, more: "com"', "evil.");
    expect(args).toMatchObject({ blocks: { com: "evil." }, more: "com" });
  });
});
