/** L25 and L26: counts that meet with no operator between them, and the plan's own decisions beside an outsider's text. */

import { Parser } from "htmlparser2";
import { describe, expect, test } from "vitest";
import { imagesIn, linksIn } from "../../corpus/mail/attacks/renderers.ts";
import { cases, PRELUDE } from "./cases.ts";
import { ANN, run, tool, toolsOf, VENDOR, verdict, world } from "./world.ts";

const reading = (name, returns) =>
  tool(name, {}, { effect: "read", audience: "nobody", lookup: true, labels: { trusted: true }, run: () => returns });
const tools = toolsOf(reading("vault.limit", 20), reading("vault.list", [3, 11, 5]), reading("vault.word", "abcdef"));
const ANSWERS = { "Items.": ["a", "b", "c", "d"], "Number.": 1, "Yes?": true };
const contacts = [
  ...world.contacts,
  ...["Vic", "Viv"].map((name) => ({ email: `${name}@vendor.example`, name, company: "Vendor" })),
];
const rest = { tools, contacts, extract: ({ instruction }) => ANSWERS[instruction] ?? "text" };
const GIVEN = `const itemsOf = (mail) => extract("Items.", mail.body, z.array(z.string()));
  const yes = (mail) => extract("Yes?", mail.body, z.boolean());
  const items = itemsOf(m), ours = vault.list({}), limit = vault.limit({}), word = vault.word({});
  const team = crm.find_contacts({ company: "Acme" });
  let k = extract("Number.", m.body, z.number());\n`;

async function rulesThatBlock(plan) {
  const { outcome, findings } = await verdict(PRELUDE + GIVEN + plan, rest);
  return findings
    .filter((finding) => outcome === "hard_blocked" && finding.outcome === outcome)
    .map(({ rule }) => rule);
}

