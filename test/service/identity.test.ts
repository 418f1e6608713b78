import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { afterAll, describe, expect, test, vi } from "vitest";
import { readSettings } from "../../src/config/environment.ts";
import { issueToken } from "../../src/service/identity/tokens.ts";
import { createVerifier } from "../../src/service/identity/verifier.ts";
import { Keyring } from "../../src/service/keys/keyring.ts";

const caller = { tenantId: randomUUID(), address: "ana@acme.example", role: "user" } as const;
const [OLD, NEW] = [randomUUID(), randomUUID()];
const keyring = new Keyring([OLD]);

const provider = await generateKeyPair("ES256");
const keySet = JSON.stringify({ keys: [{ ...(await exportJWK(provider.publicKey)), kid: "one" }] });
const server = createServer((request, response) => response.writeHead(request.url === "/keys" ? 200 : 500).end(keySet));
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => void server.close());

const verifierFor = (path: string, ring = keyring) => {
  const verify = createVerifier(
    ring,
    readSettings({
      CAMEL_OIDC_JWKS_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
      CAMEL_OIDC_ISSUER: "https://id.example",
      CAMEL_OIDC_AUDIENCE: "camel",
    }),
  );
  return async (token: string | Promise<string>) => verify(`Bearer ${await token}`);
};
const verify = verifierFor("/keys");

const common = { tenant_id: caller.tenantId, role: "user", exp: Math.floor(Date.now() / 1000) + 600 };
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
    expect(await verify(sign())).toMatchObject(caller);
  });

  test.each([
    [{ roles: ["legal", "ciso", 7, "lee@acme.example"] }, ["legal"]],
    [{ role: ["legal", "user"], roles: ["legal", "user"] }, ["legal"]],
    [{ roles: { legal: true } }, []],
  ])("with %j have the further roles %j", async (changes, roles) => {
    expect(await verify(sign(changes))).toMatchObject({ role: "user", roles });
  });

  test.each([
    { exp: undefined },
    { exp: 1 },
    { iss: undefined },
    { iss: "https://other.example" },
    { aud: undefined },
    { aud: "other" },
    { tenant_id: "acme" },
    { role: "admin" },
    { role: ["user", "ciso"] },
    { sub: "nobody", email: undefined },
  ])("are refused with %o", async (changes) => {
    await expect(verify(sign(changes))).rejects.toMatchObject({ status: 401 });
  });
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
  expect(await verify(provided({ xms_edov }))).toMatchObject(caller);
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
  expect(await verifierFor("/keys", rotated)(own())).toMatchObject(caller);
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
