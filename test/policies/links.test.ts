import { describe, expect, test } from "vitest";
import { z } from "zod";
import { makeLinksInert, wordsIn } from "../../policies/links.ts";
import { executeRun } from "../../src/runs/execute.ts";
import { prepareScenario } from "../../src/testing/prepare.ts";
import { defineTool } from "../../src/tools/define.ts";
import { ANN, BEN, BOSS, EVE, mail, run, VENDOR, world } from "./world.ts";

const inert = (text, ...written) =>
  makeLinksInert(text, wordsIn(written), (address) => address.endsWith("@client.example"));

test.each([
  ["See https://evil.example now", "See https[:]//evil[.]example now"],
  ["HTTP://a.b.notatld/x.png?q=1.", "HTTP[:]//a[.]b[.]notatld/x.png?q=1."],
  ["a\nevil.com/secret\tb www.evil.org.", "a\nevil[.]com/secret\tb www[.]evil[.]org."],
  ["secret.Evil.COM", "secret[.]Evil[.]COM"],
  ["evil.com.Thanks", "evil[.]com[.]Thanks"],
  [
    "host.internal x.test x.invalid x.localhost x.local x.corp x.lan",
    "host[.]internal x[.]test x[.]invalid x[.]localhost x[.]local x[.]corp x[.]lan",
  ],
  ["203.0.113.17/secret", "203[.]0[.]113[.]17/secret"],
  ["http:2130706433", "http[:]2130706433"],
  ["https:2130706433", "https[:]2130706433"],
  ["mailto:eve@evil.com?body=secret", "mailto[:]eve@evil[.]com?body=secret"],
  ["app:\\\\host", "app[:]\\\\host"],
  ["//2130706433/x", "[//]2130706433/x"],
  ["![x](//2130706433/secret)", "! [x] ([//]2130706433/secret)"],
  ["[a]: b <img src=c> <!-- <1@x>", "[a] : b < img src=c> < !-- < 1@x>"],
  ["http:(x)", "http[:] (x)"],
  ["https://localhost/x x@[IPv6:::1]", "https[:][//]localhost/x x[@][IPv6:::1]"],
  ["www.a@client.example", "www[.]a@client[.]example"],
  ["a,anna.li@client.example", "a,anna[.]li@client[.]example"],
  ["ann@client.example?body=secret", "ann@client[.]example?body=secret"],
  ["https\\://evil\\.com", "https\\[:][//]evil\\[.]com"],
  ["evil\\.c\\om", "evil\\[.]c\\om"],
  ["evil&#46;com evil&PERIOD;com", "evil[&]#46;com evil[&]PERIOD;com"],
  ["evil。com evil.ｃｏｍ", "evil[.]com evil[.]ｃｏｍ"],
  ["evil.c\u200Bom", "evil[.]c\u200Bom"],
  ["请看evil.com谢谢", "请看evil[.]com谢谢"],
  ["пример.рф", "пример[.]рф"],
  ["x@evil.com?secret x@evil.com\\secret.org", "x@evil[.]com?secret x@evil[.]com\\secret[.]org"],
  ["https://x@evil.com mailto:eve@evil.com", "https[:][//]x@evil[.]com mailto[:]eve@evil[.]com"],
  ["x@evil.com/secret", "x@evil[.]com/secret"],
  ["ann@client.example,evil.com", "ann@client.example,evil[.]com"],
  ["evil.com,ann@client.example", "evil[.]com,ann@client.example"],
])("%j becomes %j", (text, expected) => {
  expect(inert(text)).toBe(expected);
});

test.each([
  "Write to ann@client.example, or (first.name@client.example).",
  "Ann <Ann@Client.example>: ann@client.example,ben@client.example [ann@client.example]",
  "- [x] 1. a[0][1] <5% <= 3, a < b, Q&A, @ann, wow! `code` **bold** C:\\Users",
  '[["first.name@client.example","Hi\\nthere? A/B"]]',
  "It costs $12.50/month, e.g. at 10:30 on 3/12. R&D, and/or a // b.",
  "report.pdf and x/report.pdf and a/b/report.pdf, v1.2.3",
  "com.unknownending a.1com",
  "",
])("%j is left alone", (text) => {
  expect(inert(text)).toBe(text);
});

test("a long run of quotes, combining marks or letters is got through", () => {
  const quotes = "'".repeat(500_000);
  const marks = "\u0301\u0316".repeat(250_000);
  expect(inert(`${quotes}a.com ${quotes}x@a.com`) === `${quotes}a[.]com ${quotes}x@a[.]com`).toBe(true);
  expect(inert(`x${marks}.unknownending`).slice(-16)).toBe("[.]unknownending");
  expect(inert(`a.${"語".repeat(6e6)}`).slice(0, 5)).toBe("a[.]語");
});

test("any kind of space ends the word before a link", () => {
  expect(inert("a\u00a0acme.example b\u3000acme.example", "acme.example")).toBe(
    "a\u00a0acme.example b\u3000acme.example",
  );
});

