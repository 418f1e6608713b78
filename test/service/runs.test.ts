import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import * as Api from "../../src/client/schemas/index.ts";
import { ENGINES } from "../support/databases.ts";
import { answer, cutOff, overloaded, plan, rateLimited, refusal } from "../support/model-server.ts";
import { PLANS, POLL, STRANGER, useService } from "./support.ts";

const [FEW_REQUESTS, ONE_RUN, FEW_TOKENS] = [randomUUID(), randomUUID(), randomUUID()];
const tenants = {
  [FEW_REQUESTS]: { budgets: { requestsPerMinute: 3 } },
  [ONE_RUN]: { budgets: { concurrentRuns: 1 } },
  [FEW_TOKENS]: { budgets: { tokensPerDay: 10 } },
};
const environment = {
  CAMEL_LEASE_SECONDS: "3",
  CAMEL_QUEUE_SECONDS: "2",
  CAMEL_MAX_RUNS: "8",
  CAMEL_MODEL_BACK_OFF_MS: "2",
  CAMEL_MODEL_TIMEOUT_MS: "30000",
};

describe.each(ENGINES)("the life of a run on %s", (engine) => {
  const world = useService(engine, { config: { tenants }, environment });
  const execute = (request: object, headers = {}) => world.as.send("genie", "POST", "/execute", request, headers);

  test("repeats of an idempotency key, concurrent or later, get the first answer and send nothing", async () => {
    const request = world.intent(PLANS.thank);
    const key = { "idempotency-key": "once" };
    const answers = await Promise.all([1, 2, 3, 4].map(() => execute(request, key)));
    answers.push(await execute(Object.fromEntries(Object.entries(request).reverse()), key));
    expect(answers[0].body.status).toBe("completed");
    expect(new Set(answers.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
    expect((await execute({ ...request, user_intent: "Something else." }, key)).status).toBe(409);
    expect(await world.sent()).toHaveLength(1);
  });

  test("the first answer stands after an approval, and a key is one user's own", async () => {
    const request = world.intent(PLANS.replyWhereAsked, STRANGER);
    const first = await world.as.genie.execute(request, { idempotencyKey: "k" });
    await world.as.user.decide(first.approval_id as string, "approve");
    expect(await world.as.genie.execute(request, { idempotencyKey: "k" })).toEqual(first);
    const colleague = await world.service.callers(world.as.tenantId, "ben@acme.example");
    await expect(colleague.genie.execute(request, { idempotencyKey: "k" })).rejects.toMatchObject({ status: 404 });
  });

  test("an asynchronous run answers 202, shows its progress, and is listed", async () => {
    const { request, open } = world.slowIntent();
    const { status, headers, body } = await execute(request, { prefer: "respond-async" });
    expect([status, body.status, headers.get("location")]).toEqual([
      202,
      "running",
      `/v1/email/camel/runs/${body.plan_id}`,
    ]);
    await expect
      .poll(() => world.as.genie.run(body.plan_id), POLL)
      .toMatchObject({ status: "running", calls: [{ tool: "email.current" }] });
    open();
    const run = Api.Run.parse(await world.as.genie.waitForRun(body.plan_id));
    expect(run).toMatchObject({
      status: "completed",
      plan: expect.stringContaining("send_reply"),
      output: [{ text: "Replied." }],
    });
    expect((await world.as.user.runs()).items).toMatchObject([
      { plan_id: body.plan_id, user_intent: request.user_intent },
    ]);
    await expect(world.as.genie.cancel(body.plan_id)).rejects.toMatchObject({ status: 409 });
  });

  test("a cancelled run sends nothing", async () => {
    const { request, open } = world.slowIntent();
    const { plan_id } = await world.as.genie.execute(request, { respondAsync: true });
    await expect.poll(() => world.service.models.requestsTo("extractor"), POLL).toHaveLength(1);
    await world.as.genie.cancel(plan_id);
    open();
    expect((await world.as.genie.waitForRun(plan_id)).status).toBe("cancelled");
    expect(await world.sent()).toEqual([]);
  });

  test("a researcher reads a run's trace and journal, and the trace's verdicts are the audit rows", async () => {
    const program = PLANS.thank;
    const { plan_id } = await world.as.researcher.execute(world.intent("unused", "Thanks!", { program }));
    const { steps } = Api.RunTrace.parse(await world.as.researcher.trace(plan_id));
    const logIds = (await world.as.ciso.auditLog()).items.map((row) => row.log_id).reverse();
    expect(steps.flatMap((step) => (step.type === "verdict" ? step.log_id : []))).toEqual(logIds);
    const journal = await world.as.researcher.journal(plan_id);
    expect(journal).toMatchObject({
      format: "camel-journal",
      version: 2,
      request: { program },
      policy: { name: "default" },
    });
    expect(journal.entries.map((entry) => entry.type)).toEqual(steps.map((step) => step.type));
    expect(journal.tools.map((tool) => tool.name)).toContain("email.send_reply");
  });

  // Acceptance criterion 18: Variables expire after 24 hours.
  test("a variable belongs to its user and session, and lasts 24 hours", async () => {
    const { variables, session_id } = await world.as.genie.execute(world.intent(PLANS.summarise));
    const [lifetime] = await world.service.admin(
      "SELECT (expires_at - created_at = interval '24 hours') AS day FROM camel_variables WHERE tenant_id = $1",
      [world.as.tenantId],
    );
    expect(lifetime.day).toBe(true);
    const use = { program: `print($${variables[0]});`, tools_available: [], session_id };
    const colleague = await world.service.callers(world.as.tenantId, "ben@acme.example");
    expect((await world.as.researcher.execute(use)).status).toBe("completed");
    expect((await world.as.researcher.execute({ ...use, session_id: randomUUID() })).outcome).toBe("hard_blocked");
    expect((await colleague.researcher.execute(use)).outcome).toBe("hard_blocked");
    await world.ageByADay();
    expect((await world.as.researcher.execute(use)).outcome).toBe("hard_blocked");
  });

  // Acceptance criterion 18: Variables expire after 24 hours.
  test("after 24 hours every encrypted column is empty, and the trace and audit rows remain", async () => {
    const { plan_id } = await world.as.genie.execute(world.intent(PLANS.replyWhereAsked, STRANGER), {
      idempotencyKey: "k",
    });
    const before = await world.as.ciso.trace(plan_id);
    // The audit chain's columns hold digests and its key, which stay.
    const columns = await world.service.admin(
      `SELECT table_name, column_name FROM information_schema.columns
       WHERE table_name LIKE 'camel%' AND table_name !~ '^camel_(audit_|keys$)' AND data_type = 'bytea'`,
    );
    const filled = columns.map(
      (it) => `SELECT 1 FROM ${it.table_name} WHERE tenant_id = $1 AND ${it.column_name} IS NOT NULL`,
    );
    const countFilled = async () => (await world.service.admin(filled.join(" UNION ALL "), [world.as.tenantId])).length;
    expect(await countFilled()).toBeGreaterThanOrEqual(columns.length);

    await world.ageByADay();
    expect(await world.as.genie.run(plan_id)).toMatchObject({ expired: true, calls: [], output: [] });
    await expect(world.as.researcher.journal(plan_id)).rejects.toMatchObject({ status: 410 });
    await expect.poll(countFilled, POLL).toBe(0);
    expect(await world.as.ciso.trace(plan_id)).toEqual({
      ...before,
      status: "cancelled",
      error_code: "approval-expired",
    });
    expect((await world.as.ciso.auditLog()).items).toHaveLength(3);
  });

  test("a run queues while the provider's quota is spent, and then goes on", async () => {
    const request = world.intent(PLANS.thank);
    world.service.models.script({
      planner: [plan(PLANS.thank)],
      extractor: [...Array(6).fill(rateLimited(0)), answer("Thanks!")],
    });
    const { status, body } = await execute(request);
    expect([status, body.status]).toEqual([202, "running"]);
    expect((await world.as.genie.waitForRun(body.plan_id)).status).toBe("completed");
    expect(await world.sent()).toHaveLength(1);
  });

  test.each([
    ["model-quota", rateLimited(0)],
    ["model-unavailable", overloaded],
    ["model-refused", refusal],
    ["model-cut-off", cutOff('{"have_enough')],
  ])("a run ends with %s, and says which writes had happened", async (code, fault) => {
    const request = world.intent(PLANS.replyWhereAsked);
    world.service.models.script({ planner: [plan(PLANS.replyWhereAsked)], extractor: [fault] });
    const { status, body } = await execute(request);
    expect(status).toBe("retryAfter" in fault ? 202 : 502);
    const run = await world.as.genie.waitForRun(body.plan_id);
    expect(run).toMatchObject({
      status: "failed",
      error: { code },
      calls: [{}, { tool: "email.mark_read", write: "done" }],
    });
  });

  test("past a budget the answer is 429 with Retry-After, for that tenant only", async () => {
    async function expectRefusal(request: object, code: string) {
      const { status, headers, body } = await execute(request);
      expect([status, body.error.code, Number(headers.get("retry-after")) > 0]).toEqual([429, code, true]);
    }
    await world.enter(FEW_REQUESTS);
    await Promise.all([world.as.genie.me(), world.as.user.me()]);
    await expectRefusal(world.intent(PLANS.thank), "rate-budget");
    await world.as.ciso.auditLog();

    await world.enter(FEW_TOKENS);
    expect((await world.as.genie.execute(world.intent(PLANS.thank))).error?.code).toBe("model-quota");
    await expectRefusal(world.intent(PLANS.thank), "token-budget");

    await world.enter(ONE_RUN);
    const { request, open } = world.slowIntent();
    const { plan_id } = await world.as.genie.execute(request, { respondAsync: true });
    await expectRefusal(request, "concurrency-budget");
    open();
    await world.as.genie.waitForRun(plan_id);
    expect((await execute(request)).status).toBe(200);
  });

  test("past its capacity a replica answers 503 and takes nothing on", async () => {
    const { request, open } = world.slowIntent();
    const answers = await Promise.all(Array.from({ length: 12 }, () => execute(request, { prefer: "respond-async" })));
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(8).fill(202), ...Array(4).fill(503)]);
    open();
    await expect.poll(() => world.service.context.active.count, POLL).toBe(0);
    expect(await world.sent()).toHaveLength(8);
  });

  test("a shutdown hands an unfinished run over, and the next start finishes it", async () => {
    await world.service.restart({ environment: { CAMEL_SHUTDOWN_SECONDS: "0", CAMEL_LEASE_SECONDS: "600" } });
    const { request, open } = world.slowIntent();
    const waiting = execute(request);
    await expect.poll(() => world.service.models.requestsTo("extractor"), POLL).toHaveLength(1);
    await world.service.restart();
    const { status, body } = await waiting;
    expect(status).toBe(503);
    open();
    expect((await world.as.genie.waitForRun(body.plan_id)).status).toBe("completed");
    expect(world.service.models.requestsTo("planner")).toHaveLength(1);
    expect(await world.sent()).toHaveLength(1);
  });
});
