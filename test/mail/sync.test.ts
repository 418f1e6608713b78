import { randomUUID } from "node:crypto";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { follow, type SyncRequest, type SyncState, syncOnce } from "../../src/mail/imap/index.ts";
import { DatabaseStore } from "../../src/mail/index.ts";
import type { MailState } from "../../src/packs/mail/store.ts";
import { ENGINES } from "../support/databases.ts";
import { label, outgoing, useDatabase, user } from "./fixtures.ts";
import { type Faults, startImapProxy } from "./imap-proxy.ts";
import { eml } from "./messages.ts";
import { IMAP_PASSWORD, skipDovecot, startSmtp, useDovecot } from "./servers.ts";

const NOTHING = { received: 0, pulled: 0, pushed: 0, uploaded: 0, failed: [] };

const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

function following(request: SyncRequest, intervalSeconds: number, onState = (_state: SyncState) => {}) {
  const stopping = new AbortController();
  const states: SyncState[] = [];
  const follower = follow(
    { ...request, signal: stopping.signal },
    {
      intervalSeconds,
      onState(state) {
        states.push(state);
        onState(state);
      },
    },
  );
  const ended = follower.ended.catch((error) => error);
  onTestFinished(async () => {
    stopping.abort();
    await ended;
  });
  return {
    states,
    ended,
    wake: follower.wake,
    idle: () => eventually(() => expect(states.at(-1)?.status).toBe("idle")),
  };
}

