/** `npm run test:faults` runs this with 200 kills. */
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { CamelApiError } from "../../src/client/index.ts";
import { skipPostgres } from "../support/databases.ts";
import { answer } from "../support/model-server.ts";
import { fourWrites, newTraceId, startCluster } from "./cluster.ts";

const KILLS = Number(process.env.CAMEL_TEST_KILLS ?? 4);
const CLIENTS = 8;
const upTo = (most: number) => Math.floor(Math.random() * most);

test.skipIf(skipPostgres)(
  `two replicas under load take ${KILLS} kills, and no write repeats or lacks its audit row`,
  { timeout: 120_000 + KILLS * 15_000 },
  async () => {
    const cluster = await startCluster();
    onTestFinished(() => cluster.stop());
    cluster.models.script({ extractor: [{ text: answer("Something."), delayMs: 20 }] });
    const replicas = await Promise.all([cluster.replica(), cluster.replica()]);
    const { researcher } = await cluster.callers(() => replicas[upTo(2)].url);

    // A client that hears nothing, or is told to, sends the same request again under the same key.
    async function untilAnswered<T>(ask: () => Promise<T>): Promise<T> {
      for (;;) {
        try {
          return await ask();
        } catch (error) {
          if (error instanceof CamelApiError && ![429, 503].includes(error.status)) throw error;
          await sleep(50);
        }
      }
    }
    const accepted = new Map<string, string>();
    let loading = true;
    const clients = Array.from({ length: CLIENTS }, async (_, client) => {
      while (loading) {
        const traceId = newTraceId();
        const [request, options] = fourWrites(traceId);
        const respondAsync = client % 2 === 0;
        accepted.set(
          traceId,
          (await untilAnswered(() => researcher.execute(request, { ...options, respondAsync }))).plan_id,
        );
        if (respondAsync) await sleep(150 + upTo(150));
      }
    });
    for (let kill = 0; kill < KILLS; kill++) {
      await sleep(200 + upTo(800));
      const victim = upTo(2);
      await replicas[victim].kill();
      replicas[victim] = await cluster.replica();
    }
    loading = false;
    await Promise.all(clients);
    const running = () => cluster.query("SELECT plan_id FROM camel_runs WHERE status = 'running'");
    await expect.poll(running, { timeout: 60_000, interval: 250 }).toEqual([]);

    const written = { "ledger.record": new Set(cluster.ledger.keys), "email.send": new Set(await cluster.outbox()) };
    expect(cluster.ledger.keys).toHaveLength(written["ledger.record"].size);
    expect(await cluster.outbox()).toHaveLength(written["email.send"].size);
    expect(cluster.ledger.unaudited).toEqual([]);
    expect(await cluster.query("SELECT FROM camel_runs")).toHaveLength(accepted.size);

    const endings: Record<string, number> = {};
    for (const [traceId, planId] of accepted) {
      const run = await researcher.run(planId);
      const ending = run.error?.code ?? run.status;
      endings[ending] = (endings[ending] ?? 0) + 1;
      if (run.status === "completed") expect(run.calls.map((call) => call.write)).toEqual(Array(4).fill("done"));
      // Only a write outside the database can have an unknown fate.
      else
        expect([run.status, run.calls.at(-1)]).toMatchObject(["failed", { tool: "ledger.record", write: "unknown" }]);
      for (const [tool, keys] of Object.entries(written)) {
        const calls = run.calls.filter((call) => call.tool === tool);
        const rows = await cluster.query("SELECT FROM camel_audit_log WHERE plan_id = $1 AND tool_name = $2", [
          planId,
          tool,
        ]);
        expect(rows).toHaveLength(calls.length);
        for (const n of [1, 2]) {
          const reported = calls[n - 1]?.write;
          if (reported !== "unknown") expect(keys.has(`${traceId}-${n}`)).toBe(reported === "done");
        }
      }
    }
    const [{ takeovers }] = await cluster.query("SELECT sum(takeovers)::int AS takeovers FROM camel_runs");
    const writes = Object.fromEntries(Object.entries(written).map(([tool, keys]) => [tool, keys.size]));
    console.log({ kills: KILLS, runs: accepted.size, takeovers, endings, writes });
    expect(endings.completed).toBeGreaterThan(0);
    if (KILLS >= 20) expect(takeovers).toBeGreaterThan(0);
  },
);
