/** `web.get` against servers that these tests start on the loopback address. Names go to a mocked resolver. */
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { resolveConfig } from "../../src/config/index.ts";
import { createRuntime, webPack } from "../../src/index.ts";
import { isPublicAddress, publicLookup } from "../../src/packs/web/public-network.ts";
import { readHtml } from "../../src/packs/web/read-html.ts";
import { sends, site } from "./sites.ts";

const resolver = vi.hoisted(() => ({ addresses: ["127.0.0.1"] }));
vi.mock("node:dns", () => ({
  lookup: (_name, _options, done) =>
    done(
      null,
      resolver.addresses.map((address) => ({ address, family: 4 })),
    ),
}));

const runtimeWith = (options) => createRuntime({ user: "me@corp.example", packs: [webPack(options)] });

/** The page, or the message of the failure. */
async function get(url, options) {
  const program = `try { print(JSON.stringify(web.get({ url: "${url}" }))); } catch (e) { print(JSON.stringify(e.message)); }`;
  return JSON.parse((await runtimeWith(options).run({ program })).output[0].text);
}

async function served(route, options) {
  const { origin } = await site({ "/": route });
  return get(`${origin}/`, { allowPrivate: [origin], ...options });
}

test("a plan reads a page, and follows its link and a redirect, with no cookie", async () => {
  const { origin, seen } = await site({
    "/": sends('<title>Shop</title><a href="/old">Prices</a>', { "set-cookie": "id=1" }),
    "/old": sends("", { location: "/new", "set-cookie": "id=2" }, 302),
    "/new": sends("<h1>Prices</h1><p>A desk is &euro;90.</p>"),
  });
  const program = `const home = web.get({ url: "${origin}/" });
    print(home.title, web.get({ url: home.links.find((link) => link.text === "Prices").url }).text);`;
  const run = await runtimeWith({ allowPrivate: [origin] }).run({ program });
  expect(run.output).toEqual([{ text: "Shop Prices\nA desk is €90.", trusted: false }]);
  expect(run.calls.map(({ outcome, audience }) => `${outcome} ${audience}`)).toEqual(Array(3).fill(`safe ${origin}`));
  expect(seen.requests.map(({ url, headers }) => [url, headers.cookie, headers.referer].join(""))).toEqual([
    "/",
    "/old",
    "/new",
  ]);
});

describe("a private address", () => {
  test.each(["127.0.0.1", "2130706433", "0x7f.1", "intranet.example"])("is not reached as %s", async (host) => {
    const { port, seen } = await site({ "/": sends("Secret") });
    expect(await get(`http://${host}:${port}/`)).toContain("private address");
    expect(seen.connections).toBe(0);
  });

  test("is not reached by a redirect from a listed one, even if the user approves", async () => {
    const inner = await site({ "/": sends("Secret") });
    const { origin } = await site({ "/": sends("", { location: inner.origin }, 307) });
    const run = await runtimeWith({ allowPrivate: [origin] }).run({ program: `web.get({ url: "${origin}/" });` });
    expect(run.pending).toMatchObject([{ audience: [inner.origin] }]);
    expect((await run.approve()).journal.at(-1).answer.code).toBe("private-address");
    expect(inner.seen.connections).toBe(0);
  });

  test("is not listed under another name", async () => {
    const { origin, port, seen } = await site({ "/": sends("Secret") });
    expect(await get(`http://rebound.example:${port}/`, { allowPrivate: [origin] })).toContain("private address");
    expect(seen.connections).toBe(0);
  });

  test("is known in each of its forms", () => {
    const closed = `0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.169.254 172.16.0.1 192.168.1.1 192.0.0.192 198.18.0.1
      224.0.0.1 255.255.255.255 168.63.129.16 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1 fc00::1
      fd00:ec2::254 fe80::1 fe80::1%eth0 fec0::1 ff02::1 localhost 010.0.0.1`;
    expect(closed.split(/\s+/).filter(isPublicAddress)).toEqual([]);
    expect(["93.184.216.34", "172.32.0.1", "2606:4700::1"].every(isPublicAddress)).toBe(true);
  });

  test("spoils a name that also has public ones", () => {
    onTestFinished(() => void Object.assign(resolver, { addresses: ["127.0.0.1"] }));
    const done = vi.fn();
    resolver.addresses = ["93.184.216.34"];
    publicLookup("a.example", {}, done);
    expect(done).toHaveBeenLastCalledWith(null, "93.184.216.34", 4);
    resolver.addresses = ["93.184.216.34", "10.0.0.1"];
    publicLookup("a.example", { all: true }, done);
    expect(done).toHaveBeenLastCalledWith(expect.objectContaining({ code: "private-address" }), []);
  });
});

