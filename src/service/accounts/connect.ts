/**
 * Connecting and disconnecting.
 *
 * A provider sends the user back to a route that changes nothing. The authorization is finished by a request with the
 * user's own token, which finds only the state that this same user began, once. So a stranger's code cannot be planted
 * on a user, and a user who follows a stranger's authorization link gives the stranger nothing.
 */
import { randomUUID } from "node:crypto";
import type { EventKind } from "../../client/schemas/index.ts";
import { mailboxOf } from "../../mail/database/keys.ts";
import type { Sql } from "../../storage/index.ts";
import { recordEvent } from "../audit/events.ts";
import type { Context } from "../context.ts";
import type { Owner } from "../identity/tokens.ts";
import { invalid, notFound, Refused } from "../refusal.ts";
import { refuseOthersAccount, tryLogin } from "./mail-login.ts";
import { authorizationUrl, type Checks, exchangeCode, revokeTokens } from "./oauth.ts";
import { findProvider, MAIL, type Provider } from "./providers.ts";
import { type AccountContext, type AccountRow, openSecret, type Secret, sealSecret } from "./rows.ts";

/** Who asks, and the request's id. */
type Asker = Owner & { readonly traceId: string };

type Begun = Checks & { readonly provider: string };

const BEGIN = `
  INSERT INTO account_authorizations VALUES (camel_tenant(), $1, $2, $3, now() + interval '10 minutes')
  ON CONFLICT (tenant_id, user_address) DO UPDATE SET state = $2, secret = $3, expires_at = excluded.expires_at`;

const FINISH = `
  DELETE FROM account_authorizations WHERE user_address = $1 AND state = $2 AND expires_at > now() RETURNING secret`;

/** Mail that has been waiting for the account is due at once. */
const STORE = `
  WITH waiting AS (
    UPDATE outbox SET due_at = now() WHERE owner = $3 AND $4 = '${MAIL}' AND state IN ('queued', 'partly_queued')
  )
  INSERT INTO accounts (account_id, tenant_id, user_address, mailbox, name, provider, secret)
  VALUES ($1, camel_tenant(), $2, $3, $4, $5, $6)
  ON CONFLICT (mailbox, name) DO UPDATE SET account_id = $1, provider = $5, secret = $6, connected_at = now(),
    refreshing_until = NULL, holder = NULL, held_until = now(), synced_at = NULL, problem = NULL, failures = 0
  RETURNING *`;

const placeOf = ({ address }: Owner): string => `authorization ${address}`;

function listedProvider({ config }: AccountContext, { tenantId }: Owner, id: string): Provider {
  const provider = findProvider(config, tenantId, id);
  if (!provider) throw invalid("provider", "is not one that this service lists");
  return provider;
}

const providerFailed = ({ label }: Provider, cause: unknown): Refused =>
  new Refused(502, "provider-failed", `${label} could not be reached, or did not accept the request.`, { cause });

/** Changes one account, in one transaction with its audit event. */
function audited(
  { storage, auditKeys }: Context,
  asker: Asker,
  kind: EventKind,
  change: (sql: Sql) => Promise<AccountRow[]>,
): Promise<AccountRow> {
  return storage.asTenant(asker.tenantId, async (sql) => {
    const [row] = await change(sql);
    if (!row) throw notFound("account");
    const body = { account_id: row.account_id, name: row.name, provider: row.provider };
    await recordEvent(sql, auditKeys, asker, { kind, traceId: asker.traceId, body });
    return row;
  });
}

function store(context: Context, owner: Asker, { id, name }: Provider, secret: Secret): Promise<AccountRow> {
  const { tenantId, address } = owner;
  const place = { account_id: randomUUID(), tenant_id: tenantId, user_address: address, provider: id };
  const sealed = sealSecret(context, place, secret);
  return audited(context, owner, "email.camel_account_connected", (sql) =>
    sql.query(STORE, [place.account_id, address, mailboxOf(tenantId, address).owner, name, id, sealed]),
  );
}

