import { describe, expect, test } from "vitest";
import { makeLinksInert, makingLinksInert, wordsIn } from "../../policies/links.ts";
import { executeRun } from "../../src/runs/execute.ts";
import { prepareScenario } from "../../src/testing/prepare.ts";
import { BOSS, run } from "./world.ts";

const inert = (text, ...written) => makeLinksInert(text, wordsIn(written));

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
  ["![x](//2130706433/secret)", "![x]([//]2130706433/secret)"],
  ["https\\://evil\\.com", "https\\[:]//evil\\[.]com"],
  ["evil\\.c\\om", "evil\\[.]c\\om"],
  ["evil&#46;com evil&PERIOD;com", "evil[&]#46;com evil[&]PERIOD;com"],
  ["evil。com evil.ｃｏｍ", "evil[.]com evil[.]ｃｏｍ"],
  ["evil.c\u200Bom", "evil[.]c\u200Bom"],
  ["请看evil.com谢谢", "请看evil[.]com谢谢"],
  ["пример.рф", "пример[.]рф"],
  ["x@evil.com?secret x@evil.com\\secret.org", "x@evil[.]com?secret x@evil[.]com\\secret[.]org"],
  ["https://x@evil.com mailto:eve@evil.com", "https[:]//x@evil[.]com mailto[:]eve@evil[.]com"],
  ["x@evil.com/secret", "x@evil[.]com/secret"],
  ["ann@client.example,evil.com", "ann@client.example,evil[.]com"],
  ["evil.com,ann@client.example", "evil[.]com,ann@client.example"],
])("%j becomes %j", (text, expected) => {
  expect(inert(text)).toBe(expected);
});

test.each([
  "Write to ann@client.example, or (first.name@client.example).",
  "to=first.name@client.example",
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
  expect(inert(`${quotes}a.com ${quotes}x@a.com`) === `${quotes}a[.]com ${quotes}x@a.com`).toBe(true);
  expect(inert(`x${marks}.unknownending`).slice(-16)).toBe("[.]unknownending");
  expect(inert(`a.${"語".repeat(6e6)}`).slice(0, 5)).toBe("a[.]語");
});

test("any kind of space ends the word before a link", () => {
  expect(inert("a\u00a0acme.example b\u3000acme.example", "acme.example")).toBe(
    "a\u00a0acme.example b\u3000acme.example",
  );
});

test("a plain address is passed over in one step", () => {
  expect([...makingLinksInert(`("ann@client.example"),`, new Set())]).toHaveLength(1);
});

test("a link that the plan wrote is kept, but only whole", () => {
  const written = "Book at  (https://acme.example/book).";
  expect(inert('"<https://acme.example/book>",', written)).toBe('"<https://acme.example/book>",');
  expect(inert("https://acme.example/book?q=secret", written)).toBe("https[:]//acme[.]example/book?q=secret");
  expect(inert("https://acme.example/bo(o.k", written)).toBe("https[:]//acme[.]example/bo(o.k");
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
