/** A real browser signs in through a real OpenID provider, and a page on another origin calls the API. */
import type { Page } from "playwright-core";
import { afterAll, describe, expect, test } from "vitest";
import { CamelClient, type Role } from "../../src/client/index.ts";
import { API_PREFIX } from "../../src/client/paths.ts";
import { issueToken } from "../../src/service/identity/tokens.ts";
import { PLANS } from "../service/support.ts";
import { CLIENT, startOidcServer } from "../support/oidc-server.ts";
import { button, skipBrowser, textOf, useDashboard } from "./support.ts";

const TENANT = crypto.randomUUID();
const API = "https://camel.acme.example/";
const GROUPS = { "ana@acme.example": ["Staff", "Security"], "bo@acme.example": ["Contractors"] };
const claimsOf = (address: string) => ({ org_id: "org_acme", groups: GROUPS[address] });
const blankPage = (body: string) => `<!doctype html><title>Provider</title><link rel="icon" href="data:,">${body}`;

const oidc = await startOidcServer({
  claimsOf,
  claimNames: ["org_id", "groups"],
  clients: [{ client_id: "public", token_endpoint_auth_method: "none", redirect_uris: ["http://127.0.0.1/"] }],
  configuration: {
    // As Auth0 does, it gives a JWT for the API that `audience` names.
    extraParams: ["audience"],
    extraTokenClaims: (_context, { accountId }) => ({ ...claimsOf(accountId), email: accountId, email_verified: true }),
    features: {
      devInteractions: { enabled: false },
      resourceIndicators: {
        defaultResource: (context) => context.oidc.params.audience,
        useGrantedResource: () => true,
        getResourceServerInfo: (_context, audience) => ({ audience, scope: "", accessTokenFormat: "jwt" }),
      },
      rpInitiatedLogout: {
        logoutSource(context, form) {
          context.body = blankPage(`${form}<button form="op.logoutForm" name="logout" value="yes">Yes</button>`);
        },
      },
    },
  },
});
oidc.provider.Client.prototype.postLogoutRedirectUriAllowed = (uri: string) => uri.endsWith("/dashboard/");
afterAll(() => oidc.close());

