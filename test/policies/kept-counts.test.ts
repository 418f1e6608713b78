/**
 * L25, in two worlds. Each plan compares the outsider's count, 3, with a private one, which is 2 in one world and 5 in the
 * other. So the two replies differ, and neither may be sent.
 */
import { describe, expect, test } from "vitest";
import { scenarioSession } from "../../src/testing/index.ts";
import { PRELUDE } from "./cases.ts";
import { mail, run, tool, toolsOf, world } from "./world.ts";

const reading = (name, returns, facts = {}) =>
  tool(
    name,
    {},
    { effect: "read", audience: "nobody", lookup: true, labels: { trusted: true, ...facts }, run: () => returns },
  );
const ANSWERS = { "Items.": ["a", "b", "c"], "Number.": 3, "Bits.": { one: true, two: true, four: false } };

function worldWith(secret) {
  const others = Array.from({ length: secret }, (_, at) => mail(`order-${at}`, `buyer@shop${at}.example`));
  return {
    mailbox: [world.mailbox[0], ...others],
    tools: toolsOf(
      reading("vault.limit", secret),
      reading("vault.word", "abcde".slice(0, secret)),
      reading(
        "vault.item",
        { limit: secret, text: "abcde".slice(0, secret), seats: [..."abcde".slice(0, secret)] },
        { record: { kind: "item", id: "a" } },
      ),
      reading(
        "vault.list",
        Array.from({ length: secret }, (_, at) => ({ id: at + 1 })),
      ),
    ),
    extract({ instruction, data }) {
      const answers = { ...ANSWERS, "Stock.": secret, "Seats.": [..."abcde".slice(0, secret)] };
      return instruction === "Many?" ? data[1].length > 3 : (answers[instruction] ?? true);
    },
  };
}

const GIVEN = `const itemsOf = (mail) => extract("Items.", mail.body, z.array(z.string()));
  const yes = (mail) => extract("Yes?", mail.body, z.boolean());
  const range = Array.from({ length: 8 }, (_, at) => at);
  const items = itemsOf(m), k = extract("Number.", m.body, z.number());
  const bits = extract("Bits.", m.body, z.object({ one: z.boolean(), two: z.boolean(), four: z.boolean() }));
  const ours = vault.list({}), limit = vault.limit({}), word = vault.word({});\n`;

function blocksInBothWorlds(kind, plans) {
  describe(kind, () => {
    test.each(plans)("%s; %s", async (code, question) => {
      const program = `${PRELUDE}${GIVEN}${code}; reply((${question}) ? "true" : "false");`;
      const runs = await Promise.all([2, 5].map((secret) => run(program, worldWith(secret))));
      const replies = runs.map(({ calls }) => calls.at(-1));
      expect(replies.map(({ args }) => args.body).sort()).toEqual(["false", "true"]);
      for (const { outcome, reason } of replies) expect(`${outcome} ${reason}`).toMatch(/^hard_blocked .*question/);
    });
  });
}

const COPIED = "const out = []; try { for (const c of 'abcdefgh') { ours[out.length].id; out.push(c); } } catch {}";
blocksInBothWorlds("a count that only an error ends", [
  ["let n = 0; try { for (;;) { items[n].length; n++; } } catch {}", "limit > n"],
  ["let n = 0; try { for (;;) { ours[n].id; n++; } } catch {}", "k > n"],
  ["let n = 0; try { for (;;) { '*'.repeat(k - n); n++; } } catch {}", "Math.min(limit, n) === n"],
  ["const out = []; try { for (const at of range) { items[at].length; out.push(1); } } catch {}", "limit > out.length"],
  ["const out = []; try { for (const at of range) { items[at].length; out.push(1); } } catch {}", "out[limit]"],
  [COPIED, "`${out.length}` < `${k}`"],
  [COPIED, "'*'.repeat(items.length).includes('*'.repeat(out.length))"],
  [COPIED, "z.number().max(items.length).safeParse(out.length).success"],
  [COPIED, "z.number().max(out.length).safeParse(k).success"],
  [COPIED, "extract('Many?', [m.body, out], z.boolean())"],
  [COPIED, "extract('Many?', [m.body, '*'.repeat(out.length)], z.boolean())"],
  [`${COPIED}; const [, , , fourth] = [...items, ...out].slice(3)`, "fourth"],
  [COPIED.replace("ours[out.length].id", "items[out.length].length"), "email.search({ offset: out.length }).length"],
  [
    "let n = 0, found = true; try { for (;;) { items[n].length; n++; } } catch {} try { email.get({ id: `order-${n}` }); } catch { found = false; }",
    "found",
  ],
  ["let n = 0; const up = () => { items[n].length; n++; up(); }; try { up(); } catch {}", "limit > n"],
  ["let n = 0; await (async () => { for (;;) { items[n].length; n++; } })().catch(() => {})", "limit > n"],
]);

