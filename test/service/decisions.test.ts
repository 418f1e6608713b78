/** Deciding call by call over HTTP: denials, edits and a second approver. */
import { describe, expect, test } from "vitest";
import { allow, block, defaultPolicy, policy, rule } from "../../policies/index.ts";
import * as Api from "../../src/client/schemas/index.ts";
import { startSmtp } from "../mail/servers.ts";
import { importOrders, orderIn } from "../support/big-jobs.ts";
import { ENGINES, skipPostgres } from "../support/databases.ts";
import { answer } from "../support/model-server.ts";
import { CUSTOMER, USER } from "../support/service.ts";
import { PLANS, POLL, STRANGER, TOOLS, useService } from "./support.ts";

const [APPROVE, DENY] = [{ decision: "approve" }, { decision: "deny" }] as const;
const LEE = "lee@acme.example";

const offers = rule("offer", "email.send", ({ args }) =>
  args.subject.startsWith("Offer") ? block("An offer needs the sales lead.", { approver: "sales-lead" }) : allow(),
);
const config = { defaults: { policy: policy("offers", [offers, defaultPolicy]) } };
const send = (subject: string, body = "Hello.") =>
  `email.send({ to: ["bo@acme.example"], subject: "${subject}", body: "${body}" });`;

describe.each(ENGINES)("decisions on %s", (engine) => {
  const world = useService(engine, { config });
  async function park(source: string, more = {}) {
    const run = await world.as.genie.execute(world.intent(source, STRANGER, more));
    return { ...run, id: run.approval_id as string };
  }
  const subjects = async () => (await world.sent()).map(({ message }) => JSON.parse(message).subject);
  const approver = (address = LEE, role = "sales-lead") => world.service.approver(world.as.tenantId, address, role);
  const votesKept = async (id: string) =>
    (await world.service.admin("SELECT votes FROM camel_approvals WHERE approval_id = $1", [id]))[0].votes;

  test("a block shows what is left and what was done, and a denial skips only its call", async () => {
    const { id, plan_id } = await park(`${PLANS.replyWhereAsked}\n${send("Later")}`);
    const [approval] = Api.pageOf(Api.Approval).parse(await world.as.user.approvals()).items;
    expect(approval).toMatchObject({
      kind: "block",
      as: "user",
      done: [{ tool: "email.mark_read", write: "done" }],
      calls: [{ outcome: "hard_blocked" }, { outcome: "safe" }],
    });
    const ended = await world.as.user.decide(id, [DENY, APPROVE]);
    expect(ended).toMatchObject({ status: "denied", output: [] });
    expect(ended.calls.slice(2)).toMatchObject([{ skipped: "denied" }, { write: "done" }]);
    expect((await world.as.genie.run(plan_id)).calls).toEqual(ended.calls);
    expect(await subjects()).toEqual(["Later"]);
  });

  test.each([
    ["deny", (id: string) => world.as.user.decide(id, "deny"), "denied"],
    ["a denial of each call", (id: string) => world.as.user.decide(id, [DENY]), "denied"],
    ["cancelling", (_: string, planId: string) => world.as.user.cancel(planId), undefined],
  ])("%s takes back the output that rests on a held call", async (_, end, skipped) => {
    const run = await park(`print("Starting."); ${send("One")} print("Sent 1 mail.");`, { propose: true });
    expect(run.output.map(({ provisional }) => provisional)).toEqual([undefined, true]);
    for (const ended of [await end(run.id, run.plan_id), await world.as.user.run(run.plan_id)]) {
      expect(ended).toMatchObject({ output: [{ text: "Starting." }], untouched: [true], calls: [{ held: true }] });
      expect(ended.calls[0].skipped).toBe(skipped);
    }
  });

  test("an edit is what is sent, and what is audited", async () => {
    const { id, plan_id } = await park(PLANS.thank, { propose: true });
    await world.receive("Another matter.", "dora@other.example");
    const args = { id: world.emailId, body: "My own words." };
    const ended = await world.as.user.decide(id, [{ ...APPROVE, args }]);
    expect(ended.calls.at(-1)).toMatchObject({ args, edited: true, audience: ["dora@other.example"], write: "done" });
    expect(JSON.parse((await world.sent())[0].message)).toMatchObject({ to: ["dora@other.example"], body: args.body });
    const [row] = (await world.as.ciso.auditLog({ plan_id })).items;
    expect(row).toMatchObject({
      approval_id: id,
      held: false,
      edited: true,
      source_email_id: world.emailId,
      record_id: world.emailId,
      sender_domain: "other.example",
      blocked_reason: expect.stringContaining("edited"),
    });
  });

  test.each([
    [{}, "decision"],
    [{ ...APPROVE, decisions: [APPROVE] }, "decision"],
    [{ decisions: [] }, "decisions"],
    [{ decisions: [APPROVE, APPROVE] }, "decisions"],
    [{ decisions: [{ decision: "maybe" }] }, "decisions.0.decision"],
    [{ decisions: [{ ...DENY, args: {} }] }, "decisions"],
    [{ decisions: [{ ...APPROVE, args: null }] }, "decisions"],
    [{ decisions: [{ ...APPROVE, args: { id: 7 } }] }, "decisions"],
  ])("%j decides nothing", async (body, field) => {
    const { id } = await park(PLANS.replyWhereAsked);
    const refused = await world.as.send("user", "POST", `/approvals/${id}`, body);
    expect([refused.status, refused.body.error.field]).toEqual([400, field]);
    expect((await world.as.user.approvals()).items).toHaveLength(1);
  });

  test("an approver sees and learns of their own calls only, and is on record", async () => {
    const read = `const who = extract("Who?", email.current().body, z.string());`;
    const source = `${read} ${send("Private 1")} ${send("Offer")} ${send("Private 2")} print("Private 3 " + who);`;
    const { id, plan_id } = await park(source, { user_intent: "Private 4" });
    const lee = await approver();
    const listed = await lee.approvals();
    expect(listed.items).toMatchObject([
      { as: "approver", user: USER, calls: [{ args: { subject: "Offer" }, approvers: ["sales-lead"] }] },
    ]);
    const reply = await lee.decide(id, "approve");
    expect(reply).toMatchObject({ status: "completed", calls: [{ args: { subject: "Offer" }, write: "done" }] });
    for (const value of ["Private", STRANGER, CUSTOMER, "parcel", world.emailId])
      expect(JSON.stringify([listed, reply])).not.toContain(value);
    await expect(lee.run(plan_id)).rejects.toMatchObject({ status: 404 });
    expect(await subjects()).toEqual(["Private 1", "Offer", "Private 2"]);

    expect((await world.as.ciso.auditEvents({ kind: "email.camel_approval_decided" })).items).toMatchObject([
      { plan_id, user_address: USER, body: { decided_by: LEE, roles: ["sales-lead"], decisions: [APPROVE] } },
    ]);
    const { steps } = await world.as.ciso.trace(plan_id);
    expect(steps.flatMap((step) => step.signatures ?? [])).toEqual([{ role: "sales-lead", by: LEE }]);
  });

  test("nobody else lifts an approver's block: not the user with the role, another role or another tenant", async () => {
    const { id } = await park(send("Offer"));
    const self = await approver(USER);
    await expect(self.decide(id, "approve")).rejects.toMatchObject({ status: 403, code: "needs-approver" });
    expect(await self.decide(id, [APPROVE])).toMatchObject({ waiting_for: { user: false, roles: ["sales-lead"] } });
    const elsewhere = await world.service.approver(crypto.randomUUID(), LEE, "sales-lead");
    for (const other of [await approver(LEE, "legal"), elsewhere]) {
      expect((await other.approvals()).items).toEqual([]);
      await expect(other.decide(id, "approve")).rejects.toMatchObject({ status: 404 });
    }
    const edit = [{ ...APPROVE, args: { to: [LEE], subject: "Offer", body: "Mine." } }];
    await expect((await approver()).decide(id, edit)).rejects.toMatchObject({ status: 400 });
    expect(await subjects()).toEqual([]);
  });

  test("a vote is kept encrypted, across a restart, until the votes settle", async () => {
    const { id } = await park(send("Offer") + send("Note"), { propose: true });
    const args = { to: ["bo@acme.example"], subject: "Edited", body: "Hello." };
    const decisions = [APPROVE, { ...APPROVE, args }];
    expect(await world.as.user.decide(id, decisions)).toMatchObject({ status: "awaiting_approval", approval_id: id });
    expect(Buffer.from(await votesKept(id)).includes("Edited")).toBe(false);
    await world.service.restart();
    const [{ calls, waiting_for }] = (await world.as.user.approvals()).items;
    expect([calls.map(({ decided }) => decided), waiting_for?.roles]).toEqual([decisions, ["sales-lead"]]);
    await (await approver()).decide(id, "approve");
    expect([await subjects(), await votesKept(id)]).toEqual([["Offer", "Edited"], null]);
  });

  test("a vote that never settles goes with the run's values", async () => {
    const { id } = await park(send("Offer"));
    await world.as.user.decide(id, [APPROVE]);
    expect(await votesKept(id)).not.toBeNull();
    await world.ageByADay();
    await expect.poll(() => votesKept(id), POLL).toBeNull();
  });

  test("of votes that come at once none is lost, and the run goes on once", async () => {
    const { id } = await park(send("Offer"), { propose: true });
    const replies = await Promise.all([world.as.user, await approver()].map((each) => each.decide(id, "approve")));
    expect(replies.map(({ status }) => status).sort()).toEqual(["awaiting_approval", "completed"]);
    expect(await subjects()).toEqual(["Offer"]);
  });

  test("an edit voids the approver's decision", async () => {
    const { id } = await park(send("Offer"), { propose: true });
    const lee = await approver();
    await lee.decide(id, "approve");
    const args = { to: ["bo@acme.example"], subject: "Offer", body: "Half price." };
    await world.as.user.decide(id, [{ ...APPROVE, args }]);
    expect(await subjects()).toEqual([]);
    expect((await lee.approvals()).items).toMatchObject([{ calls: [{ args, edited: true }] }]);
  });

  test("an approver's denial ends the run", async () => {
    const { id } = await park(send("Offer"));
    expect(await (await approver()).decide(id, "deny")).toMatchObject({
      status: "denied",
      calls: [{ skipped: "denied" }],
    });
    expect(await subjects()).toEqual([]);
  });

  test("a run that has gone on no longer shows the calls that it looked ahead at", async () => {
    const source = `const sent = email.send({ to: [extract("Who?", email.current().body, z.string())], subject: "A", body: "" });
if (email.search({ query: "A", from: "${USER}" }).length > 0) extract("Wait.", "x", z.string());
${send("Never")}`;
    const { id, plan_id, calls } = await park(source, { tools_available: [...TOOLS, "email.search"] });
    expect(calls.at(-1)).toMatchObject({ args: { subject: "Never" }, held: true });
    world.service.models.script({ extractor: [{ text: answer("x"), delayMs: 5000 }] });
    await world.as.user.decide(id, "approve", { respondAsync: true });
    const soFar = async () => (await world.as.user.run(plan_id)).calls.map(({ tool, held }) => [tool, held]);
    await expect
      .poll(soFar, POLL)
      .toEqual(["email.current", "email.send", "email.search"].map((tool) => [tool, undefined]));
    await world.as.user.cancel(plan_id);
  });
});

