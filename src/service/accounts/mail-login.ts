/**
 * Logging in to a mail provider's servers. What is in an account's Sent folder counts as the user's own words, so the
 * account must be theirs: the login name always comes from the address in their token, and never from a request.
 */
import type { IDToken } from "openid-client";
import { normaliseAddress } from "../../../policies/addresses.ts";
import type { MailProvider } from "../../config/accounts.ts";
import { type Account, checkLogin, LoginRefusedError } from "../../mail/imap/index.ts";
import type { Owner } from "../identity/tokens.ts";
import { Refused } from "../refusal.ts";
import { type Credential, credentialOf } from "./credentials.ts";
import { AccountError } from "./problems.ts";
import { findProvider, MAIL } from "./providers.ts";
import { type AccountContext, type AccountRow, findAccount } from "./rows.ts";

export function mailProviderOf({ config }: AccountContext, row: AccountRow): MailProvider {
  const provider = findProvider(config, row.tenant_id, row.provider)?.mail;
  if (!provider) throw new AccountError("unlisted");
  return provider;
}

export function imapAccount(provider: MailProvider, address: string, credential: () => Promise<Credential>): Account {
  const url = new URL(provider.imap);
  url.username = encodeURIComponent(provider.username(address));
  return {
    url,
    async credentials() {
      const { kind, value } = await credential();
      return kind === "password" ? { password: value } : { accessToken: value };
    },
  };
}

/** A server may go by the token alone, whatever the login name, so the provider must also say whose token it is. */
export function refuseOthersAccount(address: string, claims?: IDToken): void {
  const names = [claims?.email_verified === false ? undefined : claims?.email, claims?.preferred_username];
  if (names.some((name) => typeof name === "string" && normaliseAddress(name) === address)) return;
  const message = `The provider does not say that this account is ${address}. Sign in there as that address.`;
  throw new Refused(422, "wrong-account", message);
}

export async function tryLogin(provider: MailProvider, address: string, credential: Credential): Promise<void> {
  await checkLogin(imapAccount(provider, address, async () => credential)).catch((cause) => {
    if (cause instanceof LoginRefusedError)
      throw new Refused(422, "login-refused", `${provider.label} refused the login of ${address}.`);
    throw new Refused(502, "provider-failed", `The mail server of ${provider.label} could not be reached.`, { cause });
  });
}

export interface CalendarLogin {
  /** Where the discovery of the user's calendars starts. */
  readonly url: string;
  /** The `Authorization` header. Ask for each request, since a token may have been refreshed. */
  authorization(): Promise<string>;
}

/** Nothing, if the user has no mail account, or its provider no CalDAV. */
export async function calendarLoginFor(context: AccountContext, owner: Owner): Promise<CalendarLogin | undefined> {
  const row = await findAccount(context, owner, MAIL);
  const provider = row && mailProviderOf(context, row);
  if (!row || !provider?.caldav) return undefined;
  return {
    url: provider.caldav.replaceAll("{address}", encodeURIComponent(owner.address)),
    async authorization() {
      const { kind, value } = await credentialOf(context, row);
      const pair = `${provider.username(owner.address)}:${value}`;
      return kind === "token" ? `Bearer ${value}` : `Basic ${Buffer.from(pair).toString("base64")}`;
    },
  };
}
