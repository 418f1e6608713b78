import { createRemoteJWKSet, decodeJwt, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from "jose";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { Address, FurtherRole, Id, Role } from "../../client/schemas/common.ts";
import type { Settings } from "../../config/environment.ts";
import type { Keyring } from "../keys/keyring.ts";
import { Refused } from "../refusal.ts";
import { type Caller, OWN_NAME } from "./tokens.ts";

export interface Bearer extends Caller {
  readonly expiresAt: number;
}

export type Verifier = (authorization: string | undefined) => Promise<Bearer>;

const PROVIDER_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"];
/** So long, at most, a token outlives the withdrawal of its key from a key set that we have fetched. */
const REMEMBER_MS = 60_000;

const bearerSchema = z.object({
  tenantId: Id,
  address: Address,
  // With several built-in roles there is no telling which is meant.
  role: z.tuple([Role]).transform(([role]) => role),
  roles: z.array(FurtherRole),
  expiresAt: z.number().max(8e15),
});

const badToken = (message: string): Refused => new Refused(401, "bad-token", message);

/** Providers give a flag as a boolean, a number or text. One that is there and is no plain yes counts as a no. */
const isDenied = (flag: unknown): boolean => flag !== undefined && !/^(true|1)$/i.test(String(flag));

/** Entra sends no `email_verified`. Its `xms_edov` says whether the owner of the email's domain is verified. */
function isUnverified(claims: JWTPayload, userClaim: string, address: string): boolean {
  if (userClaim === "email" && isDenied(claims.email_verified)) return true;
  return isDenied(claims.xms_edov) && Address.safeParse(claims.email).data === address;
}

const isBuiltIn = (role: unknown): boolean => Role.safeParse(role).success;
const isFurther = (role: unknown): boolean => !isBuiltIn(role) && FurtherRole.safeParse(role).success;

/** Some providers give all of a person's roles as one list. */
function bearerOf(claims: JWTPayload, tenant: string, user: string, role: string, furtherRoles: string): Bearer {
  const expiresAt = Number(claims.exp) * 1000;
  const parsed = bearerSchema.safeParse({
    tenantId: claims[tenant],
    address: claims[user],
    role: [claims[role]].flat().filter(isBuiltIn),
    roles: [...new Set([claims[role], claims[furtherRoles]].flat().filter(isFurther))],
    expiresAt,
  });
  if (!parsed.success)
    throw badToken(`The token needs a UUID in ${tenant}, an address in ${user} and a role in ${role}.`);
  if (isUnverified(claims, user, parsed.data.address)) throw badToken("The token's email is unverified.");
  return parsed.data;
}

function providerKeys(url: string): JWTVerifyGetKey {
  const keys = createRemoteJWKSet(new URL(url));
  return (header, token) =>
    keys(header, token).catch((cause) => {
      if (cause instanceof errors.JWKSNoMatchingKey || cause instanceof errors.JWKSMultipleMatchingKeys) throw cause;
      const message = "The keys at CAMEL_OIDC_JWKS_URL could not be fetched.";
      throw new Refused(503, "identity-provider-unavailable", message, { cause, retryAfterSeconds: 5 });
    });
}

/** Accepts the tokens of `camel token`, and those of the OIDC provider if there is one. */
export function createVerifier(keyring: Keyring, settings: Settings): Verifier {
  const { CAMEL_OIDC_JWKS_URL: url, CAMEL_OIDC_ISSUER: issuer, CAMEL_OIDC_AUDIENCE: audience } = settings;
  const provider = url ? providerKeys(url) : undefined;
  const verified = new LRUCache<string, Bearer>({ max: 5000, ttl: REMEMBER_MS });
  const requiredClaims = ["exp"];

  async function verify(token: string): Promise<Bearer> {
    if (provider && decodeJwt(token).iss === issuer) {
      const rules = { issuer, audience, requiredClaims, algorithms: PROVIDER_ALGORITHMS };
      const { payload } = await jwtVerify(token, provider, rules);
      const { CAMEL_OIDC_TENANT_CLAIM: tenant, CAMEL_OIDC_USER_CLAIM: user } = settings;
      return bearerOf(payload, tenant, user, settings.CAMEL_OIDC_ROLE_CLAIM, settings.CAMEL_OIDC_APPROVER_CLAIM);
    }
    const rules = { issuer: OWN_NAME, audience: OWN_NAME, requiredClaims, algorithms: ["HS256"] };
    const { payload } = await jwtVerify(token, ({ kid = "" }) => keyring.signingKey(kid), rules);
    return bearerOf(payload, "tenant_id", "sub", "role", "roles");
  }

  return async (authorization) => {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (!token) throw badToken("Send a token, as `Authorization: Bearer TOKEN`.");
    const known = verified.get(token);
    if (known && known.expiresAt > Date.now()) return known;
    const bearer = await verify(token).catch((error) => {
      if (error instanceof Refused) throw error;
      throw badToken(error instanceof errors.JWTExpired ? "The token has expired." : "The token is not valid here.");
    });
    verified.set(token, bearer);
    return bearer;
  };
}
