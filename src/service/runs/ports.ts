import { DatabaseStore } from "../../mail/index.ts";
import { createExtractor, createPlanner } from "../../models/index.ts";
import type { RunPorts } from "../../runs/run.ts";
import { type Database, DatabaseUnavailableError } from "../../storage/index.ts";
import type { MailStore, StoredMail } from "../../tools/store.ts";
import { readTrustList } from "../audit/trust-list.ts";
import type { Context } from "../context.ts";
import { budgeted } from "./budget.ts";
import type { Lease } from "./lease.ts";
import type { HeldRun } from "./records.ts";
import { loadVariable } from "./variables.ts";

/** An outage is no answer from a tool: it must not reach the journal, where a resumed run would believe it. */
function interruptingOnOutage(database: Database, lease: Lease): Database {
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

/** Writes go through the fence. The request's own mail, which most plans read several times, is fetched once. */
function storeOf(reader: MailStore, writer: MailStore, requestMail: StoredMail | undefined): MailStore {
  let known = requestMail;
  return {
    getMail: async (id) => (id === known?.email.id ? known : reader.getMail(id)),
    searchMail: (filter) => reader.searchMail(filter),
    getThread: (threadId) => reader.getThread(threadId),
    readAttachment: (id, index) => reader.readAttachment(id, index),
    findContacts: (filter) => reader.findContacts(filter),
    updateMail(id, change) {
      known = undefined;
      return writer.updateMail(id, change);
    },
    send: (mail) => writer.send(mail),
    saveDraft: (mail) => writer.saveDraft(mail),
    updateContact: (email, change) => writer.updateContact(email, change),
  };
}

export function portsOf(context: Context, run: HeldRun, lease: Lease): RunPorts {
  const { storage, config, keyring, mail } = context;
  const { tenantId, address } = run.owner;
  const { policy, budgets, sharedProviders } = config.tenant(tenantId);
  const reading = interruptingOnOutage(storage, lease);
  const writing = interruptingOnOutage(storage.fenced(run.ids.plan_id, run.token), lease);
  const sql = reading.tenant(tenantId);
  const models = budgeted(context.modelsFor(run.request), context.metrics, sql, budgets.tokensPerDay);
  const storeOn = (database: Database): MailStore => new DatabaseStore(database, tenantId, run.request.user, mail);
  return {
    tenantId,
    tools: context.toolsetOf(tenantId).tools,
    policy,
    store: storeOf(storeOn(reading), storeOn(writing), run.mail),
    planner: createPlanner(models.planner),
    extractor: createExtractor(models.extractor),
    plans: context.plans.of(tenantId, address),
    trustList: async () => (await readTrustList(sql, sharedProviders)).filter((entry) => entry.effective),
    loadVariable: (id) => loadVariable(sql, keyring.vault(tenantId), run, id),
    journal: lease,
    past: run.past,
    signal: lease.signal,
  };
}
