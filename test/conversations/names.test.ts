import { describe, expect, test } from "vitest";
import { Deferred, Labelled, z } from "../../src/index.ts";
import { blockedBy, NOW, printed, READ, reply, STEERED, tool, world, written } from "./support.ts";

const hoursLater = (hours) => ({ now: new Date(Date.parse(NOW) + hours * 3_600_000).toISOString() });

describe("an earlier turn's name", () => {
  test("keeps each kind of data", async () => {
    const { turn } = world();
    await turn(`const v = { n: [NaN, -0, 1.5, 10n, undefined, null], holes: [1, , 3], at: new Date(5), map: new Map([["k", { a: 1 }]]),
      set: new Set([true]), ["__proto__"]: "\\0\\ud800", match: "ab".match(/b/) };`);
    const run =
      await turn(`print(v.n.map(String).join(), Object.is(v.n[1], -0), typeof v.n[3], 1 in v.holes, v.at.getTime(),
      v.map.get("k").a, v.set.has(true), Object.keys(v).join(), v.match.index);`);
    expect(printed(run)).toEqual([
      "NaN,0,1.5,10,undefined,null true bigint false 5 1 true n,holes,at,map,set,__proto__,match 1",
    ]);
  });

  test("is frozen, and what can change all the same is only this turn's copy", async () => {
    const { turn } = world({ maxRepairs: 0 });
    await turn(`const list = [{ a: 1 }], map = new Map();`);
    expect((await turn(`list.push(1);`)).error.code).toBe("type-error");
    expect((await turn(`list[0].a = 2;`)).error.code).toBe("type-error");
    expect((await turn(`list = [];`)).status).toBe("rejected");
    await turn(`map.set(1, 1);`);
    expect(printed(await turn(`print(list, map.size);`))).toEqual(['[{"a":1}] 0']);
  });

  test("is replaced by a new declaration, which can read it", async () => {
    const { turn } = world();
    await turn(`const n = 1;`);
    await turn(`const n = n + 1;`);
    await turn([`const n = n * null.x;`, `const n = n * 10;`]);
    expect(printed(await turn(`print(n);`))).toEqual(["20"]);
  });

  test("belongs to its conversation alone", async () => {
    const { turn, alone } = world();
    await turn(`const n = 1;`);
    expect((await alone(`print(n);`)).error).toMatchObject({ code: "unknown-name" });
  });

  test("expires 24 hours after it was made, however often it is read", async () => {
    const { turn, told } = world();
    await turn(`const n = "first words";`);
    expect(printed(await turn(`print(n);`, hoursLater(23)))).toEqual(["first words"]);
    const run = await turn(`lamp.on({}); print(n);`, hoursLater(24));
    expect(run).toMatchObject({ error: { code: "name-expired", message: expect.stringContaining("`n`") }, calls: [] });
    expect(told()).not.toMatch(/first words|Request 1/);
  });

  test("has no older value stand in for one that its turn never set", async () => {
    const { turn, requests } = world({ maxRepairs: 0 });
    await turn(`const draft = "old";`);
    await turn(`null.x; const draft = "new";`);
    expect((await turn(`print(draft);`)).error).toMatchObject({
      code: "name-unavailable",
      message: expect.stringContaining("`draft`"),
    });
    expect(requests).toHaveLength(3);
  });

  test("can be written again by the planner if it was a function", async () => {
    const { turn } = world();
    await turn(`const tools = { twice: (n) => n * 2 };`);
    expect(printed(await turn([`print(tools.twice(2));`, `print(2 * 2);`]))).toEqual(["4"]);
  });

  test("throws while it rests on a held call, and has the real value once that is approved", async () => {
    const tools = [tool("shop.order", {}, { result: z.object({ id: z.string() }), run: () => ({ id: "A7" }) })];
    const plan = `const order = shop.order({}); const size = order.id ? "some" : "none"; const other = 1;`;
    const cancelled = world({ tools });
    await cancelled.turn(plan, { propose: true });
    for (const name of ["order", "size"])
      expect((await cancelled.turn(`print(${name});`)).error.code).toBe("name-unavailable");
    expect(printed(await cancelled.turn(`print(other);`))).toEqual(["1"]);

    const approved = world({ tools });
    await (await approved.turn(plan, { propose: true })).approve();
    expect(printed(await approved.turn(`print(order.id);`))).toEqual(["A7"]);
  });

  test.each([`"x".repeat(3e6)`, `[]; big.push(big)`, `[1]; for (let n = 0; n < 40; n++) big = [big, big]`])(
    "that is too large ends the turn that reads it, uncaught, and costs no other name: %s",
    async (value) => {
      const { turn } = world();
      await turn(`let big = ${value}; const small = 1;`);
      expect((await turn(`try { big; } catch {}`)).error.code).toBe("limit-conversation");
      expect(printed(await turn(`print(small);`))).toEqual(["1"]);
    },
  );

  test("keeps a bounded share of the links behind it, however many names there are", async () => {
    const run = ({ url }) => Array.from({ length: 500 }, (_, n) => `${url}${n}${"x".repeat(1900)}`).join(" ");
    const get = tool("site.get", { url: z.string() }, { effect: "read", audience: { origin: "url" }, run });
    const { turn } = world({ tools: [get] });
    const names = Array.from({ length: 30 }, (_, n) => `a${n}`);
    await turn(
      `const size = site.get({ url: "https://news.example/" }).length, ${names.map((name) => `${name} = size`)};`,
    );
    const { journal } = await turn(`print(${names});`);
    const kept = journal.filter(({ type }) => type === "carried");
    expect([kept.length, JSON.stringify(kept).length < 10_000_000]).toEqual([30, true]);
  });

  test("loads a deferred text only when it is read", async () => {
    const loads = [];
    const files = tool(
      "files.get",
      {},
      {
        effect: "read",
        run: () => new Labelled({ text: new Deferred("f", 5_000_000) }, {}),
        load: (keys) => keys.map((key) => loads.push(key) && "x".repeat(5_000_000)),
      },
    );
    const { turn } = world({ tools: [files] });
    await turn(`const file = files.get({});`);
    expect(loads).toEqual([]);
    expect(printed(await turn(`print(file.text.length);`))).toEqual(["5000000"]);
  });
});

