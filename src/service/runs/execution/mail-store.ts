/** The mailbox as one run sees it. Its writes go through the fence, and those of the built-in tools are made only once. */
import { randomUUID } from "node:crypto";
import { DatabaseStore } from "../../../mail/index.ts";
import type { MailStore } from "../../../packs/index.ts";
import type { ReadOptions, Sender, StoredMail } from "../../../packs/mail/store.ts";
import { type Database, DatabaseUnavailableError } from "../../../storage/index.ts";
import { ToolError } from "../../../tools/tool.ts";
import { wakeSyncSoon } from "../../accounts/holder.ts";
import type { Context } from "../../context.ts";
import { COPIES_IN_TRANSIT, sizeOf } from "../../sharing/share.ts";
import type { HeldRun } from "../persistence/records.ts";
import type { Lease } from "./lease.ts";
import { idCreatedBy } from "./open-write.ts";

/** An outage is no answer from a tool: it must not reach the journal, where a resumed run would believe it. */
export function interruptingOnOutage(database: Database, lease: Lease): Database {
  const interrupt = (error: unknown): never => {
    if (error instanceof DatabaseUnavailableError) lease.fail(error);
    throw error;
  };
  return {
    asTenant: (tenantId, work) => database.asTenant(tenantId, work).catch(interrupt),
    tenant: (tenantId) => ({
      query: (...query) =>
        database
          .tenant(tenantId)
          .query<never>(...query)
          .catch(interrupt),
    }),
    close: database.close,
  };
}

export function mailStoreOf(context: Context, run: HeldRun, lease: Lease): MailStore {
  const { storage, mail, log } = context;
  const { tenantId } = run.owner;
  const planId = run.ids.plan_id;
  const reading = interruptingOnOutage({ ...storage, tenant: storage.grouped }, lease);
  const reader = new DatabaseStore(reading, tenantId, run.request.user, mail);
  /** The request's own mail, which most plans read several times. */
  let known = run.mail;
  let sender: Promise<Sender> | undefined = run.sender && Promise.resolve(run.sender);

  /** A tool looks a mail up to have its call judged, and again to make it. So a lookup lasts until the next result. */
  let lookups = { results: -1, byId: new Map<string, StoredMail | undefined>() };

  async function getMail(id: string, options?: ReadOptions): Promise<StoredMail | undefined> {
    if (id === known?.email.id) return known;
    if (!options?.deferBodies) return reader.getMail(id, options);
    if (lookups.results !== lease.results) lookups = { results: lease.results, byId: new Map() };
    const { byId } = lookups;
    if (!byId.has(id)) byId.set(id, await reader.getMail(id, options));
    return byId.get(id);
  }

  async function hasCommitted(step: number): Promise<boolean> {
    const marked = "SELECT FROM camel_runs WHERE plan_id = $1 AND write_committed = $2";
    return (await reading.tenant(tenantId).query(marked, [planId, step])).length > 0;
  }

  async function write<T>(change: (writer: DatabaseStore) => Promise<T>): Promise<T> {
    const open = lease.openWrite;
    const fenced = interruptingOnOutage(storage.fenced(planId, run.token, open?.step), lease);
    const newId = open ? () => idCreatedBy(planId, open) : randomUUID;
    const writer = new DatabaseStore(fenced, tenantId, run.request.user, mail, newId);
    // A forward reads its mail first, and that must not mark the write as made. An arrow function here would
    // be made in V8's old generation, and keep the lease until a full collection.
    writer.getMail = reader.getMail.bind(reader);
    try {
      const result = await change(writer);
      wakeSyncSoon(context, run.owner);
      return result;
    } catch (error) {
      // The user's account is looked up outside the fence.
      if (error instanceof DatabaseUnavailableError) lease.fail(error);
      const isFault = !(error instanceof ToolError || error instanceof DatabaseUnavailableError);
      if (!isFault || !open || (await hasCommitted(open.step))) throw error;
      log.warn({ ...run.ids, err: error }, "A write was refused by the database.");
      throw new ToolError("The write could not be stored. Nothing was done.");
    }
  }

  /** Indexing and storing a long mail takes time and several copies of it. */
  async function writeMail<T>(outgoing: unknown, change: (writer: MailStore) => Promise<T>): Promise<T> {
    const bytes = sizeOf(outgoing);
    await lease.share.turnFor(bytes);
    lease.share.hold(bytes * COPIES_IN_TRANSIT);
    return write(change).finally(() => lease.share.release(bytes * COPIES_IN_TRANSIT));
  }

  return {
    getMail,
    searchMail: (filter, options) => reader.searchMail(filter, options),
    countMail: (filter) => reader.countMail(filter),
    getThread: (threadId, options) => reader.getThread(threadId, options),
    readBodies: (ids) => reader.readBodies(ids),
    readAttachment: (id, index) => reader.readAttachment(id, index),
    findContacts: (filter) => reader.findContacts(filter),
    async updateMail(id, change) {
      const seen = id === known?.email.id ? known : lookups.byId.get(id);
      known = undefined;
      lookups.byId.clear();
      if (!lease.openWrite?.committed) await write((writer) => writer.updateMail(id, change, seen?.state));
    },
    async updateContact(email, change) {
      if (!lease.openWrite?.committed) await write((writer) => writer.updateContact(email, change));
    },
    attachesFiles: true,
    findDrafts: (id) => reader.findDrafts(id),
    getSender: () => (sender ??= reader.getSender()),
    unsubscribe: (url, signal) => reader.unsubscribe(url, signal),
    deleteDraft: (id) => write((writer) => writer.deleteDraft(id)),
    // These two find their own id if they have been made.
    send: (outgoing) => writeMail(outgoing, (writer) => writer.send(outgoing)),
    saveDraft: (outgoing) => writeMail(outgoing, (writer) => writer.saveDraft(outgoing)),
  };
}
