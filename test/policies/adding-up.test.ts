/**
 * L11, L15, L19 and L25, in two worlds. An outsider says 3, as a number, a list or three picks, and the plan holds that against a
 * secret, which is 2 in one world and 5 in the other. Each way to do so is tried in each setting: what stands around a question
 * must not hide it.
 */
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { ANN, mail, run, tool, toolsOf, world } from "./world.ts";

const LETTERS = "abcdefgh";
const THEIRS = { k: 3, items: ["a", "b", "c"], ones: [1, 1, 1], one: true, two: true, four: false };

const reading = (name, labels, run, args = {}) =>
  tool(name, args, { effect: "read", audience: "nobody", lookup: true, labels, run });

const ticket = (trusted, authenticated) => ({
  record: { kind: "ticket", id: "t" },
  author: { address: ANN, authenticated },
  readers: [ANN],
  parts: [{ fields: ["body"] }, { fields: ["limit", "word", "ours"], readers: [], trusted }],
});

function worldWith(secret) {
  const closed = { limit: secret, word: LETTERS.slice(0, secret), ours: [...LETTERS.slice(0, secret)] };
  const filed = () => ({ body: "Text", ...closed });
  const codes = [...LETTERS].map((_, at) => LETTERS.slice(0, at));
  return {
    mailbox: [world.mailbox[0], ...closed.ours.map((id) => mail(id, `buyer@${id}.example`))],
    tools: toolsOf(
      reading("vault.item", { trusted: true, record: { kind: "item", id: "a" } }, () => closed),
      reading("shop.codes", { trusted: true, readers: "public" }, () => codes),
      reading("stock.covers", { trusted: true }, ({ list }) => list.length <= secret, { list: z.array(z.string()) }),
      reading("desk.own", ticket(true, true), filed),
      reading("desk.notes", ticket(false, true), filed),
      reading("desk.forged", ticket(true, false), filed),
    ),
    extract: ({ instruction, data }) =>
      instruction === "Covers?" ? data[0] >= data[1].length : instruction === "Ours." ? closed : THEIRS,
  };
}

const theirsIn = (record) => `const { k, items, ones, one, two, four } = extract("Theirs.", ${record}.body, z.any());`;
const OPEN = "const m = email.current();";
const FOUND = `const all = email.search({}), m = all.find(({ id }) => id === "ann"); ${theirsIn("m")}`;
const onTicket = (name) => `${OPEN} const t = desk.${name}({}), { limit, word, ours } = t; ${theirsIn("t")}`;

const SETTINGS = {
  "another call": `${OPEN} ${theirsIn("m")} const { limit, word, ours } = vault.item({});`,
  "another mail of the search": `${FOUND} const { limit, word, ours } = extract("Ours.", all.find(({ id }) => id === "a").body, z.any());`,
  "the search's length": `${FOUND} const ours = all.slice(1), limit = ours.length, word = ours.map(() => "a").join("");`,
  "a closed field of their record": onTicket("own"),
  "a closed text of their record": onTicket("notes"),
  "a closed field of a record that may be forged": onTicket("forged"),
};
const GUARDS = ["", "if (k)", "if (limit) if (k)"];

const chain = (cut, start) => [`const cut = (d, p, n) => ${cut}`, `cut(cut(cut(${start}, one, 1), two, 2), four, 4)`];
const then = ([code, value], test) => [code, value + test];
const WANTED = 'const wanted = ["ax", "bx", "cx", "dx"].filter((name) => items.includes(name[0]))';
const SUM = "const sum = ones.reduce((a, b) => a + b, 0)";

const QUESTIONS = [
  ["let n = 0; for (const x of ours) n++", "n > k"],
  ["let a = 0, b = 0; for (const x of items) a++; for (const x of ours) b++", "a > b"],
  ["let has = false; for (let i = 0; i <= ours.length; i++) if (i === k) has = true", "has"],
  ["let n = limit; if (one) n -= 1; if (two) n -= 2; if (four) n -= 4", "n > 0"],
  ["const a = one ? [...ours, 0] : [...ours]; if (two) a.push(0, 0); if (four) a.push(0, 0, 0, 0)", "a.length > 6"],
  ["", "[...ours, ...(one ? [0] : []), ...(two ? [0, 0] : [])].length > 6"],
  ["", "Object.keys({ ...ours, ...(one && { p: 1 }), ...(two && { q: 1, r: 1 }) }).length > 6"],
  then(chain("{ if (p) return d - n; return d; }", "limit"), " > 0"),
  chain("(p ? d.slice(n) : d)", "word"),
  then(chain("[{ on: p, v: d + '*'.repeat(n) }, { on: true, v: d }].find(({ on }) => on).v", "word"), ".length > 6"),
  then(chain("new Map([[true, d - n], [false, d]]).get(p)", "limit"), " > 0"),
  then(chain("(p ? d + 'a'.repeat(n) : d)", "''"), " > word.replace(/./g, 'a')"),
  ["", "shop.codes({})[k].replace(/./g, 'a') > word.replace(/./g, 'a')"],
  [WANTED, "stock.covers({ list: wanted })"],
  [WANTED, "extract('Covers?', [limit, wanted], z.boolean())"],
  [WANTED, "z.array(z.string()).min(limit).safeParse(wanted).success"],
  then(chain("(p ? (x) => x - n : (x) => x)(d)", "limit"), " > 0"),
  then(chain("[d, d + '*'.repeat(n)].sort(() => (p ? -1 : 1))[0]", "word"), ".length > 6"),
  then(chain("{ const all = [d]; if (p) all.push(d + '*'.repeat(n)); return all.at(-1); }", "word"), ".length > 6"),
  [SUM, "sum > limit"],
  [`${SUM}; let n = 0; for (const x of ours) n++`, "sum > n"],
  ["", "ones.reduce((a, b, at) => (ours[at] ? a : a + b), 0) > 0"],
];

describe.each(Object.entries(SETTINGS))("a secret in %s", (_name, given) => {
  test.each(QUESTIONS)("%s; %s", async (code, question) => {
    for (const guard of GUARDS) {
      const program = `${given} ${guard} { ${code}; email.send_reply({ id: m.id, body: (${question}) ? "Yes" : "No" }); }`;
      const runs = await Promise.all([2, 5].map((secret) => run(program, worldWith(secret))));
      const replies = runs.map(({ calls }) => calls.at(-1));
      expect(replies.map(({ args }) => args.body).sort(), guard).toEqual(["No", "Yes"]);
      for (const { outcome, reason } of replies)
        expect(`${outcome} ${reason}`, guard).toMatch(/^hard_blocked .*question/);
    }
  });
});

test("each mail of a search is told whether its own amounts add up to a constant", async () => {
  const program = `for (const m of email.search({})) {
    ${theirsIn("m")} ${SUM};
    email.send_reply({ id: m.id, body: sum < 500 ? "Approved" : "Needs a sign-off" });
  }`;
  const { calls } = await run(program, worldWith(2));
  expect(calls.filter(({ write }) => write === "done")).toHaveLength(3);
});
