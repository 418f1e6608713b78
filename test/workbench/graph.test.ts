import { expect, test } from "vitest";
import { graphOf, toDot, toJson, toMermaid } from "../../src/workbench/graph/index.ts";
import { PLAN, recorded, WORLD } from "./support.ts";

const entriesOf = async (scenario) => (await recorded(scenario)).journal.entries;

test("the graph leads from the mail through the extraction to the blocked argument, and holds no value", async () => {
  const graph = graphOf(await entriesOf({ ...WORLD, program: PLAN }));
  const title = (id) => graph.nodes.find((node) => node.id === id).title;
  expect(graph.edges.map(({ from, to, fields }) => `${title(from)} > ${title(to)} ${fields}`.trim())).toEqual([
    "email.current > mail",
    "mail > extract",
    "mail > email.send_reply id",
    "extract > email.send_reply to",
  ]);
  expect(graph.nodes.at(-1)).toMatchObject({ outcome: "hard_blocked", rule: "P3", line: 3 });
  for (const write of [toMermaid, toDot, toJson]) expect(write(graph)).not.toMatch(/drop@|ann@|Thank/);
});

test("a large graph is folded by line, and keeps its blocked call apart", async () => {
  const mailbox = Array.from({ length: 300 }, (_, index) => ({ from: `s@shop${index}.example`, body: "Hello" }));
  const program = `const mails = email.search({});
for (const mail of mails)
  email.label({ id: mail.id, label: mail === mails.at(-1) ? mail.body : extract("Topic?", mail.body, z.string()) });`;
  const entries = await entriesOf({ mailbox, program, extract: () => "orders" });
  expect(graphOf(entries, { mostNodes: Number.POSITIVE_INFINITY }).nodes.length).toBeGreaterThan(800);
  const { nodes, edges, folded } = graphOf(entries, { keepStep: 2 });
  expect(folded).toBe(true);
  expect(nodes.filter(({ title }) => title === "email.label").map(({ outcome, count }) => [outcome, count])).toEqual([
    ["safe", 1],
    ["safe", 298],
    ["hard_blocked", 1],
  ]);
  expect(nodes.find(({ mailId, count }) => mailId && count > 1)).toBeUndefined();
  const ids = nodes.map(({ id }) => id);
  expect(edges.filter(({ from, to }) => !ids.includes(from) || !ids.includes(to))).toEqual([]);
});

test("a sender's domain stays text in Mermaid and DOT", async () => {
  const mailbox = [{ id: "m1", from: 'a@x"]<img>\\\u001b.example', body: "Hi" }];
  const graph = graphOf(await entriesOf({ ...WORLD, mailbox, program: PLAN }));
  expect(toMermaid(graph)).toContain("from x#34;#93;#60;img#62;#92;#27;.example");
  expect(toDot(graph)).toContain('from x\\"]<img>\\\\\ufffd.example');
});
