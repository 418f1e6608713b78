/**
 * The interpreter beside three that track nothing: `npm run bench -- interpreter [FOLDER]`. A folder holds other plans,
 * as `.js` files that read `emails`. Ours runs in STRICT, and its time includes the tool call, the policy, the limits and
 * the defusing of what it prints. The others start with the mail in place.
 *
 * Another representation of labels would not close the gap to sval, by a one-off measurement. In a build that kept no
 * history, joined no sets, followed no state (L25) and so defused nothing, the tuned plans were twice as fast, and ran at
 * half of sval's speed. The rest goes to the search, a source for each field that is read, the evaluator and the limits.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getQuickJS } from "quickjs-emscripten";
import Sval from "sval";
import { emailOf } from "../../dist/src/packs/mail/read.js";
import { executeRun } from "../../dist/src/runs/execute.js";
import { runScenario } from "../../dist/src/testing/index.js";
import { prepareScenario } from "../../dist/src/testing/prepare.js";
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
      ["tuned", Object.entries(WORKLOADS), SIZES],
      ["held out", plansIn("test/bench/held-out"), SIZES.slice(0, 2)],
    ];
const user = { address: "me@corp.example" };
const quickJs = await getQuickJS();
let serial = 0;

/** Each way in which we run a plan, with the contender that it is compared to. */
const MEASURES = {
  // `email.search` labels each mail, and its store has the matches at hand. sval gets the very mails that it returns.
  labelled: "sval",
  // The same, but each run also fills a store and sorts it.
  mailbox: "sval, as given",
  // A tool returns the mail as it was generated, under one label.
  "one label": "sval, as given",
  // The same, for a plan that has yet to be parsed and checked.
  "new plan": "sval, new plan",
};

const overMailbox = (source) => `const emails = email.search({}); { ${source}\n}`;

function contenders(source, { emails, matches, context }) {
  const block = `{ ${source}\n}`;
  const print = (text) => {
    print.last = text;
  };
  const svalOver = (mails) => {
    const sval = new Sval({ ecmaVer: "latest", sandBox: true });
    sval.import({ emails: mails, print });
    return sval;
  };
  const [asGiven, asFound] = [svalOver(emails), svalOver(matches.map(emailOf))];
  const parsed = asGiven.parse(block);
  async function ours(scenario, store?) {
    const { request, ports } = prepareScenario({ user, ...scenario });
    print(completed(await executeRun(request, store ? { ...ports, store } : ports)).output[0].text);
  }
  const fromTool = `const emails = inbox.list({}); ${block}`;
  const tools = { "inbox.list": { effect: "read", returns: emails } };
  const all = {
    labelled: () => ours({ program: overMailbox(source) }, { searchMail: async () => matches }),
    sval: () => asFound.run(parsed),
    mailbox: () => ours({ program: overMailbox(source), mailbox: emails }),
    "one label": () => ours({ program: fromTool, tools }),
    "sval, as given": () => asGiven.run(parsed),
    "new plan": () => ours({ program: `${fromTool} // ${serial++}`, tools }),
    "sval, new plan": () => asGiven.run(block),
    QuickJS: () => context.unwrapResult(context.evalCode(block)).dispose(),
    V8: () => new Function("emails", "print", block)(emails, print),
  };
  const inV8 = (mails) => {
    new Function("emails", "print", block)(mails, print);
    return print.last;
  };
  return { all, print, expected: { "one label": inV8(emails), labelled: inV8(matches.map(emailOf)) } };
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

/** The milliseconds of each contender, by plan. */
async function measure(plans, count) {
  const emails = makeMail(count);
  const matches = await prepareScenario({ user, mailbox: emails, program: "" }).ports.store.searchMail({});
  const context = quickJs.newContext();
  context.unwrapResult(context.evalCode(`var emails = ${JSON.stringify(emails)}; function print() {}`)).dispose();
  const times = {};
  for (const [name, source] of plans) {
    // A plan that reads one mail has no more to do in a larger mailbox.
    if (count > 10 && /emails\[0\]|\] = emails;/.test(source)) continue;
    const { error } = await runScenario({ user, mailbox: emails, program: overMailbox(source) });
    if (error?.code.startsWith("limit-")) {
      console.log(`"${name}" is left out, since it ends in ${error.code} over a mailbox of ${count}.`);
      continue;
    }
    const { all, print, expected } = contenders(source, { emails, matches, context });
    for (const [who, text] of Object.entries(expected)) {
      await all[who]();
      if (letters(print.last) !== letters(text)) throw new Error(`"${name}" does not print what it prints in V8.`);
    }
    times[name] = await race(all);
  }
  context.dispose();
  return times;
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

const SHOWN = ["labelled", "mailbox", "one label", "sval", "QuickJS", "V8"];

const [means, worst] = [{}, {}];
for (const [, plans] of sets) await warmUp(plans);
// The largest size comes last, since V8 goes on allocating for it afterwards.
for (const count of SIZES) {
  for (const [set, plans] of sets.filter(([, , sizes]) => sizes.includes(count))) {
    const times = await measure(plans, count);
    const speeds = mapValues(MEASURES, (peer, ours) => Object.values(times).map((each) => each[peer] / each[ours]));
    means[`${set}, ${count} mails`] = mapValues(speeds, (each) => rounded(geometricMean(each)));
    worst[`${set}, ${count} mails`] = mapValues(speeds, (each) => rounded(Math.min(...each)));
    if (count !== 1000) continue;
    console.log(`Milliseconds over ${count} mails: ${set}`);
    console.table(
      mapValues(times, (each) => mapValues(each, rounded)),
      SHOWN,
    );
  }
}
console.log("Our speed as a multiple of sval's: the geometric mean");
console.table(means);
console.log("Our speed as a multiple of sval's: the worst plan");
console.table(worst);