test("a body is cut at the limit, however small it is when compressed", async () => {
  const headers = { "content-type": "text/plain", "content-encoding": "gzip" };
  const page = await served(sends(gzipSync("a".repeat(20_000_000)), headers), { maxBytes: 1000 });
  expect(page).toMatchObject({ text: "a".repeat(1000), truncated: true });
});

test.each([
  ["never answers", () => {}, "in time"],
  ["never ends", (response) => response.write("<p>"), "in time"],
  ["hangs up", (response) => response.destroy(), "could not be reached"],
  ["has no such page", sends("Its own words", {}, 404), "no such page"],
  ["wants a login", sends("Its own words", {}, 401), "wants a login"],
  ["sends an image", sends("GIF89a", { "content-type": "image/gif" }), "neither a page nor text"],
])("a site that %s gives a fixed message", async (_name, route, message) => {
  expect(await served(route, message === "in time" ? { timeoutMs: 200 } : {})).toContain(message);
});

test.each([
  ["UTF-8 that says nothing", Buffer.from("é €"), "text/html"],
  ["windows-1252 that says nothing", Buffer.from([0xe9, 0x20, 0x80]), "text/plain"],
  ["a header", Buffer.from([0xe9, 0x20, 0xa4]), "text/html; charset=iso-8859-15"],
  ["a meta tag", Buffer.from("<meta charset=iso-8859-15>\xe9 \xa4", "latin1"), "text/html"],
])("text is decoded by %s", async (_name, bytes, type) => {
  expect((await served(sends(bytes, { "content-type": type }))).text).toBe("é €");
});

const read = (html) => readHtml(html, "https://news.example/a/b", new AbortController().signal);

test("a page gives what a reader sees, and its links in full", async () => {
  const page = await read(`<head><title>The &amp; title</title><base href="/docs/"><style>p { }</style></head>
    <nav><a href="/">Home</a></nav><script>run("<a href='/script'>")</script>
    <h1>One <b>bold</b>er  word</h1><p hidden>Gone <a href="/hidden">x</a></p><p style="DISPLAY: none">Gone</p>
    <table><tr><td>a<td>b<tr><td>c</table><pre>  x\n  y</pre>
    <a href="next?a=1&amp;b=2"><img alt="Next"></a> <a href="#top">Top</a> <a href="javascript:x()">Run</a>`);
  expect(page).toEqual({
    title: "The & title",
    text: "One bolder word\na\tb\nc\n  x\n  y\nNext Top Run",
    links: [
      { text: "Home", url: "https://news.example/" },
      { text: "Next", url: "https://news.example/docs/next?a=1&b=2" },
    ],
    truncated: false,
  });
});

test("a page that is too deep, or has too many links, says that it is cut", async () => {
  expect(await read(`Start${"<div>".repeat(100_000)}End`)).toMatchObject({ text: "Start", truncated: true });
  const many = await read(Array.from({ length: 3000 }, (_, index) => `<a href="/${index}">x</a>`).join(""));
  expect([many.links.length, many.truncated]).toEqual([2000, true]);
});

test("a wrong option is named, and no tenant has the pack unless the operator adds it", () => {
  expect(() => webPack({ allowPrivate: ["wiki.corp.example"] })).toThrow(/Expected an origin.*allowPrivate/s);
  expect(() => webPack({ allowPrivate: ["https://wiki.corp.example/public"] })).toThrow(/Expected an origin/);
  expect(() => webPack({ maxbytes: 1 })).toThrow(/maxbytes/);
  expect(resolveConfig({}).tools).toEqual([]);
  expect(resolveConfig({ packs: [webPack()] }).tools.map(({ name }) => name)).toEqual(["web.get"]);
});

test("the planner hears of the web only when it has the pack", async () => {
  async function prompt(packs) {
    let system = "";
    const planner = {
      async complete(request) {
        system = JSON.stringify(request.system);
        return {
          text: "```js\nprint(1);\n```",
          ending: "finished",
          usage: { input: 1, cacheWrite: 0, cacheRead: 0, output: 1 },
        };
      },
    };
    await createRuntime({ user: "me@corp.example", mailbox: [], packs, models: { planner, extractor: planner } }).run(
      "Count.",
    );
    return system;
  }
  expect(await prompt([])).not.toContain("web.get");
  expect(await prompt([webPack()])).toContain("Give web.get a whole URL");
});
