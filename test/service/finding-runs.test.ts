import { describe, expect, test } from "vitest";
import { ENGINES } from "../support/databases.ts";
import { PLANS, POLL, STRANGER, useService } from "./support.ts";

describe.each(ENGINES)("finding runs on %s", (engine) => {
  const world = useService(engine);
  const ask = (user_intent, program = "print(1);") =>
    world.as.researcher.execute({ user_intent, program, tools_available: [] });
  const found = async (query) => (await world.as.user.runs(query)).items.map(({ user_intent }) => user_intent);

  test("by every word of the whole intent, in any case, with other filters and only one's own", async () => {
    const long = `${"x".repeat(600)} invoice`;
    for (const intent of ["Pay the Café invoice", "100% of it", long]) await ask(intent);
    await ask("Invoice that fails", "throw 1;");
    const colleague = await world.service.callers(world.as.tenantId, "bo@acme.example");
    expect((await colleague.user.runs({ q: "invoice" })).items).toEqual([]);

    expect(await found({ q: "INVOICE  cafe" })).toEqual(["Pay the Café invoice"]);
    expect(await found({ q: "%" })).toEqual(["100% of it"]);
    expect(await found({ q: "invoice", status: "failed" })).toEqual(["Invoice that fails"]);
    const first = await world.as.user.runs({ q: "invoice", limit: 2 });
    expect(first.items.map(({ user_intent }) => user_intent)).toEqual(["Invoice that fails", "x".repeat(500)]);
    expect(await world.as.user.runs({ q: "invoice", limit: 2, cursor: first.next_cursor })).toMatchObject({
      items: [{ user_intent: "Pay the Café invoice" }],
      next_cursor: null,
    });
    await expect(found({ q: "\0" })).rejects.toMatchObject({ status: 400, field: "q" });
    expect(world.service.logs.join()).not.toMatch(/invoice/i);
  });

  test("far down a long list, a request at a time", async () => {
    await ask("The needle");
    await world.service.admin(
      `INSERT INTO camel_runs (plan_id, tenant_id, user_address, session_id, trace_id, status, lease_until)
       SELECT gen_random_uuid(), $1, $2, $1, repeat('0', 32), 'completed', now() FROM generate_series(1, 5100)`,
      [world.as.tenantId, world.as.address],
    );
    const first = await world.as.user.runs({ q: "needle" });
    expect(first.items).toEqual([]);
    expect(await found({ q: "needle", cursor: first.next_cursor })).toEqual(["The needle"]);
  });

  test("by date, and by id once the words have expired", async () => {
    const { plan_id } = await ask("Old");
    await world.service.admin("UPDATE camel_runs SET created_at = '2026-03-01T23:30Z' WHERE plan_id = $1", [plan_id]);
    await ask("New");
    expect(await found({ since: "2026-03-01", until: "2026-03-02" })).toEqual(["Old"]);
    expect(await found({ since: "2026-03-02" })).toEqual(["New"]);
    await world.ageByADay();
    expect(await found({ q: "old" })).toEqual([]);
    const { items } = await world.as.user.runs({ q: plan_id.slice(0, 8).toUpperCase() });
    expect(items).toMatchObject([{ plan_id, expired: true }]);
  });

  test("an expired run tells each call's fate as before, and where its mail is now", async () => {
    const send = (subject) => `email.send({ to: ["bo@acme.example"], subject: "${subject}", body: "Hello." });`;
    const run = await world.as.genie.execute(world.intent(send("Alpha") + send("Beta"), "", { propose: true }));
    const args = { to: ["bo@acme.example"], subject: "Gamma", body: "Mine." };
    const decided = await world.as.user.decide(run.approval_id, [{ decision: "deny" }, { decision: "approve", args }]);
    const lapsed = await world.as.genie.execute(world.intent(PLANS.replyWhereAsked, STRANGER));
    expect((await world.as.user.run(run.plan_id)).traced_calls).toBeUndefined();
    await world.ageByADay();

    const fates = (calls) =>
      calls.map(({ held, skipped, edited, write, delivery }) => [held, skipped, edited, write, delivery?.state]);
    const expired = await world.as.user.run(run.plan_id);
    expect(fates(expired.traced_calls)).toEqual(fates(decided.calls));
    expect(expired.traced_calls).toMatchObject([{ skipped: "denied" }, { edited: true, audience: 1 }]);
    expect(JSON.stringify(expired)).not.toMatch(/bo@|Alpha|Gamma/);
    await world.service.admin("UPDATE outbox SET state = 'sent' WHERE tenant_id = $1", [world.as.tenantId]);
    expect((await world.as.user.run(run.plan_id)).traced_calls[1].delivery).toEqual({ state: "sent" });

    await expect.poll(() => world.as.user.run(lapsed.plan_id), POLL).toMatchObject({ error_code: "approval-expired" });
    const { traced_calls } = await world.as.user.run(lapsed.plan_id);
    expect(traced_calls.map(({ tool, write, approvable }) => [tool, write, approvable])).toEqual([
      ["email.current", undefined, undefined],
      ["email.mark_read", "done", undefined],
      ["email.send_reply", undefined, true],
    ]);
  });
});
