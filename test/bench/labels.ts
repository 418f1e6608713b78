/** What labels hold while a plan takes many steps over the same mail: `npm run bench -- labels [MAILS]`. */
import { runScenario } from "../../dist/src/testing/index.js";
import { completed, milliseconds, rounded } from "./measure.ts";
import { makeMail } from "./workloads.ts";

const PER_SENDER = `const emails = email.search({});
  const senders = [...new Set(emails.map((mail) => mail.from))].slice(0, 100);
  print(senders.map((sender) => emails.filter((mail) => mail.from === sender || mail.cc.includes(sender)).length).join());`;

const mailbox = makeMail(Number(process.argv[2] ?? 10_000));
const live = () => {
  globalThis.gc();
  return process.memoryUsage().heapUsed / 2 ** 20;
};
const run = async () =>
  completed(await runScenario({ user: { address: "me@corp.example" }, mailbox, program: PER_SENDER }));

const before = live();
const time = await milliseconds(run);
const resident = process.resourceUsage().maxRSS / 1024;

let most = before;
const watch = setInterval(() => {
  most = Math.max(most, live());
}, time / 10);
await run();
clearInterval(watch);

console.log(`One filter of ${mailbox.length} mails for each of 100 senders`);
console.table({
  milliseconds: rounded(time),
  "live heap before, MB": rounded(before),
  "live heap at most, MB": rounded(most),
  "peak resident size, MB": rounded(resident),
});
