import { afterAll, expect, test } from "vitest";
import { IMAP_PASSWORD, skipDovecot, startMailProvider } from "../support/mail-provider.ts";
import { plan } from "../support/model-server.ts";
import { CUSTOMER, mailFrom, USER } from "../support/service.ts";
import { button, card, skipBrowser, textOf, useDashboard } from "./support.ts";

if (skipBrowser || skipDovecot) test.skip("connecting an account");
else {
  const mail = await startMailProvider();
  afterAll(() => mail.stop());
  const crm = { url: mail.oidc.issuer, account: { label: "Sales" }, tools: {} };
  const { world, open, expectComplaint } = useDashboard({
    config: { mcpServers: { crm }, defaults: { mailProviders: mail.mailProviders } },
  });

  test("a link, and an authorization that began elsewhere, attach nothing to the link's user", async () => {
    const page = await open("user", "accounts");
    await textOf(card(page, "Sales")).toContain(`A link signed this tab in as ${USER}`);
    expect(await card(page, "Sales").getByRole("button").count()).toBe(0);
    const { authorization_response } = await mail.authorize(world.as.user, USER);
    await page.goto(`${world.service.url}/accounts/callback${authorization_response}`);
    await textOf(page.getByRole("alert")).toContain("did not begin in this tab");
    expect((await world.as.user.accounts()).items).toEqual([]);

    await button(page, "Sign out").click();
    await page.getByLabel("Token").fill(world.as.tokens.user);
    await button(page, "Sign in").click();
    await page.getByRole("link", { name: "Accounts" }).click();
    await page.getByLabel("Your key for Sales").waitFor();
  });

  test("a user connects by OAuth, works with their mail, loses access, connects by password and disconnects", async () => {
    await mail.deliver(USER, mailFrom(CUSTOMER, "Where is it?", "My parcel"));
    const page = await open("user", "accounts");
    expectComplaint(new RegExp(`^Asked for ${mail.oidc.issuer}/`));
    expectComplaint(/status of 422/);
    async function signIn(address: string, choice = "Allow") {
      await page.context().clearCookies();
      await button(page, "Connect Acme Mail").click();
      await page.getByLabel("Address").fill(address);
      await button(page, choice).click();
    }
    await signIn(USER, "Deny");
    await textOf(page.getByRole("alert")).toContain("Acme Mail did not grant access");
    await signIn("eve@acme.example");
    await textOf(page.getByRole("alert")).toContain(`does not say that this account is ${USER}`);
    await signIn(USER);
    await textOf(card(page, "Mail")).toContain("Connected");
    expect(page.url()).toBe(`${world.service.url}/dashboard/#/accounts`);

    expectComplaint(/status of 403/);
    await page.getByRole("textbox", { name: "Signature" }).fill("Ana Silva\nAcme");
    await page.getByLabel("Aliases, one to a line").fill("boss@acme.example");
    await button(page, "Save").click();
    await textOf(page.getByRole("alert")).toContain("boss@acme.example");
    await page.getByLabel("Aliases, one to a line").fill("ana+shop@acme.example");
    await button(page, "Save").click();
    await textOf(card(page, "Aliases and signature")).toContain("Saved.");
    expect(await world.as.user.sender()).toMatchObject({
      aliases: ["ana+shop@acme.example"],
      signature: "Ana Silva\nAcme",
    });

    await mail.oidc.revoke(USER);
    const program = `print(email.search({ query: "Where" })[0].subject);
      email.send({ to: ["bo@acme.example"], subject: "Hello", body: "Hello." });`;
    world.service.models.script({ planner: [plan(program)] });
    await page.getByRole("link", { name: "Assistant" }).click();
    await page.getByRole("textbox").fill("Find the question, and greet bo@acme.example.");
    await page.keyboard.press("Enter");
    await textOf(page.getByRole("main")).toMatch(/My parcel.*Your mail may be out of date/s);
    await page.getByRole("link", { name: "See your accounts" }).click();
    await textOf(card(page, "Mail")).toContain("Access lost");

    const password = page.getByLabel("Your password for Acme Mail by password");
    await password.fill(`${IMAP_PASSWORD} `);
    await button(page, "Connect").click();
    await textOf(page.getByRole("alert")).toContain("refused the login");
    await password.fill(IMAP_PASSWORD);
    await button(page, "Connect").click();
    await textOf(card(page, "Mail")).toContain("Connected");
    await button(page, "Disconnect").click();
    await textOf(card(page, "Mail")).toContain("Not connected");
    expect((await world.as.user.accounts()).items).toEqual([]);
  });
}