const FLAGS = "const flags = range.map(() => ({ on: false }))";
blocksInBothWorlds("a count that is copied through flags which it does not set", [
  [
    `${FLAGS}; items.forEach((_, at) => { flags[at].on = true; }); let n = 8; for (const f of flags) if (!f.on) n--`,
    "limit > n",
  ],
  [`${FLAGS}; flags[k].on = true; let n = 0; for (const f of flags) { if (f.on) break; n++; }`, "limit > n"],
  [`${FLAGS}; for (const at of range) if (at < k) flags[at].on = true`, "flags[limit].on"],
  [`${FLAGS}; const mine = flags[limit]; for (const at of range) if (at < k) flags[at].on = true`, "mine.on"],
  [`${FLAGS}; for (const at of range) if (at < k) flags[at].x = 1`, "JSON.stringify(flags[limit]).includes('x')"],
  [
    "const flags = [{}, {}, {}, {}, {}, {}]; for (const at of range) if (at < k) flags[at].on = true",
    "flags[limit].on",
  ],
  ["const lists = range.map(() => []); for (const at of range) if (at < k) lists[at].push(1)", "lists[limit].length"],
  [
    "const lists = JSON.parse('[[],[],[],[],[],[]]'); for (const at of range) if (at < k) lists[at].push(1)",
    "lists[limit].length",
  ],
  [
    "const cells = range.map(() => { let on = false; return (set) => (set ? (on = true) : on); }); for (const at of range) if (at < k) cells[at](true)",
    "cells[limit]()",
  ],
  [
    "let a = true, b = true, c = true, n = 7; if (bits.one) a = false; if (bits.two) b = false; if (bits.four) c = false; if (a) n -= 1; if (b) n -= 2; if (c) n -= 4",
    "limit > n",
  ],
]);

blocksInBothWorlds("turns that a private test with an early exit ends", [
  ["let t = k; for (const at of range) { if (at >= limit) break; t--; }", "t > 0"],
  ["let t = k; for (let at = 0; ; at++) { if (!ours[at]) break; t--; }", "t > 0"],
  ["let n = 0; while (true) { if (n === limit) break; n++; }", "n > k"],
  ["const down = (t, at) => { if (at >= limit) return t; return down(t - 1, at + 1); }", "down(k, 0) > 0"],
  ["const count = (at) => { if (!ours[at]) return 0; return 1 + count(at + 1); }", "count(0) > k"],
  ["const left = [...items]; for (const at of range) { if (at >= limit) break; left.pop(); }", "left.length"],
  [
    "let t = k; for (const c of 'abcdefgh') { if (!ours['abcdefgh'.indexOf(c)]) break; let own = 0; for (const d of 'ab') { own++; if (d === 'b') t--; } }",
    "t > 0",
  ],
  ["let t = k; range.some((at) => { if (at >= limit) return true; t--; })", "t > 0"],
]);

blocksInBothWorlds("a private value that a chain of picks adjusts", [
  ["const a = bits.one ? limit - 1 : limit, b = bits.two ? a - 2 : a, c = bits.four ? b - 4 : b", "c > 0"],
  [
    "const less = (n, by, wanted) => { if (wanted) return n - by; return n; }",
    "less(less(limit, 1, bits.one), 2, bits.two) > 0",
  ],
  ["const a = [limit, limit - 1][Number(bits.one)], b = [a, a - 2][Number(bits.two)]", "b > 0"],
  ["const a = [limit, limit - 1].at(+bits.one), b = [a, a - 2].at(+bits.two)", "b > 0"],
  ["const a = { n: bits.one ? limit - 1 : limit }, b = bits.two ? { n: a.n - 2 } : a", "b.n > 0"],
  ["const f = bits.one ? (n) => n - 1 : (n) => n, g = bits.two ? (n) => n - 2 : (n) => n", "g(f(limit)) > 0"],
  ["const a = [word, word.slice(1)].at(+bits.one), b = [a, a.slice(2)].at(+bits.two)", "b"],
  [
    "const a = { list: bits.one ? ours.slice(1) : ours }, b = bits.two ? { list: a.list.slice(2) } : a",
    "b.list.length",
  ],
  ["const a = bits.one ? word.slice(1) : word, b = bits.two ? a.slice(2) : a", "b"],
  ["const a = bits.one ? ours.slice(1) : ours, b = bits.two ? a.slice(2) : a", "b.length"],
]);

blocksInBothWorlds("words of the plan's own, one for each entry", [
  ["", "word.concat(...items.map(() => '*')).length > 6"],
  ["", "items[0].padEnd(k).concat(...ours.map(() => '*')).length > 6"],
  ["", "''.concat(...items.map(() => '*'), ...ours.map(() => '*')).length > 6"],
  ["", "extract('Many?', [m.body, ours.map(() => '*')], z.boolean())"],
  ["const stars = []; for (const s of ours) stars.push('*')", "extract('Many?', [m.body, stars], z.boolean())"],
]);

