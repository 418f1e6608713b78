/** What a run loads and stores, through a replica on PostgreSQL: `npm run bench -- sizes`. */
import { readFileSync } from "node:fs";
import { openStorage } from "../../src/storage/index.ts";
import { addCopies, TWENTY_MEGABYTES } from "../mail/fill-mailbox.ts";
import { answer, plan } from "../support/model-server.ts";
import { queryOnce } from "../support/postgres-server.ts";
import { mailFrom, USER } from "../support/service-callers.ts";
import { completed, median, milliseconds, rounded } from "./measure.ts";
import { residentMegabytes } from "./service-load.ts";
import { startStand } from "./stand.ts";

const CONFIG = `import { defineTool, z } from "camel-runtime";
const args = z.object({ notes: z.unknown() });
export default { tools: [defineTool({ name: "save", description: "", args, result: z.null(), audience: "nobody", open: "all", run: () => null })] };`;
const COUNT_UNREAD = "print(email.search({}).filter((mail) => mail.unread).length);";
const READ_ALL = 'print(email.search({}).filter((mail) => mail.body.includes("invoice")).length);';

const stand = await startStand({
  replies: { planner: plan(""), extractor: answer("A note of about forty characters in all.") },
  config: CONFIG,
});
const { url, replica } = stand;
const storage = await openStorage({ url });

async function tenantWith(count: number, body: string) {
  const as = await stand.newTenant();
  await addCopies(storage, as.tenantId, USER, mailFrom("carl@customer.example", body), count);
  return async (program: string) =>
    completed(await as.researcher.execute({ program, tools_available: ["email.search", "save"] }));
}

const peakMegabytes = () =>
  Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${replica.child.pid}/status`, "utf8"))?.[1]) / 1024;

async function storedMegabytes(planId: string) {
  const sum = (column: string, table: string) =>
    `(SELECT round(sum(octet_length(${column})) / 1e6, 2)::float FROM ${table} AS whole WHERE plan_id = '${planId}')`;
  const [sizes] = await storage.asWorker(async (sql) => {
    await sql.script("SET LOCAL ROLE NONE");
    return sql.query<object>(`SELECT ${sum("entries", "camel_journal")} AS journal, ${sum("steps::text", "camel_journal")} AS trace,
      ${sum("reply", "camel_runs")} AS reply, ${sum("whole::text", "camel_audit_log")} AS rows, ${sum("body::text", "camel_audit_events")} AS events`);
  });
  return sizes;
}

async function timed(run: (program: string) => Promise<{ plan_id: string }>, program: string, rounds = 7) {
  const times: number[] = [];
  const before = stand.replicaMs();
  let planId = "";
  for (let round = 0; round < rounds; round++)
    times.push(await milliseconds(async () => ({ plan_id: planId } = await run(program))));
  return {
    "first ms": rounded(times[0]),
    "median ms": rounded(median(times)),
    "replica ms": rounded((stand.replicaMs() - before) / rounds),
    ...(await storedMegabytes(planId)),
  };
}

try {
  const large = await tenantWith(12, TWENTY_MEGABYTES);
  const before = residentMegabytes(replica);
  const figures: Record<string, object> = { "unread, of 12 × 20 MB": await timed(large, COUNT_UNREAD) };
  console.log(`Meanwhile the replica's peak was ${Math.round(peakMegabytes() - before)} MB above its memory before.`);
  const ordinary = await tenantWith(10_000, "Thank you for your order, which is now on its way.\n".repeat(40));
  await queryOnce(url, "VACUUM ANALYZE");
  figures["unread, of 10,000 × 2 KB"] = await timed(ordinary, COUNT_UNREAD);
  figures["every body of those"] = await timed(ordinary, READ_ALL);
  for (const [kind, empty, grow] of [
    ["list", "[]", "notes.push(note)"],
    ["text", '""', "notes += note"],
  ]) {
    for (const writes of [589, 1178]) {
      const program = `let notes = ${empty};
for (const note of Array.from({ length: ${writes} }, (_, i) => i).map((i) => extract("Note.", i, z.string()))) { ${grow}; save({ notes }); }`;
      figures[`a growing ${kind}, ${writes} writes`] = await timed(ordinary, program, 1);
    }
  }
  console.table(figures);
} finally {
  await storage.close();
  await stand.stop();
}
