/** What the API shows of stored runs. */

import type * as Api from "../../../client/schemas/index.ts";
import type { PlanEntry } from "../../../runs/journal/entries.ts";
import { type ExportedJournal, exportedJournal } from "../../../runs/journal/exported.ts";
import { type Packed, unpackList } from "../../../runs/journal/packing.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Context } from "../../context.ts";
import type { Caller, Owner } from "../../identity/tokens.ts";
import type { Vault } from "../../keys/keyring.ts";
import { type Conditions, type PageRequest, within } from "../../paging.ts";
import { notFound, valuesExpired } from "../../refusal.ts";
import { idsOf, RUNS, type RunRow, readJournal, readReply, readRun, requestOf } from "../persistence/records.ts";
import { readPageWithRoom, withRoomForRun } from "../persistence/room.ts";
import { abridged } from "../persistence/trace.ts";
import { withCurrentDeliveries } from "./deliveries.ts";
import { withDescriptions } from "./descriptions.ts";
import { recordedRun } from "./recordings.ts";
import { replyFromJournal } from "./reply.ts";
import { searchRuns } from "./search.ts";
import { tracedCalls } from "./traced-calls.ts";

const LISTED_INTENT_LENGTH = 500;

function summaryOf(vault: Vault, row: RunRow): Api.RunSummary {
  const { status, created_at, expires_at } = row;
  const waiting_until = row.waiting_until ?? undefined;
  const user_intent = requestOf(vault, row)?.request.intent;
  const error_code = row.error_code ?? undefined;
  return {
    ...idsOf(row),
    status,
    waiting_until,
    error_code,
    user_intent,
    created_at,
    expires_at,
    expired: row.request === null,
  };
}

const shortened = (run: Api.RunSummary): Api.RunSummary => ({
  ...run,
  user_intent: run.user_intent?.slice(0, LISTED_INTENT_LENGTH),
});

export function listRuns(
  context: Context,
  { tenantId, address }: Owner,
  query: Api.RunQuery & PageRequest,
): Promise<Api.Page<Api.RunSummary>> {
  const listing = { ...RUNS, bytes: "coalesce(octet_length(request), 0)" };
  const filters = { "status =": query.status, "conversation_id =": query.conversation_id, ...within(query) };
  const vault = context.keyring.vault(tenantId);
  const read = <Item>(
    more: Conditions,
    page: PageRequest,
    convert: (run: Api.RunSummary) => Item,
  ): Promise<Api.Page<Item>> =>
    readPageWithRoom(context, tenantId, listing, { ...filters, ...more }, { ...page, address }, (row) =>
      convert(summaryOf(vault, row)),
    );
  if (!query.q) return read({}, query, shortened);
  return searchRuns(query.q, query, (more, page, matches) =>
    read(more, page, (run) => (matches(run) ? shortened(run) : undefined)),
  );
}

async function readSteps(sql: Sql, planId: string): Promise<Api.TraceStep[]> {
  const commits = await sql.query<{ steps: Packed<Api.TraceStep>[] }>(
    "SELECT steps FROM camel_journal WHERE plan_id = $1 ORDER BY seq",
    [planId],
  );
  return unpackList(commits.flatMap((commit) => commit.steps));
}

const planOf = ({ source, after }: PlanEntry): Api.RunPlan => ({
  source,
  after: after && { code: after.code, round: after.round, line: after.line, needs_approval: after.needsApproval },
});

export function showRun(context: Context, owner: Caller, planId: string): Promise<Api.Run> {
  const sql = context.storage.tenant(owner.tenantId);
  const vault = context.keyring.vault(owner.tenantId);
  return withRoomForRun(context, owner.tenantId, planId, async () => {
    const row = await readRun(sql, planId, owner.address);
    const summary = summaryOf(vault, row);
    const stored = row.status === "running" ? undefined : await readReply(sql, vault, planId);
    const entries = summary.expired ? [] : await readJournal(sql, vault, row);
    const traced_calls = summary.expired ? await tracedCalls(sql, planId, await readSteps(sql, planId)) : undefined;
    const error = row.error_code
      ? { code: row.error_code, message: "The details expired with the run's values." }
      : undefined;
    const reply = stored ?? { ...replyFromJournal(idsOf(row), row.status, entries), error };
    const plans = entries.flatMap((entry) => (entry.type === "plan" ? planOf(entry) : []));
    const { tools } = context.toolsetOf(owner.tenantId);
    const calls = owner.role === "genie" ? reply.calls : withDescriptions(reply.calls, entries, tools);
    return withCurrentDeliveries(context, owner, {
      ...reply,
      ...summary,
      calls,
      plan: plans.at(-1)?.source,
      plans,
      traced_calls,
    });
  });
}

export function showJournal(context: Context, { tenantId, address }: Owner, planId: string): Promise<ExportedJournal> {
  return withRoomForRun(context, tenantId, planId, async () => {
    const run = await recordedRun(context, tenantId, await readRun(context.storage.tenant(tenantId), planId, address));
    if (!run) throw valuesExpired();
    return exportedJournal(run);
  });
}

/** The CISO may read any run's trace, and others their own. */
async function readTrace(context: Context, caller: Caller, planId: string): Promise<Api.RunTrace> {
  const sql = context.storage.tenant(caller.tenantId);
  const row = await readRun(sql, planId, caller.role === "ciso" ? undefined : caller.address);
  const steps = await withRoomForRun(context, caller.tenantId, planId, () => readSteps(sql, planId));
  const { user_address: user, status, error_code, created_at } = row;
  return { ...idsOf(row), user, status, error_code, created_at, steps };
}

export async function showTrace(context: Context, caller: Caller, planId: string): Promise<Api.RunTrace> {
  const trace = await readTrace(context, caller, planId);
  return { ...trace, steps: trace.steps.map(abridged) };
}

export async function showVariables(
  context: Context,
  caller: Caller,
  planId: string,
  logId: string,
): Promise<Api.CallVariables> {
  const { steps } = await readTrace(context, caller, planId);
  const verdict = steps.filter((step) => step.type === "verdict").find((step) => step.log_id === logId.toLowerCase());
  if (!verdict) throw notFound("audit row");
  return { variables: verdict.variables };
}
