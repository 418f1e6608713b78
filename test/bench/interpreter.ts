/**
 * The interpreter beside three that track nothing: `npm run bench -- interpreter [FOLDER]`. A folder holds other plans,
 * as `.js` files that read `emails`. Ours runs in STRICT through `runScenario`, so its time includes the tool call, the
 * policy and the limits.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getQuickJS } from "quickjs-emscripten";
import Sval from "sval";
import { runScenario } from "../../dist/src/testing/index.js";
import { completed, geometricMean, race, rounded } from "./measure.ts";
import { makeMail, WORKLOADS } from "./workloads.ts";

const [folder] = process.argv.slice(2);
const plansIn = (path) =>
  readdirSync(path)
    .filter((name) => name.endsWith(".js"))
    .map((name) => [name.replace(/(\.plan)?\.js$/, ""), readFileSync(join(path, name), "utf8")]);
const SIZES = [10, 1000, 10_000];
/** The held-out plans do more, and would take many minutes at the largest size. */
const sets = folder
  ? [[folder, plansIn(folder), SIZES]]
  : [
      ["tuned plans", Object.entries(WORKLOADS), SIZES],
      ["held-out plans", plansIn("test/bench/held-out"), SIZES.slice(0, 2)],
    ];
const user = { address: "me@corp.example" };
const quickJs = await getQuickJS();
let serial = 0;

const overMailbox = (source) => `const emails = email.search({}); { ${source}\n}`;

function contenders(source, emails, context) {
  const block = `{ ${source}\n}`;
  const print = (text) => {
    print.last = text;
  };
  const sval = new Sval({ ecmaVer: "latest", sandBox: true });
  sval.import({ emails, print });
  const parsed = sval.parse(block);
  const ours = async (program, world) =>
    print(completed(await runScenario({ user, program, ...world })).output[0].text);
  const fromTool = `const emails = inbox.list({}); ${block}`;
  const tools = { "inbox.list": { effect: "read", returns: emails } };
  const all = {
    "ours, new": () => ours(`${fromTool} // ${serial++}`, { tools }),
    "sval, new": () => sval.run(block),
    "ours, again": () => ours(fromTool, { tools }),
    "sval, again": () => sval.run(parsed),
    "ours, mailbox": () => ours(overMailbox(source), { mailbox: emails }),
    QuickJS: () => context.unwrapResult(context.evalCode(block)).dispose(),
    V8: () => new Function("emails", "print", block)(emails, print),
  };
  return { all, print };
}

/** V8 needs some thousands of runs to optimise the path that each run takes only once. */
async function warmUp(plans) {
  const mailbox = makeMail(10);
  for (let turn = 0; turn < 5000; turn++) {
    const [, source] = plans[turn % plans.length];
    await runScenario({ user, mailbox, program: `${overMailbox(source)} // ${serial++}` });
  }
}

/** Links and addresses in mixed text are defused, which adds brackets and spaces. That work is part of our time. */
const letters = (text) => text.replace(/[[\] ]/g, "");

async function measure(plans, count) {
  const emails = makeMail(count);
  const context = quickJs.newContext();
  context.unwrapResult(context.evalCode(`var emails = ${JSON.stringify(emails)}; function print() {}`)).dispose();
  const table = {};
  for (const [name, source] of plans) {
    // A plan that reads one mail has no more to do in a larger mailbox.
    if (count > 10 && /emails\[0\]|\] = emails;/.test(source)) continue;
    const { error } = await runScenario({ user, mailbox: emails, program: overMailbox(source) });
    if (error?.code.startsWith("limit-")) {
      console.log(`"${name}" is left out, since it ends in ${error.code} over a mailbox of ${count}.`);
      continue;
    }
    const { all, print } = contenders(source, emails, context);
    all.V8();
    const expected = print.last;
    await all["ours, again"]();
    if (letters(print.last) !== letters(expected)) throw new Error(`"${name}" does not print what it prints in V8.`);
    table[name] = Object.fromEntries(Object.entries(await race(all)).map(([who, time]) => [who, rounded(time)]));
  }
  context.dispose();
  return table;
}

const PEERS = { "ours, new": "sval, new", "ours, again": "sval, again", "ours, mailbox": "sval, again" };

for (const [set, plans, sizes] of sets) {
  await warmUp(plans);
  for (const count of sizes) {
    const table = await measure(plans, count);
    console.log(`Milliseconds for ${count} mails: ${set}`);
    console.table(table);
    for (const [ours, peer] of Object.entries(PEERS)) {
      const ratios = Object.values(table).map((times) => times[peer] / times[ours]);
      const slower = `slower on ${ratios.filter((ratio) => ratio < 1).length} of ${ratios.length}`;
      const [mean, worst] = [geometricMean(ratios), Math.min(...ratios)].map(rounded);
      console.log(`${ours}: ${mean} times as fast as sval, ${slower}, and at worst ${worst}`);
    }
  }
}
