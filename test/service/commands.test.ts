import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { CamelClient } from "../../src/client/index.ts";
import { readSettings } from "../../src/config/environment.ts";
import { loadConfig, resolveConfig } from "../../src/config/index.ts";
import { startService } from "../../src/service/start.ts";
import { freshLocation, scratchPath, sharedPostgres, skipPostgres } from "../support/databases.ts";
import { queryOnce } from "../support/postgres-server.ts";
import { killSpawned, spawnBuilt, spawnReplica } from "../support/processes.ts";
import { startTestService, USER } from "../support/service.ts";

const TENANT = randomUUID();
const tokenFlags = ["token", "--tenant", TENANT, "--user", USER, "--role", "researcher"];
afterEach(killSpawned);

test("`camel token` gives further roles to a user, and to nobody else", async () => {
  const token = (role: string, roles: string) =>
    spawnBuilt([...tokenFlags.with(-1, role), "--roles", roles], { CAMEL_DATA_DIR: scratchPath() }).exited;
  const { stdout } = await token("user,ciso", "finance-lead, legal");
  expect(JSON.parse(Buffer.from(stdout.split(".")[1], "base64url").toString()).roles).toEqual([
    "finance-lead",
    "legal",
  ]);
  for (const refused of [await token("genie", "legal"), await token("user", "ciso")])
    expect(refused).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("roles") });
});

test("`camel token` prints a token and nothing else, and opens no database", async () => {
  const folder = scratchPath();
  const { code, stdout, stderr } = await spawnBuilt(tokenFlags, { CAMEL_DATA_DIR: folder }).exited;
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/^[\w-]+\.[\w-]+\.[\w-]+\n$/);
  expect(statSync(join(folder, "secret")).mode & 0o777).toBe(0o600);
  expect(existsSync(join(folder, "postgres"))).toBe(false);
  const wrong = await spawnBuilt(tokenFlags.with(-1, "admin"), { CAMEL_DATA_DIR: folder }).exited;
  expect(wrong).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("role") });
});

test("a command whose reader has left ends as it would have, and one whose output is lost says so", async () => {
  for (const [args, stream, code] of [
    [["--help"], "stdout", 0],
    [tokenFlags, "stdout", 0],
    [["no-such-command"], "stderr", 2],
  ] as const) {
    const command = spawnBuilt([...args], { CAMEL_DATA_DIR: scratchPath() });
    command.child[stream].destroy();
    expect(await command.exited).toMatchObject({ code, stderr: "" });
  }
  const readOnlyOutput = ["sh", "-c", '"$@" 1</dev/null', "sh"];
  expect(await spawnBuilt(["--help"], {}, undefined, readOnlyOutput).exited).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^camel: The output could not be written: .*\n$/),
  });
});

test("a second process on one data folder is refused by name, and the folder is free after a kill", async () => {
  const { environment } = await freshLocation("pglite");
  const first = await spawnReplica(environment);
  const token = (await spawnBuilt(tokenFlags, environment).exited).stdout.trim();
  const { plan_id } = await new CamelClient({ url: first.url, token }).execute({
    program: "print(1);",
    tools_available: [],
  });

  const second = await spawnBuilt(["serve"], { ...environment, PORT: "0" }).exited;
  expect(second.code).toBe(1);
  expect(second.stderr).toContain(
    `${environment.CAMEL_DATA_DIR} is in use by another camel process (pid ${first.child.pid}`,
  );

  await first.kill();
  const third = await spawnReplica(environment);
  expect((await new CamelClient({ url: third.url, token }).run(plan_id)).output).toEqual([
    { text: "1", trusted: true },
  ]);
  const metrics = await (await fetch(`${third.url}/metrics`)).text();
  expect(metrics).toContain(
    'camel_http_request_duration_seconds_count{method="GET",route="/v1/email/camel/runs/:plan_id",status="200"} 1',
  );
  expect((await third.kill("SIGTERM")).code).toBe(0);
});

