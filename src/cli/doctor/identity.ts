/** Fetches what the service would before it can check a provider's token. */
import { createRemoteJWKSet } from "jose";
import type { Settings } from "../../config/environment.ts";
import type { Config } from "../../config/index.ts";
import { providerOf } from "../../service/identity/provider.ts";
import { ok, type Result, TIMEOUT_MS, warning } from "./finding.ts";

export async function checkIdentityProvider(settings: Settings, { organisations }: Config): Promise<Result> {
  const provider = providerOf(settings, organisations);
  if (!provider && organisations) return warning("`organisations` has no effect. Set CAMEL_OIDC_ISSUER.");
  if (!provider) return ok("None is set, so only the tokens of `camel token` are accepted.");

  const { CAMEL_OIDC_CLIENT_ID: clientId, CAMEL_OIDC_JWKS_URL: givenUrl } = settings;
  if (clientId || !givenUrl) {
    const { issuer } = (await provider.discover()).serverMetadata();
    // Discovery overlooks a final slash, and a token's check does not.
    if (issuer !== provider.issuer)
      throw new Error(`The provider calls itself ${issuer}. Set CAMEL_OIDC_ISSUER to that.`);
  }
  const keys = createRemoteJWKSet(new URL(await provider.keysUrl()), { timeoutDuration: TIMEOUT_MS });
  await keys.reload().catch(() => {});
  if (!keys.jwks()?.keys.length) {
    throw new Error(`No keys could be fetched. Check ${givenUrl ? "CAMEL_OIDC_JWKS_URL" : "the provider's jwks_uri"}.`);
  }
  if (!clientId) return ok("Its keys were fetched. For the dashboard to sign in there, set CAMEL_OIDC_CLIENT_ID.");
  const dashboard = `${(settings.CAMEL_PUBLIC_URL ?? "the service's address").replace(/\/$/, "")}/dashboard/`;
  return ok(`Its keys were fetched. The client's redirect URI must be ${dashboard}`);
}
