/** Past a few hundred decisions a choice keeps no node for each. It must say the same, and excuse nothing more. */
import { expect, test } from "vitest";
import { History } from "../../interpreter/labels/history.ts";
import { steer } from "../../interpreter/labels/mixing.ts";
import { join, PLAN, standInFor } from "../../interpreter/labels/sources.ts";
import { beyond, recordsIn, sourcesIn } from "../../interpreter/labels/walk.ts";
import { runScenario } from "../../src/testing/index.ts";
import { fact, text } from "./fixtures.ts";

const mailbox = Array.from({ length: 600 }, (_, index) => ({
  id: `mail-${index}`,
  from: `sender${index % 50}@far.example`,
  subject: `Number ${index}`,
  body: "Hello.",
  date: new Date(Date.UTC(2026, 0, 1) - index * 1000).toISOString(),
}));

const run = (program, rest = {}) =>
  runScenario({
    user: { address: "me@corp.example" },
    mailbox,
    program: `const mails = email.search({}); ${program}`,
    ...rest,
  });

const perSender = (test) => `
  const senders = mails.slice(0, 50).map((mail) => mail.from);
  print(senders.map((sender) => mails.filter((mail) => ${test}).length).join());`;
const SAME_SENDER = "mail.from === sender || mail.cc.includes(sender)";
const limits = { valueBytes: 8_000_000 };

test("a mailbox can be filtered again and again, since a long filter's tests leave no labels behind", async () => {
  const { status, output } = await run(perSender(SAME_SENDER), { limits });
  expect([status, output[0].text]).toEqual(["completed", Array(50).fill(12).join()]);
});

test.each([
  ["writes", "kept = same"],
  ["prints", "print(same)"],
  ["does both", "kept = same; print(same)"],
])("a test that %s pays for its labels", async (_name, effect) => {
  const program = `let kept; const keep = (same) => { ${effect}; return same; }; ${perSender(`keep(${SAME_SENDER})`)}`;
  expect((await run(program, { limits })).error.code).toBe("limit-memory");
});

test("a test that settles a promise pays for its labels", async () => {
  const program = `new Promise((settle) => {
    const keep = (same) => { settle(same); return same; }; ${perSender(`keep(${SAME_SENDER})`)} });`;
  expect((await run(program, { limits })).error.code).toBe("limit-memory");
});

test.each([10, 500])("a question in test number %i of a filter steers what it keeps", async (index) => {
  const sending = (question) =>
    run(
      `const kept = mails.filter((mail, index) => (index === ${index} ? ${question} : mail.date > "2020"));
       email.send({ to: ["out@else.example"], subject: "Count", body: kept.length > 0 ? "Some" : "None" });`,
      { mode: "NORMAL" },
    );
  expect((await sending("true")).status).toBe("completed");
  expect((await sending('secret("pin").includes(mail.subject)')).status).toBe("blocked");
});

test("a stand-in says what the join would, and vouches for nothing in the history", () => {
  const [a, b, other] = [text("a", ["x", "y"]), fact(["y", "z"]), text("other", ["q"])];
  const standIn = standInFor(a, b, join(join(a, b), other));
  expect([standIn.flags, standIn.summary]).toEqual([join(a, b).flags, join(a, b).summary]);
  expect(sourcesIn(standIn)).toEqual(expect.arrayContaining([a, b]));
  expect(recordsIn(standIn)).toEqual([]);
  expect(beyond(other, standIn)).toBe(other);
  expect(beyond(standIn, a)).toBe(standIn);
  expect(beyond(standIn, standIn)).toBe(PLAN);
});

test("the history grows with the texts that ask, and not with their answers", () => {
  const texts = Array.from({ length: 40 }, (_, index) => text(`m${index}`, [`reader${index}`]));
  const history = new History();
  for (const one of texts) for (const other of texts) history.add(steer(join(one, other)));
  const late = text("late", ["z"]);
  history.add(steer(join(late, texts[0])));
  const answers = sourcesIn(history.sources).filter(({ origin }) => origin.kind === "steered");
  expect(answers.length).toBeLessThan(400);
  // The audit log finds who steered a call by looking under the answers.
  expect(sourcesIn(answers[0])).toEqual(expect.arrayContaining([...texts, late]));
});
