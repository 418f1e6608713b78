/**
 * `npm run bench -- tenants [LOAD…]`. One tenant keeps 128 runs of the worst kind going on one replica, with default
 * budgets, while another sends the sample request ten times a second. It fails if a target is missed.
 */
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { chmod, mkdtemp, rm, writeFile } from "node:fs/promises";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { API_PREFIX } from "../../src/client/paths.ts";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { importMail } from "../../src/mail/import/index.ts";
import { Keyring } from "../../src/service/keys/keyring.ts";
import { openStorage } from "../../src/storage/index.ts";
import { answer, plan, startModelServer } from "../support/model-server.ts";
import { PostgresServer, queryOnce } from "../support/postgres-server.ts";
import { killSpawned, type Replica, spawnReplica } from "../support/processes.ts";
import { AUTHSERV_ID, CUSTOMER, callersOf, mailFrom, USER } from "../support/service-callers.ts";
import { load, SAMPLE_PLAN, sampleSender } from "./service-load.ts";

const RUNS = 128;
const SECONDS = Number(process.env.CAMEL_BENCH_SECONDS ?? 20);
const MAILS = 10_000;
const MOST_MEGABYTES = 2048;

const WAIT = 'extract("Answer slowly.", "data", z.string());';
const send = (body: string) => `email.send({ to: ["${USER}"], subject: "Note", body: ${body} });`;

const PRINT_45_MB = 'for (let i = 0; i < 5; i++) print("Some words".repeat(9e5));';
/** No plan: the client fetches one stored run that printed 45 MB, again and again. */
const REREAD = "";

const LOADS: Record<string, string> = {
  memory: `const kept = []; for (let i = 0; i < 12; i++) kept.push("x".repeat(1e7).toUpperCase()); ${WAIT} print(kept.length);`,
  // The run's own limit counts each of these copies at a quarter.
  copies: `const text = "x".repeat(2e6), kept = [];
    for (let i = 0; i < 480; i++) { const copy = text + i; copy.includes("y"); kept.push(copy); }
    ${WAIT} print(kept.length);`,
  // Many small values are the most work for the garbage collector.
  objects: `const kept = [];
    for (let i = 0; i < 12; i++) kept.push(Array.from({ length: 50000 }, (_, n) => ({ n, list: [n] })));
    ${WAIT} print(kept.length);`,
  processor: "let n = 0; while (true) n++;",
  // Each sort is one operation, which cannot be interrupted.
  operations:
    "const list = Array.from({ length: 50000 }, (_, i) => String(i * 7919 % 50000)); while (true) list.toSorted();",
  searches: `const mails = email.search({}); ${WAIT} print(mails.filter((mail) => mail.unread).length);`,
  bodies: `const mails = email.search({}); print(mails.filter((mail) => mail.body.includes("refund")).length); ${WAIT}`,
  writes: `for (const mail of email.search({ limit: 2000 })) email.label({ id: mail.id, label: "seen" });`,
  sends: `for (let i = 0; i < 100; i++) ${send('"Some words. ".repeat(80000) + i')}`,
  output: PRINT_45_MB,
  rereads: REREAD,
};
const TOOLS = ["email.search", "email.label", "email.send"];

const folder = await mkdtemp(join(tmpdir(), "camel-bench-"));
await chmod(folder, 0o711);
const postgres = await new PostgresServer(join(folder, "postgres")).create({ durable: true });
const url = await postgres.url();
const models = await startModelServer({
  planner: [plan(SAMPLE_PLAN)],
  extractor: ({ raw }) => ({ text: answer("Thank you."), delayMs: raw.includes("slowly") ? 2000 : 0 }),
});
const environment = { ...models.env, DATABASE_URL: url, CAMEL_SECRET: randomUUID(), CAMEL_AUTHSERV_ID: AUTHSERV_ID };
const keyring = new Keyring([environment.CAMEL_SECRET]);
const greedyId = randomUUID();

async function fillMailbox() {
  const file = join(folder, "mail.mbox");
  const message = (n: number) => mailFrom(CUSTOMER, `Order ${n} has not come yet.\r\n`.repeat(70), `Order ${n}`);
  await writeFile(file, Array.from({ length: MAILS }, (_, n) => `From - \r\n${message(n)}\r\n`).join(""));
  const storage = await openStorage({ url });
  await importMail(storage, mailboxOf(greedyId, USER), { paths: [file] });
  await storage.close();
}

