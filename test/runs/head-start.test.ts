/** The planner here writes a line at a time, and notes how many extractions had been asked for when it finished. */
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { atMostOnce } from "../../policies/index.ts";
import { createPlanner, createRuntime, NO_TOKENS } from "../../src/index.ts";
import { ANN, ME, mail } from "../policies/world.ts";
import { planned, scripted } from "./harness.ts";

const mailbox = ["a", "b", "c"].map((body) => mail(body, ANN, { body }));
const READ = `extract("Read.", m.body, z.string())`;

async function streamed(replies, { ending = "finished", request = {}, scenario = {} } = {}) {
  const asked = [];
  const askedEarly = [];
  const left = [...replies];
  async function complete(_request, _signal, onText) {
    let text = "";
    for (const line of ["```js", ...left.shift(), "```"]) {
      text += `${line}\n`;
      onText?.(text);
      await sleep(40);
    }
    askedEarly.push(asked.length);
    return { text, ending, usage: NO_TOKENS };
  }
  const extract = ({ data }) => asked.push(data) && `(${data})`;
  const run = planned(createPlanner({ complete }), { mailbox, extract, ...scenario }, request);
  return { result: await run.go(), run, asked, askedEarly };
}

const visible = ({ status, calls, output, error }) => ({ status, calls, output, error });
const atOnce = (lines, request = {}) =>
  planned(scripted(lines.join("\n")), { mailbox, extract: ({ data }) => `(${data})` }, request).go();

test("extractions start while the plan is being written, and each call is made and audited once", async () => {
  const lines = [
    "const mails = email.search({});",
    "const notes = mails.map((m) =>",
    `  ${READ});`,
    `email.label({ id: mails[0].id, label: "Seen" });`,
    "print(notes);",
  ];
  const { result, run, asked, askedEarly } = await streamed([lines]);
  expect([askedEarly, asked.toSorted()]).toEqual([[3], ["a", "b", "c"]]);
  expect(visible(result)).toEqual(visible(await atOnce(lines)));
  expect(run.rows().map(({ tool }) => tool)).toEqual(["email.search", "email.label"]);
  expect(visible(await run.go())).toEqual(visible(result));
});

test("a plan that is cut off has written and printed nothing, and its reads are audited", async () => {
  const lines = [
    `const m = email.get({ id: "a" });`,
    `print(${READ});`,
    `email.archive({ id: "a" });`,
    `print(${READ});`,
  ];
  const { result, run, asked } = await streamed([lines], { ending: "cut-off" });
  expect(result).toMatchObject({ status: "failed", error: { code: "model-cut-off" }, calls: [], output: [] });
  expect([asked, run.rows().map(({ tool }) => tool)]).toEqual([["a"], ["email.get"]]);
});

test("a corrected plan takes no answer to another request, nor a read from before its own write", async () => {
  const opening = [`email.get({ id: "b" });`, `const m = email.get({ id: "a" });`, `print(m.unread, ${READ});`];
  const corrected = [
    `email.mark_read({ id: "a" });`,
    opening[1],
    `print(m.unread, extract("Other.", "x", z.string()));`,
  ];
  const { result, askedEarly } = await streamed([[...opening, "nonsense(;"], corrected]);
  expect(askedEarly).toEqual([1, 1]);
  expect(result.output.map(({ text }) => text)).toEqual(["false (x)"]);
});

test.each([
  ["a tool that is not offered", { toolsAvailable: ["email.search"] }],
  ["a concurrency of one", { concurrency: 1 }],
])("nothing starts early with %s", async (_name, request) => {
  const lines = [`const m = email.get({ id: "a" });`, `print(${READ});`];
  const { result, askedEarly } = await streamed([lines], { request });
  expect(askedEarly).toEqual([0]);
  expect(visible(result)).toEqual(visible(await atOnce(lines, request)));
});

test("what an abandoned opening read is no part of the run's history", async () => {
  const opening = [`const all = email.search({});`, `if (extract("Any?", all, z.string())) print(1);`, "nonsense(;"];
  const corrected = [`email.archive({ id: "a" });`];
  const { result, askedEarly } = await streamed([opening, corrected]);
  expect(askedEarly).toEqual([1, 1]);
  expect(result.calls).toMatchObject([{ tool: "email.archive", outcome: "safe" }]);
});

test.each([
  ["an opening", ["a", "b"].map((id) => `print(extract("Read.", email.get({ id: "${id}" }).body, z.string()));`)],
  ["a map", [`["a", "b"].map((id) => extract("Read.", email.get({ id }).body, z.string()));`]],
])("a scout in %s makes no read that a rule about earlier calls forbids", async (_name, lines) => {
  const { result, run, asked } = await streamed([lines], { scenario: { policy: atMostOnce("email.get") } });
  expect([result.status, asked]).toEqual(["blocked", ["a"]]);
  expect(run.rows().map(({ outcome }) => outcome)).toEqual(["safe", "hard_blocked"]);
});

test("an earlier turn's value that only an abandoned opening named vouches for no link", async () => {
  const LINK = "https://files.example/q3";
  const asking = `extract("Read.", email.search({}), z.string())`;
  const replies = [`const link = "${LINK}";`, `print(link, ${asking});\nnonsense(;`, `print(${asking});`];
  const reply = (text) => ({ text, ending: "finished", usage: NO_TOKENS });
  async function complete(_request, _signal, onText) {
    const source = replies.shift();
    onText?.(`\`\`\`js\n${source.split("\n")[0]}\n`);
    await sleep(40);
    return reply(`\`\`\`js\n${source}\n\`\`\``);
  }
  const extractor = { complete: async () => reply(JSON.stringify({ have_enough_information: true, value: LINK })) };
  const turns = createRuntime({ user: ME, mailbox, models: { planner: { complete }, extractor } }).conversation();
  await turns.run("Note the link.");
  const { output } = await turns.run("Sum up.");
  expect(output.map(({ text }) => text)).toEqual(["https[:]//files[.]example/q3"]);
});
