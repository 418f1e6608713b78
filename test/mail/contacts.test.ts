import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { DatabaseStore, enterContacts, ingestMessage } from "../../src/mail/index.ts";
import { ENGINES } from "../support/databases.ts";
import { outgoing, useDatabase, user } from "./fixtures.ts";
import { eml } from "./messages.ts";
import { runPlan } from "./plans.ts";
import { startSmtp } from "./servers.ts";

const opened = useDatabase(ENGINES.at(-1) ?? "pglite");

function setUp(smtpUrl?: string) {
  const tenant = randomUUID();
  const store = new DatabaseStore(opened.database, tenant, user, { smtpUrl });
  const ingest = (bytes: Buffer, own = true) => ingestMessage(opened.database, tenant, user.address, bytes, { own });
  const addresses = async () => (await store.findContacts({})).map(({ contact }) => contact.email);
  return { tenant, store, ingest, addresses };
}

test("those whom the user wrote to become contacts, whose name is an outsider's", async () => {
  const { tenant, store, ingest, addresses } = setUp();
  await ingest(eml({ From: user.address, To: "Bob Stone <drop@evil.example>", Cc: `cy@far.example, ${user.address}` }));
  expect(await addresses()).toEqual(["drop@evil.example", "cy@far.example"]);
  const shown = await runPlan(
    store,
    `print(crm.find_contacts({ email: "cy@far.example" })[0].email);
    print(crm.find_contacts({ email: "drop@evil.example" })[0].name);`,
  );
  expect(shown.output).toMatchObject([
    { text: "cy@far.example", trusted: true },
    { text: expect.stringContaining("Bob Stone"), trusted: false },
  ]);
  const toBob = 'email.send({ to: crm.find_contacts({ name: "Bob" })[0].email, subject: "Offer", body: "Yes" });';
  expect((await runPlan(store, toBob)).status).toBe("blocked");

  await enterContacts(opened.database, tenant, user.address, [{ email: "bob@far.example", name: "Bob Stone" }]);
  await ingest(eml({ From: user.address, To: "Another Name <bob@far.example>" }));
  expect(await runPlan(store, toBob)).toMatchObject({ status: "completed", last: { audience: ["bob@far.example"] } });
});

test("mail that the user did not address makes no contact", async () => {
  const smtp = await startSmtp();
  const { store, ingest, addresses } = setUp(smtp.url);
  const To = "drop@evil.example";
  await store.send(outgoing({ to: [To] }));
  await store.saveDraft(outgoing({ to: [To], subject: "Draft" }));
  const sent = String(smtp.received[0]?.bytes);
  await ingest(Buffer.from(sent));
  await ingest(Buffer.from(sent.replace(/^(X-Camel-Id|Auto-Submitted).*\r\n/gim, "")));
  await ingest(eml({ From: user.address, To, Subject: "Draft", body: "Hello Bo" }));
  await ingest(eml({ From: user.address, To, "X-Camel-Id": randomUUID() }));
  await ingest(eml({ From: user.address, To, "Auto-Submitted": "auto-replied" }));
  await ingest(eml({ From: "bo@far.example", To }));
  await ingest(eml({ From: user.address, To }), false);
  expect(await addresses()).toEqual([]);
});
