/**
 * From the claims of a token whose signature is good, to a tenant, an address and roles. Whatever is missing, unknown
 * or ambiguous is refused, with its cause. With `organisations`, only what they list gets in.
 */
import type { JWTPayload } from "jose";
import { Address, FurtherRole, Id, Role } from "../../client/schemas/common.ts";
import type { Organisation, Organisations } from "../../config/identity.ts";
import { isObject } from "../../util/is-object.ts";
import { Refused } from "../refusal.ts";

export interface ClaimRules {
  readonly tenant: string;
  readonly user: string;
  readonly roles: readonly string[];
  /** Claims whose values, unless an organisation maps them, are never built-in roles. */
  readonly furtherRoles: readonly string[];
  readonly organisations?: Organisations;
}

export interface Person {
  readonly tenantId: string;
  readonly address: string;
  /** At least one, in the order of `WIDEST_FIRST`. */
  readonly builtInRoles: readonly Role[];
  readonly roles: readonly string[];
}

/** On a route that admits several of these, an earlier one may do all that a later one may. */
const WIDEST_FIRST: readonly Role[] = ["ciso", "researcher", "user", "genie"];
/** The one Entra directory that all personal Microsoft accounts are in. */
const PERSONAL_MICROSOFT_ACCOUNTS = "9188040d-6c67-4c5b-b112-36a304b66dad";

export const badToken = (message: string): Refused => new Refused(401, "bad-token", message);

export const quoted = (values: readonly unknown[]): string =>
  values
    .slice(0, 5)
    .map((value) => JSON.stringify(String(value).slice(0, 200)))
    .join(", ") + (values.length > 5 ? " and more" : "");

/** A dot goes into an object, as in `realm_access.roles`, or is part of a name, as in `https://acme.example/roles`. */
function claimAt(claims: unknown, path: string): unknown {
  if (!isObject(claims)) return undefined;
  if (Object.hasOwn(claims, path)) return claims[path];
  return Object.keys(claims)
    .filter((name) => path.startsWith(`${name}.`))
    .map((name) => claimAt(claims[name], path.slice(name.length + 1)))
    .find((value) => value !== undefined);
}

const namesIn = (value: unknown): string[] => [value].flat().flatMap((each) => (typeof each === "string" ? each : []));

function organisationOf(claims: JWTPayload, { tenant: claim, organisations }: ClaimRules): Organisation {
  if (claims.tid === PERSONAL_MICROSOFT_ACCOUNTS) throw badToken("A personal Microsoft account has no tenant here.");
  const value = claimAt(claims, claim);
  // Keycloak names a person's organisations by the keys of an object.
  const names = isObject(value) ? Object.keys(value) : namesIn(Number.isSafeInteger(value) ? String(value) : value);
  if (names.length === 0) throw badToken(`The token names no organisation: it lacks the claim ${claim}.`);
  if (!organisations) {
    const tenant = Id.safeParse(value).data;
    if (tenant) return { tenant };
    throw badToken(`The token's ${claim}, ${quoted(names)}, is no UUID. \`organisations\` can map it to a tenant.`);
  }
  const [only, ...others] = new Set(names.flatMap((name) => organisations.get(name) ?? []));
  if (!only) throw badToken(`The token's ${claim}, ${quoted(names)}, is not one of the service's \`organisations\`.`);
  if (others.length > 0) throw badToken(`The token's ${claim} names several organisations. Sign in to one of them.`);
  return only;
}

/** Providers give a flag as a boolean, a number or text. Anything but a plain yes counts as a no. */
const isYes = (flag: unknown): boolean => /^(true|1)$/i.test(String(flag));

/**
 * A sign-in name, such as a `upn`, is the provider's to give. An email is often whatever its user typed, so a flag says
 * whether it was verified: `email_verified`, the same beside a claim with a URL for a name, or Entra's `xms_edov`.
 */
function addressOf(claims: JWTPayload, { user: claim, organisations }: ClaimRules): string {
  const address = Address.safeParse(claimAt(claims, claim)).data;
  if (!address) throw badToken(`The token has no mail address in the claim ${claim}.`);
  const isEmailClaim = /mail(_?address)?$/i.test(claim);
  const email = Address.safeParse(claims.email).data;
  const isAboutAddress = email === address || (isEmailClaim && email === undefined);
  const flags = [
    claimAt(claims, `${claim}_verified`),
    ...(isAboutAddress ? [claims.email_verified, claims.xms_edov] : []),
  ];
  const given = flags.filter((flag) => flag !== undefined);
  if (!given.every(isYes)) throw badToken("The token's email is unverified.");
  if (organisations && isEmailClaim && given.length === 0) {
    throw badToken(
      `The token does not say that its email is verified: it needs ${claim}_verified, or Entra's xms_edov.`,
    );
  }
  return address;
}

const isBuiltIn = (role: string): boolean => Role.safeParse(role).success;

function rolesOf(claims: JWTPayload, rules: ClaimRules, organisation: Organisation, address: string): Set<string> {
  const valuesOf = (names: readonly string[]): string[] => names.flatMap((name) => namesIn(claimAt(claims, name)));
  const [main, further] = [valuesOf(rules.roles), valuesOf(rules.furtherRoles)];
  const { roles: mapped, people } = organisation;
  // Where names are mapped, a group that someone has called "ciso" is worth nothing.
  const fromClaims = mapped
    ? [...main, ...further].flatMap((name) => mapped.get(name) ?? [])
    : [...main, ...further.filter((name) => !isBuiltIn(name))];
  const fromAddress = [address, address.slice(address.lastIndexOf("@"))].flatMap((who) => people?.get(who) ?? []);
  const held = new Set([...fromClaims, ...fromAddress]);
  if ([...held].some(isBuiltIn)) return held;

  const read = [...new Set(mapped ? [...rules.roles, ...rules.furtherRoles] : rules.roles)];
  const found = valuesOf(read).length > 0 ? `has only ${quoted(valuesOf(read))}` : "is missing or empty";
  const hasTooManyGroups = claims.hasgroups || claimAt(claims, "_claim_names.groups");
  throw badToken(
    `The token gives ${address} none of the roles ${WIDEST_FIRST.join(", ")}: the claim ${read.join(" or ")} ${found}.` +
      (hasTooManyGroups ? " Entra left out the groups, as there are too many. Use app roles." : ""),
  );
}

export function personOf(claims: JWTPayload, rules: ClaimRules): Person {
  const organisation = organisationOf(claims, rules);
  const address = addressOf(claims, rules);
  const held = rolesOf(claims, rules, organisation, address);
  return {
    tenantId: organisation.tenant,
    address,
    // An assistant acts under its user's address, and must not come by that user's right to approve.
    builtInRoles: held.has("genie") ? ["genie"] : WIDEST_FIRST.filter((role) => held.has(role)),
    roles: [...held].filter((role) => !isBuiltIn(role) && FurtherRole.safeParse(role).success),
  };
}
