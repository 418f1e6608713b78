import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import * as Api from "../../src/client/schemas/index.ts";
import { journalIn } from "../../src/workbench/files/journal.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { ACKNOWLEDGE, importOrders, kindOfOrder, orderIn, TRIAGE } from "../support/big-jobs.ts";
import { ENGINES, type EngineName } from "../support/databases.ts";
import { answer, overloaded, plan, rateLimited, refusal, type Script } from "../support/model-server.ts";
import { FULL } from "../support/size.ts";
import { useService } from "./support.ts";

const [NO_APPROVALS, OWN_LIMIT, LOW_CEILING] = [randomUUID(), randomUUID(), randomUUID()];
const tenants = {
  [NO_APPROVALS]: { approvals: false },
  [OWN_LIMIT]: { limits: { audienceCalls: 100 } },
  [LOW_CEILING]: { ceilings: { audienceCalls: 120 } },
};

describe("large jobs", () => {
  const world = useService(ENGINES.at(-1) as EngineName, {
    config: { tenants },
    environment: { CAMEL_MODEL_BACK_OFF_MS: "2", CAMEL_QUEUE_SECONDS: "2" },
  });
  const thanks: Script = (request) => answer(`Thanks for ${orderIn(request)}.`);

  async function start(source: string, mails: number, extractor: Script, { tenantId = randomUUID(), ...more } = {}) {
    world.as = await world.service.callers(tenantId);
    await importOrders(world.service, tenantId, mails);
    world.service.models.script({ planner: [plan(source)], extractor });
    const request = {
      user_intent: "Do it.",
      tools_available: ["email.search", "email.send_reply", "email.label"],
      ...more,
    };
    const { status, body } = await world.as.send("genie", "POST", "/execute", request);
    return { http: status, ...Api.RunReply.parse(body) };
  }
  const replayed = async (planId: string) => replay(journalIn(await world.as.researcher.journal(planId), "export"));
  const extractions = () => world.service.models.requestsTo("extractor").length;

  test("150 orders are each acknowledged once, across an approval and a restart", async () => {
    const parked = await start(ACKNOWLEDGE, 150, thanks);
    expect(parked).toMatchObject({ http: 200, status: "awaiting_approval", limit: { reached: 100 } });
    expect(await world.sent()).toHaveLength(100);
    await world.service.restart();

    const { items } = Api.pageOf(Api.Approval).parse(await world.as.user.approvals());
    expect(items).toMatchObject([{ approval_id: parked.approval_id, kind: "limit", calls: [], limit: parked.limit }]);
    expect(items[0].limit?.done.writes).toEqual([{ tool: "email.send_reply", count: 100, delivery: "held" }]);
    await expect(world.as.genie.decide(parked.approval_id, "approve")).rejects.toMatchObject({ status: 403 });

    const run = await world.as.user.decide(parked.approval_id, "approve");
    expect(run).toMatchObject({ status: "completed", output: [{ text: "Acknowledged 150." }] });
    expect(new Set(run.calls.flatMap(({ audience }) => audience)).size).toBe(150);
    expect([(await world.sent()).length, world.service.models.requests.length]).toEqual([150, 151]);
    const { steps } = await world.as.ciso.trace(run.plan_id);
    expect(steps.filter(({ type }) => type === "approval")).toMatchObject([{ limits: { audienceCalls: 1000 } }]);
  });

  test("a researcher's export replays, parked and finished", async () => {
    const parked = await start(ACKNOWLEDGE, 101, thanks);
    expect((await replayed(parked.plan_id)).limit).toEqual(parked.limit);
    const run = await world.as.user.decide(parked.approval_id, "approve");
    expect(await replayed(parked.plan_id)).toMatchObject({ status: "completed", output: run.output });
  });

  test("a denial ends the run, and still says what was done", async () => {
    const parked = await start(ACKNOWLEDGE, 101, thanks);
    expect(await world.as.user.decide(parked.approval_id, "deny")).toMatchObject({
      status: "denied",
      calls: parked.calls,
    });
    expect(await world.sent()).toHaveLength(100);
  });

  test("a proposal sends nothing on leave to go on, and then shows every call", async () => {
    const parked = await start(ACKNOWLEDGE, 150, thanks, { propose: true });
    const proposed = await world.as.user.decide(parked.approval_id, "approve");
    const [approval] = (await world.as.user.approvals()).items;
    expect([approval.kind, approval.calls.length, await world.sent()]).toEqual(["proposal", 150, []]);
    expect((await world.as.user.decide(proposed.approval_id, "approve")).status).toBe("completed");
    expect([(await world.sent()).length, extractions()]).toEqual([150, 150]);
  });

  test.each([
    ["approvals off", NO_APPROVALS],
    ["a limit of its own", OWN_LIMIT],
  ])("a tenant with %s fails", async (_name, tenantId) => {
    const run = await start(ACKNOWLEDGE, 101, thanks, { tenantId });
    expect(run).toMatchObject({ http: 422, error: { code: "limit-audience-calls" } });
    expect((await world.as.user.approvals()).items).toEqual([]);
  });

  test("an approved run fails at the tenant's ceiling", async () => {
    const parked = await start(ACKNOWLEDGE, 150, thanks, { tenantId: LOW_CEILING });
    expect((await world.as.user.decide(parked.approval_id, "approve")).error?.code).toBe("limit-audience-calls");
    expect(await world.sent()).toHaveLength(120);
    expect((await replayed(parked.plan_id)).error?.message).toContain("120");
  });

  test("a limit cannot be lifted once the tenant has turned approvals off", async () => {
    const parked = await start(ACKNOWLEDGE, 101, thanks);
    await world.service.restart({ config: { defaults: { approvals: false } } });
    await expect(world.as.user.decide(parked.approval_id, "approve")).rejects.toMatchObject({ code: "approvals-off" });
    await world.service.restart();
  });

  test.each([
    ["an overloaded provider", overloaded],
    ["a quota", rateLimited(0)],
  ])("a run queues on %s as often as it makes progress, and pays for no answer twice", async (_name, busy) => {
    const sequential = `for (const mail of email.search({})) print(extract("Summarise.", mail.body, z.string()));`;
    // Each answer comes after a whole round of tries, and together the waits pass CAMEL_QUEUE_SECONDS.
    const script = [1, 2, 3, 4].flatMap(() => [answer("Fine."), ...Array(6).fill(busy)]).slice(0, -6);
    const queued = await start(sequential, 4, script);
    expect(queued).toMatchObject({ http: 202, status: "running" });
    const run = await world.as.genie.waitForRun(queued.plan_id);
    expect([run.status, run.output.length, extractions()]).toEqual(["completed", 4, script.length]);
  });

  test("a queued run keeps the answers that it had asked for ahead", async () => {
    let turnedAway = 0;
    const queued = await start(ACKNOWLEDGE, 50, (request) =>
      orderIn(request) === 25 && turnedAway++ < 6 ? overloaded : thanks(request),
    );
    expect([queued.http, (await world.as.genie.waitForRun(queued.plan_id)).status]).toEqual([202, "completed"]);
    expect([(await world.sent()).length, extractions()]).toEqual([50, 56]);
  });

  test("a refused mail costs a digest one line, and the trace says why", async () => {
    const digest = `email.search({}).map((mail) => {
  try { return extract("Summarise.", mail.body, z.string()); } catch { return "Unreadable."; }
}).forEach((line) => print(line));`;
    const run = await start(digest, 3, (request) => (orderIn(request) === 1 ? refusal : answer("Fine.")));
    expect(run.output.map(({ text }) => text).sort()).toEqual(["Fine.", "Fine.", "Unreadable."]);
    const { steps } = await world.as.ciso.trace(run.plan_id);
    expect(steps.flatMap(({ failure }) => failure ?? [])).toEqual(["model-refused"]);
  });

  test.runIf(FULL)(
    "10,000 mails are triaged with one approval, and each is paid for once",
    { timeout: 600_000 },
    async () => {
      const parked = await start(TRIAGE, 10_000, kindOfOrder);
      expect(parked.limit).toMatchObject({ code: "limit-extractions", done: { extractions: 2000 } });
      await world.service.restart();
      const run = await world.as.user.decide(parked.approval_id, "approve");
      expect([run.error, run.output[0]?.text, extractions()]).toEqual([undefined, "Labelled 10000.", 10_000]);
      const wrong = `SELECT FROM mail WHERE tenant_id = $1 AND state NOT LIKE '%"' ||
      CASE WHEN substring(content FROM 'order (\\d+)')::int % 2 = 1 THEN 'odd' ELSE 'even' END || '"%'`;
      expect(await world.service.admin(wrong, [world.as.tenantId])).toHaveLength(0);
    },
  );
});
