/** What a list of restricted records, or the lack of one, tells of them. */
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { member, record, ToolError, trusted } from "../../src/tools/index.ts";
import { cases } from "./cases.ts";
import { ANN, BOSS, run, tool, toolsOf, VENDOR } from "./world.ts";

const LEAD = "lead@acme.example";
const Case = record(
  "case",
  { id: trusted(z.string()), about: member(trusted(z.email())), text: trusted(z.string()) },
  { readers: [BOSS], restricted: true },
);
const CASES = [
  { id: "1", about: ANN, text: "Sick" },
  { id: "2", about: LEAD, text: "Late" },
];
const reading = (name, result, run, rest = {}) =>
  tool(name, {}, { effect: "read", audience: "nobody", lookup: true, result, run, ...rest });
const closed = { trusted: true, readers: [BOSS], restricted: true };

const tools = toolsOf(
  reading("hr.all", trusted(z.array(Case)), () => CASES),
  reading("hr.none", trusted(z.array(Case)), () => []),
  reading("hr.missing", Case.nullable(), () => null),
  reading("hr.fails", Case, () => Promise.reject(new ToolError("No such case."))),
  reading("hr.ranked", z.object({ hits: trusted(z.array(z.object({ score: z.number(), hit: Case }))) }), () => ({
    hits: CASES.map((hit) => ({ score: 1, hit })),
  })),
  reading("hr.byName", z.any(), () => ({ ann: "Sick" }), { labels: { trusted: true, fields: { ann: closed } } }),
  reading("hr.person", z.any(), () => ({ name: "Ann", notes: ["Sick"] }), {
    labels: { trusted: true, parts: [{ fields: ["notes"], ...closed }] },
  }),
  reading("hr.queue", z.any(), () => ["Ann"], { labels: { trusted: true, shape: closed } }),
  reading("hr.found", z.any(), () => ({ name: "Ann" }), { labels: { trusted: true, presence: closed } }),
  reading("hr.lost", z.any(), () => null, { labels: { trusted: true, presence: closed } }),
  reading("hr.noQueue", z.any(), () => ({ queue: null }), {
    labels: { trusted: true, fields: { queue: { trusted: true, shape: closed } } },
  }),
  reading("hr.gone", z.any(), () => Promise.reject(new ToolError("None.")), { labels: { presence: closed } }),
  reading("hr.well", z.any(), () => ({ name: "Ann" }), {
    labels: { trusted: true, parts: [{ fields: ["notes"], ...closed }] },
  }),
  reading("drive.all", z.any(), () => ["Menu", "Pay"], {
    labels: { trusted: true, items: [{ trusted: true }, closed] },
  }),
);
const withTools = (table) =>
  cases(table.map(([name, plan, expected, rest]) => [name, plan, expected, { tools, ...rest }]));
const BLOCKED = "hard_blocked restricted release";

describe("for someone who may read none of them", () => {
  withTools(
    [
      ["the length", "String(hr.all({}).length)"],
      ["a decision on the length", `hr.all({}).length > 1 ? "Many" : "Few"`],
      ["a count that the plan keeps", "`${hr.all({}).reduce((n) => n + 1, 0)}`"],
      ["an empty list", "String(hr.none({}).length)"],
      ["a null", `hr.missing({}) ? "One" : "None"`],
      ["a failure", `(() => { try { hr.fails({}); } catch { return "None"; } })()`],
      ["the length of a list that wraps them", "String(hr.ranked({}).hits.length)"],
      ["a part that is restricted by itself", "hr.person({}).notes[0]"],
      ["a record with such a part", "JSON.stringify(hr.person({}))"],
      ["a shape that is", "String(hr.queue({}).length)"],
      ["a presence that is", `hr.found({}) ? "One" : "None"`],
      ["a null in place of that presence", `hr.lost({}) ? "One" : "None"`],
      ["a null in place of that shape", `hr.noQueue({}).queue ? "One" : "None"`],
      ["a failure in place of that presence", `(() => { try { hr.gone({}); } catch { return "None"; } })()`],
      ["keys that are data", "String(Object.keys(hr.byName({})).length)"],
      ["the length of a list with one among others", "String(drive.all({}).length)"],
    ].map(([name, body]) => [name, `send("${VENDOR}", ${body});`, BLOCKED]),
  );
});

describe("for their readers", () => {
  withTools([
    ["the length, to a reader of all", `send("${BOSS}", String(hr.all({}).length));`, "safe release"],
    ["the length, to a reader of one", `send("${LEAD}", String(hr.all({}).length));`, BLOCKED],
    [
      "the same through a store",
      `crm.update_contact({ email: "${BOSS}", phone: String(hr.all({}).length) });
       send("${LEAD}", crm.find_contacts({ name: "Boss" })[0].phone);`,
      BLOCKED,
      { mode: "NORMAL" },
    ],
    ["a null, to a fixed reader", `send("${BOSS}", hr.missing({}) ? "One" : "None");`, "safe"],
    ["a null in place of a presence", `send("${BOSS}", hr.lost({}) ? "One" : "None");`, "safe"],
    ["a record that is picked from the list", `send("${LEAD}", hr.all({})[1].text);`, "safe release"],
    ["each record", "for (const each of hr.all({})) send(each.about, each.text);", "safe release", { mode: "NORMAL" }],
    ["a record beside a restricted one", `send("${VENDOR}", drive.all({})[0]);`, "suspicious_marked release"],
  ]);
});

test("an object's keys may not tell whether it holds one", () => {
  expect(() => reading("hr.file", z.object({ open: Case.optional() }), () => ({}))).toThrow(/`nullable`/);
  expect(() => reading("hr.file", z.object({ open: Case.nullable() }), () => ({}))).not.toThrow();
});

test("nor whether it holds a restricted part", async () => {
  const { status, fault } = await run("print(Object.keys(hr.well({})));", { tools });
  expect(status).toBe("failed");
  expect(String(fault)).toMatch(/Give a null/);
});
