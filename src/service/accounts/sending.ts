/** A user who has connected an account sends through it, and through nothing else, whether it works or not. */
import type { Mailbox } from "../../mail/database/keys.ts";
import type { OwnSmtp } from "../../mail/out/smtp.ts";
import type { Sql } from "../../storage/index.ts";
import { credentialOf } from "./credentials.ts";
import { mailProviderOf } from "./mail-login.ts";
import { MAIL } from "./providers.ts";
import type { AccountContext, AccountRow } from "./rows.ts";

export async function mailAccountOf(sql: Sql, owner: string): Promise<AccountRow | undefined> {
  return (await sql.query<AccountRow>("SELECT * FROM accounts WHERE mailbox = $1 AND name = $2", [owner, MAIL]))[0];
}

export async function ownSmtpOf(
  context: AccountContext,
  { tenantId, owner }: Pick<Mailbox, "tenantId" | "owner">,
): Promise<OwnSmtp | undefined> {
  const row = await mailAccountOf(context.storage.grouped(tenantId), owner);
  if (!row) return undefined;
  return async (refusedToken) => {
    const { smtp, username } = mailProviderOf(context, row);
    const { kind, value } = await credentialOf(context, row, refusedToken);
    const user = username(row.user_address);
    return { url: smtp, user, ...(kind === "token" ? { accessToken: value } : { password: value }) };
  };
}
