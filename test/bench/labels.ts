/** What labels hold while a plan takes many steps over the same mail: `npm run bench -- labels [MAILS]`. */
import { runScenario } from "../../dist/src/testing/index.js";
import { completed, rounded } from "./measure.ts";
import { ownProcessorMs } from "./processor.ts";
import { makeMail } from "./workloads.ts";

const PER_SENDER = `const emails = email.search({});
  const senders = [...new Set(emails.map((mail) => mail.from))].slice(0, 100);
  const countOf = (sender) => emails.filter((mail) => mail.from === sender || mail.cc.includes(sender)).length;
  print(senders.map((sender) => \`\${sender} \${countOf(sender)}\`).join(", "));`;

const mailbox = makeMail(Number(process.argv[2] ?? 10_000));
const live = () => {
  globalThis.gc();
  return process.memoryUsage().heapUsed / 2 ** 20;
};
const resident = () => process.resourceUsage().maxRSS / 1024;
const run = async () =>
  completed(await runScenario({ user: { address: "me@corp.example" }, mailbox, program: PER_SENDER }));

// Nothing collects garbage for this run but V8 itself.
const before = { heap: live(), resident: resident(), time: ownProcessorMs() };
await run();
const after = { resident: resident(), time: ownProcessorMs() - before.time };

let heap = before.heap;
const watch = setInterval(() => {
  heap = Math.max(heap, live());
}, after.time / 10);
await run();
clearInterval(watch);

console.log(
  `One filter of ${mailbox.length} mails for each of 100 senders: ${rounded(after.time)} ms of processor time`,
);
console.table({
  "resident size": { "MB before": rounded(before.resident), "MB at most": rounded(after.resident) },
  "live heap": { "MB before": rounded(before.heap), "MB at most": rounded(heap) },
});
