/** The service on an OpenAI-compatible server, with models of a tenant's own, and the plans that replicas share. */
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { afterAll, beforeAll, expect, test } from "vitest";
import { SAMPLE_TOOLS, SAMPLES } from "../../src/service/demo/samples.ts";
import { eraseUser } from "../../src/service/erase.ts";
import { eraseExpired } from "../../src/service/jobs/expiry.ts";
import { answer, type ModelServer, plan, startModelServer } from "../support/model-server.ts";
import { callersOf, startTestService, type TestService } from "../support/service.ts";
import { PLANS } from "./support.ts";

const PRIVATE_TENANT = randomUUID();
let [service, server, local]: [TestService, ModelServer, ModelServer] = [];

beforeAll(async () => {
  [server, local] = await Promise.all([startModelServer(), startModelServer()]);
  const extractor = createOpenAICompatible({ name: "local", baseURL: `${local.url}/v1` })("haiku");
  service = await startTestService("postgres", {
    environment: { ...server.openaiEnv, ANTHROPIC_API_KEY: "" },
    config: { tenants: { [PRIVATE_TENANT]: { models: { extractor } } } },
  });
});
afterAll(() => Promise.all([service.stop(), server.close(), local.close()]));

async function sample(tenantId?: string) {
  const as = await service.callers(tenantId);
  const { email_id } = await as.genie.addMessage(readFileSync(SAMPLES[0].file, "utf8"));
  const run = await as.genie.execute({ user_intent: SAMPLES[0].intent, email_id, tools_available: SAMPLE_TOOLS });
  return { as, run };
}

test("the sample request runs on an OpenAI-compatible server, through three seconds of overload", async () => {
  let overloadEnds: number;
  function planner() {
    overloadEnds ??= Date.now() + 3000;
    return Date.now() < overloadEnds ? { status: 503, message: "SECRET" } : plan(PLANS.thank);
  }
  server.script({ planner, extractor: [answer("Thank you!")] });
  const { as, run } = await sample();
  expect([run.status, (await service.outbox(as.tenantId)).length]).toEqual(["completed", 1]);
  expect(server.requestsTo("planner").length).toBeGreaterThan(1);
  expect(new Set(server.requests.map(({ api }) => api))).toEqual(new Set(["openai"]));
  expect((await as.send("user", "GET", "/me")).body.live_models).toBe(true);
  expect(service.logs.join()).not.toContain("SECRET");
});

test("a tenant's mail goes only to its own extractor, even when that fails", async () => {
  server.script({ planner: [plan(PLANS.thank)] });
  local.script({ extractor: [answer("Thank you!"), { status: 401 }] });
  expect((await sample(PRIVATE_TENANT)).run.status).toBe("completed");
  await expect(
    sample(PRIVATE_TENANT).then(
      ({ run }) => run.error.code,
      (error) => error.code,
    ),
  ).resolves.toBe("model-unavailable");
  expect([server.requests.map(({ role }) => role), local.requests.length]).toEqual([["planner"], 2]);
});

test("a repeat needs no planner on another replica, unless the tenant, the user or the model differs", async () => {
  server.script({ planner: [plan('print("PRIVATE")')] });
  const request = { user_intent: "Say PRIVATE.", tools_available: [] };
  const as = await service.callers();
  await as.genie.execute(request);
  const replicas = await Promise.all([
    service.startReplica(),
    service.startReplica({ environment: { CAMEL_PLANNER_MODEL: "other" } }),
  ]);
  async function plansPaidFor(replica, tenantId = as.tenantId, address = as.address) {
    const before = server.requests.length;
    const { genie } = await callersOf(() => replica.url, replica.context.keyring, tenantId, address);
    expect((await genie.execute(request)).output[0].text).toBe("PRIVATE");
    return server.requests.length - before;
  }
  try {
    expect(await plansPaidFor(replicas[0])).toBe(0);
    expect(await plansPaidFor(replicas[0], randomUUID())).toBe(1);
    expect(await plansPaidFor(replicas[0], as.tenantId, "bo@acme.example")).toBe(1);
    expect(await plansPaidFor(replicas[1])).toBe(1);
  } finally {
    await Promise.all(replicas.map((replica) => replica.stop()));
  }
});

test("a stored plan that no longer passes the check is made again", async () => {
  server.script({ planner: [plan(`print("${"long ".repeat(40)}")`), plan('print("short")')] });
  const request = { user_intent: "Say something.", tools_available: [] };
  const as = await service.callers();
  await as.genie.execute(request);
  const replica = await service.startReplica({ config: { defaults: { limits: { planBytes: 100 } } } });
  const { genie } = await callersOf(() => replica.url, replica.context.keyring, as.tenantId);
  const run = await genie.execute(request).finally(() => replica.stop());
  expect(run.output).toMatchObject([{ text: "short" }]);
});

test("a stored plan is sealed, and goes when it fails, expires or its user is erased", async () => {
  const as = await service.callers();
  const { storage, auditKeys } = service.context;
  const stored = () => service.admin("SELECT sealed FROM camel_plans WHERE tenant_id = $1", [as.tenantId]);
  const run = (planner) => {
    server.script({ planner });
    return as.genie.execute({ user_intent: `Do ${randomUUID()}.`, tools_available: [] });
  };
  const good = plan('print("PRIVATE")');

  await run([plan("print(JSON.parse('{'))"), good]);
  expect([server.requests.length, await stored()]).toEqual([2, []]);

  await run([good]);
  expect((await stored()).map(({ sealed }) => sealed.includes("PRIVATE"))).toEqual([false]);
  await service.admin("UPDATE camel_plans SET expires_at = expires_at - interval '24 hours' WHERE tenant_id = $1", [
    as.tenantId,
  ]);
  await eraseExpired(storage, 30_000);
  expect(await stored()).toEqual([]);

  await run([good]);
  expect(await stored()).toHaveLength(1);
  // This erasure comes while a second plan is being written, which must not be stored after it.
  await run(() => eraseUser(storage, auditKeys, as).then(() => good)).catch(() => {});
  expect([server.requests.length, await stored()]).toEqual([1, []]);
});
