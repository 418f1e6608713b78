/** Checks a bearer token's signature, issuer, audience and times. `claims.ts` then says whose it is. */
import { decodeJwt, errors, type JWTPayload, jwtVerify } from "jose";
import { LRUCache } from "lru-cache";
import type { Keyring } from "../keys/keyring.ts";
import { Refused } from "../refusal.ts";
import { badToken, type ClaimRules, type Person, personOf, quoted } from "./claims.ts";
import type { Provider } from "./provider.ts";
import { OWN_NAME } from "./tokens.ts";

export interface Bearer extends Person {
  readonly expiresAt: number;
}

export type Verifier = (authorization: string | undefined) => Promise<Bearer>;

const PROVIDER_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"];
const OWN_CLAIMS: ClaimRules = { tenant: "tenant_id", user: "sub", roles: ["role"], furtherRoles: ["roles"] };
/** So long, at most, a token outlives the withdrawal of its key from a key set that we have fetched. */
const REMEMBER_MS = 60_000;
/** The issuer's clock may be this far ahead of ours. No token gets longer to live for it. */
const CLOCK_TOLERANCE_SECONDS = 60;
const LATEST_DATE_MS = 8e15;
const EXPIRED = "The token has expired.";

function bearerOf(claims: JWTPayload, rules: ClaimRules): Bearer {
  const expiresAt = Number(claims.exp) * 1000;
  if (expiresAt <= Date.now()) throw badToken(EXPIRED);
  if (expiresAt > LATEST_DATE_MS) throw badToken("The token's exp is no date.");
  return { ...personOf(claims, rules), expiresAt };
}

function causeOf(error: unknown): string {
  if (error instanceof errors.JWTExpired) return EXPIRED;
  if (error instanceof errors.JWTClaimValidationFailed) {
    const { claim, reason, payload } = error;
    if (reason !== "check_failed") return `The token has no valid ${claim}.`;
    if (claim === "aud") return `The token is meant for ${quoted([payload.aud].flat())}, and not for this service.`;
    if (claim === "nbf") return "The token is not valid yet. Check the clocks of the service and the provider.";
  }
  if (error instanceof errors.JWTInvalid) return "The token is not a JWT.";
  if (error instanceof errors.JOSEAlgNotAllowed) return "The token is signed with an algorithm that is not allowed.";
  return "The token is not signed with a key that is valid here.";
}

/** Accepts the tokens of `camel token`, and those of the provider if there is one. */
export function createVerifier(keyring: Keyring, provider: Provider | undefined): Verifier {
  const verified = new LRUCache<string, Bearer>({ max: 5000, ttl: REMEMBER_MS });
  const times = { requiredClaims: ["exp"], clockTolerance: CLOCK_TOLERANCE_SECONDS };

  async function verify(token: string): Promise<Bearer> {
    const unchecked = decodeJwt(token);
    if (provider?.isIssuerOf(unchecked)) {
      const checks = { ...times, audience: provider.audience, algorithms: PROVIDER_ALGORITHMS };
      return bearerOf((await jwtVerify(token, provider.keys, checks)).payload, provider.rules);
    }
    if (unchecked.iss !== OWN_NAME) {
      throw badToken(`The token's issuer, ${quoted([unchecked.iss ?? ""])}, is not the service's CAMEL_OIDC_ISSUER.`);
    }
    const checks = { ...times, audience: OWN_NAME, algorithms: ["HS256"] };
    return bearerOf((await jwtVerify(token, ({ kid = "" }) => keyring.signingKey(kid), checks)).payload, OWN_CLAIMS);
  }

  return async (authorization) => {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (!token) throw badToken("Send a token, as `Authorization: Bearer TOKEN`.");
    const known = verified.get(token);
    if (known && known.expiresAt > Date.now()) return known;
    const bearer = await verify(token).catch((error) => {
      throw error instanceof Refused ? error : badToken(causeOf(error));
    });
    verified.set(token, bearer);
    return bearer;
  };
}
