/** The OpenID provider: which issuers count as it, what it publishes about itself, and its keys. */
import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey } from "jose";
import type { Configuration } from "openid-client";
import { Id } from "../../client/schemas/common.ts";
import type { Settings } from "../../config/environment.ts";
import type { Organisations } from "../../config/identity.ts";
import { SECURE_URL } from "../../util/secure-url.ts";
import { UsageError } from "../../util/usage-error.ts";
import { Refused } from "../refusal.ts";
import type { ClaimRules } from "./claims.ts";

/** Google documents both spellings. */
export const isGoogle = (issuer: unknown): boolean =>
  issuer === "https://accounts.google.com" || issuer === "accounts.google.com";
/** Where the issuer of an Entra app for several directories has each token's `tid`. */
const ANY_DIRECTORY = "{tenantid}";
const TIMEOUT_SECONDS = 10;

export interface Provider {
  readonly issuer: string;
  readonly audience: string;
  readonly rules: ClaimRules;
  readonly keys: JWTVerifyGetKey;
  /** Whether the token says that it is from here. */
  isIssuerOf(claims: JWTPayload): boolean;
  /** Its discovery document, with the dashboard's client. */
  discover(): Promise<Configuration>;
  keysUrl(): Promise<string>;
}

export const providerUnavailable = (message: string, cause?: unknown): Refused =>
  new Refused(503, "identity-provider-unavailable", message, { cause, retryAfterSeconds: 5 });

/** Callers share one attempt, and the first that succeeds is kept. */
function untilSuccess<T>(attempt: () => Promise<T>): () => Promise<T> {
  let latest: Promise<T> | undefined;
  return () => {
    latest ??= attempt().catch((error) => {
      latest = undefined;
      throw error;
    });
    return latest;
  };
}

/** Anyone can get a token from these issuers, so one claim alone tells organisations apart. */
function requireOrganisations(issuer: string, { tenant, organisations }: ClaimRules): void {
  const needed = isGoogle(issuer) ? "hd" : issuer.includes(ANY_DIRECTORY) ? "tid" : undefined;
  if (!needed || (tenant === needed && organisations)) return;
  throw new UsageError(
    `CAMEL_OIDC_ISSUER is shared with strangers. Set CAMEL_OIDC_TENANT_CLAIM=${needed}, and list yours under \`organisations\`.`,
  );
}

async function fetchDiscovery(issuer: string, settings: Settings): Promise<Configuration> {
  const { discovery, allowInsecureRequests } = await import("openid-client");
  const { CAMEL_OIDC_CLIENT_ID: clientId = "none", CAMEL_OIDC_CLIENT_SECRET: secret } = settings;
  const url = new URL(issuer.replace(ANY_DIRECTORY, "organizations"));
  // The settings allow plain HTTP only on loopback.
  const options = { timeout: TIMEOUT_SECONDS, execute: url.protocol === "http:" ? [allowInsecureRequests] : [] };
  return discovery(url, clientId, secret, undefined, options).catch((cause) => {
    const named = cause.cause?.attribute === "issuer" && cause.cause.body?.issuer;
    throw providerUnavailable(
      named
        ? `The provider calls itself ${named}. CAMEL_OIDC_ISSUER must be exactly that.`
        : "The provider's /.well-known/openid-configuration could not be fetched from CAMEL_OIDC_ISSUER.",
      cause,
    );
  });
}

/** Nothing, if none is set. It makes no request until it is used. */
export function providerOf(settings: Settings, organisations?: Organisations): Provider | undefined {
  const { CAMEL_OIDC_ISSUER: issuer, CAMEL_OIDC_AUDIENCE: audience } = settings;
  if (!issuer || !audience) return undefined;
  const rules: ClaimRules = {
    tenant: settings.CAMEL_OIDC_TENANT_CLAIM,
    user: settings.CAMEL_OIDC_USER_CLAIM,
    roles: settings.CAMEL_OIDC_ROLE_CLAIM,
    furtherRoles: settings.CAMEL_OIDC_APPROVER_CLAIM,
    organisations,
  };
  requireOrganisations(issuer, rules);

  const discover = untilSuccess(() => fetchDiscovery(issuer, settings));
  async function keysUrl(): Promise<string> {
    const url = SECURE_URL.safeParse(settings.CAMEL_OIDC_JWKS_URL ?? (await discover()).serverMetadata().jwks_uri).data;
    if (!url) throw providerUnavailable("The provider names no https address for its keys. Set CAMEL_OIDC_JWKS_URL.");
    return url;
  }
  const keySet = untilSuccess(async () => createRemoteJWKSet(new URL(await keysUrl())));
  const keys: JWTVerifyGetKey = async (header, token) =>
    (await keySet())(header, token).catch((cause) => {
      if (cause instanceof errors.JWKSNoMatchingKey || cause instanceof errors.JWKSMultipleMatchingKeys) throw cause;
      throw providerUnavailable("The identity provider's keys could not be fetched.", cause);
    });

  const isIssuerOf = ({ iss, tid }: JWTPayload): boolean =>
    iss === issuer.replace(ANY_DIRECTORY, Id.safeParse(tid).data ?? ANY_DIRECTORY) ||
    (isGoogle(issuer) && isGoogle(iss));
  return { issuer, audience, rules, keys, isIssuerOf, discover, keysUrl };
}
