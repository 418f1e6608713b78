/** Each reply that reports a send says whether the mail has left, by a real SMTP server's word. */
import { describe, expect, test } from "vitest";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { release } from "../../src/mail/out/review.ts";
import { journalIn } from "../../src/workbench/files/journal.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { startSmtp } from "../mail/servers.ts";
import { ACKNOWLEDGE, importOrders, orders } from "../support/big-jobs.ts";
import { CUSTOMER, USER } from "../support/service.ts";
import { useService } from "./support.ts";

const sendTo = (...to) => ({
  program: `try { email.send({ to: ${JSON.stringify(to)}, subject: "Hi", body: "Hello." }); } catch {}`,
  tools_available: ["email.send"],
});

describe("whether a mail has left", () => {
  const world = useService("postgres");

  async function releaseTo(smtp, id) {
    const { tenantId } = world.as;
    await release(world.service.context.storage.tenant(tenantId), mailboxOf(tenantId, USER), id, smtp.url);
  }

  test("a held mail is not called sent until it is released", async () => {
    await world.service.restart();
    const { researcher } = world.as;
    const execute = () => researcher.execute(sendTo("bo@far.example"), { idempotencyKey: "once" });
    const run = await execute();
    const [{ id }] = await world.sent();
    expect(run.calls[0]).toMatchObject({ write: "done", delivery: { state: "held", id } });

    const smtp = await startSmtp();
    await releaseTo(smtp, id);
    expect(smtp.received).toHaveLength(1);
    for (const { calls } of [await researcher.run(run.plan_id), await execute()]) {
      expect([calls[0].delivery, calls[0].notice]).toEqual([{ state: "sent", id }, undefined]);
    }
  });

  test.each([
    ["sent", ["bo@far.example"], "accept"],
    ["partly_sent", ["bo@far.example", "nobody@far.example"], "accept"],
    ["partly_queued", ["bo@far.example", "grey@far.example"], "accept"],
    ["queued", ["grey@far.example"], "accept"],
    ["refused", ["nobody@far.example"], "accept"],
    ["unknown", ["bo@far.example"], "hang up"],
  ])("%s is in the reply, the stored run, the trace, the event and a replay", async (state, to, afterData) => {
    const smtp = await startSmtp();
    Object.assign(smtp.behaviour, {
      afterData,
      recipient: (address) => (address.startsWith("grey") ? 450 : undefined),
    });
    await world.service.restart({ environment: { CAMEL_SMTP_URL: smtp.url } });
    const { researcher, ciso } = world.as;
    const run = await researcher.execute(sendTo(...to));
    const [event] = (await ciso.auditEvents({ kind: "email.camel_executed" })).items;
    const replayed = await replay(journalIn(await researcher.journal(run.plan_id), "run.json"));
    expect([
      (await world.sent())[0].state,
      run.calls[0].delivery?.state,
      (await researcher.run(run.plan_id)).calls[0].delivery?.state,
      (await ciso.trace(run.plan_id)).steps.find(({ type }) => type === "result").delivery,
      event.body.delivery,
      replayed.calls[0].delivery?.state,
    ]).toEqual(Array(6).fill(state));
  });

  test("a large job says how many have left, and after a restart each buyer gets one mail", async () => {
    const smtp = await startSmtp();
    const restart = () => world.service.restart({ environment: { CAMEL_SMTP_URL: smtp.url } });
    await restart();
    await importOrders(world.service, world.as.tenantId, 150);
    const more = { email_id: undefined, tools_available: ["email.search", "email.send_reply"] };
    const parked = await world.as.genie.execute(world.intent(ACKNOWLEDGE, "Thanks!", more));
    expect(parked.limit?.message).toContain("100 × email.send_reply (sent)");
    expect(smtp.received).toHaveLength(100);
    await restart();
    expect((await world.as.user.decide(parked.approval_id, "approve")).status).toBe("completed");
    expect(smtp.received.flatMap(({ to }) => to).sort()).toEqual(
      [CUSTOMER, ...orders(150).map(({ from }) => from)].sort(),
    );
  }, 120_000);

  test("a draft and a proposed send have no delivery", async () => {
    const program = `email.create_draft({ to: [user.address], subject: "Hi", body: "Hello." });`;
    const drafted = await world.as.researcher.execute({ program, tools_available: ["email.create_draft"] });
    const proposed = await world.as.researcher.execute({ ...sendTo("bo@far.example"), propose: true });
    expect([drafted.calls[0].write, proposed.calls[0].held]).toEqual(["done", true]);
    expect([drafted.calls[0].delivery, proposed.calls[0].delivery]).toEqual([undefined, undefined]);
  });
});