const peakMegabytes = ({ child }: Replica) =>
  Math.round(Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024);

/** Requests go out on a schedule, so a slow answer does not spare the replica the next one. */
async function probe(request: () => Promise<number>, seconds: number) {
  const answers = [];
  for (let count = 0; count < seconds * 10; count++) {
    const sent = performance.now();
    const status = request().catch(() => 0);
    answers.push(status.then((code) => ({ ok: code === 200, ms: Math.round(performance.now() - sent) })));
    await sleep(100);
  }
  const all = (await Promise.all(answers)).sort((a, b) => a.ms - b.ms);
  const at = (share: number) => all[Math.ceil(share * all.length) - 1].ms;
  return { failed: all.filter(({ ok }) => !ok).length, p50: at(0.5), p99: at(0.99) };
}

/** How a request ended. A large reply is read and dropped, since parsing it would hold up this process's probe. */
async function endingOf(replica: Replica, token: string, path: string, body?: object): Promise<string> {
  const response = await fetch(replica.url + API_PREFIX + path, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  if (Number(response.headers.get("content-length")) > 2 ** 20) {
    await response.body?.pipeTo(new WritableStream());
    return `large ${response.status}`;
  }
  const { error, status } = await response.json();
  return error?.code ?? status;
}

/** Each load has a replica of its own, so that the peak of memory is its own. */
async function measure(programs: readonly string[]) {
  const replica = await spawnReplica(environment);
  const greedy = await callersOf(() => replica.url, keyring, greedyId);
  const request = await sampleSender([await callersOf(() => replica.url, keyring)], [replica]);
  const stored = programs.includes(REREAD)
    ? await greedy.researcher.execute({ program: PRINT_45_MB, tools_available: [] })
    : undefined;
  await load(4, { count: 100 }, request);
  const idle = await probe(request, 3);

  const endings: Record<string, number> = {};
  let loading = true;
  const clients = Array.from({ length: RUNS }, async (_, client) => {
    const program = programs[client % programs.length];
    const [path, body] =
      program === REREAD ? [`/runs/${stored?.plan_id}`] : ["/execute", { program, tools_available: TOOLS }];
    while (loading) {
      const ending = await endingOf(replica, greedy.tokens.researcher, path, body).catch(() => undefined);
      if (!ending) return;
      endings[ending] = (endings[ending] ?? 0) + 1;
    }
  });
  const busy = await probe(request, SECONDS);
  const machineLoad = Number(loadavg()[0].toFixed(1));
  const megabytes = replica.child.signalCode ? Number.POSITIVE_INFINITY : peakMegabytes(replica);
  loading = false;
  await replica.kill();
  await Promise.all(clients);
  const [{ calls }] = await queryOnce(
    url,
    `WITH runs AS (UPDATE camel_runs SET status = 'failed', trace_id = '' WHERE trace_id <> '' RETURNING plan_id)
     SELECT count(*)::int AS calls FROM camel_audit_log JOIN runs USING (plan_id) WHERE tenant_id = '${greedyId}'`,
  );
  const met = busy.failed === 0 && busy.p99 <= Math.max(5 * idle.p99, 1000) && megabytes < MOST_MEGABYTES;
  if (!met) process.exitCode = 1;
  const ended = Object.entries(endings).map(([ending, count]) => `${count} ${ending}`);
  return {
    "idle p99": idle.p99,
    ...busy,
    "peak MB": megabytes,
    met,
    "load average": machineLoad,
    "its calls": calls,
    "its runs": ended.join(", "),
  };
}

try {
  const all = {
    ...Object.fromEntries(Object.entries(LOADS).map(([name, each]) => [name, [each]])),
    all: Object.values(LOADS),
  };
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(all);
  if (!names.every((name) => name in all)) throw new Error(`Choose from ${Object.keys(all).join(", ")}.`);
  await fillMailbox();
  const figures = {};
  for (const name of names) figures[name] = await measure(all[name]);
  console.table(figures);
} finally {
  await killSpawned();
  await Promise.all([models.close(), postgres.stop()]);
  await rm(folder, { recursive: true });
}
