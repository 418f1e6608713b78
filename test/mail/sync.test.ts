import { randomUUID } from "node:crypto";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { follow, type SyncRequest, type SyncState, syncOnce } from "../../src/mail/imap/index.ts";
import { DatabaseStore } from "../../src/mail/index.ts";
import type { MailState } from "../../src/packs/mail/store.ts";
import { ENGINES } from "../support/databases.ts";
import { label, outgoing, useDatabase, user } from "./fixtures.ts";
import { exchange, gmail, gmailLabel } from "./imap-providers.ts";
import { type Faults, startImapProxy } from "./imap-proxy.ts";
import { eml } from "./messages.ts";
import { runPlan } from "./plans.ts";
import { IMAP_PASSWORD, skipDovecot, startSmtp, useDovecot } from "./servers.ts";

const NOTHING = { received: 0, pulled: 0, pushed: 0, uploaded: 0, failed: [] };

const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

function following(request: SyncRequest, intervalSeconds: number, onState = (_state: SyncState): unknown => undefined) {
  const stopping = new AbortController();
  const states: SyncState[] = [];
  const follower = follow(
    { ...request, signal: stopping.signal },
    {
      intervalSeconds,
      async onState(state) {
        states.push(state);
        await onState(state);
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
    /** For what tries the conversation with the server, and no SQL of its own. */
    const onOneEngine = test.runIf(engine === ENGINES.at(-1));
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
      expect(await find("two")).toBeUndefined();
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

    test("replaces and removes drafts, and learns of one that the user has sent or deleted", async () => {
      const { client, messagesIn, store, sync } = await setUp();
      await client.mailboxCreate("Drafts");
      await client.append("Drafts", eml({ Subject: "by hand" }), ["\\Draft", "\\Deleted"]);
      const ids = [];
      for (const subject of ["one", "two", "three"]) ids.push((await store.saveDraft(outgoing({ subject }))).id);
      await sync();
      await store.saveDraft(outgoing({ subject: "changed", draftId: ids[0] }));
      await store.deleteDraft(ids[1] ?? "");
      await client.mailboxOpen("Drafts");
      await client.messageDelete({ subject: "three" }, { uid: true });
      expect(await sync()).toEqual({ ...NOTHING, uploaded: 1, pushed: 2 });
      const subjects = (await messagesIn("Drafts")).map(({ text }) => /^Subject: (.*)/m.exec(text)?.[1]);
      expect(subjects).toEqual(["by hand", "changed"]);
      expect(await store.findDrafts()).toMatchObject([{ subject: "changed" }]);
      expect(await sync()).toEqual(NOTHING);
    });

    onOneEngine("a draft that the user edits under its Message-ID is theirs: no run sends or removes it", async () => {
      const { client, messagesIn, store, sync } = await setUp();
      await store.saveDraft(outgoing({ subject: "Pay 10" }));
      const { id } = await store.saveDraft(outgoing({ subject: "Owe 10" }));
      await sync();
      const drafts = await messagesIn("Drafts");
      await client.mailboxOpen("Drafts");
      await client.messageDelete("1:*");
      for (const { text } of drafts) await client.append("Drafts", text.replace(/(Pay|Owe) 10/, "$1 20"), ["\\Draft"]);
      await store.deleteDraft(id);
      await sync();
      expect(await messagesIn("Drafts")).toHaveLength(2);
      expect(await store.findDrafts()).toEqual([]);
    });

    async function behindProxy(faults: Faults, smtpUrl?: string) {
      const direct = await setUp(smtpUrl);
      const { account } = direct.request;
      const request = { ...direct.request, account: { ...account, url: await startImapProxy(account.url, faults) } };
      return { ...direct, request, sync: () => syncOnce(request) };
    }

    const GMAIL_NO = "NO Some messages could not be FETCHed (Failure)";

    onOneEngine.each([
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

    onOneEngine("a message at which the server hangs up holds up no other, and comes later", async () => {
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

    onOneEngine.each([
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

    onOneEngine("a follower asks again for a withheld message, although newer mail has come", async () => {
      const faults: Faults = { withhold: { uid: 1, when: /BODY/, answer: GMAIL_NO } };
      const { client, request, find } = await behindProxy(faults);
      await client.append("INBOX", eml({ Subject: "one" }));
      const { idle, wake } = following(request, 3600);
      await idle();
      await client.append("INBOX", eml({ Subject: "two" }));
      await eventually(async () => expect(await find("two")).toBeDefined());
      faults.withhold = undefined;
      wake();
      await eventually(async () => expect(await find("one")).toBeDefined());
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
      const { client, store, sync } = await behindProxy({ provider: gmail }, smtp.url);
      const { id } = await store.send(outgoing());
      const copy = String(smtp.received[0]?.bytes).replace(/^From:.*/m, "From: login@gmail.example");
      for (const path of ["Sent", "Everything"]) {
        await client.mailboxCreate(path);
        await client.append(path, copy, ["\\Seen", gmailLabel("\\Sent")]);
      }
      await client.append("Everything", eml());
      expect(await sync()).toEqual({ ...NOTHING, received: 1 });
      expect(await store.searchMail({ query: "Bo" })).toMatchObject([{ email: { id }, written: { body: label } }]);
    });

    const bodiesIn = (commands: string[] = []) =>
      commands.splice(0).filter((command) => command.includes("BODY.PEEK[]"));

    test("mail keeps its labels through moves, renaming, Trash and a passing mark, and is fetched once", async () => {
      const faults: Faults = { commands: [] };
      const { client, store, find, change, sync } = await behindProxy(faults);
      for (const path of ["Work.Bills", "Trash", "Trash.Old", "Spam", "Deleted Messages"]) {
        await client.mailboxCreate(path);
        await client.append(path, eml({ Subject: path === "Work.Bills" ? "filed" : "discarded" }));
      }
      await client.append("INBOX", eml({ Subject: "one" }));
      expect(await sync()).toEqual({ ...NOTHING, received: 2 });
      expect(await store.searchMail({ label: "Work/Bills" })).toMatchObject([{ email: { subject: "filed" } }]);
      expect(bodiesIn(faults.commands)).toHaveLength(2);
      const mine = { name: "Mine", written: label };
      await change("one", { labels: [mine] });
      await sync();
      const stateAfter = async (from: string, action: () => Promise<unknown>) => {
        await client.mailboxOpen(from);
        await action();
        expect((await sync()).received).toBe(0);
        return (await find("one"))?.state;
      };
      const move = (from: string, to: string) => stateAfter(from, () => client.messageMove("*", to));
      const filed = (name: string) => ({ unread: true, archived: true, labels: [mine, { name, folder: true }] });
      expect(await move("INBOX", "Work.Bills")).toEqual(filed("Work/Bills"));
      expect(await stateAfter("INBOX", () => client.mailboxRename("Work.Bills", "Paid"))).toEqual(filed("Paid"));
      expect(await move("Paid", "Spam")).toBeUndefined();
      const inInbox = { unread: true, archived: false, labels: [mine] };
      expect(await move("Spam", "INBOX")).toEqual(inInbox);
      expect(await stateAfter("INBOX", () => client.messageFlagsAdd("*", ["\\Deleted"]))).toBeUndefined();
      expect(await stateAfter("INBOX", () => client.messageFlagsRemove("*", ["\\Deleted"]))).toEqual(inInbox);
      expect(bodiesIn(faults.commands)).toEqual([]);
      await client.mailboxDelete("Paid");
      await sync();
      expect(await store.searchMail({})).toHaveLength(1);
    });

    onOneEngine("a failed listing hides nothing", async () => {
      const faults: Faults = {};
      const { client, store, sync } = await behindProxy(faults);
      await client.mailboxCreate("Work");
      for (const path of ["INBOX", "Work"]) await client.append(path, eml({ Subject: path }));
      await sync();
      await client.mailboxOpen("INBOX");
      await client.messageMove("*", "Work");
      for (const fault of [
        { reject: { when: /EXAMINE "?Work/, answer: "NO Server Unavailable. 15" } },
        { omit: /^\* (LIST|STATUS) .*Work/ },
        { omit: /^\* E?SEARCH/ },
        { reject: { when: / LIST /, answer: "NO Server Unavailable. 15" } },
      ]) {
        Object.assign(faults, { omit: undefined, reject: undefined }, fault);
        await sync().catch(() => {});
        expect(await store.searchMail({}), JSON.stringify(fault)).toHaveLength(2);
      }
    });

    onOneEngine("a folder that stays shut keeps deleted mail in search for an hour only", async () => {
      const faults: Faults = {};
      const { client, store, request, sync } = await behindProxy(faults);
      await client.mailboxCreate("Work");
      for (const path of ["INBOX", "Work"]) await client.append(path, eml({ Subject: path }));
      await sync();
      await client.mailboxOpen("INBOX");
      await client.messageDelete("*");
      faults.reject = { when: /EXAMINE "?Work/, answer: "NO Server Unavailable. 15" };
      await sync();
      expect(await store.searchMail({})).toHaveLength(2);
      const sql = request.database.tenant(request.mailbox.tenantId);
      await sql.query("UPDATE imap_departures SET noted_at = noted_at - interval '61 minutes'");
      await sync();
      expect(await store.searchMail({})).toMatchObject([{ email: { subject: "Work" } }]);
    });

    onOneEngine(
      "a forged Message-ID, even with all the other headers, does not pass for a mail that has gone",
      async () => {
        const { client, store, sync } = await setUp();
        const withBody = (body: string) => eml({ "Message-ID": "<1@far.example>", body });
        await client.append("INBOX", withBody("Pay Ann"), [], new Date("2026-04-01T08:00:00Z"));
        await sync();
        await client.mailboxOpen("INBOX");
        await client.messageDelete("*");
        await client.append("INBOX", withBody("Pay Eve"), [], new Date("2026-04-01T08:00:01Z"));
        await sync();
        expect((await store.searchMail({})).map(({ email }) => email.body.trim())).toEqual(["Pay Eve"]);
      },
    );

    const organise = async (store: DatabaseStore, subject: string, calls: string) => {
      const [mail] = await store.searchMail({ query: subject });
      expect((await runPlan(store, `const { id } = email.current(); ${calls}`, mail?.email.id)).status).toBe(
        "completed",
      );
    };

    test("on Exchange a label is a copy in a folder, and no run gets mail into Sent or Trash by a name", async () => {
      const faults: Faults = { provider: exchange, commands: [] };
      const { client, messagesIn, store, find, sync } = await behindProxy(faults);
      const paths = ["INBOX", "Sent Items", "Deleted Items", "Calendar"];
      for (const path of paths.slice(1)) await client.mailboxCreate(path);
      const counts = async (...more: string[]) => {
        const lengths = [];
        for (const path of [...paths.slice(0, 3), ...more]) lengths.push((await messagesIn(path)).length);
        return lengths;
      };
      for (const Subject of ["one", "two"]) await client.append("INBOX", eml({ Subject }), ["\\Seen"]);
      await client.append("Calendar", eml({ Subject: "meeting" }));
      expect(await sync()).toMatchObject({ received: 2 });
      bodiesIn(faults.commands);

      await organise(store, "one", 'email.label({ id, label: "To do" }); email.mark_unread({ id });');
      await organise(store, "two", 'email.move({ id, folder: "Bills/2026" });');
      expect(await sync()).toEqual({ ...NOTHING, pushed: 2 });
      expect(await counts("To do", "Bills.2026")).toEqual([1, 0, 0, 1, 1]);
      expect((await find("one"))?.state).toMatchObject({ unread: true, archived: false, labels: [{ written: {} }] });
      expect((await messagesIn("INBOX"))[0]?.flags).toEqual([]);

      await organise(
        store,
        "one",
        'for (const label of ["Sent Items", "Sent", "Papierkorb"]) email.label({ id, label });',
      );
      await organise(store, "two", 'email.move({ id, folder: "Gesendet" });');
      expect((await sync()).failed).not.toEqual([]);
      expect(await counts("To do", "Bills.2026")).toEqual([1, 0, 0, 1, 1]);
      expect(await find("two")).toMatchObject({ own: false, state: { labels: [{ name: "Bills/2026" }] } });

      await organise(store, "one", 'email.unlabel({ id, label: "To do" });');
      await organise(store, "two", "email.trash({ id });");
      await sync();
      expect(await counts("To do", "Bills.2026")).toEqual([1, 0, 2, 0, 0]);
      expect(await store.searchMail({})).toMatchObject([{ email: { subject: "one" } }]);
      expect(bodiesIn(faults.commands)).toEqual([]);
    });

    test("on Gmail only All Mail is read, and labels, moves and the inbox are its labels", async () => {
      const faults: Faults = { provider: gmail, commands: [] };
      const { client, messagesIn, store, find, sync } = await behindProxy(faults);
      for (const path of ["Everything", "Trash", "Work"]) await client.mailboxCreate(path);
      const labelled = (...labels: string[]) => labels.map(gmailLabel).sort();
      for (const path of ["INBOX", "Work"]) await client.append(path, eml({ Subject: "one" }));
      await client.append("Everything", eml({ Subject: "one" }), labelled("\\Inbox", "\\Important", "Work"));
      await client.append("Everything", eml({ Subject: "unsent" }), labelled("\\Draft"));
      expect(await sync()).toEqual({ ...NOTHING, received: 1 });
      expect((await find("one"))?.state).toEqual({ unread: true, archived: false, labels: [{ name: "Work" }] });
      expect(bodiesIn(faults.commands)).toHaveLength(1);

      await organise(
        store,
        "one",
        `email.unlabel({ id, label: "Work" }); email.move({ id, folder: "To do" });
        for (const label of ["\\\\Sent", "Trash"]) email.label({ id, label });`,
      );
      expect(await sync()).toEqual({ ...NOTHING, pushed: 1 });
      expect((await messagesIn("Everything"))[0]?.flags).toEqual([
        "=5CSent",
        "Trash",
        ...labelled("\\Important", "To do"),
      ]);
      await client.mailboxOpen("Everything");
      await client.messageFlagsAdd("1", labelled("\\Inbox"));
      expect(await sync()).toEqual({ ...NOTHING, pulled: 1 });
      expect((await find("one"))?.state.archived).toBe(false);

      await organise(store, "one", "email.trash({ id });");
      await sync();
      expect([await messagesIn("Trash"), await store.searchMail({})].map(({ length }) => length)).toEqual([1, 0]);
      await client.mailboxOpen("Trash");
      await client.messageMove("1", "Everything");
      expect(await sync()).toEqual({ ...NOTHING, pulled: 1 });
      expect(await find("one")).toBeDefined();
      expect(bodiesIn(faults.commands)).toEqual([]);
    });

    onOneEngine("a first sync takes the newest mail first, and new mail does not wait for it", async () => {
      const { client, request, store } = await setUp();
      await client.mailboxCreate("Archive");
      await client.append("Archive", eml({ Subject: "old" }));
      await client.mailboxOpen("Archive");
      for (let doubled = 0; doubled < 8; doubled++) await client.messageCopy("1:*", "Archive");
      await client.append("Archive", eml({ Subject: "recent" }));
      await client.append("Archive", eml({ Subject: "latest" }));
      const seen: string[] = [];
      const { idle } = following(request, 3600, async ({ status }) => {
        seen.push(`${status}: ${(await store.searchMail({})).map(({ email }) => email.subject).sort()}`);
        if (seen.length === 1) await client.append("INBOX", eml({ Subject: "new" }));
      });
      await idle();
      expect(seen.slice(0, 2)).toEqual(["syncing: latest,old,recent", "syncing: latest,new,old,recent"]);
    });

    onOneEngine("follows with an OAuth2 token, goes on after a fault, and stops at a refused login", async () => {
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

    onOneEngine("one login hears of new mail at once, and pushes when it is woken", async () => {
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

    onOneEngine.each([
      ["dovecot", undefined],
      ["Exchange", exchange],
    ])("a follower on %s hears of reading, moving and deleting", async (_name, provider) => {
      const { client, request, store, find } = await behindProxy({ provider });
      await client.mailboxCreate("Work");
      for (const Subject of ["read", "moved", "deleted"]) await client.append("INBOX", eml({ Subject }));
      const { idle, states } = following(request, 3600);
      await idle();
      await client.append("INBOX", eml({ Subject: "new" }));
      await client.mailboxOpen("INBOX");
      await client.messageFlagsAdd("1", ["\\Seen"]);
      await eventually(async () => expect((await find("read"))?.state.unread).toBe(false));
      await client.messageDelete("3");
      await client.messageMove("2", "Work");
      await eventually(async () => {
        expect(await store.searchMail({ label: "Work" })).toMatchObject([{ state: { archived: true } }]);
        expect((await store.searchMail({})).map(({ email }) => email.subject).sort()).toEqual(["moved", "new", "read"]);
      });
      expect(states.filter(({ status }) => status === "failing")).toEqual([]);
    });

    onOneEngine("an idle account does no database work, and notices another folder", async () => {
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
