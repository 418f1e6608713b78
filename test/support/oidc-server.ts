/**
 * A real OpenID provider on loopback. It asks for PKCE, replaces a refresh token at each use and withdraws the grant
 * when an old one comes back. Its sign-in page takes any address, and asks for no password.
 */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { exportJWK, generateKeyPair } from "jose";
import Provider from "oidc-provider";
import { setStorage } from "oidc-provider/lib/adapters/memory_adapter.js";

// Its own store forgets all but the last thousand things.
setStorage(new Map());

export const CLIENT = { clientId: "camel", clientSecret: "the-client-secret" };

const SIGN_IN_PAGE = `<!doctype html><title>Sign in</title><link rel="icon" href="data:,">
<form method="post"><label>Address <input name="address"></label>
<button>Allow</button> <button name="deny" value="yes">Deny</button></form>`;

export interface OidcOptions {
  /** Beside `sub`, `email` and `email_verified`. Those of `claimNames` come with the scope `openid`. */
  claimsOf?(address: string): object;
  claimNames?: string[];
  /** Beside `CLIENT`, as oidc-provider takes them. */
  clients?: object[];
  /** Laid over oidc-provider's configuration. */
  configuration?: object;
}

export async function startOidcServer(options: OidcOptions = {}) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { privateKey } = await generateKeyPair("RS256", { extractable: true });
  const behaviour = { accessTokenSeconds: 3600, isDown: false };
  const grants: { address: string; id: string }[] = [];
  /** Each answer of the token endpoint. */
  const issued: { grant: string; access_token: string; refresh_token?: string }[] = [];

  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.clientId,
        client_secret: CLIENT.clientSecret,
        token_endpoint_auth_method: "client_secret_post",
        grant_types: ["authorization_code", "refresh_token"],
        redirect_uris: ["http://127.0.0.1/"],
      },
      ...(options.clients ?? []),
    ],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ["the-cookie-key"] },
    claims: { openid: ["sub", ...(options.claimNames ?? [])], email: ["email", "email_verified"] },
    // As Google and Microsoft do, it puts the address in the ID token.
    conformIdTokenClaims: false,
    findAccount: (_context, address) => ({
      accountId: address,
      claims: () => ({ sub: address, email: address, email_verified: true, ...options.claimsOf?.(address) }),
    }),
    features: {
      devInteractions: { enabled: false },
      introspection: { enabled: true, allowedPolicy: () => true },
      revocation: { enabled: true },
    },
    pkce: { required: () => true },
    rotateRefreshToken: true,
    clientBasedCORS: () => true,
    ttl: {
      AccessToken: () => behaviour.accessTokenSeconds,
      ...Object.fromEntries(["Grant", "IdToken", "Interaction", "RefreshToken", "Session"].map((kind) => [kind, 3600])),
    },
    ...options.configuration,
  });
  // A service under test learns its port only after it has been given this issuer.
  provider.Client.prototype.redirectUriAllowed = (uri: string) => new URL(uri).hostname === "127.0.0.1";
  provider.on("grant.success", ({ oidc, body }) => issued.push({ grant: oidc.params.grant_type, ...body }));

  const serve = provider.callback();
  server.on("request", async (request, response) => {
    if (behaviour.isDown) return response.writeHead(503).end();
    if (!request.url?.startsWith("/interaction/")) return serve(request, response);
    if (request.method === "GET") return response.writeHead(200, { "content-type": "text/html" }).end(SIGN_IN_PAGE);
    const form = new URLSearchParams(await text(request));
    if (form.has("deny")) return provider.interactionFinished(request, response, { error: "access_denied" });
    const { params } = await provider.interactionDetails(request, response);
    const accountId = form.get("address") as string;
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    const grantId = await grant.save();
    grants.push({ address: accountId, id: grantId });
    await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId } });
  });

  return {
    issuer,
    provider,
    behaviour,
    issued,
    /** For a provider in the service's configuration. */
    oauth: { issuer, ...CLIENT, scopes: ["openid", "email", "offline_access"], parameters: { prompt: "consent" } },
    /** Does what a browser would with an authorization URL. Gives the URL to which the user is sent back. */
    async signIn(authorizationUrl: string, address: string) {
      const cookies = new Map<string, string>();
      let url = new URL(authorizationUrl);
      while (url.origin === issuer) {
        const form = url.pathname.startsWith("/interaction/") && {
          method: "POST",
          body: new URLSearchParams({ address }),
        };
        const headers = { cookie: [...cookies.values()].join("; ") };
        const response = await fetch(url, { redirect: "manual", headers, ...form });
        for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
        const location = response.headers.get("location");
        if (!location) throw new Error(`The provider answered ${response.status}: ${await response.text()}`);
        url = new URL(location, url);
      }
      return url;
    },
    /** Whose a live access token is. */
    ownerOf: async (token: string): Promise<string | undefined> => (await provider.AccessToken.find(token))?.accountId,
    /** As when users take their consent back at the provider. */
    async revoke(address: string) {
      for (const { id } of grants.filter((grant) => grant.address === address)) {
        await Promise.all([provider.AccessToken.revokeByGrantId(id), provider.RefreshToken.revokeByGrantId(id)]);
        await (await provider.Grant.find(id))?.destroy();
      }
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

export type OidcServer = Awaited<ReturnType<typeof startOidcServer>>;