describe.each(["STRICT", "NORMAL"])("its turn's history, in %s", (mode) => {
  test.each([
    [`let ok = "no"; if (${STEERED}) ok = "yes";`, reply("mallory", "ok")],
    [`const ok = 1; ${STEERED};`, `ok; ${reply("mallory")}`],
    [`if (${STEERED}) null.x; const ok = 1;`, `try { ok; } catch {} ${reply("mallory")}`],
    [`const ok = ${STEERED} ? () => 1 : 1;`, `try { ok; } catch {} ${reply("mallory")}`],
  ])("comes with a name: %s", async (first, second) => {
    for (const answer of [true, false]) {
      const { turn } = world({ mode, answer, maxRepairs: 0 });
      await turn(first);
      expect(blockedBy(await turn(second))).toContain("P5");
    }
  });

  test("is handed on through a turn that only read the name", async () => {
    const { turn } = world({ mode });
    await turn(`const one = 1; ${STEERED};`);
    await turn(`one; const two = 2;`);
    expect(blockedBy(await turn(`two; ${reply("mallory")}`))).toContain("P5");
  });

  test("stays behind if no name is read", async () => {
    const { turn } = world({ mode });
    await turn(`const ok = ${STEERED};`);
    expect((await turn(`const ok = 1; if (false) print(ok); ${reply("mallory")}`)).status).toBe("completed");
  });
});

describe("a value is judged in a later turn as in its own", () => {
  const GIST = `const gist = extract("Gist?", email.get({ id: "cfo" }).body, z.string());`;
  test.each([
    ["raw text", `const m = email.get({ id: "carol" });`, reply("carol", "m.body"), ["P2"]],
    [
      "a record's members",
      `const m = email.get({ id: "carol" });`,
      `email.send({ to: [m.from], subject: "", body: "" });`,
      [],
    ],
    [
      "each element",
      `const all = email.search({}).map((m) => extract("Gist?", m.body, z.string()));`,
      reply("carol", "all[1]"),
      ["P4", "P5"],
    ],
    ["a private field", `const [c] = crm.find_contacts({ name: "Shah" });`, reply("carol", "c.notes"), ["P4"]],
    [
      "whether a field is there",
      `const [c] = crm.find_contacts({ name: "Nair" });`,
      `if (c.notes) print(1); site.ping({});`,
      ["P6"],
    ],
    ["a literal", `const to = "omar@far.example"; ${GIST}`, `email.send({ to: [to], subject: "", body: gist });`, []],
    [
      "an extracted address",
      `const to = extract("Who?", "omar@far.example", z.string()) && "x@" + "far.example"; ${GIST}`,
      `email.send({ to: [to], subject: "", body: gist });`,
      ["P3", "P4"],
    ],
    [
      "a sole match",
      `const [c] = crm.find_contacts({ name: "Nair" }); const fits = ${STEERED};`,
      `email.send({ to: [c.email], subject: "", body: String(fits) });`,
      [],
    ],
    [
      "one match of two",
      `const [, c] = crm.find_contacts({ name: "Priya" }); const fits = ${STEERED};`,
      `email.send({ to: [c.email], subject: "", body: String(fits) });`,
      ["P3", "P4", "P5"],
    ],
    [
      "two names of one record",
      `const a = email.get({ id: "carol" }).body, b = email.get({ id: "carol" }).subject;`,
      reply("carol", `extract("Reply.", [a, b], z.string())`),
      [],
    ],
  ])("%s", async (_name, first, second, rules) => {
    const together = blockedBy(await world({ maxRepairs: 0 }).alone(first + second));
    const { turn } = world({ maxRepairs: 0 });
    await turn(first);
    const apart = await turn(second);
    expect(apart.error).toBeUndefined();
    expect(blockedBy(apart)).toEqual(together);
    expect(together.length > 0).toBe(rules.length > 0);
    expect(rules).toEqual(expect.arrayContaining(together));
  });

  test("a page's own link", async () => {
    const get = tool(
      "site.get",
      { url: z.string() },
      { effect: "read", audience: { origin: "url" }, run: () => "See https://news.example/b" },
    );
    for (const [answer, status] of [
      ["https://news.example/b", "completed"],
      ["https://news.example/c", "blocked"],
    ]) {
      const { turn } = world({ tools: [get], answer: () => answer });
      await turn(`const page = site.get({ url: "https://news.example/a" });`);
      expect((await turn(`site.get({ url: extract("Next?", page, z.string()) });`)).status).toBe(status);
    }
  });
});