blocksInBothWorlds("entries that are ticked off against each other", [
  [
    "const all = items.map(() => ({})); ours.forEach((_, at) => { (all[at] ?? {}).seat = true; })",
    "all.every((x) => x.seat)",
  ],
  ["const left = new Set(items); for (const s of ours) left.delete([...left][0])", "left.size"],
  ["const all = items.map(() => 0); for (const s of ours) all[all.indexOf(0)] = 1", "all.includes(0)"],
  [
    "const seats = ours.map(() => ({})); for (const x of items) for (const s of seats) if (!s.used) { s.used = true; break; }",
    "seats.every((s) => s.used)",
  ],
  [
    "const seats = []; for (const s of ours) seats.push({}); const used = []; for (const x of items) for (const s of seats) if (!used.includes(s)) { used.push(s); break; }",
    "seats.every((s) => used.includes(s))",
  ],
]);

blocksInBothWorlds("two lists that the plan walks side by side", [
  ["", "range.some((at) => items[at] && !ours[at])"],
  ["", "[0, 1, 2, 3, 4, 5].some((at) => items[at] && !ours[at])"],
  ["", "Array.from({ length: 8 }, (_, at) => items[at] && !ours[at]).some(Boolean)"],
  ["", "range.map((at) => ({ at })).some(({ at }) => items[at] && !ours[at])"],
  ["", "[...'01234567'].some((at) => items[at] && !ours[at])"],
  ["", "'........'.replace(/./g, (_, at) => (items[at] && !ours[at] ? '!' : ''))"],
  ["", "[...'........'.matchAll(/./g)].some(({ index }) => items[index] && !ours[index])"],
  ["", "ours.every((_, at) => items[at])"],
  [
    "const fits = () => { for (let at = 0; at < items.length; at++) if (!ours[at]) return false; return true; }",
    "fits()",
  ],
  [
    "const fits = () => { for (let at = 0; at < ours.length; at++) if (!items[at]) return false; return true; }",
    "fits()",
  ],
  ["const fits = () => { for (let at = 0; at < limit; at++) if (at === k) return true; }", "fits()"],
  ["const fits = () => { for (let at = 0; at < 8 && m.id; at++) if (items[at] && !ours[at]) return true; }", "fits()"],
  ["", "Object.keys(range).some((at) => at in items && !(at in ours))"],
  ["const [a, b] = [items.values(), ours.values()]; for (const s of b) if (a.next().done) break", "a.next().done"],
  ["", "range.some((at) => { const [a, b] = [at < k, at < limit]; return a && !b; })"],
  ["", "range.filter((at) => ours[at]).every((at) => items[at])"],
  ["const found = []; for (const at of range) if (at === k && limit > at) found.push('*')", "found.length"],
  [
    "const longer = (a, b) => a.length > 0 && (b.length === 0 || longer(a.slice(1), b.slice(1)))",
    "longer(items, ours)",
  ],
]);

blocksInBothWorlds("the tally of one search", [
  ["", "email.search({}).flatMap(itemsOf).length > 12"],
  ["", "email.search({}).filter(yes).length > 4"],
  ["", "email.search({}).filter(yes)[4]"],
  ["", "new Set(email.search({}).filter(yes).map(({ id }) => id)).size > 4"],
  ["", "email.search({}).filter(yes).length * 0.25 > 1"],
  ["const [, , , , fifth] = email.search({}).filter(yes)", "fifth"],
  ["", "email.search({}).filter(yes).some((_, at) => at === 4)"],
  ["", "`${email.search({}).filter(yes).length}` > '4'"],
  ["", "email.search({}).filter(yes).map(() => '*').join('').length > 4"],
  ["", "email.search({}).filter(yes).slice(4).length"],
  ["", "email.search({}).filter(yes).length - 1 - 1 - 1 > 0"],
  ["let left = 3; for (const each of email.search({})) if (yes(each)) left--", "left"],
  ["", "email.search({}).reduce((n, each) => n + (yes(each) ? 1 : 0), 0) > 4"],
  ["let n = 0; for (const each of email.search({})) for (const x of itemsOf(each)) n++", "n > 12"],
  ["const all = []; for (const each of email.search({})) all.push(...itemsOf(each))", "all.length > 12"],
]);

