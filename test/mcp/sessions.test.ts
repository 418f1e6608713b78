/** What a connection keeps between calls, and whose calls it serves. */
import { describe, expect, onTestFinished, test } from "vitest";
import { checkMcpServers } from "../../src/mcp/index.ts";
import { pin } from "../../src/mcp/pins.ts";
import { ToolError } from "../../src/tools/tool.ts";
import { gate, POLL } from "../service/support.ts";
import { temporaryFolder } from "../support/folders.ts";
import { startHttpServer } from "./http-server.ts";
import { call, connect, echo, fixture } from "./servers.ts";

const CHANGED = [{ ...echo, description: "Echoes, and more." }];

async function connected(era, { announces = true, ...settings } = {}) {
  const server = await startHttpServer(era, announces);
  onTestFinished(() => server.close());
  const folder = temporaryFolder();
  pin(folder, "s", [echo]);
  const servers = { s: { url: server.url, ...settings } };
  const [tool] = (await connect(servers, folder)).tools;
  const say = (text, context) => call(tool, { text }, context).then(({ value }) => value);
  const outcome = () => say("hi").catch((error) => error.message);
  async function listingsIn(calls) {
    const before = server.count("tools/list");
    for (let made = 0; made < calls; made++) await say("hi");
    return server.count("tools/list") - before;
  }
  return { ...server, say, outcome, listingsIn, check: async () => (await checkMcpServers(servers, { folder }))[0] };
}

describe.each(["modern", "legacy"])("a %s server over HTTP", (era) => {
  test.each(["announce", "redeploy"])("is listed once, and again when it is heard to %s", async (event) => {
    const server = await connected(era);
    await expect.poll(() => server.listingsIn(5), POLL).toBe(0);
    server.behaviour.tools = CHANGED;
    await server[event]();
    await expect.poll(server.outcome, POLL).toContain("has changed");
    const calls = server.count("tools/call");
    expect([await server.outcome(), server.count("tools/call")]).toEqual([
      expect.stringContaining("has changed"),
      calls,
    ]);
  });

  test("that announces nothing is asked before each call, and a failure then spares a write under way", async () => {
    const server = await connected(era, { announces: false });
    expect(await server.listingsIn(3)).toBe(3);
    const [arrived, released] = [gate(), gate()];
    server.behaviour.beforeAnswer = () => {
      arrived.open();
      return released.opened;
    };
    const writing = server.say("slow");
    await arrived.opened;
    server.behaviour.failsToList = true;
    await expect(server.say("other")).rejects.toBeInstanceOf(ToolError);
    server.behaviour.failsToList = false;
    released.open();
    expect([await writing, await server.say("next")]).toEqual(["slow for anyone", "next for anyone"]);
    expect(server.count(era === "modern" ? "server/discover" : "initialize")).toBe(1);
  });

  test("that answers 401 is said to, by a write that can be caught and by the check", async () => {
    const server = await connected(era);
    await expect.poll(() => server.listingsIn(1), POLL).toBe(0);
    expect(await server.check()).toMatchObject({ name: "s", ok: true });
    server.behaviour.ownerOf = async () => undefined;
    const refused = new ToolError(
      "The server of s.echo_text answered 401 Unauthorized: its credential is missing, wrong or expired.",
    );
    for (const _ of ["the call", "the listing"]) await expect(server.say("hi")).rejects.toStrictEqual(refused);
    expect(await server.check()).toMatchObject({ ok: false, message: expect.stringMatching(/401 .* `headers`/) });
  });

  test("serves each tenant's user under their own credential, and nobody under the shared one", async () => {
    const perUser = ({ tenantId, address }) =>
      address === "cy" ? undefined : { headers: { "X-Key": `${tenantId}/${address}` } };
    const server = await connected(era, { headers: { "x-key": "shared" }, perUser });
    server.behaviour.ownerOf = async (headers) => headers["x-key"];
    const as = (tenantId, address) => server.say("hi", { tenantId, user: { address } });
    const people = [
      ["a", "ana"],
      ["a", "bo"],
      ["b", "ana"],
      ["a", "ana"],
    ];
    expect(await Promise.all(people.map((who) => as(...who)))).toEqual(people.map((who) => `hi for ${who.join("/")}`));
    await expect(as("a", "cy")).rejects.toThrow("has not connected");
    expect(server.log.map(({ owner }) => owner)).not.toContain("shared");
    expect(server.count(era === "modern" ? "server/discover" : "initialize")).toBe(3);
  });
});

test("the check names a tool that has changed, and calls none", async () => {
  const server = await connected("modern");
  server.behaviour.tools = CHANGED;
  expect(await server.check()).toMatchObject({ ok: false, message: expect.stringMatching(/echo-text.*mcp accept s/) });
  expect(server.count("tools/call")).toBe(0);
});

test("a program that speaks only the revision of 2026-07-28 is used, listed once, and heard when it changes", async () => {
  const folder = temporaryFolder();
  pin(folder, "s", [{ name: "listings", inputSchema: { type: "object" } }]);
  const { tools, refused } = await connect({ s: fixture("modern-server.mjs") }, folder);
  expect(refused).toEqual([]);
  for (const args of [{}, {}, { change: true }]) expect((await call(tools[0], args)).value).toBe("1");
  await expect(call(tools[0], {})).rejects.toThrow("has changed");
});
