import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { afterAll, describe, expect, test, vi } from "vitest";
import { readSettings } from "../../src/config/environment.ts";
import { resolveConfig } from "../../src/config/index.ts";
import { providerOf } from "../../src/service/identity/provider.ts";
import { issueToken } from "../../src/service/identity/tokens.ts";
import { createVerifier } from "../../src/service/identity/verifier.ts";
import { Keyring } from "../../src/service/keys/keyring.ts";
import { PROVIDERS, TENANT } from "./provider-tokens.ts";

const owner = { tenantId: randomUUID(), address: "ana@acme.example" };
const caller = { ...owner, role: "user" } as const;
const person = { ...owner, builtInRoles: ["user"] };
const [OLD, NEW] = [randomUUID(), randomUUID()];
const keyring = new Keyring([OLD]);

const provider = await generateKeyPair("ES256");
const rsa = await generateKeyPair("RS256");
const keySet = JSON.stringify({
  keys: [
    { ...(await exportJWK(provider.publicKey)), kid: "one" },
    { ...(await exportJWK(rsa.publicKey)), kid: "rsa" },
  ],
});
const server = createServer((request, response) => response.writeHead(request.url === "/keys" ? 200 : 500).end(keySet));
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => void server.close());

/** The keys' address is always given, so no issuer is ever contacted. */
const verifierFor = (path: string, ring = keyring, environment = {}, organisations?: object) => {
  const settings = readSettings({
    CAMEL_OIDC_JWKS_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    CAMEL_OIDC_ISSUER: "https://id.example",
    CAMEL_OIDC_AUDIENCE: "camel",
    ...environment,
  });
  const verify = createVerifier(ring, providerOf(settings, resolveConfig({ organisations }).organisations));
  return async (token: string | Promise<string>) => verify(`Bearer ${await token}`);
};
const verify = verifierFor("/keys");

const now = () => Math.floor(Date.now() / 1000);
const common = { tenant_id: caller.tenantId, role: "user", exp: now() + 600 };
const ownClaims = { ...common, iss: "camel-runtime", aud: "camel-runtime", sub: caller.address };
const providerClaims = { ...common, iss: "https://id.example", aud: "camel", sub: "12345", email: "Ana@ACME.example" };
const own = (changes = {}) =>
  new SignJWT({ ...ownClaims, ...changes })
    .setProtectedHeader({ alg: "HS256", kid: keyring.currentId })
    .sign(keyring.signingKey(keyring.currentId));
const provided = (changes = {}, key = provider.privateKey) =>
  new SignJWT({ ...providerClaims, ...changes }).setProtectedHeader({ alg: "ES256", kid: "one" }).sign(key);

describe.each([
  ["own", own],
  ["provider's", provided],
])("the %s tokens", (_name, sign) => {
  test("say who the caller is", async () => {
    expect(await verify(sign())).toMatchObject(person);
  });

  test.each([
    [{ roles: ["legal", "ciso", 7, "lee@acme.example"] }, ["legal"]],
    [{ role: ["legal", "user"], roles: ["legal", "user"] }, ["legal"]],
    [{ roles: { legal: true } }, []],
  ])("with %j have the further roles %j", async (changes, roles) => {
    expect(await verify(sign(changes))).toMatchObject({ builtInRoles: ["user"], roles });
  });

  test.each([
    [
      ["user", "ciso"],
      ["ciso", "user"],
    ],
    [["user", "genie", "ciso"], ["genie"]],
  ])("with the roles %j hold %j", async (role, builtInRoles) => {
    expect(await verify(sign({ role }))).toMatchObject({ builtInRoles });
  });

  test("may come from a clock that is ahead", async () => {
    expect(await verify(sign({ nbf: now() + 2, iat: now() + 2 }))).toMatchObject(person);
  });

  test.each([
    [{ exp: undefined }, /no valid exp/],
    [{ exp: 1 }, /expired/],
    [{ exp: now() - 1 }, /expired/],
    [{ exp: 1e300 }, /exp is no date/],
    [{ nbf: now() + 500 }, /not valid yet/],
    [{ iss: undefined }, /issuer/],
    [{ iss: "https://other.example" }, /issuer, "https:..other.example"/],
    [{ aud: undefined }, /no valid aud/],
    [{ aud: "other" }, /meant for "other"/],
    [{ tenant_id: "acme" }, /"acme", is no UUID/],
    [{ tenant_id: undefined }, /lacks the claim tenant_id/],
    [{ role: "admin" }, /role has only "admin"/],
    [{ role: undefined, roles: ["user"] }, /role is missing/],
    [{ sub: "nobody", email: undefined }, /no mail address/],
  ])("are refused with %o", async (changes, cause) => {
    await expect(verify(sign(changes))).rejects.toMatchObject({ status: 401, message: expect.stringMatching(cause) });
  });
});