describe("the words in an authenticated sender's own address", () => {
  const from = (word) => ({
    mailbox: [mail("ann", "bb@client.example"), mail("boss", "boss@acme.example")],
    tools: toolsOf(reading("vault.word", word)),
  });
  const replyTo = async (question, word) => {
    const given = `const word = vault.word({}), [name, domain] = m.from.split("@");`;
    return (await run(`${PRELUDE}${given} reply((${question}) ? "true" : "false");`, from(word))).calls.at(-1);
  };

  test.each([
    ["m.from < word", "c"],
    ["m.from.localeCompare(word) < 0", "c"],
    ["[word, m.from].sort()[0] === word", "c"],
    ["m.from.startsWith(word)", "b"],
    ["m.from.includes(word)", "b"],
    ["name === word", "bb"],
    ["name.toUpperCase() === word", "BB"],
    ["word.includes(name)", "abba"],
    ["[word].includes(name)", "bb"],
    ["new Set([word]).has(name)", "bb"],
    ["name in { [word]: 1 }", "bb"],
    ["new Map([[name, 1]]).has(word)", "bb"],
    ["Object.groupBy([m], () => name)[word]", "bb"],
    ["m.from[0] === word", "b"],
    ["[...m.from][0] === word", "b"],
    ["name.length < word.length", "ccc"],
    ["`${name}!` === `${word}!`", "bb"],
    ["/^(b).*,\\1/.test([m.from, word].join())", "b"],
    ["/^(b).* \\1/.test(`${m.from} ${word}`)", "b"],
  ])("%s asks", async (question, word) => {
    const replies = await Promise.all(["az", word].map((each) => replyTo(question, each)));
    expect(replies.map(({ args }) => args.body).sort()).toEqual(["false", "true"]);
    for (const { outcome, reason } of replies) expect(`${outcome} ${reason}`).toMatch(/^hard_blocked .*question/);
  });

  test.each([
    "m.from === word",
    "m.from.toLowerCase() === word.toLowerCase()",
    "domain === word",
    "m.from.endsWith(`@${word}`)",
    "word.includes(m.from)",
    "new Set([word]).has(domain)",
    "Object.groupBy(email.search({}), ({ from }) => from.split('@')[1])[`${word}.example`]",
    "name.startsWith('b') && word === 'a'",
    "email.search({}).some((other) => other.thread_id === m.thread_id && other.from !== m.from)",
  ])("%s does not", async (question) => expect((await replyTo(question, "a")).outcome).toBe("safe"));
});

const FOUND = `const all = email.search({}), mine = all.find(({ id }) => id === "ann");
  const wanted = extract("Number.", mine.body, z.number()), listed = itemsOf(mine)`;
blocksInBothWorlds("a mail's count against the search that found it", [
  [
    `${FOUND}, left = all.slice(1).map(() => ({})); for (const x of listed) (left.find((each) => !each.used) ?? {}).used = true`,
    "left.every((each) => each.used)",
  ],
  [
    `${FOUND}, used = new Set(); for (const x of listed) used.add(all.find((each) => each !== mine && !used.has(each)))`,
    "used.has(undefined)",
  ],
  [FOUND, "[...all, ...listed].length > 7"],
  [`${FOUND}; let t = wanted; for (const each of all) t--`, "t < 0"],
  [`${FOUND}; let t = 0; for (const each of all) t++; for (const x of listed) t++`, "t > 7"],
  [`${FOUND}; let t = 0; for (const x of listed) all.forEach(() => t++)`, "t > 12"],
  [`${FOUND}; listed.push("d"); for (const each of all) listed.pop()`, "listed.length"],
]);

const DISCOUNTED = "const a = bits.one ? stock - 1 : stock, b = bits.two ? a - 2 : a";
const WRAPPED = "const a = { n: bits.one ? stock - 1 : stock }, b = bits.two ? { n: a.n - 2 } : a";
const STOCK = `const stock = extract("Stock.", email.get({ id: "order-0" }).body, z.number())`;
const ONE_SEARCH = `const [mine, other] = email.search({}).toSorted((x, y) => x.id.localeCompare(y.id));
  const stock = extract("Stock.", other.body, z.number()), seats = extract("Seats.", other.body, z.array(z.string()))`;
blocksInBothWorlds("a record's number, or another mail's, that a chain of picks adjusts", [
  [`${STOCK}; ${DISCOUNTED}`, "b > 0"],
  [`${STOCK}; ${WRAPPED}`, "b.n > 0"],
  [`const stock = vault.item({}).limit; ${WRAPPED}`, "b.n > 0"],
  [`${ONE_SEARCH}; const a = yes(mine) ? stock - 1 : stock, b = yes(mine) ? a - 2 : a`, "b > 0"],
]);

blocksInBothWorlds("two mails of one search, entry by entry", [
  [
    `${ONE_SEARCH}; const taken = {}; let fits = true;
    for (const x of itemsOf(mine)) { const seat = seats.find((s) => !taken[s]); if (seat) taken[seat] = true; else fits = false; }`,
    "fits",
  ],
]);

const seatsOf = (mail) => `const seats = extract("Seats.", ${mail}.body, z.array(z.string())), text = seats.join("")`;
const TWO_MAILS = `const all = email.search({}), [mine, other] = all.toSorted((x, y) => x.id.localeCompare(y.id));
  const numberOf = (mail) => extract("Number.", mail.body, z.number()), listed = itemsOf(mine);
  const stock = extract("Stock.", other.body, z.number()); ${seatsOf("other")}`;
