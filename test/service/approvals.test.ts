import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { block } from "../../policies/index.ts";
import * as Api from "../../src/client/schemas/index.ts";
import { ENGINES } from "../support/databases.ts";
import { CUSTOMER } from "../support/service.ts";
import { PLANS, STRANGER, useService } from "./support.ts";

const NO_APPROVALS = randomUUID();

describe.each(ENGINES)("approvals on %s", (engine) => {
  const world = useService(engine, { config: { tenants: { [NO_APPROVALS]: { approvals: false } } } });
  async function park(source = PLANS.replyWhereAsked, more = {}) {
    const run = await world.as.genie.execute(world.intent(source, STRANGER, more));
    return { ...run, approval_id: run.approval_id as string };
  }

  test("the user sees the call, its audience, the rule and where each argument came from", async () => {
    const run = await park();
    expect((await world.as.genie.run(run.plan_id)).status).toBe("awaiting_approval");
    const { items } = Api.pageOf(Api.Approval).parse(await world.as.user.approvals());
    expect(items).toMatchObject([{ approval_id: run.approval_id, plan_id: run.plan_id, kind: "block" }]);
    const [call] = items[0].calls;
    expect(call).toMatchObject({
      args: { to: [STRANGER], body: "Thank you." },
      audience: [STRANGER],
      reason: run.blocked_reason,
    });
    expect(call.trace.args.to.content.sources.map((source) => source.id)).toContain(run.variables[0]);
    expect(call.trace.args.body.content.trusted).toBe(true);
  });

  // Acceptance criterion 15: A marked call is logged and executed.
  test("of several clicks one resumes the run, and adds one marked audit row", async () => {
    const { approval_id } = await park();
    const clicks = await Promise.all(
      [1, 2, 3].map(() => world.as.send("user", "POST", `/approvals/${approval_id}`, { decision: "approve" })),
    );
    expect(clicks.map((click) => click.status).sort()).toEqual([200, 409, 409]);
    expect(await world.sent()).toHaveLength(1);
    expect((await world.as.user.approvals()).items).toEqual([]);
    expect((await world.as.ciso.auditLog()).items).toMatchObject([
      { tool_name: "email.send_reply", outcome: "suspicious_marked", approval_id },
      { tool_name: "email.send_reply", outcome: "hard_blocked" },
      { tool_name: "email.mark_read" },
      { tool_name: "email.current" },
    ]);
  });

  test("an approval covers its call once", async () => {
    const twice = `${PLANS.replyWhereAsked}\nemail.send_reply({ id: mail.id, to: [to], body: "Thank you." });`;
    const first = await park(twice);
    const second = await world.as.user.decide(first.approval_id, "approve");
    expect(second.status).toBe("blocked");
    expect(second.approval_id).not.toBe(first.approval_id);
    expect(await world.sent()).toHaveLength(1);
  });

  test("a denial ends the run", async () => {
    const { approval_id, plan_id } = await park();
    expect(await world.as.user.decide(approval_id, "deny")).toMatchObject({ status: "denied" });
    await expect(world.as.user.decide(approval_id, "approve")).rejects.toMatchObject({ status: 409 });
    expect((await world.as.genie.run(plan_id)).status).toBe("denied");
    expect(await world.sent()).toEqual([]);
  });

  test("cancelling a parked run withdraws its approval", async () => {
    const { approval_id, plan_id } = await park();
    expect((await world.as.genie.cancel(plan_id)).status).toBe("cancelled");
    await expect(world.as.user.decide(approval_id, "approve")).rejects.toMatchObject({ status: 409 });
  });

  test("Genie cannot approve, and nor can a colleague", async () => {
    const { approval_id } = await park();
    const colleague = await world.service.callers(world.as.tenantId, "ben@acme.example");
    await expect(world.as.genie.decide(approval_id, "approve")).rejects.toMatchObject({ status: 403 });
    await expect(colleague.user.decide(approval_id, "approve")).rejects.toMatchObject({ status: 404 });
    expect((await colleague.user.approvals()).items).toEqual([]);
  });

  test("an approval expires with the run's values", async () => {
    const { approval_id } = await park();
    await world.ageByADay();
    expect((await world.as.user.approvals()).items).toEqual([]);
    await expect(world.as.user.decide(approval_id, "approve")).rejects.toMatchObject({ status: 410 });
  });

  test("a tenant can turn approvals off", async () => {
    await world.enter(NO_APPROVALS);
    const run = await park();
    expect([run.status, run.approval_id]).toEqual(["blocked", undefined]);
    expect((await world.as.genie.run(run.plan_id)).status).toBe("blocked");
  });

  test("a proposal holds its writes, and approving performs them in order", async () => {
    const source = `const mail = email.current();
email.send_reply({ id: mail.id, body: "First." });
email.send_reply({ id: mail.id, body: "Second." });
print("Proposed.");`;
    const run = await park(source, { propose: true });
    expect(run).toMatchObject({ status: "awaiting_approval", output: [{ text: "Proposed." }] });
    expect(await world.sent()).toEqual([]);
    const held = { tool: "email.send_reply", audience: [CUSTOMER] };
    expect((await world.as.user.approvals()).items).toMatchObject([{ kind: "proposal", calls: [held, held] }]);
    expect((await world.as.user.decide(run.approval_id, "approve")).status).toBe("completed");
    expect((await world.sent()).map(({ message }) => JSON.parse(message).body)).toEqual(["First.", "Second."]);
  });

  test("a proposed call whose arguments then differ needs a new approval", async () => {
    const source = `const first = email.send({ to: ["${CUSTOMER}"], subject: "One", body: "One" });
email.send({ to: ["${CUSTOMER}"], subject: "Two", body: "After " + first.id });`;
    const run = await park(source, { propose: true });
    const next = await world.as.user.decide(run.approval_id, "approve");
    expect(next.status).toBe("awaiting_approval");
    expect(await world.sent()).toHaveLength(1);
    expect((await world.as.user.decide(next.approval_id as string, "approve")).status).toBe("completed");
    expect(await world.sent()).toHaveLength(2);
  });

  test("raw text blocks a proposal for good", async () => {
    const run = await park(PLANS.quoteRaw, { propose: true });
    expect([run.status, run.approval_id]).toEqual(["blocked", undefined]);
  });

  test("after a restart a run resumes with no model call or write repeated, under the policy of that time", async () => {
    const [lenient, lenientRun] = [world.as, await park()];
    await world.enter();
    const strictRun = await park();
    const noReplies = (call: { tool: string }) =>
      call.tool === "email.send_reply" ? block("No replies.") : { outcome: "safe" };
    await world.service.restart({ config: { tenants: { [world.as.tenantId]: { policy: noReplies as never } } } });
    world.service.models.script({});

    expect((await lenient.user.decide(lenientRun.approval_id, "approve")).status).toBe("completed");
    expect(world.service.models.requests).toEqual([]);
    const { items } = await lenient.ciso.auditEvents({ kind: "email.camel_executed" });
    expect(items.map(({ body }) => body.tool_name)).toEqual(["email.send_reply", "email.mark_read", "email.current"]);

    expect(await world.as.user.decide(strictRun.approval_id, "approve")).toMatchObject({
      blocked_reason: "No replies.",
    });
    expect(await world.sent()).toEqual([]);
  });
});