describe.skipIf(skipDovecot)("IMAP", () => {
  const newAccount = useDovecot();

  describe.each(ENGINES)("on %s", (engine) => {
    const opened = useDatabase(engine);

    async function setUp(smtpUrl?: string) {
      const { database } = opened;
      const tenant = randomUUID();
      const server = await newAccount();
      const store = new DatabaseStore(database, tenant, user, { smtpUrl });
      const request = { database, mailbox: mailboxOf(tenant, user.address), account: server.account };
      const find = async (query: string) => (await store.searchMail({ query }))[0];
      const change = async (query: string, fields: Partial<MailState>) =>
        store.updateMail((await find(query))?.email.id ?? "", (state) => ({ ...state, ...fields }));
      return { ...server, store, request, find, change, sync: () => syncOnce(request) };
    }

    test("reads without marking read, resumes, passes a bad message, and survives a new UIDVALIDITY", async () => {
      const { client, messagesIn, store, find, change, sync } = await setUp();
      await client.mailboxCreate("Archive");
      await client.mailboxCreate("Sent");
      await client.append("INBOX", eml({ Subject: "one", From: user.address }), [], new Date("2026-04-01T08:00:00Z"));
      await client.append("INBOX", "junk\r\n");
      await client.append("Archive", eml({ Subject: "two" }), ["\\Seen", "Work", "$Forwarded"]);
      await client.append("Sent", eml({ Subject: "three", From: user.address }), ["\\Seen"]);
      expect(await sync()).toMatchObject({ received: 3, failed: [{ where: "INBOX, UID 2" }] });
      expect((await messagesIn("INBOX")).map(({ flags }) => flags)).toEqual([[], []]);
      expect((await find("one"))?.email).toMatchObject({
        date: "2026-04-01T08:00:00.000Z",
        unread: true,
        authenticated: false,
      });
      expect((await find("two"))?.state).toEqual({ unread: false, archived: true, labels: [{ name: "Work" }] });
      expect(await find("three")).toMatchObject({ own: true, email: { authenticated: true } });
      expect(await sync()).toEqual(NOTHING);

      await change("two", { labels: [{ name: "Home" }] });
      await client.mailboxDelete("Archive");
      await client.mailboxCreate("Archive");
      await client.append("Archive", eml({ Subject: "four" }));
      await client.append("Archive", eml({ Subject: "two" }), ["\\Seen", "Work"]);
      expect(await sync()).toMatchObject({ received: 1, pushed: 1 });
      expect((await messagesIn("Archive")).map(({ flags }) => flags)).toEqual([[], ["Home", "\\Seen"]]);
      expect(await store.searchMail({})).toHaveLength(4);
    });

    test("writes back read state, labels and archiving, and takes over the user's own changes", async () => {
      const { client, messagesIn, find, change, sync } = await setUp();
      for (const Subject of ["one", "two"]) await client.append("INBOX", eml({ Subject }), ["\\Flagged"]);
      await sync();
      const labels = ["À faire", "\\Deleted"].map((name) => ({ name, written: label }));
      await change("one", { unread: false, archived: true, labels });
      await client.mailboxOpen("INBOX");
      await client.messageFlagsAdd("2", ["\\Seen", "Later"]);
      expect(await sync()).toEqual({ ...NOTHING, pushed: 1, pulled: 1 });
      expect(await messagesIn("Archive")).toMatchObject([
        { flags: ["=5CDeleted", "=C3=80=20faire", "\\Flagged", "\\Seen"] },
      ]);
      expect((await find("two"))?.state).toEqual({ unread: false, archived: false, labels: [{ name: "Later" }] });
      await client.mailboxOpen("INBOX");
      await client.messageDelete("1:*");
      await sync();
      expect((await find("one"))?.state).toEqual({ unread: false, archived: true, labels });
      expect((await find("two"))?.state.archived).toBe(true);
      await change("one", { labels: [{ name: "x".repeat(200) }] });
      expect((await sync()).failed).toMatchObject([{ reason: "The server refused to change a label." }]);
      expect(await messagesIn("Archive")).toMatchObject([{ flags: ["\\Flagged", "\\Seen"] }]);
      expect(await sync()).toEqual(NOTHING);
    });

    test("files each draft and one read copy of each sent mail, which keeps its labels", async () => {
      const smtp = await startSmtp();
      const { client, messagesIn, store, sync } = await setUp(smtp.url);
      await store.send(outgoing({ bcc: ["boss@home.example"] }));
      await store.send(outgoing({ subject: "Filed by the server" }));
      await store.saveDraft(outgoing({ subject: "Draft" }));
      await client.mailboxCreate("Sent");
      await client.append("Sent", smtp.received[1]?.bytes ?? "", ["\\Seen"]);
      expect(await sync()).toEqual({ ...NOTHING, uploaded: 2 });
      expect(await sync()).toEqual(NOTHING);
      expect(await messagesIn("Sent")).toMatchObject([
        {},
        { flags: ["\\Seen"], text: expect.stringContaining("Bcc: boss") },
      ]);
      expect(await messagesIn("Drafts")).toMatchObject([{ flags: ["\\Draft", "\\Seen"] }]);
      expect((await store.searchMail({})).map(({ written }) => written?.body)).toEqual([label, label]);
    });

    async function behindProxy(faults: Faults, smtpUrl?: string) {
      const direct = await setUp(smtpUrl);
      const { account } = direct.request;
      const request = { ...direct.request, account: { ...account, url: await startImapProxy(account.url, faults) } };
      return { ...direct, request, sync: () => syncOnce(request) };
    }

    const GMAIL_NO = "NO Some messages could not be FETCHed (Failure)";

    test.each([
      ["NO for its text", /BODY/, GMAIL_NO],
      ["NO for all of it", /FETCH/, GMAIL_NO],
      ["OK without its text", /BODY/, "OK FETCH completed."],
      ["OK without any of it", /FETCH/, "OK FETCH completed."],
    ])("a message that gets %s holds up no other, and comes later", async (_name, when, answer) => {
      const faults: Faults = { withhold: { uid: 2, when, answer } };
      const { client, find, sync } = await behindProxy(faults);
      for (const Subject of ["one", "two", "three"]) await client.append("INBOX", eml({ Subject }));
      expect(await sync()).toMatchObject({ received: 2, failed: [{ where: "INBOX, UID 2" }] });
      expect(await sync()).toMatchObject({ received: 0, failed: [{ where: "INBOX, UID 2" }] });
      faults.withhold = undefined;
      expect(await sync()).toEqual({ ...NOTHING, received: 1 });
      faults.withhold = { uid: 2, when, answer };
      await client.append("INBOX", eml({ Subject: "four" }));
      expect(await sync()).toEqual({ ...NOTHING, received: 1 });
      expect((await find("two"))?.state.archived).toBe(false);
    });

    test("a message at which the server hangs up holds up no other, and comes later", async () => {
      const faults: Faults = { hangUpAt: 3 };
      const { client, store, sync } = await behindProxy(faults);
      await client.mailboxCreate("Sent");
      await client.append("Sent", eml({ From: user.address }));
      for (const day of [1, 2, 3, 4, 5]) await client.append("INBOX", eml({ day }));
      expect(await sync()).toMatchObject({ received: 5, failed: [{ where: "INBOX, UID 3" }] });
      faults.hangUpAt = undefined;
      expect(await sync()).toEqual({ ...NOTHING, received: 1 });
      expect(await store.searchMail({})).toHaveLength(6);
    });

    test("a message that was marked as deleted for a moment comes once the mark is gone", async () => {
      const { client, find, sync } = await setUp();
      await client.append("INBOX", eml({ Subject: "one" }), ["\\Deleted"]);
      await client.append("INBOX", eml({ Subject: "two" }));
      expect(await sync()).toEqual({ ...NOTHING, received: 1 });
      await client.mailboxOpen("INBOX");
      await client.messageFlagsRemove("1", ["\\Deleted"]);
      expect(await sync()).toEqual({ ...NOTHING, received: 1 });
      expect((await find("one"))?.state.archived).toBe(false);
    });

    test.each([
      [/AUTHENTICATE|LOGIN/, "NO [ALERT] Too many simultaneous connections. (Failure)"],
      [/AUTHENTICATE|LOGIN/, "NO User is authenticated but not connected."],
      [/NAMESPACE/, "BAD User is authenticated but not connected."],
      [/EXAMINE/, "BAD User is authenticated but not connected."],
      [/FETCH/, "NO [OVERQUOTA] Account exceeded command or bandwidth limits."],
      [/STORE/, "BAD Request is throttled. Suggested Backoff Time: 1 milliseconds"],
    ])("throttling at %s slows the sync down, and loses nothing", async (when, answer) => {
      const faults: Faults = {};
      const { client, messagesIn, request, change, find, sync } = await behindProxy(faults);
      await client.append("INBOX", eml({ Subject: "one" }));
      await sync();
      await change("one", { unread: false });
      await client.append("INBOX", eml({ Subject: "two" }));
      faults.reject = { when, answer };
      const { states, idle } = following(request, 0.01, () => {
        if (states.length === 2) faults.reject = undefined;
      });
      await idle();
      const waits = answer.includes("Backoff") ? [1, 1] : [0.01, 0.02];
      expect(states.slice(0, 2)).toMatchObject(
        waits.map((retrySeconds) => ({ error: { name: "ThrottledError" }, retrySeconds })),
      );
      expect(await find("two")).toBeDefined();
      expect((await messagesIn("INBOX"))[0]?.flags).toEqual(["\\Seen"]);
    });

    test("Microsoft's own copy in Sent is the mail that was sent, and replies to it join its thread", async () => {
      const smtp = await startSmtp();
      const { client, messagesIn, store, sync } = await setUp(smtp.url);
      const { id } = await store.send(outgoing());
      const copy = String(smtp.received[0]?.bytes)
        .replace(/^X-Camel-Id.*\r\n/im, "")
        .replace(/^Message-ID:/im, "Message-ID: <AM0@outlook.example>\r\nX-Microsoft-Original-Message-ID:");
      await client.mailboxCreate("Sent");
      await client.append("Sent", copy, ["\\Seen"]);
      await client.append("INBOX", eml({ "In-Reply-To": "<AM0@outlook.example>" }));
      expect(await sync()).toEqual({ ...NOTHING, received: 1 });
      expect([await messagesIn("Sent"), await store.getThread(id)].map(({ length }) => length)).toEqual([1, 2]);
    });

    test("Gmail's copies in Sent and All Mail, under its login's address, are one mail", async () => {
      const smtp = await startSmtp();
      const { client, store, sync } = await behindProxy({ gmail: true }, smtp.url);
      const { id } = await store.send(outgoing());
      const copy = String(smtp.received[0]?.bytes).replace(/^From:.*/m, "From: login@gmail.example");
      for (const path of ["Sent", "Everything"]) {
        await client.mailboxCreate(path);
        await client.append(path, copy, ["\\Seen"]);
      }
      await client.append("Everything", eml());
      expect(await sync()).toEqual({ ...NOTHING, received: 1 });
      expect(await store.searchMail({ query: "Bo" })).toMatchObject([{ email: { id }, written: { body: label } }]);
    });

    test("follows with an OAuth2 token, goes on after a fault, and stops at a refused login", async () => {
      const faults: Faults = {};
      const { client, request } = await behindProxy(faults);
      await client.append("INBOX", eml());
      const tokens = [Promise.reject.bind(Promise, new Error("No token")), () => IMAP_PASSWORD, () => "expired"];
      const credentials = async () => ({ accessToken: String(await tokens.shift()?.()) });
      const { states, idle, ended } = following({ ...request, account: { ...request.account, credentials } }, 0.05);
      await idle();
      expect(states).toMatchObject([{ error: new Error("No token") }, { report: { received: 1 } }]);
      faults.hangUpAt = 2;
      await client.append("INBOX", eml({ day: 2 }));
      expect((await ended).message).toContain("refused the login");
    });

    test("one login hears of new mail at once, and pushes when it is woken", async () => {
      const { client, messagesIn, request, find, change } = await setUp();
      const credentials = vi.fn(request.account.credentials);
      const { idle, wake } = following({ ...request, account: { ...request.account, credentials } }, 3600);
      await idle();
      await client.append("INBOX", eml({ Subject: "one" }));
      await eventually(async () => expect(await find("one")).toBeDefined());
      await change("one", { unread: false });
      wake();
      await eventually(async () => expect(await messagesIn("INBOX")).toMatchObject([{ flags: ["\\Seen"] }]));
      expect(credentials).toHaveBeenCalledTimes(1);
    });

    test("an idle account does no database work, and notices another folder", async () => {
      const faults: Faults = { commands: [] };
      const { client, request, find } = await behindProxy(faults);
      await client.mailboxCreate("Archive");
      await client.append("INBOX", eml({ Subject: "one" }));
      let queries = 0;
      const counted = () => {
        queries += 1;
        return request.database;
      };
      const database: SyncRequest["database"] = {
        asTenant: (tenant, work) => counted().asTenant(tenant, work),
        tenant: (tenant) => ({
          query: (...given) =>
            counted()
              .tenant(tenant)
              .query(...given),
        }),
        close: async () => {},
      };
      const { idle } = following({ ...request, database }, 0.02);
      const looks = () => faults.commands?.filter((command) => / IDLE/.test(command)).length ?? 0;
      await idle();
      await eventually(() => expect(looks()).toBeGreaterThan(2));
      const before = { queries, looks: looks() };
      await eventually(() => expect(looks()).toBeGreaterThan(before.looks + 3));
      expect(queries).toBe(before.queries);
      await client.append("Archive", eml({ Subject: "two" }));
      await eventually(async () => expect(await find("two")).toBeDefined());
    });
  });
});
