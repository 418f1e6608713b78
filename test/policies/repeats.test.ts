/** Which two writes P9 takes for the same, once an outsider may have decided how many there are. */
import { z } from "zod";
import { cases } from "./cases.ts";
import { ANN, BOSS, tool, toolsOf, VENDOR } from "./world.ts";

const text = z.string();
const any = z.any().optional();
const tools = toolsOf(
  tool("shop.order", { item: any, memo: any }, { audience: "nobody", open: ["memo"] }),
  tool("bank.pay", { amount: text, memo: text }, { audience: "nobody", open: ["memo"] }),
  tool("shop.cancel", { item: any }, { audience: "nobody" }),
  tool("notes.add", { memo: text }, { audience: "nobody", open: "all" }),
  tool(
    "drive.share",
    { to: z.array(text), file: text, memo: any },
    { audience: { fields: ["to"] }, open: ["memo"], grants: true },
  ),
  tool("gift.send", { to: text, memo: text }, { audience: { fields: ["to"] }, open: "all", grants: true }),
);

const twice = (name, first, second, expected) => [
  name,
  `extract("Read.", web.get({}), z.string()); ${first}; ${second};`,
  expected,
  { tools: { ...tools, "web.get": { effect: "read", readers: "public", returns: "page" } } },
];
const same = (name, first, second = first) => twice(`the same: ${name}`, first, second, "hard_blocked P9");
const other = (name, first, second = first) => twice(`not the same: ${name}`, first, second, "safe");
const order = (item, memo = "") => `shop.order({ item: ${item}, memo: "${memo}" })`;
const share = (to, file, memo = "") => `drive.share({ to: ${JSON.stringify(to)}, file: "${file}", memo: "${memo}" })`;
const gift = (memo) => `gift.send({ to: "${ANN}", memo: "${memo}" })`;

cases([
  same("a call with no amount", order('"desk"')),
  same("nested values, in any order", order('{ a: ["x"], b: null }'), order('{ b: null, a: ["x"] }')),
  same("an amount among other values, with another memo", order('["desk", 2]', "a"), order('["desk", 2]', "b")),
  same("an amount in words", ...["a", "b"].map((memo) => `bank.pay({ amount: "500 dollars", memo: "${memo}" })`)),
  same("a grant with another memo", share([ANN], "f", "a"), share([ANN], "f", "b")),
  same("a grant to a list that overlaps", share([ANN, BOSS], "f"), share([VENDOR, ANN], "f")),
  same("a grant whose fields are all open", gift("a")),
  other("another nested value", order('{ a: ["x"] }'), order('{ a: ["y"] }')),
  other("one more key", order('{ a: "x" }'), order('{ a: "x", b: "x" }')),
  other("null and an object", order("null"), order("{}")),
  other("an object and null", order("{}"), order("null")),
  other("text and its letters", order('"a"'), order('["a"]')),
  other("letters and their text", order('["a"]'), order('"a"')),
  other("another tool", "shop.order({ item: 1 })", "shop.cancel({ item: 1 })"),
  other("a grant of another file", share([ANN], "f"), share([ANN], "g")),
  other("a grant to someone else", share([ANN], "f"), share([BOSS], "f")),
  other("an open grant with other words", gift("a"), gift("b")),
  other("a note, which is open to outsiders anyway", 'notes.add({ memo: "a" })'),
]);

const batch = (name, item, expected) => [
  `a batch: ${name}`,
  `const theirs = extract("Read.", m.body, z.array(z.string())); const pushed = [];
  for (const each of theirs) pushed.push("desk");
  ${item}`,
  expected,
  { tools, extract: () => ["a", "b"] },
];

cases([
  batch("an entry for each of theirs", order('theirs.map(() => ({ sku: "desk", count: 1 }))'), "hard_blocked P9"),
  batch("entries that a loop added, further down", order("{ lines: [pushed] }"), "hard_blocked P9"),
  batch(
    "one payee for each of theirs",
    `drive.share({ to: theirs.map(() => "${ANN}"), file: "f" })`,
    "hard_blocked P9",
  ),
  batch("the plan's own two of a kind", order('["desk", "desk"]'), "safe"),
  batch("different picks", order('theirs.map((each) => (each === "a" ? "desk" : "chair"))'), "safe"),
  batch("an open field", 'shop.order({ item: "desk", memo: pushed })', "safe"),
]);

const pick = (items) => `theirs[0] === "a" ? ${items} : []`;

cases([
  batch(
    "a later list that shares an entry",
    `${order('["desk"]')}; ${order(pick('["lamp", "desk"]'))}`,
    "hard_blocked P9",
  ),
  batch("a later list that shares none", `${order('["desk"]')}; ${order(pick('["lamp"]'))}`, "safe"),
  batch("the plan's own lists that share one", `${order('["desk"]')}; ${order('["lamp", "desk"]')}`, "safe"),
  batch("inner lists that share one", order(pick('[{ a: ["desk"] }, { a: ["lamp", "desk"] }]')), "hard_blocked P9"),
  batch("the same for two rooms", order(pick('[{ in: "x", a: ["desk"] }, { in: "y", a: ["desk"] }]')), "safe"),
  batch(
    "entries told apart by their place",
    `print([0, 1]); ${order('theirs.map((_, at) => ({ sku: "desk", at }))')}`,
    "hard_blocked P9",
  ),
  batch(
    "entries keyed by their place",
    order('Object.fromEntries(theirs.map((_, i) => [i, "desk"]))'),
    "hard_blocked P9",
  ),
]);

const SOURCES = { "a mail": "m.body", "a public page": "web.get({})" };
/** The plan spells out each value that these reach, for some other purpose. */
const counting = (item, expected) =>
  Object.entries(SOURCES).map(([name, source]) => [
    `${item}, from ${name}`,
    `const limits = [1, 2, 10, "EUR 10"], theirs = extract("Read.", ${source}, z.array(z.string())), pushed = [];
    let n = 0;
    for (const each of theirs) { n += 5; pushed.push("desk"); }
    ${order(item)}`,
    expected,
    {
      tools: { ...tools, "web.get": { effect: "read", readers: "public", returns: "page" } },
      extract: () => ["a", "b"],
    },
  ]);

cases([
  ...[
    "n",
    '"EUR " + n',
    "Math.min(n, 100)",
    "pushed.length",
    "[...pushed.keys()].at(-1)",
    "((...all) => all.length)(...pushed)",
    '["a", "b", "c"].filter((each) => theirs.includes(each)).length',
    // No label tells this from a text that their count spelt.
  ].flatMap((item) => counting(item, "hard_blocked P9")),
  ...["10", 'theirs[0] === "a" ? 10 : 2', 'n > 5 ? "large" : "small"', "n > 5 ? 10 : 2"].flatMap((item) =>
    counting(item, "safe"),
  ),
]);