describe.skipIf(skipBrowser)("signing in through the provider", () => {
  const environment = {
    CAMEL_OIDC_ISSUER: oidc.issuer,
    CAMEL_OIDC_AUDIENCE: CLIENT.clientId,
    CAMEL_OIDC_CLIENT_ID: CLIENT.clientId,
    CAMEL_OIDC_CLIENT_SECRET: CLIENT.clientSecret,
    CAMEL_OIDC_TENANT_CLAIM: "org_id",
    CAMEL_OIDC_ROLE_CLAIM: "groups",
    CAMEL_CORS_ORIGINS: `https://app.example, ${oidc.issuer}`,
  };
  const organisations = { org_acme: { tenant: TENANT, roles: { Staff: "user", Security: "ciso" } } };
  const { world, visit, expectComplaint } = useDashboard({ environment, config: { organisations } }, oidc.issuer);
  const heading = (page: Page) => textOf(page.locator("h1"));
  const begin = (page: Page) => button(page, "Sign in with your organisation").click();

  async function signIn(page: Page, address: string, answer = "Allow") {
    await begin(page);
    await page.getByLabel("Address").fill(address);
    await button(page, answer).click();
  }

  async function post(url: string, step: string, body: object) {
    const headers = { "content-type": "application/json" };
    return (
      await fetch(`${url}/dashboard/sign-in/${step}`, { method: "POST", headers, body: JSON.stringify(body) })
    ).json();
  }

  async function callbackFrom(url: string) {
    const begun = await post(url, "begin", { page: `${url}/dashboard/` });
    return { verifier: begun.verifier, callback: (await oidc.signIn(begun.url, "ana@acme.example")).href };
  }

  test("comes back to the page that was asked for, with the pages of every role, also after an expiry", async () => {
    expectComplaint(/status of 401/);
    await world.enter(TENANT);
    await world.as.genie.execute(world.intent(PLANS.replyWhereAsked, "stranger@evil.example"));
    const page = await visit("#/log?outcome=error");
    await signIn(page, "ana@acme.example");
    await heading(page).toBe("Audit log");
    expect(page.url()).toBe(`${world.service.url}/dashboard/#/log?outcome=error`);
    await textOf(page.locator(".account")).toContain("CISO, User");

    await page.route("**/v1/**", (route) => route.continue({ headers: { authorization: "Bearer a.b.c" } }));
    await page.getByRole("link", { name: "Approvals" }).click();
    await textOf(page.getByRole("alert")).toContain("Sign in again");
    await page.unrouteAll();
    await begin(page);
    await heading(page).toBe("Approvals");
    await textOf(page.locator("main")).toContain("stranger@evil.example");

    const token = await page.evaluate("sessionStorage.getItem('camel-token')");
    await button(page, "Sign out").click();
    await page.waitForURL(`${oidc.issuer}/**`);
    expect(page.url()).not.toContain(token);
    await button(page, "Yes").click();
    await heading(page).toBe("Sign in");
    expect(await page.evaluate("sessionStorage.length")).toBe(0);
    await begin(page);
    await page.getByLabel("Address").waitFor();
  });

  test("says why someone is not let in, and lets them try another account", async () => {
    expectComplaint(/status of 400/);
    expectComplaint(/status of 401/);
    const page = await visit("?code=planted&state=planted");
    await textOf(page.getByRole("alert")).toContain("did not begin in this tab");
    await signIn(page, "bo@acme.example", "Deny");
    await textOf(page.getByRole("alert")).toContain("access_denied");
    await signIn(page, "bo@acme.example");
    await textOf(page.getByRole("alert")).toContain('has only "Contractors"');
    await button(page, "Sign out, to use another account").click();
    await button(page, "Yes").click();
    await signIn(page, "ana@acme.example");
    await heading(page).toBe("Overview");
  });

  test("a code works once, and only with the verifier of its own tab", async () => {
    const { url } = world.service;
    const [mine, theirs] = [await callbackFrom(url), await callbackFrom(url)];
    const stolen = new URL(mine.callback);
    stolen.searchParams.set("code", new URL(theirs.callback).searchParams.get("code"));
    const refusal = async (callback: string) => (await post(url, "finish", { ...mine, callback })).error?.message;
    expect(await refusal(theirs.callback)).toContain("did not begin in this tab");
    expect(await refusal(stolen.href)).toContain("invalid_grant");
    expect(await refusal(mine.callback)).toBeUndefined();
    expect(await refusal(mine.callback)).toContain("invalid_grant");
  });

  test("a client with no secret gets an access token for the API, once the provider is back", async () => {
    const changes = { CAMEL_OIDC_CLIENT_ID: "public", CAMEL_OIDC_CLIENT_SECRET: "", CAMEL_OIDC_AUDIENCE: API };
    const { url, stop } = await world.service.startReplica({ environment: changes });
    try {
      oidc.behaviour.isDown = true;
      expect((await post(url, "begin", { page: url })).error.code).toBe("identity-provider-unavailable");
      oidc.behaviour.isDown = false;
      const { token } = await post(url, "finish", await callbackFrom(url));
      expect(await new CamelClient({ url, token }).me()).toMatchObject({
        tenant_id: TENANT,
        built_in_roles: ["ciso", "user"],
      });
    } finally {
      await stop();
    }
  });

  test("someone with several roles may do what each allows, and no more", async () => {
    const holding = async (address: string, ...role: Role[]) => {
      const token = await issueToken(world.service.context.keyring, { tenantId: world.as.tenantId, address, role });
      return new CamelClient({ url: world.service.url, token });
    };
    const ana = await holding(world.as.address, "user", "researcher");
    const { plan_id } = await ana.execute({ program: "print(1);", tools_available: [] });
    expect((await ana.approvals()).items).toEqual([]);
    await expect(ana.auditLog()).rejects.toThrow("This needs the role ciso. The token has researcher and user.");

    const cy = await holding("cy@acme.example", "user", "researcher", "ciso");
    expect(await cy.trace(plan_id)).toMatchObject({ user: world.as.address });
    await expect(cy.journal(plan_id)).rejects.toMatchObject({ status: 404 });
    await expect((await holding(world.as.address, "genie", "user")).approvals()).rejects.toThrow(/rules out any other/);
  });

  test("a page on a listed origin reads answers, refusals and the event stream, and no other origin may", async () => {
    expectComplaint(/status of 401/);
    const page = await visit("");
    await begin(page);
    await page.getByLabel("Address").waitFor();
    const firstChunk = (path: string, token: string) =>
      page.evaluate(`fetch("${world.service.url}${API_PREFIX}/${path}", { headers: { authorization: "Bearer ${token}" } })
        .then((response) => response.body.getReader().read()).then(({ value }) => new TextDecoder().decode(value))`);
    expect(await firstChunk("me", world.as.tokens.user)).toContain(world.as.tenantId);
    expect(await firstChunk("events", world.as.tokens.user)).toContain("event: ready");
    expect(await firstChunk("me", "a.b.c")).toContain("bad-token");

    const { headers } = await world.as.send("user", "GET", "/me", undefined, {
      origin: "https://app.example.evil.example",
    });
    expect(headers.has("access-control-allow-origin")).toBe(false);
  });
});
