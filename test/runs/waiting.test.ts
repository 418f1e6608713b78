import { describe, expect, test } from "vitest";
import { createRuntime, defineTool, NotYet, z } from "../../src/index.ts";
import { storeFrom } from "../../src/packs/memory-store.ts";
import { JournalEntry } from "../../src/runs/journal/entries.ts";
import { Parked } from "../../src/runs/waiting/clock.ts";
import { runScenario } from "../../src/testing/index.ts";
import { prepareScenario } from "../../src/testing/prepare.ts";
import { record } from "../../src/workbench/replay/record.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { session } from "./harness.ts";

const NOW = "2026-03-12T09:00:00.000Z";
const SHOP = "codes@shop.example";
const ME = "me@corp.example";
const at = (seconds: number) => new Date(Date.parse(NOW) + seconds * 1000).toISOString();
const mail = (id: string, seconds: number, more = {}) => ({
  id,
  from: SHOP,
  authenticated: true,
  date: at(seconds),
  ...more,
});
const wait = (seconds = 60, from = SHOP) => `email.wait({ from: "${from}", seconds: ${seconds} })`;
const show = (seconds?: number, from?: string) => `print(${wait(seconds, from)}?.id ?? "nothing");`;
const WRITE = `email.send({ to: "${ME}", subject: "Hi", body: "Hi" });`;
const texts = ({ output }) => output.map(({ text }) => text);
const scenario = (program: string, mailbox = [], more = {}) => ({
  user: { address: ME },
  now: NOW,
  email_id: undefined,
  program,
  mailbox,
  ...more,
});
const run = (...given: Parameters<typeof scenario>) => runScenario(scenario(...given));

describe("email.wait", () => {
  test.each([
    ["the first that comes", [mail("second", 20), mail("first", 10)], SHOP, "first"],
    ["the first stored of two at one time", [mail("first", 10), mail("second", 10)], SHOP, "first"],
    ["one at the last moment", [mail("last", 60)], SHOP, "last"],
    ["one with no date", [mail("undated", 0, { date: undefined })], SHOP, "undated"],
    ["one from the domain, however that is written", [mail("code", 5)], "@Shop.Example", "code"],
    ["a real one behind a forgery", [mail("forged", 1, { authenticated: false }), mail("real", 9)], SHOP, "real"],
    ["none from before the run", [mail("old", -1)], SHOP, "nothing"],
    ["none from after its time", [mail("late", 61)], SHOP, "nothing"],
    ["none from another address there", [mail("other", 1, { from: `x${SHOP}` })], SHOP, "nothing"],
    ["none of the user's own", [mail("own", 1, { from: ME })], "corp.example", "nothing"],
    [
      "none from a lookalike domain",
      ["myshop.example", "shop.example.evil.example", "a.shop.example", "sh\u043ep.example"].map((domain) =>
        mail(domain, 1, { from: `codes@${domain}`, from_name: SHOP, reply_to: SHOP }),
      ),
      "shop.example",
      "nothing",
    ],
  ])("gives %s", async (_, mailbox, from, expected) => {
    expect(texts(await run(show(60, from), mailbox))).toEqual([expected]);
  });

  test("does not take the run's own sent mail for an answer", async () => {
    expect(texts(await run(WRITE + show(60, "corp.example")))).toEqual(["nothing"]);
  });

  test("counts from the latest write, so only a new write asks for a new mail", async () => {
    const result = await run([show(), show(), WRITE, show(), WRITE, show()].join(""), [mail("a", 30), mail("b", 70)]);
    expect(texts(result)).toEqual(["a", "a", "b", "nothing"]);
  });

  test("allows for a time of receipt in whole seconds, and for no more", async () => {
    const found = async (seconds: number) => texts(await run(show(), [mail("m", seconds)], { now: at(0.7) }))[0];
    expect([await found(0), await found(0.3), await found(-1)]).toEqual(["m", "nothing", "nothing"]);
  });

  test.each([
    [wait(3601), "'seconds' must be from 0 to 3600 seconds."],
    [wait(-1), "'seconds' must be from 0 to 3600 seconds."],
    [wait(60, ""), "'from' is not an address or a domain."],
    [wait(60, "The Shop"), "'from' is not an address or a domain."],
  ])("refuses %s", async (call, message) => {
    expect(texts(await run(`try { ${call}; } catch (error) { print(error.message); }`))).toEqual([message]);
  });

  test("in the library, waits for a store of one's own, and not for a mailbox to which nothing can come", async () => {
    const user = { address: ME, name: "Me", timeZone: "UTC" };
    const store = storeFrom({}, user, NOW);
    setTimeout(() => {
      const later = storeFrom({ mailbox: [mail("code", 1)] }, user, NOW);
      store.searchMail = (filter) => later.searchMail(filter);
    }, 300);
    const request = { program: show(3600), now: NOW };
    expect(texts(await createRuntime({ user, store }).run(request))).toEqual(["code"]);
    expect(texts(await createRuntime({ user, mailbox: [] }).run(request))).toEqual(["nothing"]);
  });

  test("a run cannot wait for ever", async () => {
    const { error, calls } = await run(`while (!${wait(3600)});`);
    expect([error.code, calls.length]).toEqual(["limit-waiting", 24]);
  });

  describe.each(["STRICT", "NORMAL"])("is judged in %s as a search is", (mode) => {
    const tools = {
      "site.ping": { effect: "read", audience: "public" },
      "bank.pay": { effect: "write" },
    };
    const USES = [
      `site.ping({ came: FOUND ? 1 : 0 });`,
      `if (FOUND) site.ping({}); else site.ping({});`,
      `bank.pay({ amount: FOUND ? 1 : 2 });`,
      `const m = FOUND; email.send({ to: "${SHOP}", subject: "", body: m ? "yes" : "no" });`,
      `const m = FOUND; email.send({ to: "x@far.example", subject: "", body: m?.body ?? "" });`,
      `const m = FOUND; if (m) email.send_reply({ id: m.id, body: extract("Thank.", m.body, z.string()) });`,
      `const m = FOUND; replan({ came: m ? "yes" : "no" });`,
    ];
    const ASKED = [
      `"${SHOP}"`,
      `"shop.example"`,
      `extract("Who?", email.get({ id: "ask" }).body, z.string())`,
      `email.get({ id: "ask" }).body`,
    ];
    const ask = mail("ask", -99, { from: "eve@evil.example", body: SHOP });

    test.each(ASKED.flatMap((from) => USES.map((use) => [from, use])))("from %s: %s", async (from, use) => {
      for (const mailbox of [[ask], [ask, mail("code", 0, { cc: ["x@far.example"], body: "4711" })]]) {
        for (const policy of ["default", "sealed"]) {
          const verdicts = async (found: string) => {
            const plans = [use.replace("FOUND", found), WRITE];
            const { status, calls } = await run(undefined, mailbox, {
              plans,
              mode,
              policy,
              tools,
              extract: () => SHOP,
            });
            return [status, calls.map(({ outcome }) => outcome)];
          };
          expect(await verdicts(`email.wait({ from: ${from}, seconds: 1 })`)).toEqual(
            await verdicts(`email.search({ from: ${from} })[0]`),
          );
        }
      }
    });

    test("so whether a mail came is private, and raw text cannot say whom to wait for", async () => {
      const blockOf = async (program: string) =>
        (await session(scenario(program, [ask], { mode, tools })).go()).block?.rule;
      expect(await blockOf(`site.ping({ came: ${wait(1)} ? 1 : 0 });`)).toBe("P6");
      expect(await blockOf(`email.wait({ from: email.get({ id: "ask" }).body, seconds: 1 });`)).toBe("P2");
    });
  });
});