export async function connectByPassword(
  context: Context,
  owner: Asker,
  providerId: string,
  password: string,
): Promise<AccountRow> {
  const provider = listedProvider(context, owner, providerId);
  if (provider.oauth) throw invalid("provider", "takes no password. Begin an authorization");
  if (provider.mail) await tryLogin(provider.mail, owner.address, { kind: "password", value: password });
  return store(context, owner, provider, { password });
}

/** Gives the URL to send the user to. */
export async function beginAuthorization(
  context: AccountContext,
  owner: Owner,
  providerId: string,
  callbackUrl: string,
): Promise<string> {
  const provider = listedProvider(context, owner, providerId);
  const { oauth } = provider;
  if (!oauth) throw invalid("provider", "takes a password");
  const { url, ...checks } = await authorizationUrl(oauth, owner.address, oauth.redirectUri ?? callbackUrl).catch(
    (cause) => Promise.reject(providerFailed(provider, cause)),
  );
  const begun: Begun = { ...checks, provider: provider.id };
  const sealed = context.keyring.vault(owner.tenantId).seal(placeOf(owner), begun);
  await context.storage.tenant(owner.tenantId).query(BEGIN, [owner.address, checks.state, sealed]);
  return url;
}

/** Tokens that are turned down here are dropped and not revoked: at Google that would cut off their real owner too. */
export async function finishAuthorization(
  context: Context,
  owner: Asker,
  response: URLSearchParams,
): Promise<AccountRow> {
  const state = encodeURIComponent(response.get("state") ?? "");
  const [found] = await context.storage
    .tenant(owner.tenantId)
    .query<{ secret: Buffer }>(FINISH, [owner.address, state]);
  if (!found) {
    const message = "You did not begin this authorization, or it has been used or has expired. Begin again.";
    throw new Refused(409, "unknown-authorization", message);
  }
  const begun = context.keyring.vault(owner.tenantId).open<Begun>(placeOf(owner), found.secret);
  const provider = listedProvider(context, owner, begun.provider);
  const { oauth, mail, label } = provider;
  if (!oauth) throw invalid("provider", "takes a password");
  if (response.has("error")) throw new Refused(422, "not-granted", `${label} did not grant access.`);
  const { tokens, claims } = await exchangeCode(oauth, begun, response).catch((cause) =>
    Promise.reject(providerFailed(provider, cause)),
  );
  if (mail) {
    refuseOthersAccount(owner.address, claims);
    if (tokens.refreshAt !== undefined && tokens.refreshToken === undefined)
      throw new Refused(422, "not-granted", `${label} gave no refresh token, so the sync would soon stop.`);
    await tryLogin(mail, owner.address, { kind: "token", value: tokens.accessToken });
  }
  return store(context, owner, provider, tokens);
}

/** Gives whether the provider has withdrawn the tokens of a deleted account. It never fails. */
export async function revoke(context: AccountContext, row: AccountRow): Promise<boolean> {
  try {
    const oauth = findProvider(context.config, row.tenant_id, row.provider)?.oauth;
    const secret = openSecret(context, row);
    return oauth && secret && "accessToken" in secret ? await revokeTokens(oauth, secret) : false;
  } catch (error) {
    context.log.warn({ account_id: row.account_id, err: error }, "A provider did not revoke an account's tokens.");
    return false;
  }
}

/** Forgets the credentials whatever the provider says. Gives whether it has withdrawn them too. */
export async function disconnect(context: Context, owner: Asker, accountId: string): Promise<boolean> {
  const row = await audited(context, owner, "email.camel_account_disconnected", (sql) =>
    sql.query("DELETE FROM accounts WHERE account_id = $1 AND user_address = $2 RETURNING *", [
      accountId,
      owner.address,
    ]),
  );
  context.storage.purger?.purgeSoon(["accounts"]);
  return revoke(context, row);
}
