/** The four requests of OAuth's code flow, with PKCE. Nothing here is stored. */
import type { Configuration, IDToken, TokenEndpointResponse } from "openid-client";
import type { OAuthClient } from "../../util/oauth-client.ts";

export const TIMEOUT_SECONDS = 15;
/** For a provider that does not say, and gives a refresh token. */
const USUAL_LIFE_SECONDS = 3600;
const REFRESH_AHEAD_SECONDS = 300;

export interface Tokens {
  readonly accessToken: string;
  readonly refreshToken?: string;
  /** In milliseconds, and a little before the access token expires. */
  readonly refreshAt?: number;
}

/** What must be kept between sending the user away and their return. */
export interface Checks {
  readonly state: string;
  readonly verifier: string;
  readonly redirectUri: string;
}

const library = () => import("openid-client");
const configurations = new WeakMap<OAuthClient, Promise<Configuration>>();

async function configure({ issuer, endpoints, clientId, clientSecret }: OAuthClient): Promise<Configuration> {
  const { allowInsecureRequests, Configuration, discovery } = await library();
  // The configuration's schema allows http on loopback only.
  const execute = (endpoints?.token ?? issuer).startsWith("http:") ? [allowInsecureRequests] : [];
  if (!endpoints)
    return discovery(new URL(issuer), clientId, clientSecret, undefined, { execute, timeout: TIMEOUT_SECONDS });
  const server = {
    issuer,
    authorization_endpoint: endpoints.authorization,
    token_endpoint: endpoints.token,
    revocation_endpoint: endpoints.revocation,
  };
  const configuration = new Configuration(server, clientId, clientSecret);
  configuration.timeout = TIMEOUT_SECONDS;
  for (const change of execute) change(configuration);
  return configuration;
}

function configurationOf(client: OAuthClient): Promise<Configuration> {
  const configuration = configurations.get(client) ?? configure(client);
  configurations.set(client, configuration);
  configuration.catch(() => configurations.delete(client));
  return configuration;
}

/** The log has an error's code and not its words, so the provider's own, such as `invalid_client`, is made the code. */
function withProvidersCode(error: Error & { error?: unknown }): never {
  const isCode = typeof error.error === "string" && /^[a-z_]{1,40}$/.test(error.error);
  throw isCode ? Object.assign(error, { code: error.error }) : error;
}

const resourceOf = ({ resource }: OAuthClient): Record<string, string> => (resource ? { resource } : {});

function tokensOf(response: TokenEndpointResponse, earlierRefreshToken?: string): Tokens {
  const { access_token: accessToken, refresh_token: refreshToken = earlierRefreshToken } = response;
  const life = response.expires_in ?? (refreshToken === undefined ? undefined : USUAL_LIFE_SECONDS);
  if (life === undefined) return { accessToken };
  const refreshAt = Date.now() + 1000 * (life - Math.min(REFRESH_AHEAD_SECONDS, life / 2));
  return { accessToken, refreshToken, refreshAt };
}

export async function authorizationUrl(
  client: OAuthClient,
  address: string,
  redirectUri: string,
): Promise<Checks & { url: string }> {
  const oauth = await library();
  const [state, verifier] = [oauth.randomState(), oauth.randomPKCECodeVerifier()];
  const url = oauth.buildAuthorizationUrl(await configurationOf(client), {
    login_hint: address,
    ...client.parameters,
    ...resourceOf(client),
    ...(client.scopes.length > 0 && { scope: client.scopes.join(" ") }),
    redirect_uri: redirectUri,
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
  });
  return { url: url.href, state, verifier, redirectUri };
}

/** With the scope `openid` there are always claims, even if the user took that scope out of the URL. */
export async function exchangeCode(
  client: OAuthClient,
  { state, verifier, redirectUri }: Checks,
  response: URLSearchParams,
): Promise<{ tokens: Tokens; claims?: IDToken }> {
  const { authorizationCodeGrant } = await library();
  const granted = await authorizationCodeGrant(
    await configurationOf(client),
    new URL(`?${response}`, redirectUri),
    { expectedState: state, pkceCodeVerifier: verifier, idTokenExpected: client.scopes.includes("openid") },
    resourceOf(client),
  ).catch(withProvidersCode);
  return { tokens: tokensOf(granted), claims: granted.claims() };
}

/** RFC 6749 has the first. Microsoft sends the others when the user must sign in or consent anew. */
const NEEDS_THE_USER = ["invalid_grant", "interaction_required", "consent_required", "login_required"];

/** Nothing, if the grant is gone for good. Any other fault is thrown. */
export async function refreshTokens(client: OAuthClient, { refreshToken }: Tokens): Promise<Tokens | undefined> {
  if (refreshToken === undefined) return undefined;
  const { refreshTokenGrant, ResponseBodyError } = await library();
  try {
    return tokensOf(
      await refreshTokenGrant(await configurationOf(client), refreshToken, resourceOf(client)),
      refreshToken,
    );
  } catch (error) {
    if (error instanceof ResponseBodyError && NEEDS_THE_USER.includes(error.error)) return undefined;
    return withProvidersCode(error as Error);
  }
}

/** False for a provider that has no way to, such as Microsoft. */
export async function revokeTokens(client: OAuthClient, { accessToken, refreshToken }: Tokens): Promise<boolean> {
  const configuration = await configurationOf(client);
  if (!configuration.serverMetadata().revocation_endpoint) return false;
  await (await library()).tokenRevocation(configuration, refreshToken ?? accessToken);
  return true;
}
