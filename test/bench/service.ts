/** `npm run bench -- service [throughput] [events] [waiting] [overload] [soak] [audit] [chain] [dashboard]`, on a durable PostgreSQL server. */
import { answer, plan } from "../support/model-server.ts";
import { type Replica, spawnReplica } from "../support/processes.ts";
import { dashboardFigures } from "./dashboard.ts";
import { ownProcessorMs, processorMs } from "./processor.ts";
import { auditFigures, chainFigures } from "./service-audit.ts";
import { load, residentMegabytes, SAMPLE_PLAN, sampleSender } from "./service-load.ts";
import { startStand } from "./stand.ts";

const CLIENTS = 16;
const SECONDS = 10;
const WARM_UP_RUNS = 4000;
const FEWEST_RUNS_A_SECOND = 400;

const stand = await startStand({
  replies: { planner: plan(SAMPLE_PLAN), extractor: answer("Thank you for your note.") },
});
const { url, environment, replica: first } = stand;
const newTenant = () => stand.newTenant();

/** A load's figures, with the processor time that one operation took. The clients' time includes the model server's. */
async function costed(operation: () => Promise<unknown>, replicas: readonly Replica[]) {
  const spent = (): Record<string, number> => ({
    "replica ms": replicas.reduce((all, { child }) => all + processorMs(Number(child.pid)), 0),
    "database ms": stand.databaseMs(),
    "client ms": ownProcessorMs(),
  });
  const before = spent();
  const rows = await load(CLIENTS, { seconds: SECONDS }, operation);
  const count = rows.reduce((all, row) => all + row.count, 0);
  const each = Object.entries(spent()).map(([name, ms]) => [name, Number(((ms - before[name]) / count).toFixed(2))]);
  return rows.map((row) => ({ ...row, ...Object.fromEntries(each) }));
}

const benchmarks: Record<string, () => Promise<object>> = {
  async throughput() {
    const figures: Record<string, object> = {};
    const second = await spawnReplica(environment);
    // One tenant gets half of the connections, and several get more.
    const loads = [
      { replicas: [first], tenants: 1, warmUp: WARM_UP_RUNS },
      { replicas: [first, second], tenants: 1, warmUp: 2 * WARM_UP_RUNS },
      { replicas: [first], tenants: CLIENTS, warmUp: WARM_UP_RUNS / 4 },
    ];
    for (const { replicas, tenants, warmUp } of loads) {
      const send = await sampleSender(await Promise.all(Array.from({ length: tenants }, newTenant)), replicas);
      // V8 takes some thousands of runs to compile their path, however long those last.
      await load(CLIENTS, { count: warmUp }, send);
      for (const runs of await costed(send, replicas)) {
        const name = `${replicas.length} replica(s), ${tenants} tenant(s), status ${runs.result}`;
        const { perSecond, result: _status, count: _count, ...costs } = runs;
        figures[name] = { perSecond, aim: `over ${FEWEST_RUNS_A_SECOND}`, ...costs };
      }
    }
    await second.kill();
    return figures;
  },
  /** The cases take turns, since the machine's speed drifts. */
  async events() {
    const tenant = await newTenant();
    const send = await sampleSender([tenant], [first]);
    await load(CLIENTS, { count: WARM_UP_RUNS }, send);
    const figures = [];
    for (const streams of [0, 1, 0, 1]) {
      const leaving = new AbortController();
      let events = 0;
      const listening = (async () => {
        if (streams > 0) for await (const _ of tenant.user.events({ signal: leaving.signal })) events++;
      })().catch(() => {});
      figures.push(...(await costed(send, [first])).map((row) => ({ streams, events, ...row })));
      leaving.abort();
      await listening;
    }
    return figures;
  },
  async waiting() {
    const tenant = await newTenant();
    const send = await sampleSender([tenant], [first]);
    await load(CLIENTS, { count: WARM_UP_RUNS }, send);
    const figures = (await costed(send, [first])).map((row) => ({ waiting: 0, ...row }));
    const request = {
      program: `email.wait({ from: "shop.example", seconds: 3600 });`,
      tools_available: ["email.wait"],
    };
    await load(CLIENTS, { count: 1000 }, () => tenant.researcher.execute(request));
    const { items } = await tenant.user.runs({ status: "running", limit: 1000 });
    return [...figures, ...(await costed(send, [first])).map((row) => ({ waiting: items.length, ...row }))];
  },
  async overload() {
    const send = await sampleSender([await newTenant()], [first]);
    // These clients ignore Retry-After, but for a tenth of a second.
    const refused = (status: number) =>
      status === 200 ? status : new Promise((wake) => setTimeout(wake, 100, status));
    const figures = await load(400, { seconds: SECONDS }, () => send().then(refused));
    return figures.map((row) =>
      row.result === "200" ? row : { ...row, p50: Math.round(row.p50 - 100), p99: Math.round(row.p99 - 100) },
    );
  },
  async soak() {
    const send = await sampleSender([await newTenant()], [first]);
    const figures = [];
    for (let runs = 10_000; runs <= 100_000; runs += 10_000) {
      const results = await load(CLIENTS, { count: 10_000 }, send);
      figures.push(...results.map((row) => ({ runs, ...row, "resident MB": residentMegabytes(first) })));
    }
    return figures;
  },
  audit: async () => auditFigures(url, await newTenant(), () => stand.databaseMs() + stand.replicaMs()),
  chain: async () => chainFigures(url, environment.CAMEL_SECRET, await newTenant()),
  dashboard: async () => dashboardFigures(url, first.url, await newTenant()),
};

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks)) {
    if (!benchmarks[name]) throw new Error(`Choose from ${Object.keys(benchmarks).join(", ")}.`);
    console.log(name);
    console.table(await benchmarks[name]());
  }
} finally {
  await stand.stop();
}