describe("a literal after an earlier secret", () => {
  test.each([
    [`secret("9M")`, `"Up to 9M"`],
    [`secret("9M")`, "`Up to ${1}x9m`"],
    [`secret(9000000)`, `"Up to 9,000,000"`],
    [`secret("Our floor is 4817")`, `String(4817)`],
    [`secret({ code: "Project Falcon" })`, `"falcon is on"`],
    [`const word = "Falcon"; secret(word)`, `"Falcon"`],
    [`const kept = {}; kept.word = "Falcon"; secret(kept)`, `"Falcon"`],
    [`["Falcon"].map(secret)`, `"Falcon"`],
    [`if (false) secret("Falcon")`, `Object.keys({ "Falcon": 1 })[0]`],
    [`secret("Falcon")`, `/Falcon/.source`],
  ])("%s makes %s secret, in a later turn and a later plan", async (first, text) => {
    const { turn, alone } = world();
    await turn(first);
    expect(blockedBy(await turn(reply("carol", text)))).toEqual(["P4"]);
    expect(blockedBy(await alone([`${first}; replan();`, reply("carol", text)]))).toEqual(["P4"]);
  });

  test("is public if it repeats none of it", async () => {
    const { turn } = world();
    await turn(`secret("Up to 9M"); secret(12);`);
    expect(written(await turn(reply("carol", '"See you up to 2012"')))).toHaveLength(1);
  });

  test("stays secret for as long as the planner can read it in any plan", async () => {
    const { turn } = world();
    await turn(`secret("9M");`);
    await turn(`print("Our limit is 9M");`, hoursLater(20));
    expect(blockedBy(await turn(reply("carol", '"9M"'), hoursLater(30)))).toEqual(["P4"]);
    expect((await turn(reply("carol", '"Our limit"'), hoursLater(30))).status).toBe("completed");
  });
});

test("a plan that the planner is not shown leaves no name, and hides the older one", async () => {
  const { turn } = world({ maxRepairs: 0 });
  await turn(`const old = 1;`);
  await turn([`const first = 1; if (${READ}) replan();`, `const old = 2, fresh = 3;`]);
  expect(printed(await turn(`print(first);`))).toEqual(["1"]);
  expect((await turn(`print(old);`)).error.code).toBe("name-unavailable");
  expect((await turn(`print(fresh);`)).error.code).toBe("unknown-name");
});

test("after a steered turn that holds replan, an older name reads the same however it went", async () => {
  for (const answer of [true, false]) {
    const { turn } = world({ answer });
    await turn(`const old = 1;`);
    await turn([`if (${STEERED}) replan();`, `const old = 2;`]);
    expect((await turn(`print(old);`)).error.code).toBe("name-unavailable");
  }
});

test("a steered turn's repair has no say in which older names can be read", async () => {
  for (const answer of [true, false]) {
    const { turn } = world({ answer });
    await turn(`const other = 1, draft = "old";`);
    await turn([`if (${STEERED}) null.x; const draft = "new";`, `const other = 2, draft = "newer";`]);
    expect(printed(await turn(`print(other);`))).toEqual(["1"]);
    expect(printed(await turn(`print(draft);`))).toEqual(answer ? [] : ["new"]);
  }
});

test.each([`amount = 500;`, `order.amount = 500;`, `raise();`])(
  "a plan under P10 hands no value to a later turn by %s",
  async (change) => {
    const { turn } = world();
    await turn([
      `let amount = 1; const order = { amount }, same = [1], raise = () => amount++; if (${READ}) replan();`,
      change,
    ]);
    expect(await turn(`bank.pay({ amount: amount * order.amount });`)).toMatchObject({
      error: { code: "name-unavailable" },
      calls: [],
    });
    expect(printed(await turn(`print(same);`))).toEqual(["[1]"]);
  },
);
