/** What a user is told of their accounts. No secret is opened here. */
import type * as Api from "../../client/schemas/index.ts";
import type { Owner } from "../identity/tokens.ts";
import { PROBLEMS } from "./problems.ts";
import { findProvider, MAIL, providersOf } from "./providers.ts";
import { type AccountContext, type AccountRow, accountsOf } from "./rows.ts";

function problemOf({ config }: AccountContext, row: AccountRow): Api.AccountProblem | null {
  if (!findProvider(config, row.tenant_id, row.provider)) return "unlisted";
  return row.secret ? row.problem : "revoked";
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
