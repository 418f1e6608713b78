/** Runs that are admitted, commit or send in the same instant. */
import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { BatchBuilder } from "../../src/service/runs/persistence/batch.ts";
import { commitBatch } from "../../src/service/runs/persistence/commit.ts";
import type { HeldRun } from "../../src/service/runs/persistence/records.ts";
import { insertRun } from "../../src/service/runs/requests/insert.ts";
import { ENGINES } from "../support/databases.ts";
import { answer, plan } from "../support/model-server.ts";
import { mailFrom } from "../support/service.ts";
import { PLANS, POLL, TOOLS, useService, WAITING_FOR_LOCKS } from "./support.ts";

const TWO_RUNS = randomUUID();
const THREE_RUNS = randomUUID();
const tenants = {
  [TWO_RUNS]: { budgets: { concurrentRuns: 2 } },
  [THREE_RUNS]: { budgets: { concurrentRuns: 3 } },
};

describe.each(ENGINES)("runs side by side on %s", (engine) => {
  const world = useService(engine, { config: { tenants } });

  function newRun(emailId?: string, address = world.as.address): HeldRun {
    const user = world.service.context.config.tenant(world.as.tenantId).user(address);
    return {
      ids: { plan_id: randomUUID(), session_id: randomUUID(), trace_id: "0".repeat(32) },
      owner: { tenantId: world.as.tenantId, address },
      token: randomUUID(),
      request: { intent: "Wait.", user, now: new Date().toISOString(), emailId },
    };
  }
  const sql = () => world.service.context.storage.tenant(world.as.tenantId);

  test("only as many are admitted as the budget has room for, and none for a mail that is not its user's", async () => {
    await world.enter(TWO_RUNS);
    const { emailId } = world;
    const runs = [newRun(emailId, "ben@acme.example"), newRun(emailId), newRun(), newRun(emailId)];
    const settled = await Promise.allSettled(runs.map((run) => insertRun(world.service.context, sql(), run)));
    expect(settled[0]).toMatchObject({ reason: { status: 404 } });
    const admitted = settled.flatMap(({ value }) => value ?? []);
    expect(admitted).toHaveLength(2);
    for (const { mail, request } of admitted) expect(mail?.email.id).toBe(request.emailId);
    expect(await world.service.admin("SELECT FROM camel_runs WHERE tenant_id = $1", [TWO_RUNS])).toHaveLength(2);
  });

  test("a repeat of an idempotency key takes no place from another run", async () => {
    await world.enter(THREE_RUNS);
    const admitted = async (key: string, run = newRun()) =>
      insertRun(world.service.context, sql(), run, { key, body: "" }).then(Boolean, ({ status }) => status);
    await admitted("earlier");
    const answers = await Promise.all([
      admitted("earlier"),
      admitted("new", newRun(randomUUID())),
      admitted("new"),
      admitted("new"),
      admitted("new", newRun(undefined, "ben@acme.example")),
    ]);
    expect(answers.toSpliced(2, 2, ...answers.slice(2, 4).sort())).toEqual([false, 404, false, true, true]);
    expect(await admitted("one too many")).toBe(false);
  });

  test.runIf(engine === "postgres")("commits that wait for a takeover and a cancellation see both", async () => {
    const { context, admin } = world.service;
    const { tenantId } = world.as;
    const runs = [newRun(), newRun(), newRun()];
    await Promise.all(runs.map((run) => insertRun(context, sql(), run)));
    const vault = context.keyring.vault(tenantId);
    const commit = (run: HeldRun, round: number) => {
      const batch = new BatchBuilder(vault, { mac: context.auditKeys.of(tenantId), user: "" }, []);
      batch.add({ type: "plan", round, source: "", seed: 0 });
      return commitBatch(context.storage.tenant(tenantId), vault, run, batch.take(), 60);
    };
    const [taken, cancelled, untouched] = runs.map(({ ids }) => ids.plan_id);
    const commits = await context.storage.asTenant(tenantId, async (sql) => {
      await sql.query("UPDATE camel_runs SET lease_token = gen_random_uuid() WHERE plan_id = $1", [taken]);
      await sql.query("UPDATE camel_runs SET stop_as = 'cancelled' WHERE plan_id = $1", [cancelled]);
      const started = runs.map(commit);
      await expect.poll(() => admin(WAITING_FOR_LOCKS), { ...POLL, interval: 5 }).not.toEqual([]);
      return started;
    });
    expect(await Promise.all(commits)).toMatchObject([undefined, { stop_as: "cancelled" }, { stop_as: null }]);
    const journal = "SELECT plan_id, steps FROM camel_journal WHERE tenant_id = $1 ORDER BY steps::text";
    expect(await admin(journal, [tenantId])).toEqual([
      { plan_id: cancelled, steps: [{ type: "plan", round: 1 }] },
      { plan_id: untouched, steps: [{ type: "plan", round: 2 }] },
    ]);
  });

  test("a commit with a stale token, or another run's, writes nothing", async () => {
    const { context, admin } = world.service;
    const { tenantId } = world.as;
    const [first, second] = [newRun(), newRun()];
    await Promise.all([first, second].map((run) => insertRun(context, sql(), run)));
    const vault = context.keyring.vault(tenantId);
    const holders = [{ ...first, token: randomUUID() }, first, { ...second, token: first.token }];
    const rows = await Promise.all(
      holders.map((run, round) => {
        const batch = new BatchBuilder(vault, { mac: context.auditKeys.of(tenantId), user: "" }, []);
        batch.add({ type: "plan", round, source: "", seed: 0 });
        return commitBatch(context.storage.tenant(tenantId), vault, run, batch.take(), 60);
      }),
    );
    expect(rows.map(Boolean)).toEqual([false, true, false]);
    const { plan_id } = first.ids;
    expect(await admin("SELECT plan_id, steps FROM camel_journal WHERE tenant_id = $1", [tenantId])).toEqual([
      { plan_id, steps: [{ type: "plan", round: 1 }] },
    ]);
    expect(await admin("SELECT plan_id FROM camel_audit_events WHERE tenant_id = $1", [tenantId])).toEqual([
      { plan_id },
    ]);
  });

  test("runs that label one mail at once lose none of the labels, and each reads its own back", async () => {
    const labels = ["a", "b", "c", "d", "e", "f"];
    const tools_available = ["email.label", "email.get_labels"];
    const id = JSON.stringify(world.emailId);
    const label = (name: string) => `email.label({ id: ${id}, label: "${name}" });`;
    const read = `print(email.get_labels({ id: ${id} }).toSorted().join(" "));`;
    const printed = async (program: string, email_id?: string) =>
      (await world.as.researcher.execute({ program, email_id, tools_available })).output.at(-1)?.text;
    const seen = await Promise.all(labels.map((name) => printed(label(name) + read, world.emailId)));
    for (const [index, name] of labels.entries()) expect(seen[index]).toContain(name);
    expect(await printed(read + label("g") + read)).toBe("a b c d e f g");
  });

  test("each user's run reads, audits and answers that user's own mail", async () => {
    world.service.models.script({
      planner: [plan(PLANS.thank)],
      extractor: ({ raw }) => answer(/parcel \d/.exec(raw)?.[0]),
    });
    const users = [];
    for (let index = 0; index < 8; index++) {
      const callers = await world.service.callers(world.as.tenantId, `user${index}@acme.example`);
      const sender = `sender${index}@customer.example`;
      users.push({ callers, sender, ...(await callers.genie.addMessage(mailFrom(sender, `parcel ${index}`))) });
    }
    const replies = await Promise.all(
      users.map(({ callers, email_id }) =>
        callers.genie.execute({ user_intent: "Thank them.", email_id, tools_available: TOOLS }),
      ),
    );
    const sent = await world.sent();
    for (const [index, { callers, sender, email_id }] of users.entries()) {
      const { items } = await world.as.ciso.auditLog({ plan_id: replies[index].plan_id });
      const row = { user_address: callers.address, source_email_id: email_id };
      expect(items).toMatchObject(["email.send_reply", "email.current"].map((tool_name) => ({ ...row, tool_name })));
      const own = sent.filter(({ owner }) => owner.endsWith(callers.address));
      expect(own.map(({ message }) => JSON.parse(message))).toMatchObject([{ to: [sender], body: `parcel ${index}` }]);
    }
  });
});
