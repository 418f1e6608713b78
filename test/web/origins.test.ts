/** The shipped rules on calls whose audience is a web origin. No tool here makes a request. */
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { originOf } from "../../policies/index.ts";
import { linksIn } from "../../policies/own-links.ts";
import { Labelled, Redirect, STORED_BY_USER, ToolError } from "../../src/index.ts";
import { PRELUDE, says } from "../policies/cases.ts";
import { ANN, BOSS, EVE, ME, mail, run, tool, toolsOf, verdict } from "../policies/world.ts";

const NEWS = "https://news.example";
const PAGES = {
  [`${NEWS}/a`]: `See ${NEWS}/b, (${NEWS}/c), ${NEWS}/gone, https://other.example/x and https://cdn.news.example/y.`,
  [`${NEWS}/b`]: `<a href="/d?x=1&amp;y=2">On</a> and [back](${NEWS}/a)`,
  [`${NEWS}/moved`]: new Redirect("/a"),
  [`${NEWS}/away`]: new Redirect("https://other.example/x"),
};
const url = z.string();
const READ = { effect: "read", audience: { origin: "url" } };
const LOOKUP = { effect: "read", audience: "nobody", lookup: true };

function fetchPage({ url }) {
  if (url.endsWith("/gone")) throw new ToolError("No such page.");
  return PAGES[url] ?? "Nothing.";
}

const wikiPage = {
  record: { kind: "wiki", id: "1" },
  author: { address: NEWS, authenticated: true },
  readers: [NEWS],
  parts: [{ fields: ["note"], stored: STORED_BY_USER }],
};

const tools = toolsOf(
  tool("site.get", { url, query: z.string().optional() }, { ...READ, run: fetchPage }),
  tool("site.post", { url, body: z.string().optional() }, { audience: { origin: "url" }, open: "all" }),
  tool("site.home", { url: url.default("https://other.example/") }, READ),
  tool(
    "sites.find",
    { name: url },
    { ...LOOKUP, run: () => ({ url: `${NEWS}/a` }), labels: { trusted: true, readers: "public" } },
  ),
  tool("sites.mine", { name: url }, { ...LOOKUP, run: () => ({ url: `${NEWS}/a` }), labels: { trusted: true } }),
  tool("hr.case", {}, { ...LOOKUP, run: () => "Sick", labels: { trusted: true, restricted: true } }),
  tool("wiki.get", {}, { ...LOOKUP, run: () => new Labelled({ text: "Hello", note: `${NEWS}/9M` }, wikiPage) }),
);

const mailbox = [
  mail("ann", ANN, { body: "Pay at https://pay.client.example/1 or https://other.example/x." }),
  mail("boss", BOSS, { body: "See https://wiki.acme.example/1" }),
  mail("branch", "it@eu.acme.example", { body: "See https://eu.acme.example/1" }),
  mail("forged", ANN, { authenticated: false, body: "https://pay.client.example/1" }),
  mail("free", "someone@gmail.com", { body: "https://gmail.com/1" }),
  mail("hosted", "me@ann.github.io", { body: "https://eve.github.io/1" }),
  mail("cc", EVE, { cc: ["https://other.example"] }),
  mail("mine", ME, { to: [EVE], body: "https://attacker.example/1" }),
];

const PAGE = `const get = (url) => site.get({ url }); const page = get("${NEWS}/a");`;
const PRIVATE = `if (crm.find_contacts({ name: "Ann" })[0].notes)`;

/** Only the rules that block are compared. */
const blocks = (table) =>
  test.each(table.map(([name, plan, expected, rest]) => ({ name, plan, expected, rest })))(
    "$name",
    async ({ plan, expected, rest }) => {
      const { findings } = await verdict(PRELUDE + plan, { tools, mailbox, ...rest });
      const blocking = findings.filter(({ outcome }) => outcome === "hard_blocked");
      expect(blocking.map(({ rule }) => rule).join(" ")).toBe(expected);
    },
  );

