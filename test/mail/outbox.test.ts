import { randomBytes, randomUUID } from "node:crypto";
import { simpleParser } from "mailparser";
import { describe, expect, test } from "vitest";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { DatabaseStore, ingestMessage } from "../../src/mail/index.ts";
import { deliverDue } from "../../src/mail/out/retries.ts";
import { listOutbox, release } from "../../src/mail/out/review.ts";
import { ENGINES } from "../support/databases.ts";
import { outgoing, useDatabase, user } from "./fixtures.ts";
import { eml, file, multipart, typed } from "./messages.ts";
import { startSmtp } from "./servers.ts";

describe.each(ENGINES)("the outbox on %s", (engine) => {
  const opened = useDatabase(engine);

  async function setUp(name = user.name, pipelining = true) {
    const { database, admin } = opened;
    const tenant = randomUUID();
    const smtp = await startSmtp(pipelining);
    const [sql, mailbox] = [database.tenant(tenant), mailboxOf(tenant, user.address)];
    return {
      smtp,
      store: new DatabaseStore(database, tenant, { ...user, name }, { smtpUrl: smtp.url }),
      storeWith: (smtpUrl?: string) => new DatabaseStore(database, tenant, user, { smtpUrl }),
      receive: async (bytes: Buffer, sample = false) =>
        (await ingestMessage(database, tenant, user.address, bytes, { sample })).id,
      items: () => listOutbox(sql, mailbox, "all"),
      release: (id: string) => release(sql, mailbox, id, smtp.url),
      /** Two replicas look for due mail, a day later. */
      async retry() {
        await admin.query("UPDATE outbox SET due_at = due_at - interval '1 day' WHERE tenant_id = $1", [tenant]);
        await Promise.all([deliverDue(database, { smtpUrl: smtp.url }), deliverDue(database, { smtpUrl: smtp.url })]);
      },
    };
  }

  // First, so that the functions make their plans while the tables are empty.
  test("sending reads no more rows as the mailbox grows", async () => {
    const [{ database }, tenant] = [opened, randomUUID()];
    const READ = "SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0))::int AS rows FROM pg_stat_xact_user_tables";
    const totals = await database.asTenant(tenant, async (sql) => {
      const store = new DatabaseStore({ ...database, tenant: () => sql }, tenant, user);
      const soFar: number[] = [];
      for (let sends = 0; sends < 12; sends++) {
        await store.send(outgoing());
        soFar.push((await sql.query<{ rows: number }>(READ))[0].rows);
      }
      return soFar;
    });
    expect(totals[11] - totals[10]).toBeLessThanOrEqual(totals[1] - totals[0]);
  });

  test("a reply goes to exactly its audience, threaded, with Bcc hidden and no header added", async () => {
    const { smtp, store, receive } = await setUp("Åda\r\nBcc: eve@evil.example");
    const repliesTo = await receive(eml({ "Message-ID": "<2@far.example>", References: "<1@far.example>" }));
    const [subject, body] = ["Re: Grüße\r\nCc: eve@evil.example", "こんにちは 🎉\n.\nFrom here"];
    const sent = await store.send(
      outgoing({ cc: ["o'c@far.example"], bcc: ["boss@home.example"], subject, body, repliesTo }),
    );
    await store.send(outgoing({ repliesTo: sent.id }));
    expect(sent.notice).toBeUndefined();
    const [first, second] = smtp.received;
    expect(first).toMatchObject({ from: user.address, to: ["bo@far.example", "o'c@far.example", "boss@home.example"] });
    expect(String(first?.bytes)).not.toMatch(/boss|^(b?cc: eve)|[^\r]\n/im);
    expect(await simpleParser(first?.bytes ?? "")).toMatchObject({
      from: { value: [{ name: "Åda Bcc: eve@evil.example", address: user.address }] },
      subject: "Re: Grüße Cc: eve@evil.example",
      text: expect.stringContaining(body),
      inReplyTo: "<2@far.example>",
      references: ["<1@far.example>", "<2@far.example>"],
    });
    expect((await simpleParser(second?.bytes ?? "")).references?.at(-1)).toBe(`<${sent.id}@home.example>`);
  });

  test("a forward keeps its attachments byte for byte", async () => {
    const { smtp, store, receive } = await setUp();
    const binary = Buffer.from([0, 10, 13, 255, 10]);
    const large = randomBytes(2 ** 20 + 7);
    const files = [
      file("image/png", "ü.png", large),
      file("text/csv", "a.csv", binary),
      file("message/rfc822", "a.eml", eml()),
    ];
    const forwards = await receive(eml({ content: multipart("mixed", typed("text/plain", "See"), ...files) }));
    await store.send(outgoing({ forwards }));
    const { attachments } = await simpleParser(smtp.received[0]?.bytes ?? "", { ignoreEmbedded: true });
    expect(attachments.map(({ filename, content }) => [filename, content.toString("base64")])).toEqual([
      ["ü.png", large.toString("base64")],
      ["a.csv", binary.toString("base64")],
      ["a.eml", eml().toString("base64")],
    ]);
  });

  test("a refusal, a partial refusal and an unknown fate are told apart, and none is tried again", async () => {
    const { smtp, store, items, retry, release } = await setUp();
    const refusal = { name: "ToolError", message: expect.stringContaining("Nothing was sent") };
    await expect(store.send(outgoing({ to: ["nobody@far.example"] }))).rejects.toMatchObject(refusal);
    expect((await store.send(outgoing({ cc: ["nobody@far.example"] }))).notice).toContain(
      "refused 1 of the recipients",
    );
    smtp.behaviour.afterData = 554;
    await expect(store.send(outgoing())).rejects.toMatchObject(refusal);
    smtp.behaviour.afterData = "hang up";
    await expect(store.send(outgoing())).rejects.toMatchObject({
      name: "Error",
      message: expect.stringContaining("may have"),
    });
    smtp.behaviour.afterData = "accept";
    await retry();
    for (const { id } of await items()) await release(id);
    expect(await items()).toMatchObject([
      { state: "refused", code: "550" },
      { state: "partly_sent", refused: ["nobody@far.example"] },
      { state: "refused", code: "554" },
      { state: "unknown" },
    ]);
    expect(smtp.received).toHaveLength(2);
    expect(await store.searchMail({})).toHaveLength(2);
  });

  test("an address that would not reach the server as it was checked is refused, and never tried again", async () => {
    const { smtp, store, items } = await setUp();
    const odd = ["ü@xn--evil-.example", "a@0x7f.1", ".a..b@far.example"];
    await expect(store.send(outgoing({ to: odd }))).rejects.toMatchObject({ name: "ToolError" });
    await store.send(outgoing({ cc: odd }));
    expect(smtp.received.map(({ to }) => to)).toEqual([["bo@far.example"]]);
    expect(await items()).toMatchObject([{ state: "refused" }, { state: "partly_sent", refused: odd }]);
  });

  test("mail that certainly did not go is tried again, and goes once", async () => {
    const { smtp, store, storeWith, items, retry } = await setUp();
    smtp.behaviour.afterData = 451;
    expect((await store.send(outgoing())).notice).toContain("(451)");
    expect((await storeWith(smtp.url.replace("p%40ss", "wrong")).send(outgoing())).notice).toContain("(535)");
    smtp.behaviour.afterData = "accept";
    await deliverDue(opened.database, { smtpUrl: smtp.url });
    expect(smtp.received).toHaveLength(0);
    await retry();
    await retry();
    expect((await items()).map(({ state }) => state)).toEqual(["sent", "sent"]);
    expect(smtp.received).toHaveLength(2);
  });

  describe.each([true, false])("with pipelining %s", (pipelining) => {
    const many = Array.from({ length: 150 }, (_, index) => `r${index}@far.example`);
    const reached = ({ received }: { received: { to: string[] }[] }) => received.flatMap(({ to }) => to).sort();

    test.each([452, 552])("all who are past a limit (%i) get it once, within the call", async (code) => {
      const { smtp, store, items, retry } = await setUp(user.name, pipelining);
      smtp.behaviour.recipient = (_address, accepted) => (accepted >= 60 ? code : undefined);
      expect(await store.send(outgoing({ to: many }))).not.toHaveProperty("notice");
      await retry();
      expect([await items(), reached(smtp)]).toMatchObject([[{ state: "sent" }], many.toSorted()]);
    });

    test("a server that hangs up past its limit is given shorter lists", async () => {
      const { smtp, store } = await setUp(user.name, pipelining);
      let refusals = 0;
      smtp.behaviour.recipient = (_address, accepted) => {
        if (accepted < 4) refusals = 0;
        else return ++refusals > 1 ? "hang up" : 452;
      };
      await store.send(outgoing({ to: many.slice(0, 6) }));
      expect(reached(smtp)).toEqual(many.slice(0, 6));
    });

    test("attempts that reach someone never use up the retries", async () => {
      const { smtp, store, items, retry } = await setUp(user.name, pipelining);
      smtp.behaviour.recipient = (_address, accepted) => (accepted >= 1 ? 451 : undefined);
      await store.send(outgoing({ to: many.slice(0, 13) }));
      for (let round = 0; round < 12; round++) await retry();
      expect([await items(), reached(smtp)]).toMatchObject([[{ state: "sent" }], many.slice(0, 13).sort()]);
    });

    test("only a greylisted recipient is tried again, with the same message", async () => {
      const { smtp, store, items, retry, release } = await setUp(user.name, pipelining);
      smtp.behaviour.recipient = (address) => (address === "grey@far.example" ? 450 : undefined);
      const { id, notice } = await store.send(outgoing({ cc: ["nobody@far.example"], bcc: ["grey@far.example"] }));
      expect(notice).toContain("tried again");
      await retry();
      expect(await items()).toMatchObject([{ state: "partly_queued", waiting: ["grey@far.example"] }]);
      smtp.behaviour.recipient = () => undefined;
      await Promise.all([release(id), retry()]);
      await retry();
      expect(reached(smtp)).toEqual(["bo@far.example", "grey@far.example"]);
      expect(String(smtp.received[1]?.bytes)).toBe(String(smtp.received[0]?.bytes));
      expect(await items()).toMatchObject([{ state: "partly_sent", refused: ["nobody@far.example"] }]);
    });

    test("giving up on one recipient keeps the mail that the others got", async () => {
      const { smtp, store, items, retry } = await setUp(user.name, pipelining);
      smtp.behaviour.recipient = (address) => (address === "full@far.example" ? 452 : undefined);
      const { id } = await store.send(outgoing({ cc: ["full@far.example"] }));
      for (let round = 0; round < 10; round++) await retry();
      expect(await items()).toMatchObject([{ state: "partly_sent", refused: ["full@far.example"], attempts: 11 }]);
      expect([await store.getMail(id), reached(smtp)]).toMatchObject([{ own: true }, ["bo@far.example"]]);
    });

    test("doubt about some recipients neither repeats theirs nor drops the others'", async () => {
      const { smtp, store, items, retry } = await setUp(user.name, pipelining);
      Object.assign(smtp.behaviour, {
        afterData: "hang up",
        recipient: (_: string, n: number) => (n ? 450 : undefined),
      });
      await expect(store.send(outgoing({ cc: ["grey@far.example"] }))).rejects.toThrow("may have");
      smtp.behaviour.afterData = "accept";
      await retry();
      expect(reached(smtp)).toEqual(["bo@far.example", "grey@far.example"]);
      expect(await items()).toMatchObject([{ state: "unknown", uncertain: ["bo@far.example"] }]);
    });

    test("a connection that breaks before DATA has sent nothing, and is tried again", async () => {
      const { smtp, store, items, retry } = await setUp(user.name, pipelining);
      smtp.behaviour.recipient = (_address, accepted) => (accepted ? "hang up" : undefined);
      await store.send(outgoing({ cc: ["cy@far.example"] }));
      expect(await items()).toMatchObject([{ state: "queued" }]);
      smtp.behaviour.recipient = () => undefined;
      await retry();
      expect(reached(smtp)).toEqual(["bo@far.example", "cy@far.example"]);
    });
  });

  test("mail whose sender stopped while sending becomes unknown", async () => {
    const { smtp, storeWith, items, retry } = await setUp();
    const { id } = await storeWith().send(outgoing());
    await opened.admin.query("UPDATE outbox SET state = 'sending' WHERE id = $1", [id]);
    await retry();
    expect([await items(), smtp.received]).toMatchObject([[{ state: "unknown" }], []]);
  });

  test("a mail that cannot be composed holds up no other", async () => {
    const { smtp, storeWith } = await setUp();
    const [broken, sound] = [await storeWith().send(outgoing()), await storeWith().send(outgoing())];
    const queue = "UPDATE outbox SET state = 'queued', due_at = $2, message = coalesce($3, message) WHERE id = $1";
    await opened.admin.query(queue, [broken.id, "2001-01-01", "{}"]);
    await opened.admin.query(queue, [sound.id, "2002-01-01", null]);
    await expect(deliverDue(opened.database, { smtpUrl: smtp.url })).rejects.toThrow(TypeError);
    await opened.admin.query("DELETE FROM outbox WHERE id = $1", [broken.id]);
    expect(smtp.received).toHaveLength(1);
  });

  test("held mail goes only when released, and sample mail never", async () => {
    const { smtp, store, storeWith, receive, items, retry, release } = await setUp();
    const held = await storeWith().send(outgoing());
    expect(held.notice).toContain("waiting in the outbox");
    await receive(eml(), true);
    const sample = await store.send(outgoing());
    await retry();
    expect(smtp.received).toHaveLength(0);
    await Promise.all([held.id, held.id, sample.id].map(release));
    expect((await items()).map(({ state }) => state)).toEqual(["sent", "sample"]);
    expect(smtp.received).toHaveLength(1);
  });
});
