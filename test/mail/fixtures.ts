/** Builders of fictional mail, and the stores to put it in. */
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll } from "vitest";
import type { StoredLabel } from "../../interpreter/labels/facts.ts";
import { inMemory } from "../../src/mail/in-memory.ts";
import { DatabaseStore, enterContacts, ingestMessage } from "../../src/mail/index.ts";
import { parseMail } from "../../src/mail/parse/index.ts";
import type { Contact } from "../../src/packs/contacts/store.ts";
import type { MailStore } from "../../src/packs/index.ts";
import type { OutgoingMail } from "../../src/packs/mail/store.ts";
import { MemoryStore } from "../../src/packs/memory-store.ts";
import { ENGINES, type EngineName, freshDatabase } from "../support/databases.ts";
import { AUTHSERV_ID } from "./messages.ts";

export const user = { address: "ada@home.example", name: "Ada Quill", timeZone: "UTC" };

const sources = { flags: 1, readers: [], askers: [], steeredReaders: [], tools: [], records: [] };
export const label: StoredLabel = { content: sources, choice: sources };

export function outgoing(fields: Partial<OutgoingMail> = {}): OutgoingMail {
  const written = { subject: label, body: label, decision: label };
  const date = "2026-06-01T00:00:00.000Z";
  return { to: ["bo@far.example"], cc: [], bcc: [], subject: "Hello", body: "Hello Bo", date, written, ...fields };
}

/** One database for the enclosing suite. */
export function useDatabase(engine: EngineName) {
  const opened = {} as Awaited<ReturnType<typeof freshDatabase>>;
  beforeAll(async () => void Object.assign(opened, await freshDatabase(engine)));
  afterAll(() => opened.database.close());
  return opened;
}

export const STORES = ["memory", ...ENGINES] as const;

/** Gives a function that makes a new mailbox of this kind, and returns it with the ids of its mails. */
export function useStores(kind: (typeof STORES)[number]) {
  const opened = kind === "memory" ? undefined : useDatabase(kind);
  const options = { authservId: AUTHSERV_ID };
  return async (messages: Buffer[], contacts: Contact[] = []): Promise<{ store: MailStore; ids: string[] }> => {
    if (!opened) {
      const data = inMemory(await Promise.all(messages.map((bytes) => parseMail(bytes, options))));
      const store = new MemoryStore({ ...data, user, contacts: contacts.map((contact) => ({ contact, written: {} })) });
      return { store, ids: data.mails.map(({ email }) => email.id) };
    }
    const tenant = randomUUID();
    const ids = [];
    for (const bytes of messages) {
      ids.push((await ingestMessage(opened.database, tenant, user.address, bytes, options)).id);
    }
    await enterContacts(opened.database, tenant, user.address, contacts);
    return { store: new DatabaseStore(opened.database, tenant, user), ids };
  };
}
