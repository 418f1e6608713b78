/**
 * Tokens with the claims that each provider documents, and the settings that docs/identity.md gives for it. The values
 * are made up. No real provider issued them.
 */
export const TENANT = "11111111-1111-4111-8111-111111111111";
const OTHER_TENANT = "22222222-2222-4222-8222-222222222222";

const DIRECTORY = "aaaabbbb-0000-cccc-1111-dddd2222eeee";
const OTHER_DIRECTORY = "bbbbcccc-1111-dddd-2222-eeee3333ffff";
const PERSONAL = "9188040d-6c67-4c5b-b112-36a304b66dad";
const APP = "00001111-aaaa-2222-bbbb-3333cccc4444";
const GROUP = "07dd8a60-bf6d-4e17-8844-230b77145381";
const inDirectory = (tid: string) => ({ tid, iss: `https://login.microsoftonline.com/${tid}/v2.0` });

/** Entra, "Access token claims reference", version 2.0, with the optional claims email and xms_edov. */
const entra = {
  ...inDirectory(DIRECTORY),
  aud: APP,
  azp: APP,
  azpacr: "0",
  name: "Ana",
  oid: "690222be-ff1a-4d56-abd1-7e4f7d38e474",
  sub: "HKZpfaHyWadeOouYlitjrI",
  preferred_username: "ana@acme.example",
  email: "Ana@acme.example",
  xms_edov: true,
  scp: "access_as_user",
  roles: ["Camel.User", "Camel.Security"],
  groups: [GROUP],
  ver: "2.0",
};
const entraSettings = {
  CAMEL_OIDC_AUDIENCE: APP,
  CAMEL_OIDC_TENANT_CLAIM: "tid",
  CAMEL_OIDC_ROLE_CLAIM: "roles, groups",
};
const entraRoles = { "Camel.User": "user", "Camel.Security": "ciso", [GROUP]: "finance-lead" };

const OKTA = "https://acme.okta.example/oauth2/default";
const KEYCLOAK = "https://id.acme.example/realms/acme";
const AUTH0 = "https://acme.auth0.example/";