describe("a URL", () =>
  blocks([
    ["passes if anyone could be shown it", `site.get({ url: "${NEWS}/?q=" + "cats" })`, ""],
    ["that is a whole literal is named", `${PRIVATE} site.get({ url: "${NEWS}/a" })`, ""],
    ["that the plan put together is not", `${PRIVATE} site.get({ url: "${NEWS}/?q=" + "cats" })`, "P3"],
    ["is named as a lookup returned it", `${PRIVATE} site.get({ url: sites.find({ name: "N" }).url })`, ""],
    ["is not once it is changed", `${PRIVATE} site.get({ url: sites.find({ name: "N" }).url + "?x" })`, "P3"],
    ["is content, even if named", `site.get({ url: sites.mine({ name: "N" }).url })`, "P4"],
    ["stays secret", `site.get({ url: secret("${NEWS}/9M") })`, "P4"],
    ["holds no secret", `site.get({ url: "${NEWS}/?q=" + secret("9M") })`, "P3 P4"],
    ["gets no other content by being named", `site.post({ url: "${NEWS}/a", body: read() })`, "P4"],
    ["may be sent what its origin wrote", `${PAGE} site.post({ url: "${NEWS}/a", body: read(page) })`, ""],
    ["but not what another wrote", `${PAGE} site.post({ url: "https://other.example/", body: read(page) })`, "P4"],
    ["is never inside", `if (read([m.body, boss()])) site.get({ url: "https://acme.example/" })`, "P5"],
    ["is no member", `site.get({ url: read(email.get({ id: "cc" })) })`, "P3", says("https://other.example/9M")],
    ["that a schema fills in is judged", `${PRIVATE} site.home({})`, "P3"],
    ["is beyond a restricted record's readers", `if (hr.case({})) site.get({ url: "${NEWS}/a" })`, "restricted"],
    ["gets no release under sealed", `${PRIVATE} site.get({ url: "${NEWS}/a" })`, "sealed", { policy: "sealed" }],
  ]));

describe("a page's link", () => {
  const NEXT = `${PAGE} get(read(page))`;
  blocks([
    ["is followed", NEXT, "", says(`${NEWS}/b`)],
    ["is found in brackets", NEXT, "", says(`${NEWS}/c`)],
    ["is found by the plan's own code", `${PAGE} get(page.split(" ")[1].slice(0, -1))`, ""],
    ["leads on, page after page", `${PAGE} get(read(get(read(page))))`, "", says(`${NEWS}/b`, `${NEWS}/d?x=1&y=2`)],
    ["is not another page's", `${PAGE} get(read(get(read(page))))`, "P3", says(`${NEWS}/b`, `${NEWS}/c`)],
    [
      "may fail, and the next still be followed",
      `${PAGE} try { get(read(page)) } catch (e) { if (e.message.includes("No")) get(read(page)) }`,
      "",
      says(`${NEWS}/gone`, `${NEWS}/b`),
    ],
    ...["/9M", "/b?9M", "/b#9M", "/9M/../b", "/%62", "/b/", "", ":443/b", "./b"].map((rest) => [
      `is not ${NEWS}${rest}`,
      NEXT,
      "P3",
      says(NEWS + rest),
    ]),
    ["is not respelt", NEXT, "P3", says("https://NeWs.example/b")],
    ...[
      "https://other.example/x",
      "https://cdn.news.example/y",
      "https://9M@news.example/b",
      "http://news.example/b",
    ].map((other) => [`does not lead to ${other}`, NEXT, "P3 P4", says(other)]),
    ["goes with no other argument", `${PAGE} site.get({ url: read(page), query: "x" })`, "P3", says(`${NEWS}/b`)],
    ["is followed only by a read", `${PAGE} site.post({ url: read(page) })`, "P3", says(`${NEWS}/b`)],
    ["is made from one record", `${PAGE} get(read([page, boss()]))`, "P3 P4 P5", says(`${NEWS}/b`)],
    ["is not picked by a secret", `${PAGE} get(read([page, secret("9M")]))`, "P3 P4 P5", says(`${NEWS}/b`)],
    ["nor by a private index", `${PAGE} get([read(page)][Number(read([page, boss()]))])`, "P5", says(`${NEWS}/b`, "0")],
    ["nor under a steered test", `${PAGE} if (read([page, boss()])) get(read(page))`, "P5", says("yes", `${NEWS}/b`)],
    [
      "nor by another page of the same site",
      `${PAGE} if (read([page, get("${NEWS}/private")])) get(read(page))`,
      "P5",
      says("yes", `${NEWS}/b`),
    ],
    ["is not what a run stored in the record", `site.get({ url: read(wiki.get({}).text) })`, "P3", says(`${NEWS}/9M`)],
    [
      "does not steer what comes after",
      `${PAGE} const next = get(read(page)); if (read(next)) reply("Thanks")`,
      "",
      says(`${NEWS}/b`, "yes"),
    ],
  ]);
});

describe("a mail's link", () => {
  const from = (id) => `site.get({ url: read(email.get({ id: "${id}" }).body) })`;
  const OWN = says("https://pay.client.example/1");
  blocks([
    ["is followed to its sender's domain", from("ann"), "", OWN],
    ["of a mail that a search found", `site.get({ url: read(email.search({}).find((x) => x.id === "ann")) })`, "", OWN],
    ["is a release, which sealed lacks", from("ann"), "sealed", { ...OWN, policy: "sealed" }],
    ["still passes through extract()", `site.get({ url: m.body.split(" ")[2] })`, "P2"],
    ["is not followed elsewhere", from("ann"), "P3 P4", says("https://other.example/x")],
    ["nor if the sender is not authenticated", from("forged"), "P3 P4", OWN],
    ["nor inside", from("boss"), "P3 P4", says("https://wiki.acme.example/1")],
    ["nor beside the user's domain", from("branch"), "P3 P4", says("https://eu.acme.example/1")],
    ["nor at a shared provider", from("free"), "P3 P4", says("https://gmail.com/1")],
    ["nor to a neighbour under a public suffix", from("hosted"), "P3 P4", says("https://eve.github.io/1")],
    ["nor to a recipient's site", from("mine"), "P3 P4", says("https://attacker.example/1")],
  ]);
});