test("the demo runs both samples from recorded replies, and its curl line works", async () => {
  const demo = spawnBuilt([], { ...(await freshLocation("pglite")).environment, PORT: "0" }, "cli/demo/main.js");
  await demo.printed(/(Serving at)/);
  const { stdout } = demo.output;
  expect(stdout).toContain("recorded, model-written");
  expect(stdout).toMatch(/Status\n +completed[\s\S]*hard_blocked +email.send_reply[\s\S]*\/dashboard\/#token=ey/);
  expect(stdout).toMatch(/A recorded conversation[\s\S]*> Send it\.[\s\S]*email.send_reply to dora@fernhill.example/);
  const curl = await demo.printed(/^(curl .*)$/m);
  const run = (line: string) =>
    execFileSync("sh", ["-c", `${line} -s --noproxy '*' -w ' %{http_code}'`], { encoding: "utf8" });
  expect(run(curl)).toMatch(/"status":"completed".* 200$/);
  expect(run(curl.replace("thanking", "ignoring"))).toMatch(/ANTHROPIC_API_KEY.* 503$/);
});

describe.skipIf(skipPostgres)("on PostgreSQL", () => {
  test("a replica without the right secret refuses to start, and a secret can be rotated", async () => {
    const service = await startTestService("postgres");
    const { researcher } = await service.callers();
    const { plan_id } = await researcher.execute({ program: "print(1);", tools_available: [] });
    const [old, next] = [service.environment.CAMEL_SECRET, randomUUID()];
    await expect(service.startReplica({ environment: { CAMEL_SECRET: next } })).rejects.toThrow(/CAMEL_SECRET is not/);

    await service.restart({ environment: { CAMEL_SECRET: next, CAMEL_SECRET_FALLBACK: old } });
    expect((await researcher.run(plan_id)).output).toHaveLength(1);
    await expect(service.startReplica()).rejects.toThrow(/CAMEL_SECRET is not/);
    await service.admin("UPDATE camel_keys SET used_at = used_at - interval '26 hours'");
    await service.restart({ environment: { CAMEL_SECRET: next } });
    await service.stop();
  });

  test("after `camel migrate`, the service runs under a login that owns nothing", async () => {
    const server = await sharedPostgres();
    await queryOnce(await server.url(), "CREATE DATABASE least");
    await queryOnce(await server.url(), "CREATE ROLE least LOGIN NOINHERIT IN ROLE cyberos_app, camel_worker");
    const { stdout } = await spawnBuilt(["migrate", "--json"], { DATABASE_URL: await server.url("least") }).exited;
    expect(JSON.parse(stdout).applied).toContain("audit");
    await queryOnce(await server.url("least"), "GRANT SELECT ON schemaversion TO least");
    const environment = { DATABASE_URL: await server.url("least", "least"), CAMEL_SECRET: randomUUID() };
    const service = await startService({ environment: { ...environment, PORT: "0", LOG_LEVEL: "silent" } });
    const token = (await spawnBuilt(tokenFlags, environment).exited).stdout.trim();
    const run = await new CamelClient({ url: service.url, token }).execute({
      program: "print(1);",
      tools_available: [],
    });
    expect(run.status).toBe("completed");
    await service.stop();
  });
});

describe("configuration", () => {
  test.each([
    ["PORT", { PORT: "eighty" }],
    ["CAMEL_SECRET", { DATABASE_URL: "postgres://db.example/camel" }],
    ["CAMEL_SECRET", { CAMEL_SECRET: "short" }],
    ["DATABASE_URL", { DATABASE_URL: "mysql://db.example", CAMEL_SECRET: randomUUID() }],
    ["CAMEL_OIDC_AUDIENCE", { CAMEL_OIDC_JWKS_URL: "https://id.example/keys", CAMEL_OIDC_ISSUER: "id" }],
    ["CAMEL_OIDC_ISSUER", { CAMEL_OIDC_ISSUER: "http://id.example", CAMEL_OIDC_AUDIENCE: "camel" }],
    ["CAMEL_CORS_ORIGINS", { CAMEL_CORS_ORIGINS: "https://*.acme.example" }],
    ["CAMEL_CORS_ORIGINS", { CAMEL_CORS_ORIGINS: "https://app.example/" }],
    ["CAMEL_OIDC_JWKS_URL", { CAMEL_OIDC_JWKS_URL: "http://id.example/keys" }],
  ])("a bad environment names %s", (name, environment) => {
    expect(() => readSettings(environment)).toThrow(`${name}: `);
  });

  test.each([
    ["defaults.mode", { defaults: { mode: "strict" } }],
    ["tenants.acme", { tenants: { acme: {} } }],
    [`tenants.${TENANT}.policy`, { tenants: { [TENANT]: { policy: "constructor" } } }],
    ["defaults.timeZone", { defaults: { timeZone: "Mars/Olympus" } }],
    ["aprovals", { defaults: { aprovals: false } }],
    ["tools.0", { tools: [{ name: "bare" }] }],
  ])("a bad file names %s", (name, config) => {
    expect(() => resolveConfig(config)).toThrow(name);
  });

  test("a tenant needs no set-up", () => {
    const tenant = resolveConfig({}).tenant(TENANT);
    expect(tenant).toMatchObject({ mode: "STRICT", approvals: true });
    expect(tenant.user(USER)).toEqual({ address: USER, name: "ana", timeZone: "UTC" });
  });

  test("a file anywhere, with a byte-order mark and CRLF, imports the package and sets tenants over defaults", async () => {
    const folder = scratchPath();
    mkdirSync(folder);
    const file = join(folder, "camel.config.ts");
    const lines = [
      '\uFEFFimport { defineConfig } from "camel-runtime";',
      'import { sealedPolicy } from "camel-runtime/policy";',
      "export default defineConfig({ policies: { ours: sealedPolicy }, defaults: { timeZone: 'Asia/Tokyo', approvals: false },",
      `  tenants: { "${TENANT.toUpperCase()}": { policy: "ours", users: { "ANA@acme.example": { name: "Ana" } } } } });`,
    ];
    writeFileSync(file, lines.join("\r\n"));
    const tenant = (await loadConfig(file)).tenant(TENANT);
    expect(tenant).toMatchObject({
      approvals: false,
      policy: resolveConfig({ defaults: { policy: "sealed" } }).tenant(TENANT).policy,
    });
    expect(tenant.user(USER)).toMatchObject({ name: "Ana", timeZone: "Asia/Tokyo" });
    writeFileSync(file, "export default {");
    await expect(loadConfig(file)).rejects.toThrow(`${file} failed to load`);
  });
});
