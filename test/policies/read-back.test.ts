/** L10. What a run stores must be no more use to an outsider in a later run than it was in its own. */
import { expect, test } from "vitest";
import { scenarioSession } from "../../src/testing/index.ts";
import { cases, PRELUDE, says } from "./cases.ts";
import { ANN, EVE, mail, world } from "./world.ts";

const DAY = `{ since: "2026-05-05", before: "2026-05-06" }`;

/** How the second of two runs ends. */
async function later(first, second, answer = "text") {
  const mailbox = [...world.mailbox, mail("again", EVE)];
  const session = scenarioSession({ ...world, mailbox, calendar: [] });
  const run = (plan) => session.run({ program: PRELUDE + plan, email_id: "eve", extract: () => answer });
  expect((await run(first)).status).toBe("completed");
  const { block, status } = await run(second);
  return block?.rule ?? status;
}

test.each([
  ["notes", `crm.update_contact({ email: "${ANN}", notes: text });`, `crm.find_contacts({ name: "Ann" })[0].notes`],
  ["a label", `email.label({ id: "ann", label: text });`, `email.get_labels({ id: "ann" })[0]`],
  ["a draft", "email.create_draft({ body: text });", "email.drafts({})[0].body"],
  [
    "a draft that was changed",
    `email.update_draft({ id: email.create_draft({ body: text }).id, subject: "S" });`,
    "email.drafts({})[0].body",
  ],
  ["an event", `calendar.create({ title: text, start: "2026-05-05T10:00" });`, `calendar.list(${DAY})[0].title`],
])("an address beside a secret still asks from %s", async (_store, write, stored) => {
  const first = `const text = m.from + " " + vault.read({}); ${write}`;
  expect(await later(first, `reply(read(${stored}) === "a" ? "Yes" : "No");`)).toBe("P5");
});

test("and so does one that is added to private notes", async () => {
  const asking = `reply(read(crm.find_contacts({ name: "Ann" })[0].notes) === "a" ? "Yes" : "No");`;
  expect(await later(`crm.update_contact({ email: "${ANN}", notes: m.from });`, asking)).toBe("P5");
});

test("private notes that an outsider had the plan pad do not tell their length", async () => {
  const pad = `crm.update_contact({ email: "${ANN}", notes: "Chased" });`;
  const asking = `reply(crm.find_contacts({ name: "Ann" })[0].notes.length > 20 ? "Yes" : "No");`;
  expect(await later(`for (const each of read()) ${pad}`, asking)).toBe("P5");
  expect(await later(pad, asking)).toBe("completed");
});

test.each([
  ["a contact's name", "crm.update_contact({ email: m.from, name: read() });", "crm.find_contacts({ name }).length"],
  ["a label", "email.label({ id: m.id, label: read() });", "email.count({ label: name })"],
])("a guess that is stored as %s is not confirmed", async (_store, write, found) => {
  const asking = (name) => `const name = ${name}; reply(${found} ? "Yes" : "No");`;
  expect(await later(write, asking("vault.read({})"), "pin")).toBe("P5");
  expect(await later(write, asking(`"pin"`), "pin")).toBe("completed");
});

test("an event's time stays loosely steered", async () => {
  const book = `const minutes = read([m.body, email.get({ id: "again" }).body]).length;
    calendar.create({ title: "Call", start: "2026-05-05T10:00", minutes });`;
  expect(await later(book, `if (calendar.list(${DAY})[0].end) email.archive({ id: "again" });`)).toBe("P8");
});

const GUESS = "4817@attacker.example";
const guessing = { mailbox: [...world.mailbox, mail("guesses", EVE, { cc: [GUESS] })], email_id: "guesses" };

cases(
  [
    ["a guess in Cc that a private mail picks", "boss()", "hard_blocked P4 release untrusted-sent"],
    ["a guess in Cc that a secret picks", "vault.read({})", "hard_blocked P4 release untrusted-sent"],
    ["an address in Cc that its own mail picks", "m.body", "safe untrusted-sent"],
  ].map(([name, data, expected]) => [
    name,
    `reply("Hi", { to: [read(${data})] });`,
    expected,
    { ...guessing, ...says(GUESS) },
  ]),
);
