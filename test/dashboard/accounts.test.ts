import { simpleParser } from "mailparser";
import { afterAll, expect, test } from "vitest";
import { POLL } from "../service/support.ts";
import { IMAP_PASSWORD, skipDovecot, startMailProvider } from "../support/mail-provider.ts";
import { answer, plan } from "../support/model-server.ts";
import { skipRadicale, startRadicale, startTokenGateway } from "../support/radicale.ts";
import { CUSTOMER, mailFrom, USER } from "../support/service.ts";
import { button, card, skipBrowser, textOf, useDashboard } from "./support.ts";

/** No text encoding would leave these bytes whole. */
const PRICE_LIST = Buffer.concat([
  Buffer.from("%PDF-1.4\n"),
  Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
]);

function mailWithPriceList() {
  const file = (type: string, name: string, content: Buffer) =>
    `Content-Type: ${type}\r\nContent-Disposition: attachment; filename=${name}\r\nContent-Transfer-Encoding: base64\r\n\r\n${content.toString("base64")}`;
  const parts = [
    "\r\nThe margins are for us alone.",
    file("text/csv", "margins.csv", Buffer.from("pump,41%")),
    file("application/pdf", "prices.pdf", PRICE_LIST),
  ];
  const body = `${parts.map((part) => `--b\r\n${part}\r\n`).join("")}--b--`;
  return mailFrom("bo@acme.example", body, "New prices").replace(
    "text/plain; charset=utf-8",
    "multipart/mixed; boundary=b",
  );
}

const BUSY_MORNING = `BEGIN:VCALENDAR
VERSION:2.0
PRODID:test
BEGIN:VEVENT
UID:training
DTSTAMP:20260101T000000Z
DTSTART:20310313T090000Z
DTEND:20310313T103000Z
SUMMARY:Training
END:VEVENT
END:VCALENDAR
`;

