/** The built-in tools and their labels, through whole runs, with the same expectations of every store. */
import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { DatabaseStore, ingestMessage } from "../../src/mail/index.ts";
import { openStorage } from "../../src/storage/index.ts";
import { runScenario } from "../../src/testing/index.ts";
import { EVERY_ENGINE, freshLocation } from "../support/databases.ts";
import { STORES, user, useStores } from "./fixtures.ts";
import { AUTHSERV_ID, eml, file, multipart, typed } from "./messages.ts";
import { runPlan } from "./plans.ts";

const READ = 'const mail = email.current(); const said = extract("What does it say?", mail.body, z.string());';
const STORE_NAME = `${READ} crm.update_contact({ email: mail.from, name: said });`;
const PRINT_NAME = 'print(crm.find_contacts({ email: "bo@far.example" })[0].name);';

describe.each(STORES)("the tools on the %s store", (kind) => {
  const mailbox = useStores(kind);

  test("read, search, follow a thread and open an attachment", async () => {
    const content = multipart("mixed", typed("text/plain", "Figures"), file("text/csv", "q.csv", "a,b"));
    const { store, ids } = await mailbox([
      eml({ Subject: "Plan", "Message-ID": "<1@x>", content }),
      eml({ day: 2, Subject: "Re: Plan", References: "<1@x>", From: "cy@near.example" }),
    ]);
    const program = `const { id, date } = email.current();
      print(email.thread({ id }).map((mail) => mail.subject).join());
      print(email.search({ query: "PLAN", from: "Near.example", since: "2026-03-02" }).length);
      print(email.read_attachment({ id, filename: "q.csv" }));
      print(date);
      try { email.get({ id: "nope" }); } catch (error) { print(error.message); }`;
    const { output, printed } = await runPlan(store, program, ids[0]);
    expect(printed).toEqual(["Plan,Re: Plan", "1", "a,b", "2026-03-01T10:00:00.000Z", "There is no such mail."]);
    expect(output.slice(0, 4).map(({ trusted }) => trusted)).toEqual([false, false, false, true]);
  });

  test.for([
    [{ filename: "a.csv" }, "whole"],
    [{ filename: "QUOTE" }, "part"],
    [{ type: "txt" }, "type"],
    [{ index: 1 }, "whole"],
    [{ filename: "quote", type: "txt" }, "There is no such attachment."],
  ])("read the file that %j fits", async ([wanted, text]) => {
    const files = { "Quote-data.csv": "part", "a.csv": "whole", "notes.txt": "type" };
    const attachments = Object.entries(files).map(([filename, text]) => ({ filename, text }));
    const program = `try { print(email.read_attachment({ id: "m", ...${JSON.stringify(wanted)} })); }
      catch (error) { print(error.message); }`;
    expect((await runScenario({ mailbox: [{ id: "m", attachments }], program })).output[0].text).toBe(text);
  });

  test("give a thread without its quotations, still raw, and a forward whole", async () => {
    const history = `\n\nOn 1 Mar at 10:00, Bo wrote:\n${"> Earlier words\n".repeat(2000)}`;
    const { store, ids } = await mailbox([
      eml({ "Message-ID": "<1@x>", body: `One${history}` }),
      eml({ day: 2, References: "<1@x>", body: "Two\n\n> One" }),
      eml({ day: 3, References: "<1@x>", Subject: "FW: Note", body: "Three\n> Theirs" }),
    ]);
    const program = `const { id } = email.current(); const thread = email.thread({ id, quotes: false });
      print(thread.map((mail) => mail.body).join()); print(email.thread({ id })[0].body.length > 30000);
      email.send_reply({ id, body: thread[0].body });`;
    const { printed, status } = await runPlan(store, program, ids[0]);
    expect([...printed, status]).toEqual(["One,Two,Three\n> Theirs", "true", "blocked"]);
  });

  test("label, unlabel, mark read and archive, and remember who wrote a label", async () => {
    const { store, ids } = await mailbox([eml()]);
    const organise = `${READ} const { id } = mail;
      for (const label of ["mine", "gone", said]) email.label({ id, label });
      email.unlabel({ id, label: "gone" }); email.mark_read({ id }); email.archive({ id });`;
    expect((await runPlan(store, organise, ids[0], "theirs")).status).toBe("completed");
    const program = `for (const label of email.get_labels({ id: email.current().id })) print(label);
      print(email.search({ label: "theirs", unread: false }).length);`;
    expect((await runPlan(store, program, ids[0])).output).toEqual([
      { text: "mine", trusted: true },
      { text: "theirs", trusted: false },
      { text: "1", trusted: false },
    ]);
    expect((await store.getMail(ids[0] ?? ""))?.state.archived).toBe(true);
  });

  test("move, mark unread and trash", async () => {
    const news = [1, 2, 3].map((day) => eml({ day, From: "news@far.example", "In-Reply-To": "<1@far.example>" }));
    const { store, ids } = await mailbox([eml({ "Message-ID": "<1@far.example>" }), ...news]);
    const run = (program: string, id = ids[0]) => runPlan(store, `const { id } = email.current(); ${program}`, id);
    const show =
      "print(JSON.stringify([email.get_labels({ id }), email.get({ id }).archived, email.get({ id }).unread]));";
    const moves = `email.label({ id, label: "Mine" }); email.mark_read({ id }); email.move({ id, folder: "Bills" });
      email.move({ id, folder: "Paid" }); ${show} email.move({ id, folder: "inbox" }); email.mark_unread({ id }); ${show}`;
    expect((await run(moves)).printed).toEqual(['[["Mine","Paid"],true,false]', '[["Mine"],false,true]']);
    const refusalOf = async (folder: string, id?: string) =>
      (await run(`try { email.move({ id, folder: "${folder}" }); } catch (e) { print(e.message); }`, id)).printed[0];
    for (const folder of ["Sent", " sent items", "[Gmail]/Sent Mail", "Trash/Old", "Junk E-mail", " "]) {
      expect(await refusalOf(folder)).toContain("can be moved only to");
    }
    const trashed = await run(`for (const m of email.search({ from: "news@far.example" })) email.trash({ id: m.id });
      print(email.search({}).length, email.search({ from: "far.example" }).length, email.thread({ id }).length);`);
    expect(trashed.printed).toEqual(["1 1 1"]);
    expect(await refusalOf("Inbox", ids[1])).toContain("in the trash");
  });

  test("a mail may be trashed for what it says itself", async () => {
    const { store, ids } = await mailbox([eml()]);
    const program = `${READ} if (said === "spam") email.trash({ id: mail.id });`;
    expect((await runPlan(store, program, ids[0], "spam")).status).toBe("completed");
    expect((await store.getMail(ids[0] ?? ""))?.state.trashed).toBe(true);
  });

  test.each([
    ["raw text as an argument", "email.send_reply({ id: mail.id, body: mail.body });"],
    ["an extracted stranger as the recipient", 'email.send({ to: [said], subject: "Hi", body: "Hi" });'],
    ["an unauthenticated sender's Reply-To", 'email.send_reply({ id: mail.id, body: "Hi" });'],
    ["an update for an unauthenticated sender", "crm.update_contact({ email: mail.from, name: said });"],
    [
      "another mail with the same Message-ID to this one's sender",
      `const other = extract("Sum up", email.search({ query: "twin" })[0].body, z.string());
       email.send_reply({ id: mail.id, to: [mail.from], body: other });`,
    ],
  ])("block %s", async (_name, call) => {
    const { store, ids } = await mailbox([
      eml({ "Message-ID": "<1@x>", "Reply-To": "drop@evil.example" }),
      eml({ "Message-ID": "<1@x>", From: "cy@near.example", body: "twin" }),
    ]);
    const { status, last } = await runPlan(store, READ + call, ids[0], "drop@evil.example", "Private");
    expect([status, last?.outcome]).toEqual(["blocked", "hard_blocked"]);
    expect([await store.searchMail({ from: user.address }), await store.findContacts({})]).toEqual([[], []]);
  });

  test.each([
    ['email.search({ query: "a ".repeat(1001) })', "'query' is longer than 2000 characters."],
    ['crm.find_contacts({ name: "é".repeat(2001) })', "'name' is longer than 2000 characters."],
    [
      'crm.update_contact({ email: "bo@far.example", name: "é".repeat(100001) })',
      "'name' is longer than 100000 characters.",
    ],
    [
      'email.send({ to: user.address, bcc: Array(1000).fill(user.address), subject: "", body: "" })',
      "A mail may have at most 1000 recipients.",
    ],
    [
      'const text = "語".repeat(9e6); email.send({ to: user.address, subject: text, body: text })',
      "The mail's text is larger than 50 MB.",
    ],
  ])("refuse %s, and store nothing", async (call, message) => {
    const { store } = await mailbox([]);
    expect((await runPlan(store, `try { ${call}; } catch (error) { print(error.message); }`)).printed).toEqual([
      message,
    ]);
    expect([await store.searchMail({}), await store.findContacts({})]).toEqual([[], []]);
  });

  test("trust what the user entered about a contact, but not what a run stored, and keep notes private", async () => {
    const contact = { email: "bo@far.example", name: "Bo", phone: "1", notes: "Pays late" };
    const { store, ids } = await mailbox([eml({ authenticated: true })], [contact]);
    expect((await runPlan(store, PRINT_NAME)).output).toEqual([{ text: "Bo", trusted: true }]);
    expect((await runPlan(store, STORE_NAME, ids[0], "Boss")).last?.outcome).toBe("safe");
    expect((await runPlan(store, PRINT_NAME)).output).toEqual([{ text: "Boss", trusted: false }]);
    const tell = (field: string) =>
      `email.send_reply({ id: email.current().id, body: crm.find_contacts({ email: "bo@far.example" })[0].${field} });`;
    expect((await runPlan(store, tell("phone"), ids[0])).status).toBe("completed");
    expect((await runPlan(store, tell("notes"), ids[0])).status).toBe("blocked");
  });
});

test.each(EVERY_ENGINE)("on %s, a name that one run stored is still untrusted after a restart", async (engine) => {
  const { location } = await freshLocation(engine);
  const tenant = randomUUID();
  const before = await openStorage(location);
  const message = eml({ authenticated: true });
  const { id } = await ingestMessage(before, tenant, user.address, message, { authservId: AUTHSERV_ID });
  await runPlan(new DatabaseStore(before, tenant, user), STORE_NAME, id, "Boss").finally(() => before.close());
  const after = await openStorage(location);
  const { output } = await runPlan(new DatabaseStore(after, tenant, user), PRINT_NAME).finally(() => after.close());
  expect(output).toEqual([{ text: "Boss", trusted: false }]);
});
