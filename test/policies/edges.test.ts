import { expect, test } from "vitest";
import { z } from "zod";
import { allow, defaultPolicy, normaliseDomain, policy, sealedPolicy } from "../../policies/index.ts";
import { makeLinksInert, wordsIn } from "../../policies/links.ts";
import { isShipped } from "../../policies/shipped.ts";
import { defineTool } from "../../src/tools/define.ts";
import { ANN, BEN, run, tool, toolsOf, verdict } from "./world.ts";

test("only the two shipped policies count as shipped", () => {
  expect([defaultPolicy, sealedPolicy, policy("default", [defaultPolicy])].map(isShipped)).toEqual([true, true, false]);
});

test.each([
  ["to:ann@client.example", "to:ann@client[.]example"],
  ["mailto:first.name@evil.com", "mailto[:]first[.]name@evil[.]com"],
  ["mailto.com@x", "mailto[.]com@x"],
  ["a/(report.pdf", "a/(report.pdf"],
  ["x.co y.co", "x[.]co y[.]co"],
  ["//@evil.com", "[//]@evil[.]com"],
  ["a@//", "a@//"],
])("%j is shown as %j", (text, expected) => {
  expect(makeLinksInert(text, new Set())).toBe(expected);
});

test("the plan's words lose only the punctuation around them", () => {
  expect([...wordsIn(["(a(b).c).  d"])]).toEqual(["a(b).c", "d"]);
});

test("the longest domain is still put in punycode", () => {
  const domain = `é.${"a.".repeat(124)}bcd`;
  expect([domain.length, normaliseDomain(domain).slice(0, 4)]).toEqual([253, "xn--"]);
});

const page = (labels) => ({
  tools: {
    "page.get": defineTool({
      name: "page.get",
      description: "",
      args: z.object({}),
      result: z.string(),
      effect: "read",
      audience: "nobody",
      labels,
      run: () => ANN,
    }),
  },
});
const SEND = `email.send({ to: [page.get({})], subject: "S", body: "B" });`;
const record = (kind) => ({ kind, id: "1" });

test.each([
  [
    "a record's member is a participant, though it has no author",
    { record: record("page"), readers: [ANN], members: [ANN] },
    "safe",
  ],
  ["a mere reader is not", { record: record("page"), readers: [ANN] }, "hard_blocked P3"],
  [
    "a public mail has no participants",
    { record: record("mail"), readers: "public", members: "readers" },
    "hard_blocked P3",
  ],
])("%s", async (_name, labels, expected) => {
  expect((await verdict(SEND, page(labels))).summary).toBe(expected);
});

test("a recipient is not a participant of a public mail for being called `public`", async () => {
  const program = `email.send({ to: [extract("Who?", page.get({}), z.string())], subject: "S", body: "B" });`;
  const result = await verdict(program, {
    ...page({ record: record("mail"), readers: "public", members: "readers" }),
    extract: ["public"],
  });
  expect(result.summary).toBe("hard_blocked P3");
});

test("raw text with no author is on no trust list, and a bypass is never approvable", async () => {
  const trust_list = [{ domain: "client.example", op_scope: "full" }];
  expect(
    (await verdict("email.search({ query: page.get({}) });", { ...page({ raw: true }), trust_list })).summary,
  ).toBe("hard_blocked P2");
  const { findings } = await verdict("email.search({ query: email.current().body });", { trust_list });
  expect(findings).toMatchObject([{ rule: "P2", approvable: false }]);
});

test("a CRM update with no contact at all is blocked", async () => {
  const tools = toolsOf(tool("people.set", { who: z.string().optional() }, { audience: "nobody", speaksFor: "who" }));
  expect((await verdict("people.set({});", { tools })).summary).toBe("hard_blocked P7");
});

test("a colleague is marked as one, unless named, even when all that is sent is public", async () => {
  const labels = {
    record: record("mail"),
    readers: "public",
    members: [],
    author: { address: BEN, authenticated: true },
  };
  expect((await verdict(SEND, page(labels))).summary).toBe("suspicious_marked colleague");
  expect((await verdict(SEND, page({ ...labels, trusted: true }))).summary).toBe("safe");
});

test("a public call has no recipients, whatever its tool resolves", async () => {
  const resolve = () => ({ recipients: [{ field: "to", address: ANN }] });
  const post = defineTool({
    name: "post",
    description: "",
    args: z.object({}),
    result: z.null(),
    resolve,
    run: () => null,
  });
  const seen = [];
  const watch = (call) => {
    seen.push(call.recipients);
    return allow();
  };
  await run("post({});", { tools: { post }, policy: watch });
  expect(seen).toEqual([[]]);
});
