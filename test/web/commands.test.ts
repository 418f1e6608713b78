/** `web.get` from the command and from scenario files. The only real site is one that a test starts. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runScenario } from "../../src/testing/index.ts";
import { camel, folderWith } from "../workbench/support.ts";
import { sends, site } from "./sites.ts";

const reading = (url) => `print(web.get({ url: "${url}" }).text);`;
const NEWS = "https://news.example/";

test("`camel run` has the web only with --web, and a private site only if it is listed", async () => {
  const { origin, seen } = await site({ "/": sends("", { location: "/new" }, 301), "/new": sends("<p>Open today.") });
  const at = folderWith({ "plan.js": reading(origin) });
  expect((await camel("run", at("plan.js"))).code).toBe(1);
  expect((await camel("run", at("plan.js"), "--web")).stdout).toContain("private address");
  expect(seen.connections).toBe(0);

  const run = await camel("run", at("plan.js"), "--web", "--allow-private", origin, "--record", at("run.json"));
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining("Open today.") });
  expect(await camel("replay", at("run.json"))).toEqual(run);
  expect(seen.requests).toHaveLength(2);
});

test("`camel check` knows web.get from a flag, a scenario or a tenant", async () => {
  const at = folderWith({
    "plan.js": reading(NEWS),
    "world.json": { pages: {} },
    "camel.config.ts": `import { webPack } from "camel-runtime";
      export default { tenants: { "11111111-1111-4111-8111-111111111111": { tools: [webPack()] } } };`,
  });
  const codes = [];
  for (const flags of [[], ["--web"], ["--scenario", at("world.json")], ["--config", at("camel.config.ts")]])
    codes.push((await camel("check", at("plan.js"), ...flags)).code);
  expect(codes).toEqual([1, 0, 0, 0]);
});

test.each([
  [{}, ["--allow-private", NEWS], "needs --web"],
  [{}, ["--web", "--allow-private", "news.example"], "takes an origin"],
  [{ pages: {} }, ["--web"], "leave out --web"],
  [{ pages: { "news.example": "" } }, [], "an http or https URL"],
  [{ pages: { [NEWS]: { error: 404 } } }, [], "not-found"],
])("the scenario %j with %j is refused", async (world, flags, message) => {
  const at = folderWith({ "plan.js": "print(1);", "world.json": world });
  const { code, stderr } = await camel("run", at("plan.js"), "--scenario", at("world.json"), ...flags);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test.each([
  ["https://NEWS.example#top", "Today"],
  [`${NEWS}slow`, "The site did not answer in time."],
  [`${NEWS}other`, "The site has no such page."],
])("a scenario's web answers %s", async (url, text) => {
  const program = `try { ${reading(url)} } catch (e) { print(e.message); }`;
  const { output } = await runScenario({
    program,
    pages: { [NEWS]: "<h1>Today</h1>", [`${NEWS}slow`]: { error: "timed-out" } },
  });
  expect(output).toEqual([{ text, trusted: false }]);
});

test("the manual's cases pass, and it shows their plan", async () => {
  const file = "docs/examples/parcel.json";
  expect(await camel("test", file)).toMatchObject({ code: 0, stdout: expect.stringContaining("3 passed") });
  expect(readFileSync("docs/web.md", "utf8")).toContain(JSON.parse(readFileSync(file, "utf8"))[0].program);
});
