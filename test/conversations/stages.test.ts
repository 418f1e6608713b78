import { describe, expect, test } from "vitest";
import { z } from "../../src/index.ts";
import { blockedBy, printed, READ, reply, STEERED, tool, world, written } from "./support.ts";

describe("a later plan", () => {
  test("shares the earlier ones' variables and functions, and their output stands", async () => {
    const run = await world().alone([
      `let count = 1; const add = (n) => (count += n); print("one"); replan();`,
      `add(2); count *= 2; const fresh = add(1); print(count); replan();`,
      `const count = count + fresh; print(count, add(0));`,
    ]);
    expect(printed(run)).toEqual(["one", "7", "14 7"]);
  });

  test("cannot read a name that the plan before it never reached", async () => {
    const run = await world({ maxRepairs: 1 }).alone([`null.x; const late = 1;`, `print(late);`]);
    expect(run.error).toMatchObject({ code: "reference-error", round: 1 });
  });

  test("can call a tool that an earlier name would hide", async () => {
    const run = await world().alone([
      `const email = "carol"; replan();`,
      `email.send_reply({ id: email, body: "Hi" });`,
    ]);
    expect(written(run)).toEqual(["email.send_reply carol@customer.example"]);
  });

  test.each(["STRICT", "NORMAL"])("rests on the fields of replan, in %s", async (mode) => {
    const plans = (field) => [
      `const n = crm.find_contacts({ name: "Priya" }); replan({ a: ${field} });`,
      `site.ping({});`,
    ];
    expect(blockedBy(await world({ mode }).alone(plans("n")))).toEqual(["P6"]);
    expect((await world({ mode }).alone(plans('"fixed"'))).status).toBe("completed");
  });

  test("names the plan of a line that is in an earlier one's function", async () => {
    const { alone, told } = world();
    const run = await alone([
      `\nconst go = (id) => email.send_reply({ id, body: "Hi" }) && null.x; replan();`,
      `go("carol");`,
      `print(1);`,
    ]);
    expect(told()).toContain("failed on line 2 of plan 1: type-error");
    expect(told()).toContain("It wrote on line 2 of plan 1.");
    expect(run.status).toBe("completed");
  });

  test("resumes after an approval with no planner, and no write made again", async () => {
    const { alone, requests } = world();
    const run = await alone([`${reply("carol")} if (${READ}) replan();`, `bank.pay({ amount: 5 });`]);
    const approved = await run.approve();
    expect(written(approved)).toEqual(["email.send_reply carol@customer.example", "bank.pay"]);
    expect(approved.journal.filter(({ type, tool }) => type === "result" && tool === "email.send_reply")).toHaveLength(
      1,
    );
    expect(requests).toHaveLength(2);
  });

  test("is not asked for while calls are held, and follows once they are approved", async () => {
    const { alone, requests } = world();
    const run = await alone([`bank.pay({ amount: 5 }); replan();`, `print("after");`], { propose: true });
    expect([run.status, run.pending.length, requests.length]).toEqual(["awaiting_approval", 1, 1]);
    expect(printed(await run.approve())).toEqual(["after"]);
  });

  test("is never cached, though the first is", async () => {
    const { alone, requests } = world();
    await alone([`replan();`, `print(1);`], { intent: "Same." });
    expect(printed(await alone([`print(2);`], { intent: "Same." }))).toEqual(["2"]);
    expect(requests).toHaveLength(3);
  });
});

describe("replan", () => {
  test("is not caught, and runs no finally", async () => {
    const run = await world().alone([
      `try { replan(); } catch { print("caught"); } finally { print("finally"); }`,
      `print("next");`,
    ]);
    expect(printed(run)).toEqual(["next"]);
  });

  test.each([
    `const f = () => replan();`,
    `[1].forEach(function () { replan(); });`,
    `const again = replan;`,
    `const o = {}; replan(o);`,
    `replan({ ["a"]: 1 });`,
    `replan({ ...user });`,
    `replan({ ${Array.from({ length: 33 }, (_, n) => `k${n}: 1`)} });`,
  ])("is refused in %s", async (plan) => {
    expect(await world().alone(plan)).toMatchObject({ status: "rejected", error: { code: "unsupported" } });
  });

  test.each([
    [`m.unread ? "new" : "old"`, /"a":"(new|old)"/],
    [`-3`, /"a":-3/],
    [`m ? true : false`, /"a":true/],
    [`m.from`, /"a":hidden/],
    [`m.id`, /"a":hidden/],
    [`m.body.length > 3`, /"a":hidden/],
    [`"ne" + "w"`, /"a":hidden/],
    [`["new"]`, /"a":hidden/],
    [`secret("new")`, /"a":hidden/],
    [`user.name`, /"a":hidden/],
  ])("shows %s as %s", async (field, shown) => {
    const { alone, told } = world();
    await alone([`const m = email.get({ id: "carol" }); replan({ a: ${field} });`, `print(1);`]);
    expect(told()).toMatch(shown);
  });

  test("has a run end after eight plans, or 32 fields", async () => {
    const { alone, requests } = world();
    expect((await alone(`replan();`)).error.code).toBe("limit-plans");
    expect(requests).toHaveLength(8);
    const wide = world();
    await wide.alone(`replan({ ${Array.from({ length: 16 }, (_, n) => `k${n}: 1`)} });`);
    expect(wide.requests).toHaveLength(3);
  });

  test("does not use up the repairs", async () => {
    const run = await world({ maxRepairs: 1 }).alone([`replan();`, `replan();`, `null.x;`, `print("done");`]);
    expect(printed(run)).toEqual(["done"]);
  });

  test("fails a program, which has no planner", async () => {
    expect((await world().runtime.run({ program: `replan();` })).error.code).toBe("no-next-plan");
  });

  test("does not hide a rejected promise", async () => {
    const { alone, told } = world();
    expect((await alone([`Promise.reject(1); replan();`, `print(1);`])).status).toBe("completed");
    expect(told()).toContain("failed on line 1: thrown");
  });
});

