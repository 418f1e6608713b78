/**
 * Whole requests through HTTP on PostgreSQL, beside the AI SDK's tool-calling loop: `npm run bench -- requests [PATTERN]`.
 * With a pattern, only the jobs whose names match are run, and each gets a row.
 */
import { randomUUID } from "node:crypto";
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { openStorage } from "../../dist/src/storage/index.js";
import { PostgresServer, queryOnce } from "../support/postgres-server.ts";
import { playBaseline } from "./requests/baseline.ts";
import { recordJobs } from "./requests/jobs.ts";
import { storeDesk } from "./requests/mailboxes.ts";
import { busyMs, dollarsOf, startDelayedModels } from "./requests/models.ts";
import { playService, startReplica } from "./requests/service.ts";

/** They mostly wait. A triage does not, so it runs alone on our side. */
const AT_ONCE = 8;
const [pattern] = process.argv.slice(2);
const { jobs, failed } = await recordJobs(new RegExp(pattern ?? ""));
/** Each side first does this untimed, which loads its SDK. */
const [warmUp] = (await recordJobs(/^sales\/accept-first-slot$/)).jobs;
const isTriage = ({ kind }) => kind.startsWith("triage");

const folder = await mkdtemp(join(tmpdir(), "camel-bench-"));
await chmod(folder, 0o711);
const postgres = await new PostgresServer(join(folder, "postgres")).create({ durable: true });
const server = await startDelayedModels();
const CAMEL_SECRET = randomUUID();

function forEach(atOnce, items, work) {
  const limit = pLimit(atOnce);
  return Promise.all(items.map((item) => limit(work, item)));
}

/** A repeat must find the mail as it was, so it gets a copy of the database from before the first time. */
async function fillDatabases() {
  await queryOnce(await postgres.url(), "CREATE DATABASE first");
  const storage = await openStorage({ url: await postgres.url("first") });
  await forEach(4, [warmUp, ...jobs], async (job) => Object.assign(job, { ids: await storeDesk(storage, job) }));
  await storage.close();
  await queryOnce(await postgres.url(), "CREATE DATABASE repeat TEMPLATE first");
}

async function copyPlans() {
  const [{ plans }] = await queryOnce(
    await postgres.url("first"),
    "SELECT json_agg(p)::text AS plans FROM camel_plans p",
  );
  const rows = `json_populate_recordset(NULL::camel_plans, $plans$${plans}$plans$)`;
  await queryOnce(await postgres.url("repeat"), `INSERT INTO camel_plans SELECT * FROM ${rows}`);
}

async function playOnNewReplica(pass, chosen) {
  const replica = await startReplica(
    { DATABASE_URL: await postgres.url(pass), CAMEL_SECRET },
    [warmUp, ...chosen],
    server,
  );
  const play = async (job) => Object.assign(job, { [pass]: await playService(job, replica, server) });
  try {
    await play(warmUp);
    await forEach(
      AT_ONCE,
      chosen.filter((job) => !isTriage(job)),
      play,
    );
    await forEach(1, chosen.filter(isTriage), play);
  } finally {
    await replica.stop();
  }
}

try {
  await fillDatabases();
  await playBaseline(warmUp, server);
  await forEach(4 * AT_ONCE, jobs, async (job) => Object.assign(job, { baseline: await playBaseline(job, server) }));
  await playOnNewReplica("first", jobs);
  await copyPlans();
  await playOnNewReplica(
    "repeat",
    jobs.filter(({ turns }) => turns.length === 1),
  );
} finally {
  server.close();
  await postgres.stop();
  await rm(folder, { recursive: true });
}

const groups = new Map();
const differing = [];
for (const job of jobs) {
  for (const pass of ["first", "repeat"]) {
    for (const [turn, ours] of (job[pass] ?? []).entries()) {
      const name = `${pattern ? job.name : job.kind}, ${pass}`;
      if (ours.isSame) groups.set(name, [...(groups.get(name) ?? []), { ours, baseline: job.baseline[turn] }]);
      else differing.push(`${job.name}, turn ${turn + 1}, ${pass}`);
    }
  }
}

function summaryOf(pairs) {
  const at = (share, figure) =>
    Number(
      pairs
        .map(figure)
        .sort((a, b) => a - b)
        [Math.ceil(share * pairs.length) - 1].toFixed(2),
    );
  const timeRatio = ({ ours, baseline }) => ours.ms / baseline.ms;
  const costRatio = ({ ours, baseline }) => dollarsOf(ours.exchanges) / dollarsOf(baseline.exchanges);
  const toPlanner = ({ ours }) => ours.exchanges.filter(({ role }) => role === "planner");
  return {
    count: pairs.length,
    "ours, s": at(0.5, ({ ours }) => ours.ms / 1000),
    "baseline, s": at(0.5, ({ baseline }) => baseline.ms / 1000),
    time: at(0.5, timeRatio),
    "time, p90": at(0.9, timeRatio),
    cost: at(0.5, costRatio),
    "cost, p90": at(0.9, costRatio),
    "planner calls": pairs.flatMap(toPlanner).length,
    "ours outside models, s": at(0.5, ({ ours }) => (ours.ms - busyMs(ours.exchanges)) / 1000),
    "time in models alone": at(0.5, ({ ours, baseline }) => busyMs(ours.exchanges) / busyMs(baseline.exchanges)),
  };
}

console.log("Replies are recorded or scripted, and their delays assumed. Time and cost are ours over the baseline's.");
console.table(Object.fromEntries([...groups].map(([name, pairs]) => [name, summaryOf(pairs)])));
console.log(
  `Left out: ${failed} jobs that fail their checks, and ${differing.length} requests that made other calls here.`,
);
for (const name of differing) console.log(`  ${name}`);