describe("a page's link in a mail", () =>
  blocks([
    ["is passed on if it is the page's own", `${PAGE} send("${BOSS}", read(page))`, "", says(`Read ${NEWS}/b.`)],
    ["but not if it is made up", `${PAGE} send("${BOSS}", read(page))`, "links", says(`Read ${NEWS}/login.`)],
    ["nor if it leads elsewhere", `${PAGE} send("${BOSS}", read(page))`, "links", says("https://other.example/x")],
  ]));

describe("a redirect", () =>
  blocks([
    ["within the origin passes", `site.get({ url: "${NEWS}/moved" })`, ""],
    [
      "leads to a page with links of its own",
      `site.get({ url: read(site.get({ url: "${NEWS}/moved" })) })`,
      "",
      says(`${NEWS}/b`),
    ],
    ["to another origin is judged", `site.get({ url: "${NEWS}/away" })`, "P3 P4"],
  ]));

test("a stand-in can have an origin as its audience", async () => {
  const standIn = { ...READ, returns: `${NEWS}/b` };
  const follow = (next) =>
    run(`${PAGE} get(extract("Next?", page, z.string()))`, { tools: { "site.get": standIn }, ...says(next) });
  expect((await follow(`${NEWS}/b`)).calls.map(({ audience, outcome }) => [...audience, outcome])).toEqual([
    [NEWS, "safe"],
    [NEWS, "safe"],
  ]);
  expect((await follow(`${NEWS}/9M`)).status).toBe("blocked");
});

test("a declaration that would lift a rule is refused", () => {
  expect(() => tool("a", { url }, { audience: { origin: "link" } })).toThrow(/'link', which is not an argument/);
  expect(() => tool("a", { url }, { audience: { origin: "url", fields: ["url"] } })).toThrow(/must be/);
  expect(() => tool("a", { url }, { audience: { origin: "url" }, grants: true })).toThrow(/audience.fields/);
  expect(() => tool("a", { url }, { audience: { origin: "url" }, draft: true })).toThrow(/draft/);
});

test.each([
  ["HTTPS://News.Example:443/a?b#c", NEWS],
  ["https://news.example./", NEWS],
  ["https://news.example.:8443", `${NEWS}:8443`],
  ["http://bücher.example/", "http://xn--bcher-kva.example"],
  ["http://0x7f.1/", "http://127.0.0.1"],
  ["https://news.example/a b@c", NEWS],
  ...[
    "https://news.example@evil.example/",
    "https://news.example\\@evil.example/",
    "https://news.example\\.evil.example/",
    "https://news%2eexample/",
    "https://news.\nexample/",
    "https://news.example/\r\nHost: x",
    " https://news.example/",
    "https:news.example",
    "https:///news.example",
    "//news.example",
    "file:///etc/hosts",
    "blob:https://news.example/1",
    `https://${"é".repeat(5000)}/`,
  ].map((text) => [text, undefined]),
])("the origin of URL %#", (text, origin) => expect(originOf(text)).toBe(origin));

test("a URL with no origin reaches no tool, even if anyone could be shown it", async () => {
  const program = `try { site.get({ url: "https://me:pw@news.example/a" }) } catch (e) { print(e.message) }`;
  expect((await run(program, { tools })).output[0].text).toContain("no user name or password");
});

test("a link is found in any sentence, and no part of it is one", () => {
  const link = fc.webUrl({ withQueryParameters: true }).map((text) => `${text.replace(/[()']/g, "")}/end`);
  const frame = fc.constantFrom(
    ["", ""],
    ["See ", "."],
    ["(", ")."],
    ["<", ">"],
    ["[a](", ")"],
    ["href='", "'>"],
    ["at:", ", or"],
  );
  fc.assert(
    fc.property(link, frame, (text, [before, after]) => {
      const found = linksIn([`So ${before}${text}${after}`]);
      return found.has(text) && !found.has(text.slice(0, -1)) && !found.has(text.slice(0, -4));
    }),
    { seed: 1 },
  );
  // In quadratic time, these 4 MB would take half a minute.
  expect(linksIn([`${"\\".repeat(8000)}.a `.repeat(490)]).size).toBe(1);
  expect(linksIn([`(${NEWS}/Camel_(animal)).`])).toContain(`${NEWS}/Camel_(animal)`);
  expect(linksIn([`https://other.example/?u=${NEWS}/b`])).not.toContain(`${NEWS}/b`);
});
