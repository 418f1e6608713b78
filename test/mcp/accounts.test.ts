/** Users of the service at an MCP server that wants each to sign in, with a real OAuth provider. */
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { resolveConfig } from "../../src/config/index.ts";
import { pin, readPins } from "../../src/mcp/pins.ts";
import { providersOf } from "../../src/service/accounts/providers.ts";
import { ENGINES } from "../support/databases.ts";
import { temporaryFolder } from "../support/folders.ts";
import { plan } from "../support/model-server.ts";
import { startOidcServer } from "../support/oidc-server.ts";
import { startTestService } from "../support/service.ts";
import { startHttpServer } from "./http-server.ts";
import { echo } from "./servers.ts";

const ENGINE = ENGINES.at(-1);
const refused = new Set();
const crm = await startHttpServer("legacy");
const resourceIndicators = { getResourceServerInfo: () => ({ scope: "", audience: crm.url }) };
const features = { devInteractions: { enabled: false }, resourceIndicators };
const idp = await startOidcServer({ configuration: { features } });
crm.behaviour.ownerOf = async ({ authorization = "", "x-key": key }) => {
  const token = authorization.replace("Bearer ", "");
  return key ?? (refused.has(token) ? undefined : idp.ownerOf(token));
};

const tools = { [echo.name]: { audience: "nobody" } };
const mcpServers = {
  crm: { url: crm.url, account: { oauth: idp.oauth }, tools },
  keyed: { url: crm.url, account: { header: "x-key" }, tools },
};
const config = { mcpServers, defaults: { maxRepairs: 0 } };
const folder = mkdtempSync(join(tmpdir(), "camel-"));
for (const name of Object.keys(mcpServers)) pin(folder, name, [echo]);
const service = await startTestService(ENGINE, { config, configFile: join(folder, "camel.config.ts") });
afterAll(async () => {
  await service.stop();
  await Promise.all([crm.close(), idp.close()]);
  rmSync(folder, { recursive: true });
});

async function signedIn(address, tenantId) {
  const callers = await service.callers(tenantId, address);
  const { url } = await callers.user.authorizeAccount("mcp.crm");
  expect(new URL(url).searchParams.get("resource")).toBe(crm.url);
  await callers.user.connectAccount({ authorization_response: (await idp.signIn(url, address)).search });
  return callers;
}

async function say({ genie }, server = "crm") {
  const source = `try { print(${server}.echo_text({ text: "hi" })); } catch (error) { print(error.message); }`;
  service.models.script({ planner: [plan(source)] });
  const run = await genie.execute({ user_intent: `Greet ${server}.`, tools_available: [`${server}.echo_text`] });
  return run.output[0]?.text ?? run.error;
}

test("each user's calls go under their own account, and stop when it is disconnected", async () => {
  const ana = await signedIn("ana@acme.example");
  const bo = await signedIn("bo@acme.example", ana.tenantId);
  const namesake = await service.callers(undefined, "ana@acme.example");
  expect([await say(ana), await say(bo), await say(namesake)]).toEqual([
    "hi for ana@acme.example",
    "hi for bo@acme.example",
    "The user has not connected an account at crm.",
  ]);
  const { account_id } = await bo.user.connectAccount({ provider: "mcp.keyed", password: "bos-key" });
  expect([await say(bo, "keyed"), await say(ana, "keyed")]).toEqual([
    "hi for bos-key",
    expect.stringContaining("not connected"),
  ]);
  await bo.user.disconnectAccount(account_id);
  expect(await say(bo, "keyed")).toContain("not connected");
  for (const { access_token } of idp.issued) expect(service.logs.join()).not.toContain(access_token);
});

test("a refused token is renewed and the write made once, and a withdrawn grant is named", async () => {
  const cy = await signedIn("cy@acme.example");
  await say(cy);
  refused.add(idp.issued.at(-1).access_token);
  const calls = crm.count("tools/call");
  expect([await say(cy), crm.count("tools/call")]).toEqual(["hi for cy@acme.example", calls + 1]);
  await idp.revoke("cy@acme.example");
  expect(await say(cy)).toMatch(/^crm: .*Connect it again/);
});

test.skipIf(ENGINE === "pglite")("camel mcp accept asks with a user's account", async () => {
  const { tenantId } = await signedIn("di@acme.example");
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "camel.config.ts"), `export default ${JSON.stringify(config)};`);
  const command = [join(process.cwd(), "dist/src/cli/main.js"), "mcp", "accept", "crm", "--yes"];
  await promisify(execFile)(process.execPath, [...command, "--tenant", tenantId, "--user", "di@acme.example"], {
    cwd,
    env: service.environment,
  });
  expect(readPins(cwd).get("crm")).toEqual([echo]);
});

test("an account needs https, and is offered only to tenants that have the server", () => {
  const at = (url) => ({ mcpServers: { crm: { url, account: {} } } });
  expect(() => resolveConfig(at("http://crm.example/"))).toThrow("https");
  const [has, lacks] = [crypto.randomUUID(), crypto.randomUUID()];
  const resolved = resolveConfig({
    ...at("https://crm.example/"),
    tenants: { [has]: { tools: ["crm.*"] }, [lacks]: { tools: [] } },
  });
  expect([has, lacks].map((id) => providersOf(resolved, id).map(({ name }) => name))).toEqual([["mcp.crm"], []]);
});