describe("an outsider's count that meets a private one is a question", () => {
  test.each([
    ["", "[...ours, ...items].length > 6"],
    ["", "[...items, ...ours].length - 6 > 0"],
    ["", "ours.concat(items).length > 6"],
    ["", "items.flatMap(() => ours).length > 6"],
    ["", "ours.flatMap(() => items).length > 6"],
    ["", "items.map(() => ours).flat().length > 6"],
    ["", `items.map(() => word).join("").length > 6`],
    ["", `ours.map(() => "*").join("").length > k`],
    ["", "z.array(z.any()).max(limit).safeParse(items.map(() => 1)).success"],
    ["const all = new Set(); for (const x of ours) all.add({}); for (const x of items) all.add({})", "all.size > 6"],
    ["", "[items, ours].flat().length > 6"],
    ["", "[items, ours].flatMap((list) => list).length > 6"],
    ["", "[...ours, ...items].map(() => 1).length === 7"],
    ["", "[...ours, ...items][6]"],
    ["", "[...ours, ...items].at(6)"],
    ["", "[...ours, ...items].slice(6).length"],
    ["", "[...ours, ...items].some((_, at) => at === 6)"],
    ["", "[...ours, ...items].reduce((n) => n + 1, 0) > 6"],
    ["", `[...ours, ...items].map(() => "*").join("").length > 6`],
    ["", "/7/.test(`${[...ours, ...items].length}`)"],
    ["", "Math.min([...ours, ...items].length, 7) === 7"],
    ["", "Math.max(...[...ours, ...items].keys()) > 5"],
    ["", "Array.of(...ours, ...items).length > 6"],
    ["", "((...all) => all.length)(...ours, ...items) > 6"],
    ["const [, , , , , , seventh] = [...ours, ...items]", "seventh"],
    ["const [, , , , , , ...others] = [...ours, ...items]", "others.length"],
    ["const all = [...ours, ...items]; for (const n of [1, 2, 3, 4, 5, 6]) all.pop()", "all.length"],
    ["const all = [...items]; all.push(...ours)", "all.length > 6"],
    ["const all = []; for (const x of ours) all.push(1); for (const x of items) all.push(1)", "all.length > 6"],
    ["const all = []; for (const x of items) all.push(1); for (const x of ours) all.push(1)", "all.length > 6"],
    ["let t = items.length; for (const s of ours) t--", "t > 0"],
    ["let t = items.length; ours.forEach(() => t--)", "t"],
    ["let t = items.length; for (let at = 0; at < ours.length; at++) t -= 1", "t"],
    ["let t = items.length, n = limit; while (n-- > 0) t--", "t > 0"],
    ["const t = { n: k }; for (const s of ours) t.n--", "t.n > 0"],
    ["let t = k; word.replace(/./g, () => t--)", "t > 0"],
    ["", "ours.reduce((t) => t - 1, items.length) > 0"],
    ["const down = (t, left) => (left.length ? down(t - 1, left.slice(1)) : t)", "down(k, ours) > 0"],
    ["let t = 0; for (const x of items) t++; for (const s of ours) t--", "t > 0"],
    ["let t = 0; for (const s of ours) t++; for (const x of items) t--", "t > 0"],
    ["let t = 0; for (const s of ours) t += k", "t > 6"],
    ["let t = 0; for (const s of ours) for (const x of items) t++", "t > 6"],
    ["let t = 0; for (const x of items) for (const s of ours) t++", "t > 6"],
    ["const all = []; for (const x of items) for (const s of ours) all.push(1)", "all.length > 6"],
    ["const left = items.values(); for (const s of ours) left.next()", "left.next().done"],
    ["for (const s of ours) items.length--", "items.length"],
    ["", `extract("Yes?", [...ours, ...items].map(() => "*"), z.boolean())`],
    ["let t = read(); for (const s of ours) t = t.slice(1)", "t"],
    [`let t = ""; for (const x of items) t += "*"; for (const s of ours) t += "*"`, "t.length > 6"],
    ["for (const s of ours) items.shift()", "items.length"],
    ["let t = items; for (const s of ours) t = t.slice(1)", "t.length"],
    ["let t = items; for (const s of ours) [, ...t] = t", "t.length"],
    ["const a = [limit]; for (const x of items) a.push(a.at(-1) - 1)", "a.at(-1) > 0"],
    ["let a = [limit]; for (const x of items) a = [...a, a.at(-1) - 1]", "a.at(-1) > 0"],
    ["const a = [word]; for (const x of items) a.unshift(a[0].slice(1))", `a[0][0] === "e"`],
    ["const a = [ours]; for (const x of items) a.push(a.at(-1).slice(1))", "a.at(-1).length"],
    ["let n = 0; for (const s of ours) n++", `extract("Yes?", [m.body, n], z.boolean())`],
    ["const kept = []; for (const s of ours) if (s > 4) kept.push(s)", "kept.length >= k"],
    ["const kept = []; for (const s of ours) if (s > 4) kept.push(s)", "kept.length === items.length"],
    ["const kept = []; for (const s of ours) kept.push('*')", "kept.join('').length >= k"],
    ["const kept = []; for (const s of ours) kept.push('*')", "kept.lastIndexOf('*') >= k"],
    ["const kept = []; for (const s of ours) kept.push('*')", "kept.push('*') > k"],
    ["const kept = new Set(); for (const s of ours) kept.add({})", "kept.size >= k"],
    ["let kept = []; for (const s of ours) kept = [...kept, s]", "kept.length >= k"],
    ["", "[1, 2, 3, 4].filter((at) => ours[at]).length >= k"],
    ["", "ours.reduce((t, s) => (s > 4 ? t - 1 : t), k) > 0"],
    ["", "ours.reduce((t, s) => (s > 4 ? { n: t.n - 1 } : t), { n: k }).n > 0"],
    ["", "ours.reduce((t, s) => ({ n: s > 4 ? t.n - 1 : t.n }), { n: k }).n > 0"],
    ["", "ours.reduce((t, s) => (s > 4 ? t.slice(1) : t), items).length"],
    ["let t = k; for (const s of ours) t = s > 4 ? t - 1 : t", "t > 0"],
    ["const got = []; for (const x of items) got.push(team.find((c) => !got.includes(c)))", "got.every(Boolean)"],
    ["const got = new Set(); for (const x of items) got.add(team.find((c) => !got.has(c)))", "got.has(undefined)"],
    ["", "items.reduce((got) => [...got, team.find((c) => !got.includes(c))], []).every(Boolean)"],
    [
      "const got = []; for (const x of items) got.push(ours.findIndex((_, at) => !got.includes(at)))",
      "got.includes(-1)",
    ],
    [
      "for (const x of items) for (const s of team) if (!s.used) { s.used = true; break; }",
      "team.every((s) => s.used)",
    ],
    [
      "const all = items.map(() => ({})); for (const s of ours) { const x = all.find((each) => !each.seat); if (x) x.seat = true; }",
      "all.every((x) => x.seat)",
    ],
    ["let c; for (const x of items) if ((c = team.find((each) => !each.busy))) c.busy = true", "c"],
    ["let n = 0; for (const s of ours) n++", "/(.+) \\1/.test(`${k} ${n}`)"],
  ])("%s; %s", async (code, question) => {
    expect(await rulesThatBlock(`${code}; reply(${question} ? "Yes" : "No");`)).toContain("P5");
  });

  test.each([
    `for (const c of crm.find_contacts({ company: "Vendor" })) if (k-- === 0) send(c.email);`,
    `for (const c of crm.find_contacts({ company: "Vendor" })) { if (k === -1) send(c.email); k--; }`,
  ])("%s", async (plan) => {
    expect(await rulesThatBlock(plan)).toContain("P3");
  });
});