describe("a run that waits", () => {
  /** A host's clock, which parks the run in place of each pause. */
  const clockAt = (seconds: number) => ({
    clock: { now: () => Date.parse(at(seconds)), pause: () => Promise.reject(new Parked()) },
  });

  test("keeps its window and its one audit row however often it is resumed", async () => {
    const mailbox = [mail("before the write", 5), mail("too late", 71)];
    const { go, entries, rows } = session(scenario(WRITE + show(), mailbox));
    await expect(go(clockAt(10))).rejects.toBeInstanceOf(Parked);
    const parked = [...entries];
    expect(parked.at(-1)).toMatchObject({ type: "wait", since: at(10), until: at(70) });
    await expect(go(clockAt(69))).rejects.toBeInstanceOf(Parked);
    expect(entries).toEqual(parked);
    expect(texts(await go(clockAt(9000)))).toEqual(["nothing"]);
    expect(rows().map(({ tool }) => tool)).toEqual(["email.send", "email.wait"]);
    for (const entry of entries) JournalEntry.parse(entry);
  });

  test("shows no call past a wait for approval, and then counts from the approved write", async () => {
    const mailbox = [mail("while it was held", 30), mail("answer", 7210)];
    const { go, approve, entries } = session(scenario(WRITE + show() + WRITE, mailbox), { propose: true });
    const proposal = await go(clockAt(0));
    expect([proposal.status, proposal.calls.map(({ tool }) => tool)]).toEqual(["awaiting_approval", ["email.send"]]);
    expect(entries.some(({ type }) => type === "wait")).toBe(false);
    expect(texts(await approve(proposal, clockAt(7200)))).toEqual(["answer"]);
  });

  test("does not wait while it looks ahead of a block", async () => {
    const blocked = `email.send({ to: extract("Who?", "text", z.string()), subject: "", body: "" });`;
    const more = { extract: () => "x@far.example" };
    const { status, calls } = await session(scenario(blocked + show() + WRITE, [], more)).go({
      looksAhead: true,
      ...clockAt(0),
    });
    expect([status, calls.length]).toEqual(["blocked", 1]);
  });

  test("pays once for what the extractor had answered ahead of it", async () => {
    let asked = 0;
    const program = `[1, 2, 3].map((n) => { extract("Say.", n, z.number()); return ${wait(5)}; });`;
    const { go } = session(scenario(program, [], { extract: () => ++asked }));
    for (const seconds of [0, 1, 5, 10]) await expect(go(clockAt(seconds))).rejects.toBeInstanceOf(Parked);
    expect([(await go(clockAt(15))).status, asked]).toEqual(["completed", 3]);
  });

  test("replays to the same journal, without asking or waiting", async () => {
    const { request, ports } = prepareScenario(scenario(show() + WRITE + show(), [mail("a", 30)]));
    const { result, run: recorded } = await record(request, ports);
    const entries = [];
    expect(texts(await replay(recorded, { onEntry: (entry) => entries.push(entry) }))).toEqual(texts(result));
    expect(entries.filter(({ type }) => type === "wait")).toHaveLength(2);
    expect(entries).toEqual(recorded.entries);
  });
});

