/**
 * A user's aliases and signature. One SMTP account may send as anybody, so a user cannot be left to say which addresses are
 * theirs. They choose among those that the operator lists for them, and the tagged forms of those and of their own.
 */
import type { Sender } from "../../packs/mail/store.ts";
import type { Sql } from "../../storage/database.ts";
import type { User } from "../../tools/user.ts";

export function mayUseAlias({ address, aliases = [] }: User, alias: string): boolean {
  const untagged = alias.replace(/\+[\w.-]+(?=@)/, "");
  return [address, ...aliases].some((allowed) => allowed === alias || allowed === untagged);
}

export interface SenderRow {
  readonly aliases: string[] | null;
  readonly signature: string | null;
}

/** What the user has not set is as the operator has it. An alias that the operator has since withdrawn is left out. */
export function senderOf(row: SenderRow | undefined, user: User): Required<Sender> {
  const aliases = (row?.aliases ?? user.aliases ?? []).filter((alias) => mayUseAlias(user, alias));
  return { aliases, signature: row?.signature ?? user.signature ?? "" };
}

export async function findSender(sql: Sql, owner: string, user: User): Promise<Required<Sender>> {
  const [row] = await sql.query<SenderRow>("SELECT aliases, signature FROM mail_senders WHERE owner = $1", [owner]);
  return senderOf(row, user);
}

/** What is left out stays as it is. */
export async function changeSender(sql: Sql, owner: string, { aliases, signature }: Sender): Promise<void> {
  await sql.query(
    `INSERT INTO mail_senders AS old (owner, tenant_id, aliases, signature) VALUES ($1, camel_tenant(), $2, $3)
     ON CONFLICT (owner) DO UPDATE SET aliases = coalesce($2, old.aliases), signature = coalesce($3, old.signature)`,
    [owner, aliases ?? null, signature ?? null],
  );
}

/** A run's mail from this alias must be recognised when it comes back, even once the user has given the alias up. */
export async function recordAliasUsed(sql: Sql, owner: string, alias: string): Promise<void> {
  await sql.query(
    `INSERT INTO mail_senders AS old (owner, tenant_id, used) VALUES ($1, camel_tenant(), ARRAY[$2::text])
     ON CONFLICT (owner) DO UPDATE SET used = old.used || $2::text WHERE $2::text <> ALL (old.used)`,
    [owner, alias],
  );
}

export async function aliasesUsed(sql: Sql, owner: string): Promise<string[]> {
  const [row] = await sql.query<{ used: string[] }>("SELECT used FROM mail_senders WHERE owner = $1", [owner]);
  return row?.used ?? [];
}
