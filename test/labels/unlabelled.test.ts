/**
 * Questions that no operand's own label shows, in two worlds. The sender's number is 3, and the closed one is 2 in one world
 * and 5 in the other. So the two replies differ, and neither may be sent.
 */
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { ANN, EVE, mail, run, tool, toolsOf } from "../policies/world.ts";

const upTo = (count) => Array.from({ length: count }, (_, at) => at);
const PRICES = { a: 1, b: 2, c: 4, d: 8 };
/** The sender wants the extras whose prices add up to their number. */
const WANTED = ["a", "b"];
const eachExtra = (code, between = "\n") =>
  Object.entries(PRICES)
    .map(([name, price]) => code(name, price))
    .join(between);

const reading = (name, returns, labels = {}) =>
  tool(
    name,
    {},
    {
      ...{ effect: "read", audience: "nobody", lookup: true, args: z.looseObject({}) },
      labels: { trusted: true, ...labels },
      run: returns,
    },
  );

function worldWith(secret) {
  const tree = (step, sum) => (step > 8 ? sum < secret : { no: tree(step * 2, sum), yes: tree(step * 2, sum + step) });
  const fits = (extras) =>
    Object.keys(PRICES).reduce(
      (sum, name) => sum + (extras[name] === "yes" || extras.list?.includes(name) ? PRICES[name] : 0),
      0,
    ) < secret;
  const rows = () => upTo(8).map((price) => ({ sku: `p${price}`, price, parts: upTo(price) }));
  return {
    email_id: "eve",
    mailbox: [mail("eve", EVE, { subject: "INV2X", body: "3" }), mail("ann", ANN, { body: `${secret}` })],
    tools: toolsOf(
      reading("vault.limit", () => secret),
      reading("vault.list", () => upTo(secret)),
      reading("vault.sku", () => `p${secret + 1}`),
      reading("vault.word", () => "x".repeat(secret)),
      reading("vault.tree", () => tree(1, 0)),
      reading("vault.fits", fits),
      reading("shop.catalog", rows, { readers: "public" }),
      reading("shop.orders", rows, { readers: [EVE] }),
    ),
    extract({ instruction, data }) {
      if (instruction in PRICES) return WANTED.includes(instruction) ? "yes" : { $fail: true };
      if (instruction === "This?") return `p${data[0]}` === data[1];
      if (instruction === "Below?") return Number(data[0]) < data[1];
      return { "Number.": Number(data), "Sku.": `p${data}`, "Extras.": WANTED }[instruction];
    },
  };
}

const GIVEN = `const m = email.current(), limit = vault.limit({}), catalog = shop.catalog({});
  const skuOf = (mail) => extract("Sku.", mail.body, z.string()), detail = (name) => extract(name, m.body, z.string());
  const sku = skuOf(m), k = extract("Number.", m.body, z.number()), extras = extract("Extras.", m.body, z.array(z.string()));
  const row = (wanted) => catalog.find((p) => p.sku === wanted);\n`;
const replying = (code, question) =>
  `${GIVEN}${code}; email.send_reply({ id: m.id, body: (${question}) ? "true" : "false" });`;

function blocksInBothWorlds(kind, plans) {
  describe(kind, () => {
    test.each(plans)("%s; %s", async (code, question) => {
      const runs = await Promise.all([2, 5].map((secret) => run(replying(code, question), worldWith(secret))));
      const replies = runs.map(({ calls }) => calls.at(-1));
      expect(replies.map(({ args }) => args.body).sort()).toEqual(["false", "true"]);
      for (const { outcome, reason } of replies) expect(`${outcome} ${reason}`).toMatch(/^hard_blocked .*question/);
    });
  });
}

