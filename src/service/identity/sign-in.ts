/**
 * The dashboard's sign-in: the authorization code flow, with PKCE. The service talks to the provider, so the client's
 * secret stays here and the page reaches no other host. The tab keeps the verifier, so any replica can finish.
 *
 * The state and the nonce are digests of the verifier. So a code is of use only to the tab that asked for it, even with
 * a provider that does not enforce PKCE.
 */
import { createHash } from "node:crypto";
import * as oidc from "openid-client";
import type { SignedIn, SignInBegun } from "../../client/schemas/sign-in.ts";
import type { Settings } from "../../config/environment.ts";
import { Refused } from "../refusal.ts";
import { quoted } from "./claims.ts";
import { isGoogle, type Provider, providerUnavailable } from "./provider.ts";

const derived = (purpose: "state" | "nonce", verifier: string): string =>
  createHash("sha256").update(`${purpose} ${verifier}`).digest("base64url");

const failed = (message: string, cause?: unknown): Refused => new Refused(400, "sign-in-failed", message, { cause });

/** An ID token's audience is the client. Any other audience is an API's, which an access token has. */
const usesIdToken = (provider: Provider, client: oidc.Configuration): boolean =>
  provider.audience === client.clientMetadata().client_id;

/** `page` is the dashboard's address. The provider sends a code only to one that is registered there. */
export async function beginSignIn(provider: Provider, settings: Settings, page: string): Promise<SignInBegun> {
  const client = await provider.discover();
  const verifier = oidc.randomPKCECodeVerifier();
  const url = oidc.buildAuthorizationUrl(client, {
    redirect_uri: page,
    scope: settings.CAMEL_OIDC_SCOPE,
    state: derived("state", verifier),
    nonce: derived("nonce", verifier),
    code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    // Without this, Auth0's access token is no JWT. Other providers ignore it.
    ...(!usesIdToken(provider, client) && { audience: provider.audience }),
    // Google has no way to sign out, and would otherwise go straight on with the last account.
    ...(isGoogle(provider.issuer) && { prompt: "select_account" }),
  });
  return { url: url.href, verifier };
}

function refusalOf(error: unknown): Refused {
  if (error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError) {
    return failed(`The provider refused the sign-in: ${quoted([error.error, error.error_description ?? []].flat())}.`);
  }
  if (error instanceof oidc.WWWAuthenticateChallengeError) {
    return failed("The provider refused CAMEL_OIDC_CLIENT_ID or CAMEL_OIDC_CLIENT_SECRET.", error);
  }
  if (error instanceof oidc.ClientError && error.code !== "OAUTH_TIMEOUT") {
    return failed(
      `The provider's answer is not valid: ${(error.cause as Error | undefined)?.message ?? error.message}.`,
      error,
    );
  }
  return providerUnavailable("The identity provider did not answer.", error);
}

/** `callback` is the address that the provider sent the tab back to. The token is judged when it is used, like any other. */
export async function finishSignIn(provider: Provider, callback: URL, verifier: string): Promise<SignedIn> {
  const expectedState = derived("state", verifier);
  if (callback.searchParams.get("state") !== expectedState) throw failed("This sign-in did not begin in this tab.");
  const client = await provider.discover();
  const checks = { pkceCodeVerifier: verifier, expectedState, expectedNonce: derived("nonce", verifier) };
  const tokens = await oidc.authorizationCodeGrant(client, callback, checks).catch((error) => {
    throw refusalOf(error);
  });
  // The check of the nonce has made sure of it.
  const idToken = tokens.id_token as string;
  const token = usesIdToken(provider, client) ? idToken : tokens.access_token;
  const signOut = {
    post_logout_redirect_uri: callback.origin + callback.pathname,
    // This address stays in the browser's history, so it must hold no token that the service accepts.
    ...(token !== idToken && { id_token_hint: idToken }),
  };
  return {
    token,
    sign_out_url: client.serverMetadata().end_session_endpoint && oidc.buildEndSessionUrl(client, signOut).href,
  };
}