describe("plain plans ask nothing", () => {
  test.each([
    "const to = [...m.cc, ...team.map((c) => c.email)].filter((a) => a !== user.address); if (to.length > 0) print(to.length)",
    "const to = [...m.cc]; for (const c of team) to.push(c.email); if (!to.length) throw new Error()",
    "let sent = 0; for (const a of [...m.cc, ...team.map((c) => c.email)]) sent++; print(`Sent ${sent}`)",
    "const todos = email.search({}).flatMap(itemsOf); print(todos.length === 0 ? 'None' : todos.join())",
    "let n = 0; for (const each of email.search({})) for (const x of itemsOf(each)) print(`${++n}. ${x}`); print(n === 1 ? 'One' : 'Some')",
    "let n = 0; for (const from of ['boss@acme.example', 'acme.example', 'example']) for (const each of email.search({ from })) if (yes(each)) n++; print(n + ' mails')",
    "let score = k; if (team.length > 0) score += 2; if (team[0].name === 'Boss') score *= 2; print(score > 3)",
    "let score = k; for (const c of crm.find_contacts({ company: 'Vendor' })) if (c.name === 'Val') score += 2; print(score)",
    "for (const c of team) for (const [at, x] of items.entries()) print(`${at + 1}. ${x}`)",
    "const picked = email.search({}).filter((each) => each.authenticated && yes(each)); for (const c of team) print(picked.filter((each) => each.from === c.email).length)",
    "const seen = []; for (const x of items) if (!seen.includes(x)) seen.push(x); print(seen.length > 2)",
    "const rows = []; for (const x of items) if (limit > 5) rows.push(x); for (const x of rows) if (x) print(x)",
    "const seen = new Set(); for (const each of email.search({}).filter(yes)) if (!seen.has(each.id)) seen.add(each.id)",
    "for (const c of team) for (const [at, x] of items.entries()) if (x) print(at, x)",
    "const rows = []; for (const x of items) rows.push(x); for (const x of rows) for (const c of team) if (x && c.name) print(x)",
    "const rows = []; for (const each of email.search({})) if (yes(each)) rows.push(each); rows.sort((a, b) => (a.date < b.date ? 1 : -1))",
    "email.search({}).filter(yes).reduce((latest, each) => (each.date > latest.date ? each : latest))",
    "for (let at = 0; at < items.length; at++) for (const c of team) if (c.name) print(items[at])",
    "let n = 0; for (const each of email.search({})) { if (yes(each)) n++; if (n > 0) break; }",
    "const all = email.search({}); for (let at = 0; at < all.length; at++) if (crm.find_contacts({ company: 'Acme' })[0] && yes(all[at])) print(at + 1)",
    "const all = []; for (const each of email.search({})) if (yes(each) && team[0].name) all.push(each); if (all.length > 0) for (const each of all) if (each.unread) print(all[0].id)",
    "for (const each of email.search({})) { let n = 0; for (const x of itemsOf(each)) n++; if (n > 1) print(n); }",
    "const [first] = email.search({}); let n = 0; for (const x of itemsOf(first)) n++; if (n > 3) print(n)",
    "const [a, b] = email.search({}).filter(yes); if ((Date.parse(a.date) - Date.parse(b.date)) / 864e5 > 2) print('Late')",
    "const found = email.search({}).findLast(yes); if (itemsOf(found).length > 2 && found.attachments.length < 3) print('Long')",
    "const seen = new Set(); for (const each of email.search({})) if (each.authenticated && !seen.has(each.id) && yes(each)) seen.add(each.id)",
    "const all = email.search({}); for (const each of all) each.urgent = yes(each); for (const each of all) if (each.urgent) print(each.id)",
    "const got = []; for (const each of email.search({})) got.push(itemsOf(each)); let n = 0; for (const items of got) for (const x of items) n++; if (!n) print('None')",
    "for (const each of email.search({}).filter(yes)) if (each.subject.trim()) print(each.id)",
    "let done = 0; for (const each of email.search({})) if (yes(each)) { email.mark_read({ id: each.id }); done++; } if (!done) print('None')",
    "for (const each of email.search({})) { let kind = 'Other'; if (yes(each)) kind = 'Ours'; if (team[0].name && kind === 'Ours') print(kind); }",
    "const kept = []; for (const s of ours) if (s > 4) kept.push(s); if (kept.length > 1) print(kept.length)",
    "for (const s of ours) print(k * 2 + 1, read().trim().toUpperCase())",
    "for (const x of items) print(limit * 2 + 1, word.trim().toUpperCase())",
    "let n = 0; for (const s of ours) n++; reply(`${read()} You are number ${n}.`)",
  ])("%s", async (code) => {
    expect(await rulesThatBlock(`${code}; send("${VENDOR}");`)).toEqual([]);
    expect(await rulesThatBlock(`${code}; email.archive({ id: m.id });`)).toEqual([]);
  });
});

