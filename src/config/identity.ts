/** The identity provider's settings, and the `organisations` of `camel.config.ts`, which give its claims a meaning. */
import { z } from "zod";
import { Address, Domain, FurtherRole, Id } from "../client/schemas/common.ts";
import { SECURE_URL } from "../util/secure-url.ts";

const commaSeparated = z.string().transform((list) => list.split(",").map((entry) => entry.trim()));
const isOrigin = (text: string): boolean => /^https?:\/\/[^*]+$/.test(text) && URL.parse(text)?.origin === text;

export const IDENTITY_VARIABLES = {
  /** The OpenID provider whose tokens are accepted. */
  CAMEL_OIDC_ISSUER: z.string().optional(),
  /** The audience that those tokens must have. */
  CAMEL_OIDC_AUDIENCE: z.string().optional(),
  /** The provider's keys. Default: discovered from the issuer. */
  CAMEL_OIDC_JWKS_URL: SECURE_URL.optional(),
  /** The claim with the tenant's UUID, or with a key of `organisations`. A claim's name can be a URL or a path. */
  CAMEL_OIDC_TENANT_CLAIM: z.string().default("tenant_id"),
  /** The claim with the user's address, which decides whose mailbox opens. */
  CAMEL_OIDC_USER_CLAIM: z.string().default("email"),
  /** The claims with roles, separated by commas. */
  CAMEL_OIDC_ROLE_CLAIM: commaSeparated.prefault("role"),
  /** The claims with approvers' roles, separated by commas. */
  CAMEL_OIDC_APPROVER_CLAIM: commaSeparated.prefault("roles"),
  /** The dashboard's web client at the provider. */
  CAMEL_OIDC_CLIENT_ID: z.string().optional(),
  /** That client's secret, if it has one. */
  CAMEL_OIDC_CLIENT_SECRET: z.string().optional(),
  /** What the dashboard asks for at sign-in. */
  CAMEL_OIDC_SCOPE: z.string().default("openid email profile"),
  /** The other origins whose pages may call the API, separated by commas. */
  CAMEL_CORS_ORIGINS: commaSeparated
    .refine((list) => list.every(isOrigin), "must list origins such as https://app.example, with no path or wildcard")
    .optional(),
};

const roles = z.preprocess((given) => [given].flat(), z.array(FurtherRole));

const person = z
  .string()
  .transform((who) => (who.startsWith("@") ? `@${Domain.safeParse(who.slice(1)).data ?? ""}` : who))
  .transform((who) => Address.safeParse(who).data ?? who)
  .refine((who) => /^@./.test(who) || Address.safeParse(who).success, "must be an address, or @ and a domain");

/** Maps, since their keys are looked up with what a token says. */
const toMap = <Value>(record: Record<string, Value>): ReadonlyMap<string, Value> => new Map(Object.entries(record));

const organisation = z.strictObject({
  tenant: Id,
  roles: z.record(z.string(), roles).transform(toMap).optional(),
  people: z.record(person, roles).transform(toMap).optional(),
});

export const organisationsSchema = z.record(z.string().min(1), organisation).transform(toMap);

export type Organisation = z.output<typeof organisation>;
/** By the value of the tenant claim. */
export type Organisations = ReadonlyMap<string, Organisation>;
