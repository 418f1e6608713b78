import { randomUUID } from "node:crypto";
import { mkdir, symlink, truncate, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { importMail } from "../../src/mail/import/index.ts";
import { splitMbox } from "../../src/mail/import/mbox.ts";
import { DatabaseStore, enterContacts, ingestMessage } from "../../src/mail/index.ts";
import { MAX_MESSAGE_BYTES } from "../../src/packs/mail/store.ts";
import { ENGINES, scratchPath } from "../support/databases.ts";
import { label, outgoing, useDatabase, user } from "./fixtures.ts";
import { eml } from "./messages.ts";

const SEPARATOR = "From bo@far.example Mon Mar  2 10:00:00 2026\n";
const mbox = (...messages: (Buffer | string)[]) => messages.map((text) => `${SEPARATOR}${text}\n\n`).join("");

async function folderOf(files: Record<string, string | Buffer>) {
  const folder = scratchPath();
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}

test("an mbox splits at the same places wherever its chunks end", async () => {
  const nearChunkEnd = fc.integer({ min: 256 * 1024 - 1400, max: 256 * 1024 });
  const property = fc.asyncProperty(nearChunkEnd, async (length) => {
    const messages = ["x".repeat(length), "two", "three"].map((body) => mbox(`Subject: s\n\n${body}`));
    const found = [];
    for await (const { bytes } of splitMbox(join(await folderOf({ a: messages.join("") }), "a")))
      found.push(`${bytes}`);
    return found.join("|") === messages.join("|");
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

describe.each(ENGINES)("on %s", (engine) => {
  const opened = useDatabase(engine);
  function mailbox(tenant = randomUUID(), address = user.address) {
    const store = new DatabaseStore(opened.database, tenant, { ...user, address });
    const run = (paths: string[], sent: string[] = []) =>
      importMail(opened.database, mailboxOf(tenant, address), { paths, sent });
    return { tenant, store, run };
  }

  test("files, mbox and Maildir are imported once, and a bad message does not stop the rest", async () => {
    const body = "Hi\n\n>From me\n>>From you\n\nFrom here on 10:30\nall is well";
    const folder = await folderOf({
      "a.eml": mbox(eml({ Subject: "a", day: 1 }), eml({ Subject: "not a mail of its own" })),
      "bad.eml": "\0\0",
      "huge.eml": "",
      "photo.png": "PNG",
      Inbox: mbox(eml({ Subject: "b", day: 2, Status: "RO", body }), "X-Junk: 1", eml({ Subject: "c", day: 3 })),
      "Maildir/cur/1:2,S": eml({ Subject: "d", day: 4 }),
      "Maildir/cur/2:2,ST": eml({ Subject: "deleted" }),
      "Maildir/new/3": eml({ Subject: "c", day: 3 }),
      "Maildir/tmp/4": eml({ Subject: "unfinished" }),
      "Maildir/dovecot-uidlist": "3 V1",
      "Maildir/.Sent/cur/5:2,": eml({ Subject: "e", day: 5, From: user.address }),
      "Maildir/.Work/new/6": eml({ Subject: "f", day: 6, From: user.address }),
    });
    await truncate(join(folder, "huge.eml"), MAX_MESSAGE_BYTES + 1);
    await symlink(folder, join(folder, "loop"));
    const { store, run } = mailbox();
    const report = await run([folder], [join(folder, "Maildir/.Sent")]);
    const names = (problems: { where: string }[]) => problems.map(({ where }) => where.slice(folder.length + 1));
    expect(report).toMatchObject({ imported: 6, duplicates: 1 });
    expect(names(report.failed)).toEqual(["Inbox, message 2", "bad.eml", "huge.eml"]);
    expect(names(report.skipped)).toEqual(["Maildir/cur/2:2,ST", "photo.png"]);
    const mails = (await store.searchMail({})).map(({ email }) => email).reverse();
    const subjects = (flag: "unread" | "authenticated") => mails.flatMap((email) => (email[flag] ? email.subject : []));
    expect(subjects("unread")).toEqual(["a", "c", "f"]);
    expect(subjects("authenticated")).toEqual(["e"]);
    expect(mails[1]?.body).toBe("Hi\n\nFrom me\n>From you\n\nFrom here on 10:30\nall is well");
    expect(await run([folder])).toMatchObject({ imported: 0, duplicates: 7 });
  });

  test("a second copy gives older mail the fields that were not kept then", async () => {
    const message = eml({ To: "Cy Twombly <c@near.example>", "List-Unsubscribe": "<mailto:off@far.example>" });
    const folder = await folderOf({ "a.eml": message });
    const { tenant, store, run } = mailbox();
    await run([folder]);
    const whole = await store.searchMail({});
    await opened.database
      .tenant(tenant)
      .query(`UPDATE mail SET content = split_part(content, ',"automatic"', 1) || '}', needs_indexing = true`);
    expect(await store.searchMail({ to: "twombly" })).toEqual([]);
    for (const _again of [1, 2]) expect(await run([folder])).toMatchObject({ duplicates: 1 });
    expect(await store.searchMail({ to: "twombly" })).toEqual(whole);
  });

  test("spam, drafts and deleted mail stay out, and the archive is told from the inbox", async () => {
    const labelled = (labels: string) => eml({ Subject: labels.replace(/\W/g, ""), "X-Gmail-Labels": labels });
    const folder = await folderOf({
      "All.mbox": mbox(
        ...["Inbox,Unread", "Inbox", 'Archived,"a,Spam,b",Trash day', "Posteingang,Ungelesen", "Own"].map(labelled),
        ...["Unread,\r\n Spam", "Trash,Opened", "Draft", "=?UTF-8?Q?Entw=C3=BCrfe?="].map(labelled),
        eml({ "X-Mozilla-Status": "0009" }),
      ),
      Junk: mbox(eml({ Subject: "junk" })),
      "Maildir/cur/1:2,S": eml({ Subject: "kept" }),
      "Maildir/.Trash/cur/2:2,S": eml({ Subject: "binned" }),
      "Maildir/.Archive.2025/cur/3:2,S": eml({ Subject: "old" }),
    });
    const { store, run } = mailbox();
    const report = await run([folder]);
    expect([report.skipped.length, report.failed]).toEqual([7, []]);
    const states = (await store.searchMail({})).map(({ email, state }) => [
      email.subject,
      [state.unread, state.archived],
    ]);
    expect(Object.fromEntries(states)).toEqual({
      ...{ InboxUnread: [true, false], Inbox: [false, false], ArchivedaSpambTrashday: [false, true] },
      ...{ PosteingangUngelesen: [true, false], Own: [true, false], kept: [false, false], old: [false, true] },
    });
    expect(await run([join(folder, "Junk")])).toMatchObject({ imported: 1 });
  });

  test("a search of a large mailbox finds old mail through the index", async () => {
    const messages = Array.from({ length: 1100 }, (_, n) =>
      eml({
        Subject: `n${n}`,
        day: n < 3 ? 1 : 2,
        body: n < 3 || n === 500 ? "common rare 東京都" : "common 東京 京都",
      }),
    );
    const { store, run } = mailbox();
    await run([await folderOf({ "a.mbox": mbox(...messages) })]);
    const found = async (filter: object) => (await store.searchMail(filter)).map(({ email }) => email.subject);
    expect(await found({ query: "rare" })).toEqual(["n500", "n0", "n1", "n2"]);
    expect(await found({ query: "東京都", limit: 2, offset: 1 })).toEqual(["n0", "n1"]);
    expect(await found({ query: "common", limit: 2 })).toEqual(["n3", "n4"]);
    expect(await found({ query: "common", limit: 2, offset: 1096 })).toEqual(["n1099", "n0"]);
    expect(await found({ query: "common", limit: 5, offset: 1099 })).toEqual(["n2"]);
    expect(await found({ query: "common", from: "far.example" })).toHaveLength(1100);
    const [old] = await store.searchMail({ query: "n1" });
    await store.updateMail(old?.email.id ?? "", (state) => ({ ...state, unread: false, labels: [{ name: "x" }] }));
    expect(await found({ query: "rare", label: "x" })).toEqual(["n1"]);
    expect(await found({ query: "rare", unread: true })).toEqual(["n500", "n0", "n2"]);
  });

  test("one user sees nothing of another's, nor of the same address in another tenant", async () => {
    const mine = mailbox();
    const message = eml({ "Message-ID": "<1@x>" });
    const { id } = await ingestMessage(opened.database, mine.tenant, user.address, message);
    await enterContacts(opened.database, mine.tenant, user.address, [{ email: "bo@far.example" }]);
    for (const [tenant, address] of [
      [randomUUID(), user.address],
      [mine.tenant, "cy@home.example"],
    ] as const) {
      const { store } = mailbox(tenant, address);
      expect(await store.getMail(id)).toBeUndefined();
      await expect(store.updateMail(id, (state) => state)).rejects.toThrow("no such mail");
      expect([await store.searchMail({ query: "hello" }), await store.findContacts({})]).toEqual([[], []]);
      await store.send(outgoing({ repliesTo: id }));
      expect(await ingestMessage(opened.database, tenant, address, message)).toMatchObject({ added: true });
      expect(await store.getThread(id)).toEqual([]);
    }
  });

  test("a message posted twice at once is stored once, and a large one is stored whole", async () => {
    const { tenant, store } = mailbox();
    const post = (bytes: Buffer) => ingestMessage(opened.database, tenant, user.address, bytes);
    const [first, second] = await Promise.all([post(eml()), post(eml())]);
    expect(first.id).toBe(second.id);
    const body = `${"long\0line\n".repeat(40_000)}end`;
    expect((await store.getMail((await post(eml({ body }))).id))?.email.body).toBe(body);
    await expect(post(Buffer.alloc(300_000, "x\n\n"))).rejects.toMatchObject({ name: "BadMailError" });
  });

  test("entering a contact makes only the given fields the user's own", async () => {
    const { tenant, store } = mailbox();
    const contact = { email: "bo@far.example", name: "Run's", phone: "1" };
    await store.updateContact(contact.email, () => ({ contact, written: { name: label, phone: label } }));
    await enterContacts(opened.database, tenant, user.address, [{ email: "Bo@Far.example", name: "Bo" }]);
    expect(await store.findContacts({})).toEqual([{ contact: { ...contact, name: "Bo" }, written: { phone: label } }]);
  });
});