if (skipBrowser || skipDovecot || skipRadicale) test.skip("connecting an account");
else {
  const [mail, radicale] = await Promise.all([startMailProvider(), startRadicale()]);
  const gateway = await startTokenGateway(radicale.url, mail.oidc.ownerOf, IMAP_PASSWORD);
  afterAll(() => Promise.all([mail.stop(), gateway.stop(), radicale.stop()]));
  const { sso, plain } = mail.mailProviders;
  const crm = { url: mail.oidc.issuer, account: { label: "Sales" }, tools: {} };
  const { world, open, expectComplaint } = useDashboard({
    config: { mcpServers: { crm }, defaults: { mailProviders: { sso: { ...sso, caldav: gateway.url }, plain } } },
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
    await page.getByRole("textbox", { name: "Your request" }).fill("Find the question, and greet bo@acme.example.");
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

  test("a user connects, and on scripted models answers a mail with an attachment and books a meeting", async () => {
    const calendar = await radicale.addUser(USER, IMAP_PASSWORD);
    await calendar.put("training", BUSY_MORNING);
    const question = mailFrom(CUSTOMER, "Could you send your prices? Then let us talk.", "Pumps");
    await mail.deliver(USER, mailWithPriceList());
    await mail.deliver(USER, question);

    const page = await open("user", "accounts");
    expectComplaint(new RegExp(`^Asked for ${mail.oidc.issuer}/`));
    await button(page, "Connect Acme Mail").click();
    await page.getByLabel("Address").fill(USER);
    await button(page, "Allow").click();
    await textOf(card(page, "Mail")).toMatch(/Connected.*Calendar\s+The assistant can use it/s);
    await page.getByRole("link", { name: "Assistant" }).click();
    await textOf(page.locator("#composer-hint")).toContain("Times are taken as UTC");

    const turn = page.locator(".turn").last();
    const actions = turn.locator(".what-happened");
    async function ask(request: string, source: string) {
      world.service.models.script({ planner: [plan(source)], extractor: [answer("Here are our prices for pumps.")] });
      // A turn can show its mail as sent before it has ended, and Enter does nothing until then.
      await button(page, "Stop").waitFor({ state: "hidden" });
      await page.getByRole("textbox", { name: "Your request" }).fill(request);
      await page.keyboard.press("Enter");
      await textOf(turn.getByRole("heading", { level: 2 }).first()).toContain(request);
    }
    const sentToCustomer = () => mail.sent.filter(({ to }) => to.includes(CUSTOMER));

    await ask(
      "What has come in about prices?",
      `printList(email.search({ query: "prices" }).sort((a, b) => (a.from < b.from ? -1 : 1)));`,
    );
    await textOf(turn.locator(".list-row")).toMatch(
      /^1\s+verified\s+bo@acme.*New prices.*2\s+verified\s+carl@.*Pumps/s,
    );

    await ask(
      "Answer the second, with the PDF from the first.",
      `const question = listed(2);
      const body = extract("Write a short reply that goes with our price list.", question.body, z.string());
      email.send_reply({ id: question.id, body, attach: { id: listed(1).id, type: "pdf" } });`,
    );
    await textOf(turn.locator(".pending-call")).toMatch(/with the file\s+prices\.pdf/);
    expect(sentToCustomer()).toEqual([]);
    await button(turn, "Approve").click();
    await textOf(actions).toMatch(/prices\.pdf.*\ssent$/s);
    const envelope = { login: USER, method: "XOAUTH2", from: USER, to: [CUSTOMER] };
    expect(sentToCustomer()).toMatchObject([envelope]);
    const reply = await simpleParser(sentToCustomer()[0].text);
    expect(reply).toMatchObject({ subject: "Re: Pumps", inReplyTo: (await simpleParser(question)).messageId });
    expect(reply.text).toMatch(/^Here are our prices for pumps\..*> Could you send your prices\?/s);
    expect(reply.attachments).toMatchObject([
      { filename: "prices.pdf", contentType: "application/pdf", content: PRICE_LIST },
    ]);
    expect(reply.text + reply.html).not.toContain("margins");

    await ask(
      `Book an hour with ${CUSTOMER} on 13 March 2031, when I am first free.`,
      `const [gap] = calendar.free({ since: "2031-03-13", before: "2031-03-14", minutes: 60 });
      calendar.create({ title: "Pump prices", start: gap.start, minutes: 60, attendees: ["${CUSTOMER}"] });`,
    );
    await textOf(actions).toMatch(/Book\s+Pump prices.*\ssent$/s);
    const booked = (await calendar.contents()).split("BEGIN:VEVENT").filter((event) => event.includes("Pump prices"));
    expect(booked).toHaveLength(1);
    expect(booked[0]).toContain("DTSTART:20310313T103000Z");
    expect(booked[0]).toContain("DTEND:20310313T113000Z");
    expect(booked[0]).toMatch(new RegExp(`^ORGANIZER.*:mailto:${USER}`, "m"));
    expect(booked[0]).toMatch(new RegExp(`^ATTENDEE.*:mailto:${CUSTOMER}`, "m"));
    expect(sentToCustomer()).toMatchObject([envelope, envelope]);
    const { text, attachments } = await simpleParser(sentToCustomer()[1].text);
    expect(text).toContain("When: Thu 13 Mar 2031, 10:30 UTC until Thu 13 Mar 2031, 11:30 UTC");
    const invitation = String(attachments[0].content);
    expect(invitation).toContain("METHOD:REQUEST");
    expect(invitation).toContain(/UID:\S+/.exec(booked[0])[0]);

    await ask("What is on that day?", 'printList(calendar.list({ since: "2031-03-13", before: "2031-03-14" }));');
    await textOf(turn.locator(".list-row")).toMatch(/Training.*13 Mar 2031.*09:00 UTC.*Pump prices.*10:30 UTC/s);

    const filedInSent = () =>
      mail.asUser(USER, (imap) => imap.mailboxOpen("Sent").then(() => imap.search({ subject: "Re: Pumps" })));
    await expect.poll(filedInSent, POLL).toHaveLength(1);
  });
}