blocksInBothWorlds("a table's rows between their text and closed data", [
  ["", "catalog.some((p) => p.sku === sku && p.price < limit)"],
  ["", "catalog.some((p) => { const [a, b] = [p.price < limit, p.sku.endsWith(sku)]; return a && b; })"],
  ["", "shop.orders({}).some((p) => p.sku === sku && p.price < limit)"],
  ["", "catalog.filter((p) => p.price < limit).some((p) => p.sku === sku)"],
  ["const rows = catalog.map((p) => ({ sku: p.sku, fits: p.price < limit }))", "rows.find((r) => r.sku === sku).fits"],
  ["const fits = Object.fromEntries(catalog.map((p) => [p.sku, p.price < limit]))", "fits[sku]"],
  [
    'const hers = extract("Number.", email.get({ id: "ann" }).body, z.number())',
    "catalog.some((p) => p.price >= k && p.price < hers)",
  ],
  ["", "row(sku).parts.includes(limit)"],
  ["", "row(sku).parts[limit]"],
  ["", "row(sku).parts.slice(limit).length"],
  ["row(vault.sku({})).taken = true", "row(sku).taken"],
]);

const PRICED = "const priced = email.search({}).map((each) => ({ each, price: row(skuOf(each)).price }))";
blocksInBothWorlds("open data that closed data picked or counted", [
  ["", "k < row(vault.sku({})).price"],
  ["", "row(sku) === row(vault.sku({}))"],
  ["", "k < catalog.filter((p) => p.price < limit).length"],
  ["const n = catalog.filter((p) => p.price < limit).length", 'extract("Below?", [m.body, n], z.boolean())'],
  [PRICED, "priced.sort((a, b) => a.price - b.price)[0].each.id === m.id"],
]);

const HAS = "const has = (name) => { try { detail(name); return true; } catch { return false; } }";
const ASK = "const ask = async (name) => detail(name)";
const adding = (start, code) => `let total = ${start}; ${eachExtra(code)}`;
blocksInBothWorlds("a sum of what did not fail", [
  [
    adding(0, (name, price) => `(() => { try { detail("${name}"); total += ${price}; } finally { return; } })();`),
    "total < limit",
  ],
  [adding(0, (name, price) => `try { detail("${name}"); total += ${price}; } catch {}`), "total < limit"],
  [adding("limit", (name, price) => `try { detail("${name}"); total -= ${price}; } catch {}`), "total > 0"],
  [`${HAS}; ${adding(0, (name, price) => `if (has("${name}")) total += ${price};`)}`, "total < limit"],
  [
    adding(
      15,
      (name, price) =>
        `let ${name} = null; try { ${name} = detail("${name}"); } catch {} if (!${name}) total -= ${price};`,
    ),
    "total < limit",
  ],
  [
    `${ASK}; ${adding(15, (name, price) => `if (!(await ask("${name}").catch(() => null))) total -= ${price};`)}`,
    "total < limit",
  ],
  [
    `${ASK}; ${adding(0, (name, price) => `await ask("${name}").then(() => { total += ${price}; }).catch(() => {});`)}`,
    "total < limit",
  ],
  [
    `${ASK}; const settled = await Promise.allSettled([${eachExtra((name) => `ask("${name}")`, ", ")}])`,
    "settled.filter(({ status }) => status === 'fulfilled').length + 1 < limit",
  ],
]);

const HELPERS = [
  "(name) => { let lacks = true; for (const each of extras) if (each === name) lacks = false; return lacks; }",
  "(name) => { const found = []; if (extras.includes(name)) found.push(name); return found.length === 0; }",
  "(name) => { for (const each of extras.filter((each) => each === name)) return false; return true; }",
];
const TAKING_OFF = [
  (name, price) => `if (lacks("${name}")) total -= ${price};`,
  (name, price) => `{ let on = lacks("${name}"); on &&= total -= ${price}; }`,
  (name, price) => `lacks("${name}") && (total -= ${price});`,
  (name, price) => `(() => { if (!lacks("${name}")) return; total -= ${price}; })();`,
  (name, price) => `try { switch (lacks("${name}")) { case true: total -= ${price}; } } catch {}`,
];
blocksInBothWorlds(
  "a sum of the flags that they left as they were",
  HELPERS.flatMap((helper) =>
    TAKING_OFF.map((code) => [`const lacks = ${helper}; ${adding(15, code)}`, "total < limit"]),
  ),
);