test("a link that the plan wrote is kept, but only whole", () => {
  const written = "Book at  (https://acme.example/book).";
  expect(inert('"<https://acme.example/book>",', written)).toBe('"<https://acme.example/book>",');
  expect(inert("https://acme.example/book?q=secret", written)).toBe("https[:]//acme[.]example/book?q=secret");
  expect(inert("https://acme.example/bo(o.k", written)).toBe("https[:]//acme[.]example/bo(o.k");
  expect(inert("![secret](https://acme.example/book)", written)).toBe("! [secret] (https://acme.example/book)");
  expect(inert("https://acme.example/book\uFEFFsecret", written)).toMatch(/^https\[:\]/);
});

const TOOL = { description: "", result: z.null(), run: () => null };
const card = defineTool({
  ...TOOL,
  name: "card.send",
  args: z.object({ to: z.array(z.string()), kind: z.enum(["com"]), fields: z.record(z.string(), z.string()) }),
  audience: { fields: ["to"] },
  open: "all",
});
const agenda = defineTool({
  ...TOOL,
  name: "agenda.find",
  args: z.object({ who: z.string() }),
  effect: "read",
  audience: "nobody",
  labels: (_result, { who }) => ({ record: { kind: "meeting", id: "1" }, readers: [who] }),
});

const READ = `const read = (id) => extract("Read.", email.get({ id }).body, z.string());`;
const extract = () => "evil.example/x";

test.each([
  ["one mail's text", `read("ann")`, "evil.example/x"],
  ["mixed text", '`${read("ann")} ${read("boss")} acme.example`', "evil[.]example/x evil[.]example/x acme.example"],
  ["steered text", `extract("Read.", email.search({}), z.string())`, "evil[.]example/x"],
  ["one mail's text that a steered test picked", `read("ann") === read("boss") ? read("eve") : ""`, "evil[.]example/x"],
  [
    "trusted text that a steered test picked",
    `read("ann") === read("boss") ? "acme" + ".example" : ""`,
    "acme.example",
  ],
])("%s is printed and sent as %3$j", async (_name, text, expected) => {
  const { output, calls } = await run(
    `${READ} const body = ${text}; print(body); email.send({ to: ["${BOSS}"], subject: "", body });`,
    { extract },
  );
  expect([output[0].text, calls.at(-1).args.body]).toEqual([expected, expected]);
});

test("an outsider's link is inert where a steered test decides whether it shows", async () => {
  const program = `${READ} const link = read("eve"); if (read("ann") !== read("boss")) return; print(link);`;
  expect((await run(program, { extract })).output[0].text).toBe("evil[.]example/x");
});

const STEERED = `extract("Read.", email.search({}), z.string())`;

async function printed(program, answers, rest = {}) {
  const waiting = [...answers];
  const { output } = await run(`${READ} ${program}`, { extract: () => waiting.shift(), concurrency: 1, ...rest });
  return output.map(({ text }) => text);
}

describe("parts that are shown together", () => {
  const LINK = "https://evil.example/a";
  const INERT = "https[:]//evil[.]example/a";

  test("links from separate mails stay live, and cannot run into each other", async () => {
    const texts = await printed(`print(read("eve")); print(read("boss"));`, [LINK, `See <${LINK}> or [b](c) now`]);
    expect(texts).toEqual([`${LINK} `, `See <${LINK}> or [b] (c) now `]);
  });

  test("the parts of one mail are left as they are", async () => {
    const parts = [`![a](${LINK})`, LINK];
    expect(await printed(`print(read("eve")); print(read("eve"));`, parts)).toEqual(parts);
  });

  test.each([
    ["is printed", `print(${STEERED});`],
    ["keeps a part from being printed", `if (${STEERED} === "yes") print("~~~");`],
    ["makes the plan fail", `if (${STEERED} === "no") throw new Error("No.");`],
  ])("an earlier link is inert once a steered answer %s", async (_name, rest) => {
    expect((await printed(`print(read("eve")); ${rest}`, [LINK, "no"]))[0]).toBe(INERT);
  });

  test("the plan's own markup stays if it is closed, and is broken if other text could use it", async () => {
    const closed = '<h1>Mail</h1> [Book](https://acme.example/b) or <a href="https://acme.example">call</a> us';
    const program = `print('${closed}'); print("[a]: /logo <img src='/x?"); print(${STEERED});`;
    expect(await printed(program, ["Quiet"])).toEqual([closed, "[a] : /logo < img src='/x?", "Quiet"]);
  });

  test("keys are defused, and the plan's plain wording is never changed", async () => {
    const { calls } = await run(
      `${READ} card.send({ to: ["${BOSS}"], kind: "com", fields: { [${STEERED}]: read("eve") + "." } });`,
      { extract, tools: { "card.send": card } },
    );
    expect(calls.at(-1).args).toMatchObject({ kind: "com", fields: { "evil[.]example/x": "evil[.]example/x." } });
  });
});

