/** What the API shows of stored runs. */

import type * as Api from "../../client/schemas/index.ts";
import { type Packed, unpackList } from "../../runs/packing.ts";
import type { Context } from "../context.ts";
import type { Caller, Owner } from "../identity/tokens.ts";
import type { Vault } from "../keys/keyring.ts";
import { mapPage, type PageRequest, readPage } from "../paging.ts";
import { notFound } from "../refusal.ts";
import { withCurrentDeliveries } from "./deliveries.ts";
import { idsOf, RUNS, type RunRow, readJournal, readRun, replyOf, requestOf } from "./records.ts";
import { replyFromJournal } from "./reply.ts";
import { abridged } from "./trace.ts";

const LISTED_INTENT_LENGTH = 500;

function summaryOf(vault: Vault, row: RunRow): Api.RunSummary {
  const { status, created_at, expires_at } = row;
  const user_intent = requestOf(vault, row)?.request.intent;
  return { ...idsOf(row), status, user_intent, created_at, expires_at, expired: row.request === null };
}

export async function listRuns(
  { storage, keyring }: Context,
  owner: Owner,
  query: Api.RunQuery & PageRequest,
): Promise<Api.Page<Api.RunSummary>> {
  const page = { ...query, address: owner.address };
  return mapPage(await readPage(storage.tenant(owner.tenantId), RUNS, { "status =": query.status }, page), (row) => {
    const summary = summaryOf(keyring.vault(owner.tenantId), row);
    return { ...summary, user_intent: summary.user_intent?.slice(0, LISTED_INTENT_LENGTH) };
  });
}

export async function showRun(context: Context, owner: Owner, planId: string): Promise<Api.Run> {
  const { storage, keyring } = context;
  const sql = storage.tenant(owner.tenantId);
  const vault = keyring.vault(owner.tenantId);
  const row = await readRun(sql, planId, owner.address);
  const summary = summaryOf(vault, row);
  const entries = summary.expired ? [] : await readJournal(sql, vault, planId);
  const error = row.error_code
    ? { code: row.error_code, message: "The details expired with the run's values." }
    : undefined;
  const reply = replyOf(vault, row) ?? { ...replyFromJournal(idsOf(row), row.status, entries), error };
  const plan = entries.findLast((entry) => entry.type === "plan")?.source;
  return withCurrentDeliveries(context, owner, { ...reply, ...summary, plan });
}

/** The CISO may read any run's trace, and others their own. */
async function readTrace({ storage }: Context, caller: Caller, planId: string): Promise<Api.RunTrace> {
  const sql = storage.tenant(caller.tenantId);
  const row = await readRun(sql, planId, caller.role === "ciso" ? undefined : caller.address);
  const commits = await sql.query<{ steps: Packed<Api.TraceStep>[] }>(
    "SELECT steps FROM camel_journal WHERE plan_id = $1 ORDER BY seq",
    [planId],
  );
  const steps = unpackList(commits.flatMap((commit) => commit.steps));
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
