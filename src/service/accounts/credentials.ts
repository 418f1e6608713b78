/**
 * A user's credential for an account, good for use now.
 *
 * Many providers replace the refresh token at each use, and withdraw the grant when an old one comes back. So whoever
 * refreshes first takes a short lease on the row, and the others, on any replica, wait for what it stores. No
 * transaction is open meanwhile, since the embedded database has only one.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseUnavailableError } from "../../storage/index.ts";
import type { OAuthClient } from "../../util/oauth-client.ts";
import type { Owner } from "../identity/tokens.ts";
import { refreshTokens, TIMEOUT_SECONDS, type Tokens } from "./oauth.ts";
import { AccountError } from "./problems.ts";
import { findProvider } from "./providers.ts";
import {
  type AccountContext,
  type AccountId,
  type AccountRow,
  findAccount,
  markRevoked,
  openSecret,
  readAccount,
  sealSecret,
} from "./rows.ts";

/** Time to discover the provider, to ask it, and to store its answer. */
const LEASE_SECONDS = 4 * TIMEOUT_SECONDS;
const POLL_MS = 200;

export interface Credential {
  readonly kind: "password" | "token";
  /** The password, or the access token. */
  readonly value: string;
}

const TAKE_LEASE = `
  UPDATE accounts SET refreshing_until = now() + interval '${LEASE_SECONDS} seconds'
  WHERE account_id = $1 AND secret = $2 AND (refreshing_until IS NULL OR refreshing_until <= now()) RETURNING true`;

const END_LEASE = "UPDATE accounts SET refreshing_until = NULL, secret = coalesce($2, secret) WHERE account_id = $1";

/** The old refresh token may be spent, so the new one must outlast a short outage of the database. */
async function endLease(context: AccountContext, row: AccountRow, tokens?: Tokens): Promise<void> {
  const sealed = tokens ? sealSecret(context, row, tokens) : null;
  const deadline = Date.now() + TIMEOUT_SECONDS * 1000;
  for (;;) {
    try {
      return void (await context.storage.urgent(row.tenant_id).query(END_LEASE, [row.account_id, sealed]));
    } catch (error) {
      if (!(error instanceof DatabaseUnavailableError) || Date.now() > deadline) throw error;
      await sleep(POLL_MS);
    }
  }
}

async function refresh(context: AccountContext, row: AccountRow, client: OAuthClient, old: Tokens): Promise<Tokens> {
  const tokens = await refreshTokens(client, old).catch(async (cause) => {
    context.log.warn({ account_id: row.account_id, provider: row.provider, err: cause }, "A token was not refreshed.");
    await endLease(context, row);
    throw new AccountError("unreachable", { cause });
  });
  if (!tokens) {
    await markRevoked(context, row);
    throw new AccountError("revoked");
  }
  await endLease(context, row, tokens);
  return tokens;
}

/** Throws an `AccountError`. Give as `refused` a token that a server has just turned down, to get another. */
export async function credentialOf(context: AccountContext, id: AccountId, refused?: string): Promise<Credential> {
  const deadline = Date.now() + (LEASE_SECONDS + TIMEOUT_SECONDS) * 1000;
  while (Date.now() < deadline) {
    const row = await readAccount(context, id);
    const secret = row && openSecret(context, row);
    if (!row || !secret) throw new AccountError("revoked");
    const provider = findProvider(context.config, row.tenant_id, row.provider);
    if (provider && !provider.oauth && "password" in secret) return { kind: "password", value: secret.password };
    if (!provider?.oauth || "password" in secret) throw new AccountError("unlisted");

    const { accessToken, refreshAt = Number.POSITIVE_INFINITY } = secret;
    if (accessToken !== refused && Date.now() < refreshAt) return { kind: "token", value: accessToken };
    const taken = await context.storage.tenant(row.tenant_id).query(TAKE_LEASE, [row.account_id, row.secret]);
    if (taken.length > 0)
      return { kind: "token", value: (await refresh(context, row, provider.oauth, secret)).accessToken };
    await sleep(POLL_MS);
  }
  throw new AccountError("unreachable");
}

/** The same by the account's name. Nothing, if the user has not connected one. */
export async function credentialFor(
  context: AccountContext,
  owner: Owner,
  name: string,
  refused?: string,
): Promise<Credential | undefined> {
  const row = await findAccount(context, owner, name);
  return row && credentialOf(context, row, refused);
}
