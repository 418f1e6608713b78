/** Accounts as they are stored: one for each tenant, user and name, with its password or tokens encrypted. */
import type { AccountProblem } from "../../client/schemas/index.ts";
import { mailboxOf } from "../../mail/database/keys.ts";
import type { Context } from "../context.ts";
import type { Owner } from "../identity/tokens.ts";
import type { Tokens } from "./oauth.ts";

/** All of a replica that accounts need. */
export type AccountContext = Pick<Context, "storage" | "keyring" | "config" | "log">;

export type Secret = { readonly password: string } | Tokens;

export interface AccountRow {
  readonly account_id: string;
  readonly tenant_id: string;
  readonly user_address: string;
  readonly name: string;
  readonly provider: string;
  readonly connected_at: Date;
  readonly secret: Buffer | null;
  readonly synced_at: Date | null;
  readonly problem: AccountProblem | null;
  readonly held_until: Date;
}

export type AccountId = Pick<AccountRow, "tenant_id" | "account_id">;
type Place = AccountId & Pick<AccountRow, "user_address" | "provider">;

/** Whoever can write to the database still cannot give a secret to another user, or send it to another provider. */
const placeOf = (row: Place): string => JSON.stringify(["account", row.account_id, row.user_address, row.provider]);

export const sealSecret = ({ keyring }: AccountContext, row: Place, secret: Secret): Buffer =>
  keyring.vault(row.tenant_id).seal(placeOf(row), secret);

export const openSecret = ({ keyring }: AccountContext, row: AccountRow): Secret | undefined =>
  row.secret ? keyring.vault(row.tenant_id).open(placeOf(row), row.secret) : undefined;

export const accountsOf = (
  { storage }: Pick<Context, "storage">,
  { tenantId, address }: Owner,
): Promise<AccountRow[]> =>
  storage
    .tenant(tenantId)
    .query("SELECT * FROM accounts WHERE mailbox = $1 ORDER BY name", [mailboxOf(tenantId, address).owner]);

export const findAccount = async (
  context: AccountContext,
  owner: Owner,
  name: string,
): Promise<AccountRow | undefined> => (await accountsOf(context, owner)).find((row) => row.name === name);

export async function readAccount({ storage }: AccountContext, id: AccountId): Promise<AccountRow | undefined> {
  const sql = storage.tenant(id.tenant_id);
  return (await sql.query<AccountRow>("SELECT * FROM accounts WHERE account_id = $1", [id.account_id]))[0];
}

/** The row stays, to tell its user, and to keep their mail from leaving by the shared account. */
export async function markRevoked({ storage }: AccountContext, id: AccountId): Promise<void> {
  await storage
    .tenant(id.tenant_id)
    .query("UPDATE accounts SET secret = NULL, refreshing_until = NULL WHERE account_id = $1", [id.account_id]);
}

/** Credentials outlive the 25 hours for which a rotation keeps the old secret, so they are moved to the new one. */
export async function resealAccounts(context: AccountContext): Promise<void> {
  const { storage, keyring, log } = context;
  const stale = await storage.asWorker((sql) =>
    sql.query<AccountId>("SELECT tenant_id, account_id FROM accounts WHERE key_id <> $1", [keyring.currentId]),
  );
  for (const id of stale) {
    const row = await readAccount(context, id);
    if (!row?.secret) continue;
    try {
      const sealed = sealSecret(context, row, openSecret(context, row) as Secret);
      await storage
        .tenant(id.tenant_id)
        .query("UPDATE accounts SET secret = $3 WHERE account_id = $1 AND secret = $2", [
          id.account_id,
          row.secret,
          sealed,
        ]);
    } catch (error) {
      log.error({ ...id, err: error }, "An account's credentials could not be moved to the current secret.");
    }
  }
}