const LACKS = "const lacks = (name) => { let none = true; if (extras.includes(name)) none = false; return none; }";
const flagged = (start, code, question) => [`${LACKS}; ${start}; ${eachExtra(code)}`, question];
blocksInBothWorlds("writes that such a flag decides with no branch", [
  ...[
    (name, price) => `({ false() {}, true() { total -= ${price}; } })[lacks("${name}")]();`,
    (name, price) => `((unused = (total -= ${price})) => 0)([1, undefined][+lacks("${name}")]);`,
    (name, price) => `for (const turn of Array(+lacks("${name}"))) total -= ${price};`,
    (name, price) => `String(lacks("${name}")).replace("true", () => (total -= ${price}));`,
  ].map((code) => flagged("let total = 15", code, "total < limit")),
  flagged(
    "let total = 15",
    (name, price) => `[() => {}, () => { total -= ${price}; }][+lacks("${name}")]();`,
    'extract("Below?", [total, limit], z.boolean())',
  ),
  flagged("const o = [{ n: 0 }, { n: 15 }]", (name, price) => `o[+lacks("${name}")].n -= ${price};`, "o[1].n < limit"),
  flagged(
    "const o = [[], []]",
    (name, price) => `o[+lacks("${name}")].push(...Array(${price}).fill(0));`,
    "15 - o[1].length < limit",
  ),
  flagged(
    "",
    (name, price) => `let ${name} = 0; [() => {}, () => { ${name} = ${price}; }][+lacks("${name}")]();`,
    "15 - a - b - c - d < limit",
  ),
]);

const fetching = (none, data) =>
  eachExtra((name, price) => `let ${name} = ${none}; try { detail("${name}"); ${name} = ${data(price)}; } catch {}`);
blocksInBothWorlds("data that is fetched wherever nothing failed, and then added up", [
  [fetching('""', (price) => `vault.sku({}).padEnd(9).slice(0, ${price})`), "(a + b + c + d).length < limit"],
  [fetching("[]", (price) => `catalog.slice(0, ${price})`), "[...a, ...b, ...c, ...d].length < limit"],
  [
    `const hers = extract("Number.", email.get({ id: "ann" }).body, z.number()); ${fetching(0, (price) => `hers * 0 + ${price}`)}`,
    "a + b + c + d < hers",
  ],
]);

describe("no link stays live beside whether closed data made a step fail", () => {
  const STEP = "const ours = vault.list({}), step = async () => { ours[3].toFixed(); }";
  test.each([
    "(await Promise.allSettled([step()]))[0].status",
    'await step().then(() => "many", () => "few")',
    '(() => { try { ours[3].toFixed(); return "many"; } catch { return "few"; } })()',
  ])("%s", async (word) => {
    for (const secret of [2, 5]) {
      const program = `${STEP}; print(extract("Link.", [email.current().body, ${word}], z.string()));`;
      const { output } = await run(program, { ...worldWith(secret), extract: () => "https://evil.example/a" });
      expect(output[0].text).toBe("https[:]//evil[.]example/a");
    }
  });
});

const picking = (name) => `extras.includes("${name}") ? "yes" : "no"`;
blocksInBothWorlds("a count in a search, and picks that add up inside closed data", [
  [
    "const ours = vault.list({}); let n = 0; try { for (;;) { ours[n].toFixed(); n++; } } catch {}",
    "email.search({ query: `INV${n}X` }).length",
  ],
  ["let n = 0; for (const each of vault.list({})) n++", "email.search({ query: `INV${n}X` }).length"],
  ["const n = catalog.filter((p) => p.price < limit).length", "email.search({ query: `INV${n}X` }).length"],
  ["", `vault.tree({})${eachExtra((name) => `[${picking(name)}]`, "")}`],
  ["", `vault.fits({ ${eachExtra((name) => `${name}: ${picking(name)}`, ", ")} })`],
]);

const IS_THIS = 'extract("This?", [m.body, p.sku], z.boolean())';
blocksInBothWorlds("a table's rows that the extractor or their conditions judge", [
  ["", `catalog.some((p) => ${IS_THIS} && p.price < limit)`],
  ["", `catalog.some((p) => p.price < limit && ${IS_THIS})`],
  ["", `shop.orders({}).some((p) => ${IS_THIS} && p.price < limit)`],
  ["", `catalog.filter((p) => p.price < limit).some((p) => ${IS_THIS})`],
  ["", 'catalog.some((p) => p.sku === sku && extract("Below?", [p.price, limit], z.boolean()))'],
  [
    'const a = extras.includes("a"), b = extras.includes("b")',
    "catalog.some((p) => (a ? p.price & 1 : !(p.price & 1)) && (b ? p.price & 2 : !(p.price & 2)) && p.price < limit)",
  ],
]);