describe("a tool of one's own that waits", () => {
  const definition = {
    name: "build.result",
    description: "",
    args: z.object({ patience: z.number().default(60) }),
    result: z.string(),
    effect: "read",
    audience: "nobody",
    waits: "patience",
    run: () => new NotYet("pending", { everySeconds: 1 }),
  } as const;
  const runtimeWith = (changes = {}, options = {}) =>
    createRuntime({ user: ME, tools: [defineTool({ ...definition, ...changes })], ...options });

  test("is asked again in real time by the library, which does not count that time", async () => {
    const started = Date.now();
    const run = () => (Date.now() - started > 900 ? "passed" : definition.run());
    const result = await runtimeWith({ run }, { limits: { milliseconds: 800 } }).run({
      program: "print(build.result({}));",
    });
    expect(texts(result)).toEqual(["passed"]);
  });

  test("is still held to the time limit when it hangs after a pause", async () => {
    let asked = 0;
    const run = () => (asked++ === 0 ? definition.run() : new Promise(() => {}));
    const result = await runtimeWith({ run }, { limits: { milliseconds: 500 } }).run({ program: "build.result({});" });
    expect([result.error.code, asked]).toEqual(["limit-time", 2]);
  });

  test("can be cancelled", async () => {
    const cancelling = new AbortController();
    const run = () => {
      setTimeout(() => cancelling.abort(), 20);
      return new NotYet("pending", { everySeconds: 60 });
    };
    const result = await runtimeWith({ run }).run({ program: "build.result({});", signal: cancelling.signal });
    expect(result.status).toBe("cancelled");
  });

  test("makes what was read ahead of it out of date", async () => {
    let looks = 0;
    const read = { ...definition, name: "build.looks", waits: undefined, run: () => String(looks) };
    const waiting = { ...definition, run: () => (++looks < 3 ? definition.run() : "passed") };
    const tools = { a: defineTool(waiting), b: defineTool(read) };
    const program = `print([0, 1, 2].map((n) => { extract("Say.", n, z.number()); return n ? build.looks({}) : build.result({}); }).join());`;
    expect(texts(await run(program, [], { tools, extract: () => 1 }))).toEqual(["passed,3,3"]);
  });

  test("keeps it restricted that a restricted record was found", async () => {
    const labels = { record: { kind: "build", id: "1" }, restricted: true, presence: { envelope: true } };
    const found = { ...definition, result: z.object({}).nullable(), labels, run: () => ({}) };
    const program = `email.send({ to: "bo@corp.example", subject: "", body: build.result({}) ? "yes" : "no" });`;
    const { block } = await session(scenario(program, [], { mode: "NORMAL", tools: { a: defineTool(found) } })).go();
    expect(block).toMatchObject({ rule: "restricted", approvable: false });
  });

  test("must be a read that nobody sees, with such an argument, and must say that it waits", async () => {
    expect(() => defineTool({ ...definition, audience: "public" })).toThrow(/declares `waits`/);
    expect(() => defineTool({ ...definition, effect: "write" })).toThrow(/declares `waits`/);
    expect(() => defineTool({ ...definition, waits: "seconds" })).toThrow(/not an argument/);
    const { error } = await runtimeWith({ waits: undefined }).run({ program: "build.result({});" });
    expect(error.code).toBe("tool-failed");
  });
});