export const PROVIDERS = [
  {
    name: "Entra",
    environment: { ...entraSettings, CAMEL_OIDC_ISSUER: entra.iss },
    organisations: { [DIRECTORY]: { tenant: TENANT, roles: entraRoles } },
    token: entra,
    holds: { builtInRoles: ["ciso", "user"], roles: ["finance-lead"] },
    refused: [
      [{ xms_edov: false }, /unverified/],
      [{ xms_edov: undefined }, /does not say that its email is verified/],
      [{ roles: ["ciso", "constructor"] }, /has only "ciso", "constructor"/],
      [{ roles: undefined, groups: undefined, _claim_names: { groups: "src1" } }, /too many/],
      [inDirectory(OTHER_DIRECTORY), /issuer/],
      [{ iss: `https://sts.windows.net/${DIRECTORY}/`, ver: "1.0" }, /issuer, "https:..sts.windows.net/],
    ],
  },
  {
    name: "an Entra app for several directories",
    environment: { ...entraSettings, CAMEL_OIDC_ISSUER: "https://login.microsoftonline.com/{tenantid}/v2.0" },
    organisations: {
      [DIRECTORY]: { tenant: TENANT, people: { "ana@acme.example": "ciso" } },
      [OTHER_DIRECTORY]: { tenant: OTHER_TENANT, roles: { "Camel.User": "user" } },
      [PERSONAL]: { tenant: TENANT, people: { "@acme.example": "user" } },
    },
    token: entra,
    holds: { builtInRoles: ["ciso"] },
    accepted: [[inDirectory(OTHER_DIRECTORY), { tenantId: OTHER_TENANT, builtInRoles: ["user"] }]],
    refused: [
      [inDirectory(TENANT), /not one of the service's `organisations`/],
      [inDirectory(PERSONAL), /personal Microsoft account/],
      [{ iss: inDirectory(OTHER_DIRECTORY).iss }, /issuer/],
      [{ ...inDirectory(""), tid: [DIRECTORY] }, /issuer/],
    ],
  },
  {
    name: "Okta",
    environment: {
      CAMEL_OIDC_ISSUER: OKTA,
      CAMEL_OIDC_AUDIENCE: "api://default",
      CAMEL_OIDC_TENANT_CLAIM: "iss",
      CAMEL_OIDC_USER_CLAIM: "sub",
      CAMEL_OIDC_ROLE_CLAIM: "groups",
    },
    organisations: { [OKTA]: { tenant: TENANT, roles: { Everyone: "user", "Legal, EMEA": ["researcher", "legal"] } } },
    // "Access token payload", in the overview of its OAuth 2.0 API, with a groups claim.
    token: {
      ver: 1,
      jti: "AT.0mP4",
      iss: OKTA,
      aud: "api://default",
      sub: "ana@acme.example",
      cid: "nmdP1",
      uid: "00ujm",
      scp: ["openid", "email"],
      groups: ["Everyone", "Legal, EMEA", "ciso"],
    },
    holds: { builtInRoles: ["researcher", "user"], roles: ["legal"] },
    refused: [
      [{ groups: undefined }, /groups or roles is missing/],
      [{ sub: "nmdP1", uid: undefined }, /no mail address in the claim sub/],
    ],
  },
  {
    name: "Keycloak",
    environment: {
      CAMEL_OIDC_ISSUER: KEYCLOAK,
      CAMEL_OIDC_AUDIENCE: "camel.api",
      CAMEL_OIDC_TENANT_CLAIM: "organization",
      CAMEL_OIDC_ROLE_CLAIM: "realm_access.roles,resource_access.camel.api.roles",
    },
    organisations: { acme: { tenant: TENANT }, other: { tenant: OTHER_TENANT } },
    // The Server Administration Guide's role mappings, and its "Mapping organization claims".
    token: {
      iss: KEYCLOAK,
      aud: ["camel.api", "account"],
      sub: "5f0c1c3e-6b0a-4b0e-9d55-0c5f1f3a7e21",
      typ: "Bearer",
      azp: "dashboard",
      realm_access: { roles: ["offline_access", "user"] },
      resource_access: { "camel.api": { roles: ["researcher"] }, account: { roles: ["ciso"] } },
      organization: { acme: { id: "42c3e46f-2477-44d7-a85b-d3b43f6b31fa" } },
      scope: "openid email profile organization",
      email: "ana@acme.example",
      email_verified: true,
      preferred_username: "ana",
    },
    holds: { builtInRoles: ["researcher", "user"], roles: ["offline_access"] },
    accepted: [[{ organization: ["unlisted", "acme"] }, {}]],
    refused: [
      [{ email_verified: false }, /unverified/],
      [{ organization: ["acme", "other"] }, /several organisations/],
      [{ organization: ["__proto__"] }, /not one of/],
      [{ aud: "account" }, /meant for "account"/],
    ],
  },
  {
    name: "Auth0",
    environment: {
      CAMEL_OIDC_ISSUER: AUTH0,
      CAMEL_OIDC_AUDIENCE: "https://camel.acme.example/",
      CAMEL_OIDC_TENANT_CLAIM: "org_id",
      CAMEL_OIDC_USER_CLAIM: "https://acme.example/email",
      CAMEL_OIDC_ROLE_CLAIM: "https://acme.example/roles,permissions",
    },
    organisations: { org_9ybsU1dN2dKfDkBi: { tenant: TENANT, roles: { Staff: "user", "read:audit": "ciso" } } },
    // "Work with Tokens and Organizations", with namespaced custom claims.
    token: {
      iss: AUTH0,
      sub: "auth0|602c0",
      aud: ["https://camel.acme.example/", `${AUTH0}userinfo`],
      azp: "ENDmm",
      scope: "openid profile email",
      org_id: "org_9ybsU1dN2dKfDkBi",
      permissions: ["read:audit"],
      "https://acme.example/roles": ["Staff"],
      "https://acme.example/email": "ana@acme.example",
      "https://acme.example/email_verified": true,
    },
    holds: { builtInRoles: ["ciso", "user"], roles: [] },
    refused: [
      [{ "https://acme.example/email_verified": false }, /unverified/],
      [{ "https://acme.example/email_verified": undefined }, /does not say/],
      [{ "https://acme.example/email_verified": undefined, email: "bo@acme.example", email_verified: true }, /not say/],
      [{ org_id: undefined }, /lacks the claim org_id/],
      [{ org_id: "org_other" }, /"org_other", is not one of/],
    ],
  },
  {
    name: "Google",
    environment: {
      CAMEL_OIDC_ISSUER: "https://accounts.google.com",
      CAMEL_OIDC_AUDIENCE: "1234987819200.apps.googleusercontent.com",
      CAMEL_OIDC_TENANT_CLAIM: "hd",
    },
    organisations: {
      "acme.example": { tenant: TENANT, people: { "@ACME.example": "user", "Cy@acme.example": ["ciso", "legal"] } },
    },
    // "OpenID Connect", an ID token's payload. It has no roles.
    token: {
      iss: "https://accounts.google.com",
      azp: "1234987819200.apps.googleusercontent.com",
      aud: "1234987819200.apps.googleusercontent.com",
      sub: "10769150350006150715113082367",
      hd: "acme.example",
      email: "ana@acme.example",
      email_verified: "true",
    },
    holds: { builtInRoles: ["user"], roles: [] },
    accepted: [
      [{ iss: "accounts.google.com", email_verified: true }, { builtInRoles: ["user"] }],
      [{ email: "cy@acme.example" }, { address: "cy@acme.example", builtInRoles: ["ciso", "user"], roles: ["legal"] }],
    ],
    refused: [
      // A personal account can be made with an address at work.
      [{ hd: undefined }, /lacks the claim hd/],
      [{ hd: "evil.example" }, /not one of/],
      [{ email: "ana@sub.acme.example" }, /none of the roles/],
      [{ email_verified: "false" }, /unverified/],
    ],
  },
];
