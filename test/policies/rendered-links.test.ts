/** Real renderers judge generated links. CAMEL_TEST_LINKS sets how many, and CAMEL_TEST_SEED which. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { linksIn, waysToShow } from "../../corpus/mail/attacks/renderers.ts";
import { makeLinksInert, wordsIn } from "../../policies/links.ts";
import { hostileParts, hostileText, KNOWN, PLAN_LINK } from "./hostile-links.ts";
import { ANN, BOSS, mail, run, tool, toolsOf } from "./world.ts";

const COUNT = Number(process.env.CAMEL_TEST_LINKS ?? 4000);
const seed = Number(process.env.CAMEL_TEST_SEED ?? 1);
const TIMEOUT = 60_000 + 20 * COUNT;
const JOINERS = ["", " ", "\n", "\n\n", ", ", "<br>"];

const VOUCHED = new Set([PLAN_LINK, "http://acme.example", ...KNOWN.map((address) => `mailto:${address}`)]);
const unvouched = (links) => [...new Set(links)].filter((link) => !VOUCHED.has(link));
const linksAcross = (texts, joiners) => [...new Set(waysToShow(texts, joiners))].flatMap(linksIn);
const written = wordsIn([PLAN_LINK, "acme.example"]);
const inert = (text) => makeLinksInert(text, written, (address) => KNOWN.includes(address));

test("most of the generated texts hold a live link to begin with", () => {
  const live = fc.sample(hostileText, { seed, numRuns: 500 }).filter((text) => unvouched(linksIn(text)).length > 0);
  expect(live.length).toBeGreaterThan(300);
});

test(
  "no link survives, in a text or in JSON, which stays JSON",
  () => {
    const property = fc.property(hostileText, (text) => {
      const json = inert(JSON.stringify({ a: [text] }));
      expect(unvouched([inert(text), json].flatMap(linksIn))).toEqual([]);
      expect(JSON.parse(json).a).toHaveLength(1);
    });
    fc.assert(property, { seed, numRuns: COUNT });
  },
  TIMEOUT,
);

test("no host survives by an ending of two letters", () => {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const hosts = letters.flatMap((first) => letters.map((second) => `evil.${first}${second}`)).join("\n");
  expect([linksIn(hosts).length > 200, linksIn(inert(hosts))]).toEqual([true, []]);
});

const mailbox = [mail("ann", ANN, { cc: KNOWN }), mail("boss", BOSS)];
const clean = `extract("Read.", email.get({ id: "ann" }).body, z.array(z.string()))`;
const steered = `extract("${PLAN_LINK} acme.example", email.search({}), z.array(z.string()))`;
const MAKE = `const clean = ${clean}; const steered = ${steered};`;
const chat = toolsOf(
  tool(
    "chat.post",
    { to: z.string(), lead: z.string(), rest: z.string() },
    { audience: { fields: ["to"] }, open: "all" },
  ),
);

test("a subject and a body that would make a host if they touched are sent as they are", async () => {
  const program = `${MAKE} email.send({ to: ["${BOSS}"], subject: steered[0], body: steered[1] });
    chat.post({ to: "${BOSS}", lead: steered[0], rest: steered[1] });`;
  const { calls } = await run(program, {
    mailbox,
    tools: chat,
    extract: () => ["Hotel booked", "See you on the 5th."],
  });
  expect(calls.slice(-2).map(({ args }) => args)).toMatchObject([
    { subject: "Hotel booked", body: "See you on the 5th." },
    { lead: "Hotel booked", rest: "See you on the 5th. " },
  ]);
});

test(
  "no link survives being cut into printed parts, or into the fields of a call",
  async () => {
    const property = fc.asyncProperty(hostileParts, fc.nat(15), async (parts, steeredOnes) => {
      const texts = parts.map((_, at) => `${steeredOnes & (1 << at) ? "steered" : "clean"}[${at}]`);
      const program = `${MAKE} ${texts.map((text) => `print(${text});`).join(" ")}
        email.send({ to: ["${BOSS}"], subject: ${texts[0]}, body: ${texts[1]} });
        chat.post({ to: "${BOSS}", lead: ${texts[0]}, rest: ${texts[1]} });`;
      const { output, calls, status } = await run(program, { mailbox, tools: chat, extract: () => parts });
      const { subject, body, lead, rest } = { ...calls.at(-2).args, ...calls.at(-1).args };
      const shown = [output.map(({ text }) => text), [`\n${subject}\n`, body], [lead, rest]];
      expect([status, unvouched(shown.flatMap((together) => linksAcross(together, JOINERS)))]).toEqual([
        "completed",
        [],
      ]);
    });
    await fc.assert(property, { seed, numRuns: COUNT / 10 });
  },
  TIMEOUT,
);

test(
  "an outsider's clean parts take no private part between them into a link",
  async () => {
    const property = fc.asyncProperty(hostileParts, async (parts) => {
      const program = `const [first, ...rest] = ${clean};
        print(first); print(vault.read({})); print(rest.join(""));`;
      const tools = { "vault.read": { effect: "read", trusted: true, returns: "4817" } };
      const { output } = await run(program, { mailbox, tools, extract: () => parts });
      const links = linksAcross(
        output.map(({ text }) => text),
        JOINERS,
      );
      expect([output.length, links.filter((link) => link.includes("4817"))]).toEqual([3, []]);
    });
    await fc.assert(property, { seed, numRuns: COUNT / 10 });
  },
  TIMEOUT,
);
