/**
 * `npm run bench -- accounts [COUNT]`. One replica, on PostgreSQL, holds accounts that were connected by OAuth, each with
 * five mails on dovecot. After a quiet minute, mail arrives for one account after another, and is searched for through the
 * API. It fails if a target is missed.
 */
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { chmod, mkdtemp, rm, writeFile } from "node:fs/promises";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { Keyring } from "../../src/service/keys/keyring.ts";
import { startMailProvider } from "../support/mail-provider.ts";
import { PostgresServer, queryOnce } from "../support/postgres-server.ts";
import { killSpawned, spawnReplica } from "../support/processes.ts";
import { type Callers, CUSTOMER, callersOf, mailFrom } from "../support/service-callers.ts";
import { median, milliseconds, rounded } from "./measure.ts";

const ACCOUNTS = Number(process.argv[2] ?? 500);
const [MAILS, QUIET_SECONDS, ARRIVALS] = [5, 60, 30];
const [MOST_MEGABYTES, MOST_SECONDS] = [1024, 5];

const folder = await mkdtemp(join(tmpdir(), "camel-bench-"));
await chmod(folder, 0o711);
const postgres = await new PostgresServer(join(folder, "postgres")).create({ durable: true });
// Linux allows each user only so many inotify instances, and past them dovecot looks for mail at this interval.
const mail = await startMailProvider("mailbox_idle_check_interval = 2 secs");

async function until(what: string, seconds: number, holds: () => Promise<boolean>, everyMs: number) {
  for (const deadline = Date.now() + seconds * 1000; !(await holds()); await sleep(everyMs))
    if (Date.now() > deadline) throw new Error(`Waited ${seconds} s for ${what}.`);
}

/** From before the user's mail program hands the mail to the server. */
function secondsUntilFound({ address, researcher }: Callers) {
  const word = `w${randomUUID().slice(0, 8)}`;
  const search = { program: `print(email.search({ query: "${word}" }).length);`, tools_available: ["email.search"] };
  return mail.asUser(address, async (imap) => {
    const taken = await milliseconds(async () => {
      await imap.append("INBOX", mailFrom(CUSTOMER, word));
      await until("a mail", 60, async () => (await researcher.execute(search)).output[0]?.text === "1", 100);
    });
    return taken / 1000;
  });
}

try {
  const [url, config] = [await postgres.url(), join(folder, "camel.config.ts")];
  await writeFile(config, `export default ${JSON.stringify({ defaults: { mailProviders: mail.mailProviders } })};`);
  const environment = { DATABASE_URL: url, CAMEL_SECRET: randomUUID(), CAMEL_CONFIG: config };
  const replica = await spawnReplica(environment);
  const proc = (file: string) => readFileSync(`/proc/${replica.child.pid}/${file}`, "utf8");
  const megabytes = (field: string) =>
    Math.round(Number(new RegExp(`${field}:\\s+(\\d+)`).exec(proc("status"))?.[1]) / 1024);
  const processorSeconds = () => Number(proc("schedstat").split(" ")[0]) / 1e9;
  const [keyring, tenantId, limit] = [new Keyring([environment.CAMEL_SECRET]), randomUUID(), pLimit(4)];

  async function connect(n: number) {
    const as = await callersOf(() => replica.url, keyring, tenantId, `user${n}@acme.example`);
    await mail.asUser(as.address, async (imap) => {
      for (let each = 0; each < MAILS; each++) await imap.append("INBOX", mailFrom(CUSTOMER, "Where is my order?"));
    });
    await mail.connect(as.user, as.address);
    return as;
  }
  const users = await Promise.all(Array.from({ length: ACCOUNTS }, (_, n) => limit(connect, n)));
  const inStep = async () => {
    const held = "synced_at IS NOT NULL AND problem IS NULL AND holder IS NOT NULL AND held_until > now()";
    return (await queryOnce(url, `SELECT FROM accounts WHERE ${held}`)).length;
  };
  await until("the first syncs", 600, async () => (await inStep()) === ACCOUNTS, 1000);

  const logins = async () => (await mail.dovecot.log()).split("method=XOAUTH2").length;
  const before = { processor: processorSeconds(), logins: await logins() };
  await sleep(QUIET_SECONDS * 1000);
  const quiet = {
    "idle MB": megabytes("VmRSS"),
    "idle % of a core, main thread": rounded((100 * (processorSeconds() - before.processor)) / QUIET_SECONDS),
    "logins while idle": (await logins()) - before.logins,
  };
  const waits = [];
  for (let n = 0; n < ARRIVALS; n++) waits.push(await secondsUntilFound(users[Math.floor((n * ACCOUNTS) / ARRIVALS)]));

  const [held, peak, worst] = [await inStep(), megabytes("VmHWM"), Math.max(...waits)];
  const found = { "found after, median s": rounded(median(waits)), "worst s": rounded(worst) };
  console.table({ "accounts in step": held, ...quiet, "peak MB": peak, ...found, load: rounded(loadavg()[0]) });
  if (held < ACCOUNTS || peak >= MOST_MEGABYTES || worst > MOST_SECONDS) process.exitCode = 1;
} finally {
  await killSpawned();
  await Promise.all([mail.stop(), postgres.stop()]);
  await rm(folder, { recursive: true, force: true });
}