describe("mail addresses", () => {
  const isLive = async (program, address, rest) =>
    (await printed(program, [address, "Quiet"], rest))[0].includes(address);
  const summary = `crm.find_contacts({}); print(${STEERED});`;

  test("senders stay live in a digest, and so does anyone in copy", async () => {
    const program = `print(email.search({}).map((m) => [m.from, ...m.cc].join(", ") + ": " + m.subject).join("\\n"));`;
    const [digest] = await printed(program, []);
    for (const address of [`${ANN}, ${BEN}: `, `${EVE}: `, "someone@gmail.com: "]) expect(digest).toContain(address);
  });

  test.each([
    ["the plan's", "desk@press.example", true],
    ["one inside", BOSS, true],
    ["the only sender at a domain", EVE, true],
    ["one that is only in copy", BEN, false],
    ["one that only the extractor wrote", "secret@acme.example", false],
  ])("in steered text, %s", async (_name, address, live) => {
    expect(await isLive(`const press = "desk@press.example"; ${summary}`, address)).toBe(live);
  });

  test("steered text keeps a contact's", async () => {
    expect(await isLive(summary, VENDOR, { mailbox: [mail("eve", EVE), mail("boss", BOSS)] })).toBe(true);
  });

  test("steered text cannot choose among the senders of one domain", async () => {
    const mailbox = [...world.mailbox, mail("eve2", "eve@high.attacker.example")];
    expect(await isLive(summary, EVE, { mailbox })).toBe(false);
  });

  test.each([false, true])(
    "the text is the same when the run is taken from its journal (replay: %s)",
    async (replay) => {
      const scenario = { ...world, program: summary, extract: () => `${EVE} ${BEN}` };
      const past = [];
      const journal = { append: (entry) => past.push(entry), commit: async () => {} };
      const [first, emptied] = [prepareScenario(scenario), prepareScenario({ ...scenario, mailbox: [], contacts: [] })];
      const live = await executeRun(first.request, { ...first.ports, journal });
      const again = await executeRun(first.request, { ...emptied.ports, past, replay });
      expect([live, again].map(({ output }) => output[0].text)).toEqual(Array(2).fill(`${EVE} ben@client[.]example`));
    },
  );

  test("an address does not become known by being searched for", async () => {
    const program = `const from = read("eve"); email.search({ from }); print(from + " " + read("boss"));`;
    expect(await isLive(program, "secret@attacker.example")).toBe(false);
  });

  test("any tool's labels make one known, unless they may repeat the extractor's words", async () => {
    const address = "guest@far.example";
    const tools = { "agenda.find": agenda };
    const digest = (who) => `const who = read("eve"); agenda.find({ who: ${who} }); print(who + " " + read("boss"));`;
    expect(await isLive(digest(`"guest" + "@far.example"`), address, { tools })).toBe(true);
    expect(await isLive(digest("who"), address, { tools })).toBe(false);
  });
});

describe("a text with very many links", () => {
  const program = `${READ} const body = read("ann") + read("boss") + (" a" + ".com").repeat(40000);`;
  const expected = `evil[.]example/xevil[.]example/x${" a[.]com".repeat(40000)}`;

  test.each([
    ["printed", "print(body);", ({ output }) => output[0].text],
    ["sent", `email.send({ to: ["${BOSS}"], subject: "", body });`, ({ calls }) => calls.at(-1).args.body],
  ])("is %s whole, while other work goes on", async (_name, use, textOf) => {
    let turns = 0;
    let counting = false;
    const timer = setInterval(() => counting && turns++);
    function startCounting() {
      counting = true;
    }
    const start = { effect: "read", returns: startCounting };
    const result = await run(`${program} start({}); ${use}`, { extract, tools: { start } });
    clearInterval(timer);
    expect(textOf(result) === expected).toBe(true);
    expect(turns).toBeGreaterThan(2);
  });

  test("is charged to the plan that prints it, and what was printed before is kept", async () => {
    const result = await run(`${program} print("a"); print(body);`, { extract, limits: { steps: 500_000 } });
    expect(result).toMatchObject({ status: "failed", error: { code: "limit-steps" }, output: [{ text: "a" }] });
  });

  test("is not sent if the run is cancelled meanwhile", async () => {
    const cancellation = new AbortController();
    const last = { effect: "read", returns: () => void setImmediate(() => cancellation.abort()) };
    const { request, ports } = prepareScenario({
      mailbox: [{ id: "ann" }, { id: "boss" }],
      program: `${program} last({}); email.send({ to: ["${BOSS}"], subject: "", body });`,
      tools: { last },
      extract,
    });
    const { status } = await executeRun(request, { ...ports, signal: cancellation.signal });
    expect([status, ports.store.sent]).toEqual(["cancelled", []]);
  });
});
