import { describe, expect, test } from "vitest";
import type { MailStore } from "../../src/packs/index.ts";
import type { MailFilter } from "../../src/packs/mail/store.ts";
import { ToolError } from "../../src/tools/tool.ts";
import { label, outgoing, STORES, user, useStores } from "./fixtures.ts";
import { eml, file, multipart, typed } from "./messages.ts";

const subjects = async (store: MailStore, filter: MailFilter) =>
  (await store.searchMail(filter)).map(({ email }) => email.subject);

describe.each(STORES)("the %s store", (kind) => {
  const mailbox = useStores(kind);

  test("returns a mail whole, and nothing for an id that it does not have", async () => {
    const From = "Bo <Bo@Far.example>";
    const { store, ids } = await mailbox([eml({ From, Cc: "cy@far.example", authenticated: true })]);
    const [id = ""] = ids;
    expect(await store.getMail(id)).toEqual({
      email: {
        automatic: false,
        ...{ id, thread_id: id, from: "bo@far.example", from_name: "Bo", to: [user.address], cc: ["cy@far.example"] },
        ...{ subject: "Note", body: "Hello", date: "2026-03-01T10:00:00.000Z", unread: true, authenticated: true },
        attachments: [],
      },
      state: { unread: true, archived: false, labels: [] },
      own: false,
    });
    for (const unknown of ["", "\0", "1 OR 1=1", id.toUpperCase(), crypto.randomUUID()]) {
      expect(await store.getMail(unknown)).toBeUndefined();
      expect(await store.getThread(unknown)).toEqual([]);
      await expect(store.updateMail(unknown, (state) => state)).rejects.toThrow(ToolError);
      await expect(store.readAttachment(unknown, 0)).rejects.toThrow(ToolError);
    }
  });

  test("matches whole words whatever their case and accents, and any part of Chinese, Japanese and Korean", async () => {
    const { store } = await mailbox([
      eml({ day: 1, Subject: "Résumé", body: "Zoë lives in Hauptstraße 5, Łódź. Invoice INV-204." }),
      eml({ day: 2, Subject: "tokyo", body: "明日は東京都で会議です。ﾊﾟﾝ" }),
      eml({ day: 3, Subject: "kyoto", body: "東京と京都 서울에서 invoices ПРИВЕТ 🎉" }),
    ]);
    const found = {
      "resume ZOE": ["Résumé"],
      "hauptstrasse lodz": ["Résumé"],
      invoice: ["kyoto", "Résumé"],
      "inv-204": ["Résumé"],
      voice: [],
      "resume tokyo": [],
      東京: ["kyoto", "tokyo"],
      東京都: ["tokyo"],
      議: ["tokyo"],
      パン: ["tokyo"],
      "서울 привет": ["kyoto"],
      "🎉": ["kyoto"],
      "%": [],
      "\0\ud800": [],
      " ": ["kyoto", "tokyo", "Résumé"],
    };
    for (const [query, expected] of Object.entries(found)) {
      expect(await subjects(store, { query }), query).toEqual(expected);
    }
  });

  test("answers the operators that people type, and counts as it finds", async () => {
    const attached = multipart("mixed", typed("text/plain", "Terms: 30 net"), file("text/csv", "Price_lists.csv", "1"));
    const { store, ids } = await mailbox([
      eml({
        day: 1,
        Subject: "a bill",
        From: "Zoë Williams <zw@far.example>",
        body: "Invoices are net, 30 days. مَرْحَباً",
      }),
      eml({ day: 2, Subject: "b", To: "Cy Twombly <c@near.example>", body: "Refunded the invoice. Your bill, 東京" }),
      eml({ day: 3, Subject: "c", From: '"zw@far.example 山田" <william@evil.example>', content: attached }),
      eml({ day: 4, Subject: "d (draft) - final", Precedence: "bulk", body: "Supplies, net 300" }),
    ]);
    await store.updateMail(ids[1] ?? "", () => ({ unread: false, archived: true, labels: [{ name: "To do" }] }));
    await store.updateMail(ids[2] ?? "", (state) => ({ ...state, labels: [{ name: '"archived":true' }] }));
    const queries = {
      ...{ invoicing: "ba", supply: "d", '"invoice"': "b", zoe: "a", "price list": "c", مرحبا: "a" },
      ...{
        "invoice -refund": "a",
        "invoice NOT refund": "a",
        "-invoice": "dc",
        "-東京 bill": "a",
        "bill AND net": "a",
      },
      ...{ "refund OR supply": "db", "net bill OR supply": "da", "{refund terms}": "cb", "-(net OR refund)": "" },
      ...{ '"net 30"': "a", 'net -"net 30"': "dc", '"bill invoices"': "", '"net 30" OR "your bill"': "ba" },
      ...{ "subject:bill": "a", "-subject:bill bill": "b", "filename:csv": "c", "has:attachment": "c" },
      ...{ "from:zw@far.example": "a", "from: evil.example": "c", "-from:far.example": "c", "FROM:william": "c" },
      ...{ 'from:"zoe williams"': "a", "from:山田": "c", "from:(zoe OR william)": "ca", "to:twombly": "b" },
      ...{ "c@near.example": "b", "is:read": "b", "in:inbox": "dca", "is:automatic": "d", "-is:unread OR zoe": "ba" },
      ...{ 'label:"To do"': "b", 'invoice -label:"To do"': "a", "(draft) - final": "d", 'Terms: "net)': "c" },
    };
    const cases: [MailFilter, string][] = [
      ...Object.entries(queries).map(([query, found]): [MailFilter, string] => [{ query }, found]),
      [{ from: "zoe williams" }, "a"],
      [{ from: "Zoë <zw@far.example>" }, "a"],
      [{ to: "cy" }, "b"],
      [{ archived: true }, "b"],
      [{ archived: false, query: "net" }, "dca"],
    ];
    const initials = async (filter: MailFilter) => (await subjects(store, filter)).map(([first]) => first).join("");
    for (const [filter, expected] of cases) {
      expect([await initials(filter), (await store.countMail?.(filter))?.count], JSON.stringify(filter)).toEqual([
        expected,
        expected.length,
      ]);
    }
    expect(await initials({ query: '"net"', offset: 1, limit: 1 })).toBe("c");
  });

  test("finds a word at the end of a very long mail", async () => {
    const body = `${Array.from({ length: 51_000 }, (_, n) => n.toString(36)).join("\n")} needle 東京都`;
    const { store } = await mailbox([eml({ Subject: "long", body }), eml({ Subject: "short" })]);
    expect(await subjects(store, { query: "needle 京都", from: "far.example" })).toEqual(["long"]);
    expect(await subjects(store, { query: "need" })).toEqual([]);
    expect(await subjects(store, { query: "-needles" })).toEqual(["short"]);
    expect(await subjects(store, { query: 'absent OR "needle 東京"' })).toEqual(["long"]);
    expect(await subjects(store, { query: "needle", from: "near.example" })).toEqual([]);
  });

  test("filters by party, label, flag and time, newest first", async () => {
    const { store, ids } = await mailbox([
      eml({ day: 2, Subject: "b", From: "cy@far.example", Cc: "di@near.example" }),
      eml({ day: 1, Subject: "a" }),
      eml({ day: 3, Subject: "c", From: "bo@notfar.example" }),
      eml({ day: 3, Subject: "d", From: "jimbo@far.example" }),
    ]);
    const name = "To do \0\ud800";
    await store.updateMail(ids[0] ?? "", () => ({ unread: false, archived: true, labels: [{ name, written: label }] }));
    const cases: [MailFilter, string][] = [
      [{}, "cdba"],
      [{ from: "bo@far.example" }, "a"],
      [{ from: "far.example" }, "dba"],
      [{ from: "@far.example", offset: 1, limit: 1 }, "b"],
      [{ from: "" }, ""],
      [{ to: "near.example" }, "b"],
      [{ to: "di@near.example", label: name, query: "hello" }, "b"],
      [{ label: "To do" }, ""],
      [{ unread: true }, "cda"],
      [{ unread: false }, "b"],
      [{ since: "2026-03-02T10:00:00.000Z", before: "2026-03-03T10:00:00.000Z" }, "b"],
      [{ since: "-100000-01-01T00:00:00.000Z", before: "+100000-01-01T00:00:00.000Z", limit: 1e15 }, "cdba"],
      [{ limit: 0 }, ""],
      [{ offset: 3 }, "a"],
    ];
    for (const [filter, expected] of cases) {
      expect((await subjects(store, filter)).join(""), JSON.stringify(filter)).toBe(expected);
    }
    expect((await store.getMail(ids[0] ?? ""))?.state.labels).toEqual([{ name, written: label }]);
    await store.updateMail(ids[0] ?? "", (state) => ({ ...state, labels: [] }));
    expect(await subjects(store, { label: name })).toEqual([]);
  });

  test("threads mail that arrives out of order, and keeps two mails with one Message-ID apart", async () => {
    const { store, ids } = await mailbox([
      eml({ day: 3, Subject: "3", "Message-ID": "<3@x>", "In-Reply-To": "<2@x>" }),
      eml({ day: 1, Subject: "1", "Message-ID": "<1@x>" }),
      eml({ day: 2, Subject: "2", "Message-ID": "<2@x>", References: "<1@x>" }),
      eml({ day: 4, Subject: "twin", "Message-ID": "<1@x>", From: "eve@evil.example" }),
      eml({ day: 5, Subject: "other" }),
    ]);
    const thread = await store.getThread((await store.getMail(ids[0] ?? ""))?.email.thread_id ?? "");
    expect(thread.map(({ email }) => [email.subject, email.from, email.to])).toEqual([
      ...["1", "2", "3"].map((subject) => [subject, "bo@far.example", [user.address]]),
      ["twin", "eve@evil.example", [user.address]],
    ]);
  });

  test("keeps a sent mail as the user's own, with its labels, thread and attachments, and no draft", async () => {
    const content = multipart("mixed", typed("text/plain", "See"), file("text/csv", "q.csv", "a,b"));
    const { store, ids } = await mailbox([eml({ content })]);
    const mail = outgoing({
      body: "odd \0 \udc00 text",
      bcc: ["boss@home.example"],
      repliesTo: ids[0],
      forwards: ids[0],
    });
    const { id } = await store.send(mail);
    const again = await store.send(outgoing({ forwards: id }));
    await store.saveDraft(outgoing({ body: "odd draft" }));
    const [sent, ...others] = await store.searchMail({ query: "odd", from: user.address });
    expect(others).toEqual([]);
    expect(sent).toMatchObject({ own: true, written: mail.written });
    expect(sent?.email).toMatchObject({ id, body: mail.body, authenticated: true, unread: false, thread_id: ids[0] });
    expect(JSON.stringify(sent?.email)).not.toContain("boss");
    expect((await store.getThread(ids[0] ?? "")).map(({ email }) => email.id)).toEqual([ids[0], id]);
    expect(await store.readAttachment(again.id, 0)).toBe("a,b");
  });

  test("leaves out a long body only when asked to, and gives it later", async () => {
    const { store } = await mailbox([]);
    const marks = 'é \0 \udc00 \\ ,"body":" ","date":"';
    const body = `${marks} long `.repeat(1000);
    const { id } = await store.send(outgoing({ subject: marks, body }));
    const short = await store.send(outgoing({ body: "Short" }));
    const whole = await store.getMail(id);
    expect(whole?.email.body).toBe(body);
    const deferred = { ...whole, email: { ...whole?.email, body: "" }, deferredLength: expect.any(Number) };
    const options = { deferBodies: true };
    expect(await store.getMail(id, options)).toEqual(deferred);
    expect(await store.getThread(id, options)).toEqual([deferred]);
    expect(await store.searchMail({ query: "long" }, options)).toEqual([deferred]);
    expect(await store.readBodies?.([short.id, id])).toEqual(["Short", body]);
    await expect((await mailbox([])).store.readBodies?.([id])).rejects.toThrow();
  });

  test("finds contacts by any part of a name, in the order stored, and loses no concurrent update", async () => {
    const { store } = await mailbox(
      [],
      [
        { email: "zed@far.example", name: "Zoë 100%", company: "Far" },
        { email: "al@far.example", name: "Al\0 \ud800", company: "Farther" },
      ],
    );
    await Promise.all(
      ["zed", "new", "new", "zed"].map((name) =>
        store.updateContact(`${name}@far.example`, (existing) => ({
          contact: { email: `${name}@far.example`, ...existing?.contact, notes: `${existing?.contact.notes ?? ""}x` },
          written: { notes: label },
        })),
      ),
    );
    const emails = async (filter: object) => (await store.findContacts(filter)).map(({ contact }) => contact.email[0]);
    expect(await emails({})).toEqual(["z", "a", "n"]);
    expect(await emails({ company: "AR" })).toEqual(["z", "a"]);
    expect(await emails({ name: "ZOE" })).toEqual(["z"]);
    expect(await emails({ name: "%" })).toEqual(["z"]);
    expect(await emails({ name: "\0 \ud800" })).toEqual(["a"]);
    expect(await emails({ name: "far" })).toEqual([]);
    expect(await store.findContacts({ email: "new@far.example" })).toEqual([
      { contact: { email: "new@far.example", notes: "xx" }, written: { notes: label } },
    ]);
  });
});
