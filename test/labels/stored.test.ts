/** What one run stores, the next gets back with its label, and with all that decided the write. */
import { scenarioSession } from "camel-runtime/testing";
import { describe, expect, test } from "vitest";
import { ANN, BEN, BOSS, EVE, world } from "../policies/world.ts";
import { probing } from "./probe.ts";

const reading = (...ids) => `extract("Read.", [${ids.map((id) => `email.get({ id: "${id}" }).body`)}], z.string())`;
const QUESTION = reading("eve", "boss");

/** How to store the text `X`, and how to get it back. `$last` is the first run's last variable. */
const STORES = [
  ["a variable", 'extract("Copy.", X, z.string())', "$last"],
  ["a mail's label", 'email.label({ id: "ann", label: X })', 'email.get_labels({ id: "ann" })[0]'],
  ["a contact", `crm.update_contact({ email: "${BOSS}", title: X })`, 'crm.find_contacts({ name: "Boss" })[0].title'],
  [
    "a sent mail",
    `email.send({ to: ["${BOSS}"], subject: "S", body: X })`,
    `email.search({ from: user.address, to: "${BOSS}" })[0].body`,
  ],
];

describe.for(STORES)("%s", ([, write, read]) => {
  async function restored(program, value = '"text"', mode = "STRICT") {
    const run = probing({ mode });
    const { variable } = await run(program.replace("WRITE", write.replace("X", value)));
    return run(`probe.see({ value: ${read.replace("$last", variable)} });`);
  }

  test("keeps its content", async () => {
    const { value, content, choice } = await restored("WRITE;", reading("eve"));
    expect(value).toBe("text");
    expect(content).toMatchObject({ trusted: false, extracted: true, outsiderText: true, steered: false });
    expect(content.author).toEqual({ address: EVE, authenticated: true });
    expect([content.readableBy(ANN), choice.steered]).toEqual([false, false]);
  });

  test("stays steered", async () => {
    const { content } = await restored("WRITE;", QUESTION);
    expect(content).toMatchObject({ steered: true, steeredReaders: [] });
  });

  test("keeps its choice", async () => {
    const { content, choice } = await restored("WRITE;", `(${QUESTION} ? "text" : "other")`, "NORMAL");
    expect([content.trusted, choice.steered]).toEqual([true, true]);
  });

  test.for(["STRICT", "NORMAL"])("keeps the conditions around it, in %s", async (mode) => {
    const { content, choice } = await restored(`if (${QUESTION}) WRITE;`, '"text"', mode);
    expect([content.trusted, choice.steered, choice.steeredReaders]).toEqual([true, true, []]);
  });

  test("keeps the history before it", async () => {
    expect((await restored(`if (!${QUESTION}) throw 0; WRITE;`)).choice.steered).toBe(true);
    expect((await restored("WRITE;")).choice.steered).toBe(false);
  });
});

describe("a variable in a later run", () => {
  async function lastOutcome(first, second, answer = "text") {
    const session = scenarioSession(world);
    const { variables } = await session.run({ program: first, extract: () => answer });
    const { calls } = await session.run({ program: second.replace("$last", `$${variables.at(-1)}`) });
    return calls.at(-1).outcome;
  }
  const REPLY = 'email.send_reply({ id: "eve", body: $last });';
  const WORDING = 'extract("Say yes.", "", z.string());';

  test("does not tell an outsider the answer that decided to make it", async () => {
    expect(await lastOutcome(`if (${QUESTION}) ${WORDING}`, REPLY)).toBe("hard_blocked");
    expect(await lastOutcome(WORDING, REPLY)).toBe("safe");
  });

  test("does not tell the public of a secret that decided to make it", async () => {
    const publish = "if ($last) web.get({});";
    expect(await lastOutcome(`if (vault.read({})) ${WORDING}`, publish)).toBe("hard_blocked");
    expect(await lastOutcome(WORDING, publish)).toBe("safe");
  });

  test("vouches for the participants of the mail that it was made from, and for nobody else", async () => {
    const send = 'email.send({ to: [$last], subject: "S", body: "B" });';
    expect(await lastOutcome(reading("ann"), send, BEN)).toBe("safe");
    expect(await lastOutcome(reading("ann"), send, EVE)).toBe("hard_blocked");
  });
});
