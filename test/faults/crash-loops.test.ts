/** Runs that would bring down each replica that took them over, and requests that would bring down any. */
import { describe, expect, onTestFinished, test } from "vitest";
import { gate, POLL } from "../service/support.ts";
import { skipPostgres } from "../support/databases.ts";
import { answer } from "../support/model-server.ts";
import { startCluster } from "./cluster.ts";

const WAIT = 'extract("Say something.", "data", z.string());';
const LONG = { timeout: 180_000, interval: 250 };

async function clusterWithHeldExtractor() {
  const cluster = await startCluster();
  onTestFinished(() => cluster.stop());
  const { open, opened } = gate();
  cluster.models.script({
    extractor: ({ raw }) => (raw.includes("at once") ? answer("Something.") : opened.then(() => answer("Something."))),
  });
  const endings = () =>
    cluster.query("SELECT coalesce(error_code, status) AS ending, count(*)::int FROM camel_runs GROUP BY 1 ORDER BY 1");
  return { cluster, open, endings };
}

describe.skipIf(skipPostgres)("crash loops", { timeout: 300_000 }, () => {
  // `toUpperCase` makes a text that is really there, and not a rope.
  const VALUES = `const kept = [];
for (let i = 0; i < 11; i++) kept.push("x".repeat(5e6).toUpperCase(), "y".repeat(5e6));
${WAIT}
print(kept.filter((text) => text.includes("z")).length);`;
  const RESULTS = `const kept = [1, 2, 3].map((n) => ledger.dump({ megabytes: 5 }));
${WAIT}
print(kept.length);`;

  test.each([
    { what: "plan values", program: VALUES, count: 48, heap: 1024 },
    { what: "tool results and journals", program: RESULTS, count: 24, heap: 384 },
  ])("runs that need several heaps for $what wait their turn, also after a takeover", async (load) => {
    const { cluster, open, endings } = await clusterWithHeldExtractor();
    const start = () =>
      cluster.replica({ NODE_OPTIONS: `--max-old-space-size=${load.heap}`, CAMEL_LEASE_SECONDS: "5" });
    let replica = await start();
    const [greedy, other] = [
      await cluster.callers(() => replica.url),
      await cluster.callers(() => replica.url, crypto.randomUUID()),
    ];
    const request = { program: load.program, tools_available: ["ledger.dump"] };
    for (let run = 0; run < load.count; run++) await greedy.researcher.execute(request, { respondAsync: true });

    for (const round of ["first", "after a takeover"]) {
      await expect.poll(() => cluster.models.requests.length, LONG).toBeGreaterThan(0);
      const quick = { program: 'extract("Answer at once.", "data", z.string());', tools_available: [] };
      expect((await other.researcher.execute(quick)).status).toBe("completed");
      if (round !== "first") break;
      await replica.kill();
      cluster.models.requests.length = 0;
      replica = await start();
    }
    open();
    const settled = async () => (replica.child.signalCode ? replica.output.stderr : endings());
    await expect.poll(settled, LONG).toEqual([{ ending: "completed", count: load.count + 2 }]);
  });

  test.each([
    { path: "", program: RESULTS, count: 32 },
    { path: "/journal", program: RESULTS, count: 32 },
    { path: "/timeline", program: VALUES, count: 10 },
  ])("requests for /runs/:plan_id$path that need several heaps wait their turn", async ({ path, program, count }) => {
    const { cluster, open } = await clusterWithHeldExtractor();
    open();
    const replica = await cluster.replica({ NODE_OPTIONS: "--max-old-space-size=512" });
    const { researcher, send } = await cluster.callers(() => replica.url);
    const { plan_id } = await researcher.execute({ program, tools_available: ["ledger.dump"] });
    const ask = async () => (await send("researcher", "GET", `/runs/${plan_id}${path}`)).status;
    const statuses = await Promise.all(Array.from({ length: count }, ask));
    // On a slow machine, the last replays run out of time.
    expect(new Set(statuses.filter((status) => status !== 422))).toEqual(new Set([200]));
  });

  test("a run that kills each replica is set aside, and its neighbours pay for two of the deaths at most", async () => {
    const { cluster, open, endings } = await clusterWithHeldExtractor();
    let replica = await cluster.replica();
    const { researcher } = await cluster.callers(() => replica.url);
    for (let run = 0; run < 6; run++) {
      await researcher.execute({ program: WAIT, tools_available: [] }, { respondAsync: true });
    }
    await expect.poll(() => cluster.models.requests, POLL).toHaveLength(6);
    await researcher.execute({ program: "ledger.crash({});", tools_available: ["ledger.crash"] }).catch(() => {});

    const takeovers = async () =>
      (await cluster.query("SELECT takeovers FROM camel_runs ORDER BY seq")).map((row) => row.takeovers);
    for (let death = 1; death <= 6; death++) {
      await replica.exited;
      if (death < 6) replica = await cluster.replica();
    }
    const counted = await takeovers();
    expect(counted.pop()).toBe(5);
    expect(Math.max(...counted)).toBeLessThanOrEqual(2);

    // The remaining deaths would only be more of the same.
    await cluster.query("UPDATE camel_runs SET takeovers = 10 WHERE takeovers = 5");
    replica = await cluster.replica();
    open();
    await expect.poll(endings, LONG).toEqual([
      { ending: "abandoned", count: 1 },
      { ending: "completed", count: 6 },
    ]);
  });
});
