/** The same plans through each interface that users call: `npm run bench -- interfaces [MAILS…]`. */
import { createRuntime } from "../../dist/src/index.js";
import { runScenario } from "../../dist/src/testing/index.js";
import { answer } from "../support/model-server.ts";
import { queryOnce } from "../support/postgres-server.ts";
import { spawnBuilt } from "../support/processes.ts";
import { completed, median, milliseconds, rounded } from "./measure.ts";
import { ownProcessorMs } from "./processor.ts";
import { startStand } from "./stand.ts";
import { makeMail, WORKLOADS } from "./workloads.ts";

const USER = "me@corp.example";
const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100, 1000, 10_000];
const MOST_TIMES_THE_LIBRARY = 3;
const PLANS = {
  "filter and list": WORKLOADS["filter and list"],
  "a growing text, and a read for every tenth mail": `let text = "";
    for (const [i, mail] of emails.entries()) { text += mail.subject; if (i % 10 === 0) email.get({ id: mail.id }); }
    print(text.length);`,
  "an extraction for every tenth mail": `const some = emails.filter((_, i) => i % 10 === 0);
    print(some.map((mail) => extract("Summarise.", mail.body, z.string())).join("; "));`,
};

const stand = await startStand({ replies: { planner: "", extractor: answer("A summary") } });
Object.assign(process.env, stand.modelSettings);

async function camel(...args: string[]) {
  const { code, stderr } = await spawnBuilt(args, stand.environment).exited;
  if (code !== 0) throw new Error(`camel ${args[0]} failed: ${stderr}`);
}

const inMbox = ({ id, from, to, subject, body, date }) =>
  `From ${from} Thu Jan  1 00:00:00 2026\nReceived: by mx.corp.example; ${new Date(date).toUTCString()}\n` +
  `From: ${from}\nTo: ${to.join(", ")}\nSubject: ${subject}\nMessage-ID: <${id}@mail.example>\n\n${body}\n\n`;

/** Each takes a program. Only `runScenario` and the command have to fill a store for each run. */
async function interfacesOver(mailbox) {
  const { researcher, tenantId } = await stand.newTenant(USER);
  const mbox = await stand.written("in.mbox", mailbox.map(inMbox).join(""));
  await camel("import", "--tenant", tenantId, "--user", USER, mbox);
  // Or the server would do so by itself, in the middle of a measurement.
  await queryOnce(stand.url, "VACUUM ANALYZE mail, mail_terms, mail_threads");
  const scenario = await stand.written("world.json", JSON.stringify({ user: { address: USER }, mailbox }));
  const runtime = createRuntime({ user: USER, mailbox });
  const tools_available = ["email.search", "email.get"];
  return {
    runScenario: async (program) =>
      completed(await runScenario({ user: { address: USER }, mailbox, program, extract: () => "A summary" })),
    library: async (program) => completed(await runtime.run({ program })),
    HTTP: async (program) => completed(await researcher.execute({ user_intent: "Measure.", program, tools_available })),
    "camel run": async (program) => camel("run", await stand.written("plan.js", program), "--scenario", scenario),
  };
}

/** Of at least three runs and a second's worth, after one that is not counted: the median time, and the mean processor time. */
async function typical(work: () => Promise<unknown>) {
  await work();
  const spent = () => [ownProcessorMs(), stand.replicaMs(), stand.databaseMs()];
  const [before, times] = [spent(), []];
  for (const start = performance.now(); times.length < 3 || performance.now() - start < 1000; )
    times.push(await milliseconds(work));
  const [own, replica, database] = spent().map((ms, index) => rounded((ms - before[index]) / times.length));
  return { ms: rounded(median(times)), own, replica, database };
}

try {
  const tables = Object.fromEntries(Object.keys(PLANS).map((name) => [name, {}]));
  const latest = Object.fromEntries(Object.keys(PLANS).map((name) => [name, {}]));
  for (const size of SIZES) {
    for (const [through, run] of Object.entries(await interfacesOver(makeMail(size)))) {
      for (const [name, plan] of Object.entries(PLANS)) {
        latest[name][through] = await typical(() => run(`const emails = email.search({}); ${plan}`));
        tables[name][through] = { ...tables[name][through], [`${size} mails`]: latest[name][through].ms };
      }
    }
  }
  for (const [name, table] of Object.entries(tables)) {
    const { HTTP, library } = latest[name];
    console.log(`\nMilliseconds for ${name}`);
    console.table(table);
    console.log(
      `Over ${SIZES.at(-1)} mails HTTP takes ${rounded(HTTP.ms / library.ms)} times as long as the library (aim: ${MOST_TIMES_THE_LIBRARY}).`,
      `Processor ms: replica ${HTTP.replica} and database ${HTTP.database}, against ${library.own}.`,
    );
  }
} finally {
  await stand.stop();
}
