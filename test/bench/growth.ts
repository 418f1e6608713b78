/**
 * What ten times the work costs in time and in memory, and one policy check: `npm run bench -- growth`.
 *
 * The step from 1,000 mails to 10,000 is V8's: a labelled mail holds one to three kilobytes, which a small run drops in
 * the young generation and a large one copies out.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { defaultPolicy } from "../../dist/policies/index.js";
import { runScenario } from "../../dist/src/testing/index.js";
import { alone, completed, median, milliseconds, race, rounded } from "./measure.ts";
import { makeMail, WORKLOADS } from "./workloads.ts";

const user = { address: "me@corp.example" };
const run = (plan, mailbox, rest) =>
  runScenario({ user, mailbox, program: `const emails = email.search({}); ${plan}`, extract: () => "text", ...rest });

const EXTRACTING = `print(emails.map((mail) => extract("Summarise.", mail.subject, z.string())).join("; "));`;
const growing = (call) => `let text = ""; for (const mail of emails) { text += mail.from + " "; ${call} } print(text);`;

const PLANS = [
  ...["filter and list", "count by sender", "growing text"].flatMap((name) =>
    [100, 1000, 5000].map((count) => [name, WORKLOADS[name], count]),
  ),
  ["a write for each mail", growing(`email.label({ id: mail.id, label: "seen" });`), 900],
  ["the growing text in each call", growing(`log.add({ text });`), 400],
  ["an extraction for each mail", EXTRACTING, 200],
];

function heapUsed() {
  globalThis.gc();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

/** What the live heap gains from the plan's first line to its last. V8 frees things of its own too, hence the median. */
async function megabytes(plan, mailbox) {
  const program = `const before = heap({}); const emails = email.search({}); ${plan} print(heap({}) - before);`;
  const gains = [];
  while (gains.length < 7) {
    const { output } = await run("", mailbox, {
      program,
      tools: { ...tools, heap: { effect: "read", returns: heapUsed } },
    });
    gains.push(Number(output.at(-1).text));
  }
  return median(gains);
}

const tools = { "log.add": { effect: "read" } };
const table = {};
for (const [name, plan, count] of PLANS) {
  const [small, large] = [makeMail(count), makeMail(count * 10)];
  const timed = (mailbox) => async () => completed(await run(plan, mailbox, { tools }));
  // Sizes that take turns share the collector's work, which flatters the larger.
  const inTurns = await race({ small: timed(small), large: timed(large) });
  const times = [await alone(timed(small)), await alone(timed(large))];
  const memory = [await megabytes(plan, small), await megabytes(plan, large)];
  table[`${name}, ${count} mails`] = {
    ms: rounded(times[0]),
    "time x, alone": rounded(times[1] / times[0]),
    "time x, in turns": rounded(inTurns.large / inTurns.small),
    MB: rounded(memory[0]),
    "memory x": rounded(memory[1] / memory[0]),
  };
}
console.log("Ten times the mail");
console.table(table);

// From the plan's last word to the verdict: labelling the arguments, describing the call, and every rule.
const spans = [];
const clock = { effect: "read", trusted: true, readers: "public", returns: () => void spans.push(-performance.now()) };
const timedPolicy = (call) => {
  const verdict = defaultPolicy(call);
  if (call.tool === "email.send") spans[spans.length - 1] += performance.now();
  return verdict;
};
const COUNTING = `const body = String(emails.reduce((sum, mail) => sum + mail.date.length + mail.from.length, 0));
  for (let i = 0; i < 100; i++) { clock({}); email.send({ to: ["boss@corp.example"], subject: "Count", body }); }`;
completed(await run(COUNTING, makeMail(10_000), { policy: timedPolicy, tools: { clock } }));
console.log(
  `One policy check of a value made from 10,000 mails: ${rounded(median(spans))} ms, median of ${spans.length}`,
);

const extract = ({ data }) => sleep(100, data);
const results = [];
const waiting = (rest) =>
  milliseconds(async () => results.push(completed(await run(EXTRACTING, makeMail(200), { extract, ...rest }))));
const [together, inOrder] = [await waiting({}), await waiting({ concurrency: 1 })];
if (JSON.stringify(results[0]) !== JSON.stringify(results[1])) throw new Error("Concurrent map gave another result.");
console.log(
  `200 extractions of 100 ms: ${rounded(together)} ms, ${rounded(inOrder / together)} times as fast as in order`,
);