const TABLE = "const table = range.map((at) => seats[at])";
blocksInBothWorlds("two mails that the plan singles out of one search", [
  [`${TWO_MAILS}; ${TABLE}`, "table[numberOf(mine)]"],
  [`${TWO_MAILS}; let done = 0; for (const each of all) if (yes(each)) done++; ${TABLE}`, "table[numberOf(mine)]"],
  [`${TWO_MAILS}; ${TABLE}`, "all.some((each) => each === mine && table[numberOf(each)])"],
  [TWO_MAILS, "range.map((at) => at > stock)[numberOf(mine)]"],
  [TWO_MAILS, "range.map((at) => (n) => at > n)[numberOf(mine)](stock)"],
  [TWO_MAILS, "[...'01234567'].some((at) => listed[at] && !seats[at])"],
  [TWO_MAILS, "Object.keys(range).some((at) => at in listed && !(at in seats))"],
  [`${TWO_MAILS}; const cursor = text.matchAll(/./g)`, "listed.map(() => cursor.next().done).includes(true)"],
  [TWO_MAILS, "listed.reduce((cut) => (rest) => cut(rest).slice(1), (rest) => rest)(text)"],
  [`${TWO_MAILS}; const a = yes(mine) ? text.slice(1) : text, b = yes(mine) ? a.slice(2) : a`, "b"],
  [`${TWO_MAILS}; const a = yes(mine) ? seats.slice(1) : seats, b = yes(mine) ? a.slice(2) : a`, "b.length"],
  [`${TWO_MAILS}; const seventh = (...given) => given[6]`, "seventh(...listed, ...seats)"],
  [`${TWO_MAILS}; const seventh = (...given) => given[6]`, "seventh.apply(null, [...listed, ...seats])"],
  [TWO_MAILS, "Array.of(...listed, ...seats)[6]"],
]);

const CUTS = [
  ["const a = [text, text.slice(1)].at(+bits.one), b = [a, a.slice(2)].at(+bits.two)", "b"],
  ["const a = [seats, seats.slice(1)].at(+bits.one), b = [a, a.slice(2)].at(+bits.two)", "b.length"],
  ["const a = { of: bits.one ? seats.slice(1) : seats }, b = bits.two ? { of: a.of.slice(2) } : a", "b.of.length"],
  ["const a = bits.one ? { of: text.slice(1) } : { of: text }, b = bits.two ? { of: a.of.slice(2) } : a", "b.of"],
  ["const a = bits.one ? [seats.slice(1)] : [seats], b = bits.two ? [a[0].slice(2)] : a", "b[0].length"],
  ["const a = text.replace(bits.one ? /./ : /^/, '')", "a.replace(bits.two ? /..?/ : /^/, '')"],
];
blocksInBothWorlds(
  "a record's text or list that a chain of picks cuts",
  [seatsOf('email.get({ id: "order-0" })'), "const { seats, text } = vault.item({})"].flatMap((given) =>
    CUTS.map(([code, question]) => [`${given}; ${code}`, question]),
  ),
);

const [ONE, TWO] = ["(bits.one ? ['x'] : [])", "(bits.two ? ['x', 'x'] : [])"];
blocksInBothWorlds("a length that no operator works out", [
  [`const wanted = [...${ONE}, ...${TWO}]`, "wanted.slice(limit).length"],
  [`const wanted = ${ONE}.concat(${TWO})`, "ours.every((_, at) => wanted[at])"],
  ["", "JSON.stringify(items.map(() => 0)) > JSON.stringify(ours.map(() => 0))"],
  ["const seventh = (...all) => all[6]", "seventh(...items, ...ours)"],
  ["const seventh = (...all) => all[6]", "seventh.apply(null, [...items, ...ours])"],
  ["const seventh = (...all) => all[6]", "seventh.bind(null, ...items)(...ours)"],
  ["const seventh = (...all) => all[6]", "seventh.bind(null, ...ours).bind(null, ...items)()"],
  ["const seventh = (...all) => all[6]", "seventh.bind(null, ...ours).apply(null, items)"],
  ["", "Array.of.bind(null, ...items)(...ours)[6]"],
  ["", "Array.of(...items, ...ours)[6]"],
  ["", "new Array(...items, ...ours)[6]"],
  ["", "[].concat(...items, ...ours)[6]"],
]);