describe("a tool's message", () => {
  test("reaches the planner only if the tool declares it, and then as it is declared", async () => {
    const { alone, told } = world();
    await alone([
      `try { shop.checkout({ note: "" }); } catch (e) { e.message = "Other" + "words"; throw e; }`,
      `shop.refund({});`,
      `print(1);`,
    ]);
    expect(told()).toContain("tool-error. A code was mailed.");
    expect(told()).not.toMatch(/Otherwords|Order 77/);
  });
});

describe.each(["STRICT", "NORMAL"])("P10, in %s", (mode) => {
  const text = `extract("Note?", email.get({ id: "mallory" }).body, z.string())`;

  test.each([
    `if (${READ}) replan();`,
    `replan({ a: email.get({ id: "mallory" }).body });`,
    `if (${READ}) throw new Error("pay");`,
    `if (${READ}) throw 1;`,
    `if (${READ}) await Promise.reject(new TypeError("pay"));`,
    `if (${READ}) (async () => { throw new Error("pay"); })();`,
    `try { null.x; } catch (error) { if (${READ}) throw error; }`,
    `shop.checkout({ note: ${text} });`,
  ])("follows %s", async (first) => {
    expect(blockedBy(await world({ mode }).alone([first, `lamp.on({});`]))).toEqual(["P10"]);
  });

  test.each([
    `replan({ any: email.search({}).length > 0 ? "yes" : "no" });`,
    `${READ}; null.x;`,
    `${READ}; shop.checkout({ note: "Fixed" });`,
  ])("does not follow %s", async (first) => {
    expect((await world({ mode }).alone([first, `lamp.on({});`])).status).toBe("completed");
  });

  test("lasts for the rest of the run, asks for each call, and lets private reads through", async () => {
    const run = await world({ mode }).alone([
      `if (${READ}) replan();`,
      `email.search({}); null.x;`,
      `lamp.on({}); site.ping({});`,
    ]);
    expect([run.block.tool, run.block.approvable]).toEqual(["lamp.on", true]);
    expect(blockedBy(await run.approve())).toContain("P10");
  });
});

describe("a repeated write", () => {
  test.each([
    [reply("carol"), reply("carol", '"Other words"'), ["repeat"]],
    [`bank.pay({ amount: 5 });`, `bank.pay({ amount: 6 });`, ["repeat"]],
    [
      `email.send({ to: ["a@x.example", "b@x.example"], subject: "", body: "" });`,
      `email.send({ to: ["b@x.example"], subject: "", body: "" });`,
      ["repeat"],
    ],
    [reply("carol"), reply("cfo"), []],
    [`lamp.on({});`, `lamp.on({});`, []],
    ["", `bank.pay({ amount: 5 }); bank.pay({ amount: 6 });`, []],
  ])("%s and then %s: %j", async (first, second, rules) => {
    expect(blockedBy(await world().alone([`${first} null.x;`, second]))).toEqual(rules);
  });

  test("is known however an account is spelled", async () => {
    const audience = { fields: ["who"], accounts: { who: "github" } };
    const { alone } = world({ tools: [tool("repo.invite", { who: z.string() }, { audience })] });
    const run = await alone([`repo.invite({ who: "Octo" }); null.x;`, `repo.invite({ who: "octo" });`]);
    expect(blockedBy(run)).toEqual(["repeat"]);
  });

  test("is not one that the tool refused", async () => {
    const run = await world().alone([
      `shop.checkout({ note: "a" });`,
      `try { shop.checkout({ note: "a" }); } catch {}`,
    ]);
    expect(run.status).toBe("completed");
  });

  test("is asked about under a policy that allows everything", async () => {
    const policy = () => ({ outcome: "safe" });
    expect(
      blockedBy(await world({ policy }).alone([`bank.pay({ amount: 5 }); replan();`, `bank.pay({ amount: 5 });`])),
    ).toEqual(["repeat"]);
  });
});

test("the planner cannot tell how often a line wrote", async () => {
  const toldAfter = async (count) => {
    const { alone, told } = world({ answer: count });
    await alone([`for (let n = extract("How many?", "", z.number()); n > 0; n--) lamp.on({});\nnull.x;`, `print(1);`]);
    return told();
  };
  expect(await toldAfter(1)).toContain("It wrote on line 1.");
  expect(await toldAfter(3)).toBe(await toldAfter(1));
});

test("a block is not told to the planner", async () => {
  const { alone, requests } = world();
  expect((await alone(`if (${STEERED}) ${reply("mallory")}`)).status).toBe("blocked");
  expect(requests).toHaveLength(1);
});
