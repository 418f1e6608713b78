/** Each row says what became of its call, and the overview counts no call that was not made as allowed. */
import { describe, expect, test } from "vitest";
import { allow, block, defaultPolicy, policy, rule } from "../../policies/index.ts";
import { deliverDue } from "../../src/mail/out/retries.ts";
import { verifyChain } from "../../src/service/audit/chain/verify.ts";
import { eraseUser } from "../../src/service/erase.ts";
import { startSmtp } from "../mail/servers.ts";
import { ENGINES } from "../support/databases.ts";
import { auditTools, PROGRAMS } from "./audit-support.ts";
import { PLANS, STRANGER, useService } from "./support.ts";

const [APPROVE, DENY] = [{ decision: "approve" }, { decision: "deny" }] as const;
const offers = rule("offer", "email.send", ({ args }) =>
  args.subject === "Offer" ? block("An offer needs the sales lead.", { approver: "sales-lead" }) : allow(),
);
const send = (subject: string, to = "bo@acme.example") =>
  `try { email.send({ to: ["${to}"], subject: "${subject}", body: "Hello." }); } catch {}`;

describe.each(ENGINES)("fates in the audit log on %s", (engine) => {
  const world = useService(engine, { config: { defaults: { policy: policy("offers", [offers, defaultPolicy]) } } });
  const { run, rows } = auditTools(world);
  const park = (program: string, more = {}) => run(program, STRANGER, { email_id: world.emailId, ...more });
  const writes = async () => (await rows()).filter(({ tool_name }) => !/current|search/.test(tool_name));
  const fates = async () => (await writes()).map(({ fate }) => fate);

  test("a block waits, is approved, and points at the row of the call that was made", async () => {
    const { approval_id } = await park(PROGRAMS.redirectThenMark);
    expect(await fates()).toEqual(["waiting", "waiting"]);
    expect(await world.as.ciso.overview()).toMatchObject({ held: 1, totals: { safe: 1, hard_blocked: 1 } });
    await world.as.user.decide(approval_id, "approve");
    const [blocked, held, sent, marked] = await writes();
    expect(await fates()).toEqual(["approved", "judged_again", "made", "made"]);
    expect([blocked.followed_by, sent.follows, held.followed_by]).toEqual([sent.log_id, blocked.log_id, marked.log_id]);
    expect(sent).toMatchObject({ delivery: "held", sender_domain: "customer.example" });
    expect((await world.as.ciso.overview()).totals).toMatchObject({ safe: 2, suspicious_marked: 1, hard_blocked: 1 });
    expect(await rows({ outcome: "safe", held: false })).toHaveLength(2);
  });

  test("of calls that are alike, each has its own decision", async () => {
    const { approval_id } = await park(send("Same").repeat(4), { propose: true });
    await world.as.user.decide(approval_id, [DENY, APPROVE, APPROVE, DENY]);
    expect(await fates()).toEqual(["denied", "approved", "approved", "denied", "made", "made"]);
    const all = await writes();
    expect(all.slice(4).map(({ follows }) => follows)).toEqual([all[1].log_id, all[2].log_id]);
    const { totals, held } = await world.as.ciso.overview();
    expect([totals.safe + totals.suspicious_marked, held, (await world.sent()).length]).toEqual([2, 4, 2]);
  });

  test.each([
    ["denied", ({ approval_id }) => world.as.user.decide(approval_id, "deny")],
    ["lapsed", ({ plan_id }) => world.as.user.cancel(plan_id)],
    ["lapsed", () => world.ageByADay()],
  ])("calls that nobody approves are %s", async (fate, end) => {
    await end(await park(PROGRAMS.redirectThenMark));
    expect(await fates()).toEqual([fate, fate]);
  });

  test("a block that nobody may lift is final", async () => {
    await park(PLANS.quoteRaw);
    expect(await fates()).toEqual(["stopped"]);
  });

  test("a read that ran ahead of its turn is made, once", async () => {
    await world.receive("Another.");
    await run("email.search({}).map((mail) => email.thread({ id: mail.id }).length);", "", {
      tools_available: ["email.search", "email.thread"],
    });
    expect(await fates()).toEqual(["made", "made"]);
  });

  test("an edit and a second approver are on the row, and their events in the chain", async () => {
    const edited = await park(send("Draft"), { propose: true });
    const args = { to: ["bo@acme.example"], subject: "Final", body: "Hello." };
    await world.as.user.decide(edited.approval_id, [{ ...APPROVE, args }]);
    const lee = await world.service.approver(world.as.tenantId, "lee@acme.example", "sales-lead");
    await lee.decide((await park(send("Offer"))).approval_id, "approve");
    expect(await writes()).toMatchObject([
      { fate: "approved", edited: false },
      { fate: "made", edited: true, signatures: [] },
      { fate: "approved", rule: "offer" },
      { fate: "made", signatures: [{ role: "sales-lead", by: "lee@acme.example" }] },
    ]);
    const { storage, auditKeys } = world.service.context;
    expect((await verifyChain(storage, world.as.tenantId, auditKeys.of(world.as.tenantId))).problems).toEqual([]);
  });

  test("a send says where its mail is now", async () => {
    const smtp = await startSmtp();
    smtp.behaviour.recipient = (address) => (address.startsWith("grey") ? 450 : undefined);
    await world.service.restart({ environment: { CAMEL_SMTP_URL: smtp.url } });
    await run(["bo", "grey", "nobody"].map((name) => send("Hi", `${name}@acme.example`)).join("\n"));
    const deliveries = async () => (await writes()).map(({ fate, delivery }) => `${fate} ${delivery}`);
    expect(await deliveries()).toEqual(["made sent", "made queued", "failed refused"]);

    const { storage, auditKeys } = world.service.context;
    smtp.behaviour.recipient = () => undefined;
    await world.service.admin("UPDATE outbox SET due_at = now()");
    await deliverDue(storage, { smtpUrl: smtp.url });
    await expect.poll(deliveries).toEqual(["made sent", "made sent", "failed refused"]);
    await eraseUser(storage, auditKeys, world.as);
    expect(await deliveries()).toEqual(["made sent", "made unknown", "failed refused"]);
  });
});