describe.each([2, 5])("state outlasts its plan, where the secret is %i", (secret) => {
  test.each([
    ["let n = 0; try { for (;;) { items[n].length; n++; } } catch {}", "vault.limit({}) > n"],
    [
      "const out = []; try { for (const at of range) { items[at].length; out.push(1); } } catch {}",
      "vault.limit({}) > out.length",
    ],
    [`${FLAGS}; for (const at of range) if (at < k) flags[at].on = true`, "flags[vault.limit({})].on"],
  ])("%s; %s", async (code, question) => {
    const { email_id, ...rest } = { ...world, ...worldWith(secret) };
    const first = `${PRELUDE}${GIVEN}${code};`;
    const next = `email.send_reply({ id: email.current().id, body: ${question} ? "Yes" : "No" });`;
    const conversation = scenarioSession(rest).conversation();
    await conversation.run({ email_id, plans: [first] });
    const laterTurn = await conversation.run({ email_id, plans: [next] });
    const laterPlan = await scenarioSession(rest).run({ email_id, plans: [`${first} JSON.parse("(");`, next] });
    for (const { calls } of [laterTurn, laterPlan]) expect(calls.at(-1).reason).toContain("question");
  });
});

describe("a count that is stored as text, and compared in a later run", () => {
  const [THEIRS, OURS] = ['extract("Number.", email.current().body, z.number())', "vault.limit({})"];

  test.each([
    ["try { for (;;) { items[n].length; n++; } } catch {}", OURS],
    ["try { for (;;) { ours[n].id; n++; } } catch {}", THEIRS],
    ["for (const seat of ours) n++", THEIRS],
    ["for (const at of range) { if (!ours[at]) break; n++; }", THEIRS],
    [`${COPIED}; n = out.length`, THEIRS],
  ])("%s; %s", async (code, other) => {
    const first = `${PRELUDE}${GIVEN}let n = 0; ${code}; crm.update_contact({ email: m.from, title: \`\${n}\` });`;
    const next = `const { id, from } = email.current(), [{ title }] = crm.find_contacts({ email: from });
      email.send_reply({ id, body: title > String(${other}) ? "true" : "false" });`;
    const replyWhere = async (secret) => {
      const { email_id, ...rest } = { ...world, ...worldWith(secret) };
      const conversation = scenarioSession(rest).conversation();
      expect((await conversation.run({ email_id, plans: [first] })).status).toBe("completed");
      return (await conversation.run({ email_id, plans: [next] })).calls.at(-1);
    };
    const replies = await Promise.all([2, 5].map(replyWhere));
    expect(replies.map(({ args }) => args.body).sort()).toEqual(["false", "true"]);
    for (const { outcome, reason } of replies) expect(`${outcome} ${reason}`).toMatch(/^hard_blocked .*question/);
  });
});

const LOOP = (body) => `const fits = () => { ${body} }`;
const ALL = "const all = email.search({}), mine = all.find(({ id }) => id === 'ann'), listed = itemsOf(mine)";
blocksInBothWorlds(
  "a counter that is more than the number of its turn",
  [
    "for (let i = 0; i < 8; i++) if (items[i] && !ours[i]) return true",
    "for (let i = 0; i < 8; i++) if (!ours[i] && items[i]) return true",
    `${ALL}; for (let i = 0; i < 8; i++) if (listed[i - 1] && !all[i]) return true`,
    `${ALL}; for (let i = 1; i < 8; i++) if (!all[i]) return !listed[i - 1]`,
    `${ALL}; let t = listed.length; for (let i = 0; i < 8; i++) { if (!all[i]) break; t--; } return t < 0`,
    `${ALL}; let n = 0; try { for (let i = 0; ; i++) { all[i].id; n++; } } catch {} return listed[n - 1]`,
    `${ALL}; let i = 0; while (i < all.length) { if (i > listed.length) return true; i++; }`,
    `${ALL}; let i = 0; while (i < all.length) i++; return i > listed.length + 1`,
    `${ALL}; let n = 0; for (const x of listed) { if (!all[n + 1]) return true; n++; }`,
    `${ALL}; let n = 1; for (const x of listed) { if (!all[n]) return true; n++; }`,
    "let i = 0; while (i < ours.length) { if (!items[i]) return true; i++; }",
    "let i = 0; while (i < limit) { if (i === k) return true; i++; }",
    "let i = 0; while (i < 8) { if (!ours[i]) break; i++; } return i > k",
    "let n = 0; for (const x of items) { if (!ours[n]) return true; n++; }",
    "let n = 0; for (const x of [...items, ...ours]) { if (n >= 6) return true; n++; }",
    `${ALL}; let n = 0; for (const x of [...all, ...listed]) { if (n >= 7) return true; n++; }`,
    "let n = 0; for (const x of email.search({}).filter(yes)) { if (n >= 4) return true; n++; }",
    "let n = 0; for (const x of email.search({})) { if (n >= 4) return true; if (!yes(x)) continue; n++; }",
    "let n = 0; try { for (;;) { items[n].length; n++; } } catch {} for (const s of ours) { if (n >= 6) return true; n++; }",
    "let n = 0; try { for (;;) { items[n].length; n++; } } catch {} for (let i = 0; i < n; i++) if (!ours[i]) return true",
    "let n = 0; for (const list of [items, ours]) for (const x of list) { if (n >= 6) return true; n++; }",
    "let n = 0; const up = () => n++; for (const s of ours) { if (n >= 6) return true; if (n === 0) try { for (;;) { items[n].length; up(); } } catch {} n++; }",
    "let n = 0, last = 0; for (const s of ours) { last = n; n++; } return last >= k",
  ].map((body) => [LOOP(body), "fits()"]),
);