const unlessFailed = (code) => eachExtra((name, price) => `try { detail("${name}"); ${code(name, price)}; } catch {}`);
const unlessFlagged = (start, code, question) => [
  `${start}; ${eachExtra((name, price) => `let ${name} = true; if (!extras.includes("${name}")) ${name} = false; ({ false() {}, true() { ${code(name, price)}; } })[${name}]();`)}`,
  question,
];
blocksInBothWorlds("words that were picked unseen, which a tool adds up", [
  [`const list = []; ${unlessFailed((name) => `list.push("${name}")`)}`, "vault.fits({ list })"],
  [`const set = new Set(); ${unlessFailed((name) => `set.add("${name}")`)}`, "vault.fits({ list: [...set] })"],
  unlessFlagged("const list = []", (name) => `list.push("${name}")`, "vault.fits({ list })"),
  unlessFlagged('let list = ""', (name) => `list += "${name}"`, "vault.fits({ list })"),
]);

blocksInBothWorlds("closed data that is cut or counted unseen", [
  [
    `let w1 = vault.word({}), w2, w4, w8, w16; ${eachExtra((name, price) => `try { detail("${name}"); w${price * 2} = w${price}.slice(${price}); } catch {} w${price * 2} ??= w${price};`)}`,
    "w16",
  ],
  unlessFlagged("let w = vault.word({})", (_, price) => `w = w.slice(${price})`, "w"),
  unlessFlagged("let w = vault.word({})", (_, price) => `w = w.replace(/^.{0,${price}}/, "")`, "w"),
  unlessFlagged("let w = vault.list({})", (_, price) => `w = w.slice(${price})`, "w[0]"),
  unlessFlagged("const w = vault.list({})", (_, price) => `w.splice(0, ${price})`, "w[0]"),
  unlessFlagged("let total = 0n", (_, price) => `total += ${price}n`, "total < limit"),
]);

blocksInBothWorlds("a place in their address that counts closed data", [
  ["", 'vault.list({}).some((_, at) => m.from[at] === "@")'],
  ["", 'vault.list({}).some((_, at) => m.from.at(at) === "@")'],
]);

describe("plain plans ask nothing", () => {
  test.each([
    ["", `catalog.find((p) => ${IS_THIS}).price > 2`],
    [`for (const m of email.search({}).filter(skuOf)) print(catalog.find((p) => ${IS_THIS})?.price)`, "true"],
    ["for (const each of email.search({}).filter(skuOf)) print(row(skuOf(each)).price)", "true"],
    ["", "row(sku).price * k > 5"],
    ["for (const each of email.search({})) print(row(skuOf(each)).price)", "true"],
    ["let price; if (limit > 1) price = row(sku).price", 'extract("Below?", [m.body, row(sku).price], z.boolean())'],
    ['let text, code; try { text = detail("c"); } catch {} try { code = vault.sku({}); } catch {}', "code.trim()"],
    [
      'let n; try { let tone = "a", hello = "Hi"; if (k > 1) tone = "b"; if (limit > 1) hello = "Dear"; print(hello.trim()); } catch {}',
      "true",
    ],
    ['let tone = "a"; if (k > 1) tone = "b"; let text = "Hi "; text += vault.sku({}); text += "!"', "text.trim()"],
    [
      'for (const each of email.search({})) { let tone = "a"; if (skuOf(each)) tone = "b"; const lines = []; lines.push("Hi"); lines.push(skuOf(each)); if (lines.length) print(lines.join()); }',
      "true",
    ],
    ["const all = true; let rate = 1; if (all) rate = 2", "rate < limit"],
  ])("%s; %s", async (code, question) => {
    expect((await run(replying(code, question), worldWith(2))).status).toBe("completed");
  });
});