describe.each(PROVIDERS)("a token of $name", ({ environment, organisations, token, holds, accepted = [], refused }) => {
  const verify = verifierFor("/keys", keyring, environment, organisations);
  const signed = (changes = {}) =>
    new SignJWT({ ...token, iat: now() + 2, nbf: now() + 2, exp: now() + 600, ...changes })
      .setProtectedHeader({ alg: "RS256", kid: "rsa" })
      .sign(rsa.privateKey);

  test.each([[{}, holds], ...accepted])("with %j is %j", async (changes, expected) => {
    expect(await verify(signed(changes))).toMatchObject({ tenantId: TENANT, address: "ana@acme.example", ...expected });
  });

  test.each(refused)("with %j is refused", async (changes, cause) => {
    await expect(verify(signed(changes))).rejects.toMatchObject({ status: 401, message: expect.stringMatching(cause) });
  });
});

test.each([
  ["https://accounts.google.com", "hd"],
  ["accounts.google.com", "hd"],
  ["https://login.microsoftonline.com/{tenantid}/v2.0", "tid"],
])("%s, where anyone has an account, needs a list of organisations by %s", (CAMEL_OIDC_ISSUER, claim) => {
  const start = (CAMEL_OIDC_TENANT_CLAIM: string, organisations?: object) => () =>
    verifierFor("/keys", keyring, { CAMEL_OIDC_ISSUER, CAMEL_OIDC_TENANT_CLAIM }, organisations);
  expect(start(claim)).toThrow(`CAMEL_OIDC_TENANT_CLAIM=${claim}`);
  expect(start("aud", { camel: { tenant: TENANT } })).toThrow(`CAMEL_OIDC_TENANT_CLAIM=${claim}`);
});

test.each([
  [{ tenant: "acme" }, /organisations.acme.tenant: must be a UUID/],
  [{ tenant: TENANT, people: { "acme.example": "user" } }, /must be an address, or @ and a domain/],
  [{ tenant: TENANT, people: { "@": "user" } }, /must be an address, or @ and a domain/],
  [{ tenant: TENANT, roles: { Staff: "user,ciso" } }, /roles.Staff/],
])("the organisation %j stops start-up", (acme, cause) => {
  expect(() => resolveConfig({ organisations: { acme } })).toThrow(cause);
});

test("a token that is unsigned, or signed with the wrong key, is refused", async () => {
  const tokens = [
    "nonsense",
    new UnsecuredJWT(ownClaims).encode(),
    new UnsecuredJWT(providerClaims).encode(),
    own(providerClaims),
    provided(ownClaims),
    provided({ email_verified: false }),
    provided({}, (await generateKeyPair("ES256")).privateKey),
    issueToken(new Keyring([NEW]), caller),
  ];
  for (const token of tokens) await expect(verify(token)).rejects.toMatchObject({ status: 401 });
});

test.each([false, "false", "False", 0, "0", "", null])("an email is refused with xms_edov %o", async (xms_edov) => {
  await expect(verify(provided({ xms_edov }))).rejects.toMatchObject({ status: 401, message: /unverified/ });
  await expect(verify(provided({ xms_edov, email_verified: true }))).rejects.toMatchObject({ status: 401 });
});

test.each([true, "true", "True", 1, "1"])("an email is accepted with xms_edov %o", async (xms_edov) => {
  expect(await verify(provided({ xms_edov }))).toMatchObject(person);
});

test("a token that was accepted still expires", async () => {
  const token = await issueToken(keyring, caller, "30s");
  await verify(token);
  vi.setSystemTime(Date.now() + 31_000);
  await expect(verify(token).finally(() => vi.useRealTimers())).rejects.toThrow(/expired/);
});

test("a provider that is down gives 503, and not 401", async () => {
  await expect(verifierFor("/broken")(provided())).rejects.toMatchObject({ status: 503 });
});

test("the fallback secret still verifies and decrypts", async () => {
  const rotated = new Keyring([NEW, OLD]);
  expect(await verifierFor("/keys", rotated)(own())).toMatchObject(person);
  expect(rotated.vault(caller.tenantId).open("here", keyring.vault(caller.tenantId).seal("here", [1]))).toEqual([1]);
});

test("a sealed value opens only unchanged, in its place and for its tenant", () => {
  const vault = keyring.vault(caller.tenantId);
  const sealed = vault.seal("here", "value");
  expect(() => vault.open("elsewhere", sealed)).toThrow();
  expect(() => keyring.vault(randomUUID()).open("here", sealed)).toThrow();
  sealed[sealed.length - 2] ^= 1;
  expect(() => vault.open("here", sealed)).toThrow();
});

test("no two values are sealed with one nonce", () => {
  const vault = keyring.vault(caller.tenantId);
  expect(new Set(Array.from({ length: 1000 }, () => vault.seal("here", "same").toString("hex"))).size).toBe(1000);
});