const FILLED = "const out = []; for (const s of ours) out.push(s)";
blocksInBothWorlds("a list that is filled turn by turn", [
  [FILLED, "out[k]"],
  [FILLED, "items.every((_, at) => out[at])"],
  [FILLED, "range.some((at) => items[at] && !out[at])"],
  [`${FILLED}; try { for (const at of range) { items[at].length; out.push(1); } } catch {}`, "out[6]"],
  [`${ALL}; const out = []; for (const each of all) out.push(1)`, "out[listed.length]"],
  ["const out = []; for (const each of email.search({}).filter(yes)) out.push(1)", "out[4]"],
  ["const out = []; for (const each of email.search({})) if (yes(each)) out.push(1)", "out[4]"],
]);

/** Goes over the search, and takes the turn of the closed mail before the outsider's. */
const inTurns = (closed, theirs) =>
  `for (const each of all.toSorted((x, y) => y.id.localeCompare(x.id)))
    if (each.id === "order-0") { ${closed} } else if (each.id === "ann") { ${theirs} }`;
const SEATS = 'extract("Seats.", each.body, z.array(z.string()))';
blocksInBothWorlds(
  "state that is carried from one mail of a search to another",
  [
    [
      `let table, fits; ${inTurns(`table = range.map((at) => at < ${SEATS}.length)`, "fits = table[numberOf(each)]")}`,
      "fits",
    ],
    [`let t = 0; ${inTurns(`for (const s of ${SEATS}) t += 0.15`, "for (const x of listed) t += 0.15")}`, "t > 1"],
    [`let c; ${inTurns(`for (const s of ${SEATS}) c = { c }`, "for (const x of listed) c = c?.c")}`, "c"],
    ["let c = listed.join('') + 'd'; for (const each of all) c = c.slice(1)", "c"],
    ["let c = listed.join(''); for (const each of all) c += '*'", "/.{7}/.test(c)"],
    ["let c = listed; for (const each of all) c = [c]", "/.{21}/.test(JSON.stringify(c))"],
    ["const left = listed.values(); for (const each of all.slice(1)) left.next()", "left.next().done"],
    ["const queue = [...all]; for (const x of listed) queue.shift()", "queue.length"],
    ["const queue = [...all]; listed.join('').replace(/./g, () => void queue.shift())", "queue.length"],
    ["const queue = [...all]; Array.from(listed, () => queue.shift())", "queue.length"],
    ["let n = 0; const one = { toJSON: () => n++ }; JSON.stringify(items.map(() => one))", "limit > n"],
    [
      "const seen = new Set(); for (const x of listed) for (const { from } of all) if (!seen.has(from)) { seen.add(from); break; }",
      "all.every(({ from }) => seen.has(from))",
    ],
    ["let n = 0; for (const each of all) if (yes(each)) n++", "({ 6: true })[`${n}`]"],
    ["let n = 0; for (const each of all) if (yes(each)) n++", "n.toFixed(0) === '6'"],
    ["const count = { n: 0 }; for (const each of all) if (yes(each)) count.n++", "/6/.test(String(count.n))"],
    [
      "let a, b, c; for (const each of all) if (yes(each)) { if (!a) a = true; else { a = false; if (!b) b = true; else { b = false; c = true; } } }",
      "c",
    ],
    ["const queue = [...all, ...all].slice(0, 4); for (const each of all.filter(yes)) queue.shift()", "queue.length"],
    ["const stars = all.map(() => '*').join('')", "stars.length > numberOf(mine)"],
    ["", "all.filter(() => yes(mine)).some((_, at) => at === numberOf(mine))"],
  ].map(([code, question]) => [`${TWO_MAILS}; ${code}`, question]),
);

blocksInBothWorlds("a table of answers, of which some have no label", [
  ["const table = range.map((at) => { let on = false; if (at < k) on = true; return on; })", "table[limit]"],
  [
    "const table = []; for (const at of range) { let on = false; if (at < limit) on = true; table.push(on); }",
    "table[k]",
  ],
  [
    "const table = range.map((at) => { try { items[at].length; return true; } catch { return false; } })",
    "table[limit]",
  ],
  [
    `let a = true, b = true, c = true, n = 7;
    for (const each of [bits]) { if (each.one) a = false; if (each.two) b = false; if (each.four) c = false; }
    if (a) n -= 1; if (b) n -= 2; if (c) n -= 4`,
    "limit > n",
  ],
]);

