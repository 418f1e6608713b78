import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { gate, POLL } from "../service/support.ts";
import { skipPostgres } from "../support/databases.ts";
import { answer, plan } from "../support/model-server.ts";
import type { Replica } from "../support/processes.ts";
import type { Callers } from "../support/service.ts";
import { type Cluster, fourWrites, newTraceId, startCluster } from "./cluster.ts";

describe.skipIf(skipPostgres)("outages", () => {
  let cluster: Cluster;
  let replica: Replica;
  let as: Callers;
  beforeAll(async () => {
    cluster = await startCluster();
    replica = await cluster.replica();
    as = await cluster.callers(() => replica.url);
  });
  afterAll(() => cluster.stop());

  async function writesOf(traceId: string) {
    const ours = (keys: string[]) => keys.filter((key) => key.startsWith(traceId)).length;
    return { ledger: ours(cluster.ledger.keys), outbox: ours(await cluster.outbox()) };
  }

  /** Starts a run, and leaves it waiting for the extractor between its first write and its second. */
  async function startAndHold() {
    const { open, opened } = gate();
    const held = opened.then(() => answer("Something."));
    cluster.models.script({ extractor: () => (cluster.models.requests.length === 1 ? held : answer("Something.")) });
    const traceId = newTraceId();
    const reply = as.researcher.execute(...fourWrites(traceId)).catch((refusal) => refusal);
    await expect.poll(() => cluster.models.requests, POLL).toHaveLength(1);
    // The write's result is committed a moment later. Until then, a takeover would rightly call its fate unknown.
    const done = `SELECT FROM camel_audit_events JOIN camel_runs r USING (plan_id)
      WHERE r.trace_id = $1 AND kind = 'email.camel_executed' AND body ->> 'result' = 'done'`;
    await expect.poll(() => cluster.query(done, [traceId]), POLL).toHaveLength(1);
    return { traceId, reply, open };
  }

  test("while the database is down requests get 503 and no call runs, and then service resumes", async () => {
    const { traceId, reply, open } = await startAndHold();
    await cluster.postgres.stop();
    open();
    const refusal = await reply;
    expect(refusal).toMatchObject({ status: 503, planId: expect.any(String) });
    await expect(as.researcher.execute(...fourWrites(newTraceId()))).rejects.toMatchObject({ status: 503 });
    await expect(as.ciso.auditLog()).rejects.toMatchObject({ status: 503 });
    await expect(as.ciso.exportAuditLog()).rejects.toMatchObject({ status: 503 });
    const probe = async (path: string) => (await fetch(replica.url + path)).status;
    expect([await probe("/healthz"), await probe("/readyz")]).toEqual([200, 503]);
    expect(cluster.ledger.keys).toEqual([`${traceId}-1`]);

    await cluster.postgres.start();
    await expect.poll(() => probe("/readyz"), POLL).toBe(200);
    expect((await as.researcher.waitForRun(refusal.planId)).status).toBe("completed");
    expect(await writesOf(traceId)).toEqual({ ledger: 2, outbox: 2 });
  });

  test("a frozen replica that wakes after a takeover writes nothing", async () => {
    const { traceId, reply, open } = await startAndHold();
    const frozen = replica;
    frozen.child.kill("SIGSTOP");
    open();
    replica = await cluster.replica();
    const status = async () =>
      (await cluster.query("SELECT status FROM camel_runs WHERE trace_id = $1", [traceId]))[0].status;
    await expect.poll(status, POLL).toBe("completed");
    const tables = ["camel_journal", "camel_audit_log", "camel_audit_events", "camel_variables", "outbox"];
    const countRows = () =>
      cluster.query(`SELECT ${tables.map((table) => `(SELECT count(*) FROM ${table}) ${table}`)}`);
    const before = await countRows();

    frozen.child.kill("SIGCONT");
    expect(await reply).toMatchObject({ status: 503, code: "interrupted" });
    expect((await frozen.kill("SIGTERM")).code).toBe(0);
    expect(await countRows()).toEqual(before);
    expect(await writesOf(traceId)).toEqual({ ledger: 2, outbox: 2 });
  });

  test("a model that stalls in its headers or its body ends the run, after one retry", async () => {
    await replica.kill("SIGTERM");
    replica = await cluster.replica({ CAMEL_MODEL_TIMEOUT_MS: "1000" });
    const ask = (user_intent: string) => as.send("genie", "POST", "/execute", { user_intent, tools_available: [] });
    // A replica's first request to a model loads the SDK, which can take longer than that.
    cluster.models.script({ planner: () => plan("print(1);") });
    await expect.poll(async () => (await ask("Warm up.")).status, POLL).toBe(200);
    for (const stall of ["headers", "body"] as const) {
      const user_intent = `Stall in the ${stall}.`;
      cluster.models.script({ planner: [{ stall }] });
      expect((await ask(user_intent)).status).toBe(502);
      expect(cluster.models.requests).toHaveLength(2);
      cluster.models.script({ planner: [plan('print(extract("Say.", "data", z.string()));')], extractor: [{ stall }] });
      expect((await as.genie.execute({ user_intent, tools_available: [] })).error?.code).toBe("model-timeout");
    }
  });
});
