/** What a user is told of their accounts. No secret is opened here. */
import type * as Api from "../../client/schemas/index.ts";
import type { Owner } from "../identity/tokens.ts";
import { PROBLEMS } from "./problems.ts";
import { findProvider, MAIL, providersOf } from "./providers.ts";
import { type AccountContext, type AccountRow, accountsOf, findAccount } from "./rows.ts";

const LONGEST_HANDOVER_MS = 120_000;

function problemOf({ config }: AccountContext, row: AccountRow): Api.AccountProblem | null {
  if (!findProvider(config, row.tenant_id, row.provider)) return "unlisted";
  if (!row.secret) return "revoked";
  const isUnattended = row.name === MAIL && row.held_until.getTime() < Date.now() - LONGEST_HANDOVER_MS;
  return isUnattended ? "unattended" : row.problem;
}

function stateOf({ name, synced_at }: AccountRow, problem: Api.AccountProblem | null): Api.Account["state"] {
  if (problem) return problem === "revoked" ? "revoked" : "failing";
  return name === MAIL && !synced_at ? "syncing" : "connected";
}

export function accountView(context: AccountContext, row: AccountRow): Api.Account {
  const code = problemOf(context, row);
  return {
    account_id: row.account_id,
    name: row.name,
    provider: row.provider,
    state: stateOf(row, code),
    problem: code ? { code, message: PROBLEMS[code] } : undefined,
    connected_at: row.connected_at.toISOString(),
    synced_at: row.synced_at?.toISOString(),
  };
}

/** Adds to a run's reply that the mail it read may be stale. A finished run is answered even if this cannot be found out. */
export async function withAccountNotice<Reply extends Api.RunReply>(
  context: AccountContext,
  owner: Owner,
  reply: Reply,
): Promise<Reply> {
  if (context.config.tenant(owner.tenantId).mailProviders.size === 0) return reply;
  const row = await findAccount(context, owner, MAIL).catch(() => undefined);
  const { state, problem } = row ? accountView(context, row) : {};
  if (problem) return { ...reply, account_notice: `Your mail may be out of date. ${problem.message}` };
  if (state !== "syncing") return reply;
  return { ...reply, account_notice: "Your mail is still being fetched, so some of it may be missing." };
}

export async function listAccounts(context: AccountContext, owner: Owner): Promise<Api.Accounts> {
  return {
    items: (await accountsOf(context, owner)).map((row) => accountView(context, row)),
    providers: providersOf(context.config, owner.tenantId).map(({ id, name, label, oauth }) => ({
      provider: id,
      name,
      label,
      method: oauth ? "oauth" : "password",
    })),
  };
}