describe.skipIf(skipPostgres)("fifty replies, of which three are blocked", () => {
  const world = useService("postgres");

  test("take one decision, and the other 47 are sent once each, across restarts", { timeout: 120_000 }, async () => {
    const smtp = await startSmtp();
    const restart = () => world.service.restart({ environment: { CAMEL_SMTP_URL: smtp.url } });
    await restart();
    await importOrders(world.service, world.as.tenantId, 50);
    const hostile = [7, 23, 49];
    const senderOf = (order: number) => (hostile.includes(order) ? STRANGER : `buyer@shop${order}.example`);
    world.service.models.script({ extractor: (request) => answer(senderOf(orderIn(request))) });
    const program = `for (const mail of email.search({ query: "delivery" })) {
  email.send_reply({ id: mail.id, to: [extract("Who ordered?", mail.body, z.string())], body: "Thank you." });
}`;
    const run = await world.as.researcher.execute({ program, tools_available: ["email.search", "email.send_reply"] });
    await restart();

    const { items } = await world.as.user.approvals();
    expect(items).toHaveLength(1);
    const decisions = items[0].calls.map(({ outcome }) => (outcome === "hard_blocked" ? DENY : APPROVE));
    expect(decisions.filter((each) => each === DENY)).toHaveLength(3);
    expect(decisions.length + smtp.received.length).toBe(50);
    await world.as.user.decide(items[0].approval_id, decisions, { respondAsync: true });
    await restart();

    const ended = await world.as.user.waitForRun(run.plan_id);
    const expected = Array.from({ length: 50 }, (_, order) => senderOf(order)).filter((to) => to !== STRANGER);
    expect(smtp.received.flatMap(({ to }) => to).sort()).toEqual(expected.sort());
    expect(ended.calls.filter(({ delivery }) => delivery?.state === "sent")).toHaveLength(47);
    expect(ended.calls.filter(({ skipped }) => skipped === "denied")).toHaveLength(3);
    expect((await world.as.user.approvals()).items).toEqual([]);
  });
});
