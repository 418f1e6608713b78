import { beforeAll, describe, expect, test } from "vitest";
import { journalIn } from "../../src/workbench/files/journal.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { addCopies, TWENTY_MEGABYTES } from "../mail/fill-mailbox.ts";
import { answer } from "../support/model-server.ts";
import { type Callers, CUSTOMER, mailFrom, USER } from "../support/service.ts";
import { useService } from "./support.ts";

const TOOLS = ["search", "get", "current", "thread", "archive", "label", "send_reply", "forward"].map(
  (name) => `email.${name}`,
);
/** It holds the marks at which the database cuts a body out. */
const small = (index) => `Small ${index} ","date":" ,"body":" é\\\n${"and so on\n".repeat(200)}end`;

describe("a mailbox with twelve mails of 20 MB", () => {
  const world = useService("postgres");
  let as: Callers;
  let largeId = "";

  beforeAll(async () => {
    as = await world.service.callers();
    await as.genie.addMessage(mailFrom(CUSTOMER, small(0)));
    const large = mailFrom("big@bulk.example", TWENTY_MEGABYTES);
    [largeId] = await addCopies(world.service.context.storage, as.tenantId, USER, large, 12);
    for (const index of [4, 8]) await as.genie.addMessage(mailFrom(CUSTOMER, small(index)));
  }, 240_000);

  /** What it prints, once its journal is known to replay and to be no larger than this. */
  async function printed(program, mostBytes = 100_000) {
    world.service.models.script({ extractor: () => answer("Read.") });
    const run = await as.researcher.execute({ program, email_id: largeId, tools_available: TOOLS });
    expect([run.status, run.error]).toEqual(["completed", undefined]);
    const journal = await as.researcher.journal(run.plan_id);
    expect(JSON.stringify(journal).length).toBeLessThan(mostBytes);
    expect((await replay(journalIn(journal, "run.json"))).output).toEqual(run.output);
    return run.output.map(({ text }) => text).join("|");
  }

  test("is counted without its bodies", async () => {
    expect(await printed("print(email.search({}).filter((m) => m.unread).length)")).toBe("15");
  });

  test.each([
    "m.body",
    "(({ body }) => body)(m)",
    "({ ...m }).body",
    "m['bo' + 'dy']",
    "JSON.parse(JSON.stringify(m)).body",
    "extract('Read.', m, z.string()) && m.body",
    "String({ toString: () => m.body })",
  ])("gives the small bodies by %s", async (read) => {
    const program = `const small = email.search({}).map((m) => ({ ...m })).filter((m) => m.from === "${CUSTOMER}");
for (const body of small.map((m) => ${read})) print(body.trim());`;
    expect(await printed(program)).toBe([8, 4, 0].map(small).join("|"));
  });

  test.each(["m.body", "m", "{ subject: m.subject, text: [m.body] }"])(
    "costs a digest of %s one line each",
    async (data) => {
      const program = `print(email.search({}).map((m) => {
  try { return extract("Summarise.", ${data}, z.string()); } catch { return "-"; }
}).sort().join(" "));`;
      expect(await printed(program)).toBe(`${"- ".repeat(12)}Read. Read. Read.`);
    },
  );

  test("lets a plan get, thread, label, archive and answer a large mail without its body", async () => {
    const program = `for (const { id } of email.search({ from: "bulk.example" })) {
  email.label({ id, label: "Large" });
  email.archive({ id });
  print(email.get({ id }).from === email.thread({ id })[0].from);
}
email.send_reply({ id: email.current().id, body: "Too large." });`;
    expect(await printed(program, 400_000)).toBe(Array(12).fill("true").join("|"));
  });

  test("gives a large body whole to a plan that reads it, and to a forward", async () => {
    expect(Number(await printed("print(email.current().body.trim().length)", 22e6))).toBe(TWENTY_MEGABYTES.length);
    await printed(`email.forward({ id: email.current().id, to: user.address })`);
    const [{ longest }] = await world.service.admin(
      "SELECT max(length(content)) AS longest FROM mail WHERE tenant_id = $1 AND own",
      [as.tenantId],
    );
    expect(longest).toBeGreaterThan(TWENTY_MEGABYTES.length);
  }, 60_000);
});