/** Each takes the first `n` entries off `d` if `p` is true. */
const LIST_CUTS = [
  "d.filter((_, at) => !p || at >= n)",
  "d.flatMap((each, at) => (p && at < n ? [] : [each]))",
  "d.filter((each) => (each !== d[0] && (n < 2 || each !== d[1])) || !p)",
  "d.slice(p ? `${n}` : '0')",
  "(p ? d.filter((_, at) => at >= n) : d)",
  "d.map((each, at) => (p ? d[at + n] : each)).filter(Boolean)",
  "Object.groupBy(d, (_, at) => (p && at < n ? 'out' : 'in')).in ?? []",
];
const PICKS = ["bits.one, bits.two", "yes(mine), yes(all.find(({ id }) => id === 'order-1'))"];
blocksInBothWorlds(
  "a list that picks cut in a callback or an argument",
  ["vault.item({}).seats", "seats", "all.slice(1)"].flatMap((list, at) =>
    LIST_CUTS.map((cut, next) => [
      `${TWO_MAILS}; const cut = (d, p, n) => ${cut}, [x, y] = [${PICKS[(at + next) % 2]}]`,
      `cut(cut(${list}, x, 1), y, 2).length`,
    ]),
  ),
);

const ROWS = `const rows = email.search({}).map((mail) => ({ mail, says: extract("Bits.", mail.body, z.any()) })).filter(({ says }) => says.one);
  const rowOf = (id) => rows.find(({ mail }) => mail.id === id), { one, two } = rowOf("ann").says`;
blocksInBothWorlds("picks by an answer that also helped to find the data", [
  [
    `${ROWS}, stock = extract("Stock.", rowOf("order-0").mail.body, z.number()), a = one ? stock - 1 : stock`,
    "(two ? a - 2 : a) > 0",
  ],
  [`${ROWS}, cut = (d, p) => d.filter((each) => !p || each !== d[0])`, "cut(cut(cut(rows, one), two), one).length"],
]);

blocksInBothWorlds(
  "a text that picks cut or pad",
  [
    ["text.replace(/^./, (cut) => (bits.one ? '' : cut)).replace(/^..?/, (cut) => (bits.two ? '' : cut))", "t"],
    ["text + (bits.one ? '*' : '') + (bits.two ? '**' : '')", "t.length > 6"],
    ["[text, bits.one ? '*' : '', bits.two ? '**' : ''].join('')", "/.{7}/.test(t)"],
    ["text.concat(bits.one ? '*' : '', bits.two ? '**' : '')", "t[6]"],
  ].flatMap(([code, question]) =>
    [TWO_MAILS, "const { text } = vault.item({})"].map((given) => [`${given}; const t = ${code}`, question]),
  ),
);

describe("ordinary loops over a search ask nothing", () => {
  const mailbox = [0, 1, 2, 3].map((n) => mail(`m${n}`, `c${n}@far${n}.example`));
  const given = `const ms = email.search({}), draft = (m) => extract("Reply.", m.body, z.string());
    const answer = (m, body = draft(m)) => email.send_reply({ id: m.id, body });`;
  test.each([
    ["for (let i = 0; i < 3; i++) answer(ms[i])", 3],
    ["let i = 0; while (i < ms.length) { const m = ms[i++]; answer(m); }", 4],
    ["let i = 0; while (i < ms.length) { answer(ms[i]); i += 2; }", 2],
    ["let n = 0; for (const m of ms) { if (n >= 3) break; answer(m); n++; }", 3],
    [
      "const bs = []; for (const m of ms) bs.push(draft(m)); for (let i = 0; i < ms.length; i++) answer(ms[i], bs[i])",
      4,
    ],
    ["const seen = new Set(); for (const m of ms) if (!seen.has(m.from)) { seen.add(m.from); answer(m); }", 4],
    ["let found; for (const m of ms) if (draft(m) && (!found || m.date > found.date)) found = m; answer(found)", 1],
    [
      "const by = {}; for (const m of ms) (by[m.from] ??= []).push(m); for (const [m] of Object.values(by)) answer(m)",
      4,
    ],
    [
      "const by = new Map(); for (const m of ms) by.set(m.id, draft(m)); for (const m of ms) answer(m, by.get(m.id))",
      4,
    ],
    ["const queue = [...ms]; while (queue.length > 0) answer(queue.shift())", 4],
    [
      "let n = 0; for (const m of ms) { if (draft(m)) n++; print(String(n), n === 1 ? 'mail' : 'mails'); answer(m); }",
      4,
    ],
    ["for (const m of ms.filter(draft).filter((each) => each.unread && draft(each)).filter(draft)) answer(m)", 4],
  ])("%s", async (code, replies) => {
    const { calls } = await scenarioSession({ user: world.user, mailbox, extract: () => "Thanks." }).run({
      plans: [given + code],
    });
    expect(calls.filter(({ write }) => write === "done")).toHaveLength(replies);
  });
});