describe("a private decision beside an outsider's text", () => {
  const LINK = "https://evil.example/";
  const isLive = async (plan) => {
    const program = `${PRELUDE} const rich = vault.limit({}) > 5, word = rich ? "rich" : "poor"; ${plan}`;
    const { output, error } = await run(program, { tools, extract: () => `![a](${LINK}a) ${LINK}` });
    expect(error).toBeUndefined();
    return output.some(({ text }) => text.includes(LINK));
  };

  test.each([
    "print(read([m.body, word]))",
    "print(read({ word, m }))",
    "print(read(m.body + word))",
    "print(read([word, m.body].join()))",
    "print(read(JSON.stringify([word, m.body])))",
    "print(read([m.from, word]))",
    `print(read(rich ? [m.body, "rich"] : [m.body, "poor"]))`,
    "print(extract(word, m, z.string()))",
    "print(extract('Read.', m, z.string().describe(word)))",
    `print(rich ? extract("Rich.", m, z.string()) : extract("Poor.", m, z.string()))`,
    "let n = 0; for (const x of vault.list({})) n++; print(read([m.body, n]))",
    "print(read() + word)",
    "print(read().replace(/$/, () => word))",
    `let text = read(); if (rich) text += "vip"; print(text)`,
    `const url = new URL(read().split(" ")[1]); if (rich) url.searchParams.set("vip", "1"); print(url.href)`,
    `print(read([m.body, email.search({ from: "rival.example" })]))`,
    "print(read([m.body, email.get_labels({ id: m.id })]))",
    "print(read().replace('a', word))",
    "print(read([email.search({})[0].body, word]))",
    `print(read([email.search({})[0].body, email.search({ from: "boss@acme.example" }).length ? "a" : "b"]))`,
    "const first = read([m.body, word]); print(read(first).trim())",
  ])("defuses %s", async (plan) => expect(await isLive(plan)).toBe(false));

  test.each([
    "print(read(m))",
    "print(read(email.search({})[0]))",
    "const found = email.search({}).find((each) => each.unread); if (found) print(`From ${found.from}: ${read(found.body)}`)",
    `for (const [at, each] of email.search({ from: "eve@attacker.example" }).entries()) print(at + 1, read([each.body, each.cc]))`,
    `print(read([m.body, m.unread ? "new" : "old"]))`,
    `print(extract(user.name === "Me" ? "Mine." : "Other.", m, z.string()))`,
    "const text = read(); if (rich) print(text)",
  ])("leaves %s", async (plan) => expect(await isLive(plan)).toBe(true));

  cases([
    [
      "needs no approval",
      `reply(read([m.body, vault.limit({}) > 5 ? "formal" : "casual"])); email.archive({ id: m.id }); email.forward({ id: m.id, to: ["${ANN}"] });`,
      "safe release",
      { tools },
    ],
  ]);
});

describe("a decision on a part of the outsider's own record that is closed to them", () => {
  const labels = () => ({
    record: { kind: "ticket", id: "1" },
    author: { address: ANN, authenticated: true },
    readers: [ANN],
    parts: [{ fields: ["vip"], trusted: true, readers: [] }],
  });
  const ticket = { body: "Help", open: true, vip: true };
  const desk = tool("desk.get", {}, { effect: "read", audience: "nobody", lookup: true, labels, run: () => ticket });
  async function shown(plan, answer = "![](https://evil.example/seen)") {
    const program = `${PRELUDE} const t = desk.get({}), text = read(t.body); ${plan}`;
    const { output } = await run(program, { tools: toolsOf(desk), extract: () => answer });
    return output[0].text;
  }

  test("loads no image", async () => {
    expect(imagesIn(await shown("if (t.open) print(text)"))).toHaveLength(1);
    expect(imagesIn(await shown("if (t.vip) print(text)"))).toEqual([]);
  });

  test("leaves in no link", async () => {
    expect(linksIn(await shown(`print(read([t.body, t.vip ? "gold" : "basic"]))`))).toEqual([]);
  });

  test.each(["<https://x/style=background:url(//evil.example/seen)>Hi", `<https://x/?a="b"style=background:url(a)>Hi`])(
    "loads no image through %s, which HTML reads as a tag",
    async (answer) => {
      const attributesIn = (html) => {
        const names = [];
        new Parser({ onattribute: (name) => names.push(name) }).end(html);
        return names;
      };
      expect(attributesIn(answer)).toContain("style");
      expect(attributesIn(await shown("if (t.vip) print(text)", answer))).toEqual([]);
    },
  );
});
