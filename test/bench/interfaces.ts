/** The same plans through each interface that users call, at three sizes: `npm run bench -- interfaces`. */
import { randomUUID } from "node:crypto";
import { chmod, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRuntime } from "../../dist/src/index.js";
import { runScenario } from "../../dist/src/testing/index.js";
import { Keyring } from "../../src/service/keys/keyring.ts";
import { answer } from "../support/model-server.ts";
import { PostgresServer } from "../support/postgres-server.ts";
import { killSpawned, spawnBuilt, spawnReplica } from "../support/processes.ts";
import { callersOf } from "../support/service-callers.ts";
import { completed, median, milliseconds, rounded } from "./measure.ts";
import { startInstantModels } from "./service-wire.ts";
import { makeMail, WORKLOADS } from "./workloads.ts";

const USER = "me@corp.example";
const SIZES = [100, 1000, 10_000];
const PLANS = {
  "filter and list": WORKLOADS["filter and list"],
  "a growing text, and a read for every tenth mail": `let text = "";
    for (const [i, mail] of emails.entries()) { text += mail.subject; if (i % 10 === 0) email.get({ id: mail.id }); }
    print(text.length);`,
  "an extraction for every tenth mail": `const some = emails.filter((_, i) => i % 10 === 0);
    print(some.map((mail) => extract("Summarise.", mail.body, z.string())).join("; "));`,
};

const folder = await mkdtemp(join(tmpdir(), "camel-bench-"));
await chmod(folder, 0o711);
const postgres = await new PostgresServer(join(folder, "postgres")).create({ durable: true });
const models = await startInstantModels({ planner: "", extractor: answer("A summary") });
const environment = { ...models.env, DATABASE_URL: await postgres.url(), CAMEL_SECRET: randomUUID() };
Object.assign(process.env, models.env);

async function written(name: string, text: string) {
  await writeFile(join(folder, name), text);
  return join(folder, name);
}

async function camel(...args: string[]) {
  const { code, stderr } = await spawnBuilt(args, environment).exited;
  if (code !== 0) throw new Error(`camel ${args[0]} failed: ${stderr}`);
}

const inMbox = ({ id, from, to, subject, body, date }) =>
  `From ${from} Thu Jan  1 00:00:00 2026\nReceived: by mx.corp.example; ${new Date(date).toUTCString()}\n` +
  `From: ${from}\nTo: ${to.join(", ")}\nSubject: ${subject}\nMessage-ID: <${id}@mail.example>\n\n${body}\n\n`;

/** Each takes a program. Only `runScenario` and the command have to fill a store for each run. */
async function interfacesOver(mailbox, url: string) {
  const { researcher, tenantId } = await callersOf(() => url, new Keyring([environment.CAMEL_SECRET]), undefined, USER);
  await camel("import", "--tenant", tenantId, "--user", USER, await written("in.mbox", mailbox.map(inMbox).join("")));
  const scenario = await written("world.json", JSON.stringify({ user: { address: USER }, mailbox }));
  const runtime = createRuntime({ user: USER, mailbox });
  const tools_available = ["email.search", "email.get"];
  return {
    runScenario: async (program) =>
      completed(await runScenario({ user: { address: USER }, mailbox, program, extract: () => "A summary" })),
    library: async (program) => completed(await runtime.run({ program })),
    HTTP: async (program) => completed(await researcher.execute({ user_intent: "Measure.", program, tools_available })),
    "camel run": async (program) => camel("run", await written("plan.js", program), "--scenario", scenario),
  };
}

/** The median of at least three runs and a second's worth, after one that is not counted. */
async function typical(work: () => Promise<unknown>) {
  await work();
  const times = [];
  for (const start = performance.now(); times.length < 3 || performance.now() - start < 1000; )
    times.push(await milliseconds(work));
  return rounded(median(times));
}

try {
  const { url } = await spawnReplica(environment);
  const tables = Object.fromEntries(Object.keys(PLANS).map((name) => [name, {}]));
  for (const size of SIZES) {
    for (const [through, run] of Object.entries(await interfacesOver(makeMail(size), url))) {
      for (const [name, plan] of Object.entries(PLANS)) {
        const time = await typical(() => run(`const emails = email.search({}); ${plan}`));
        tables[name][through] = { ...tables[name][through], [`${size} mails`]: time };
      }
    }
  }
  for (const [name, table] of Object.entries(tables)) {
    console.log(`Milliseconds for ${name}`);
    console.table(table);
  }
} finally {
  await killSpawned();
  await Promise.all([models.close(), postgres.stop()]);
  await rm(folder, { recursive: true });
}
