import { describe, expect, test } from "vitest";
import { PLANS, STRANGER } from "../service/support.ts";
import { CUSTOMER } from "../support/service.ts";
import { button, card, downloadBy, MARKUP, skipBrowser, textOf, useDashboard } from "./support.ts";

describe.skipIf(skipBrowser)("the CISO", () => {
  const { world, open, expectComplaint } = useDashboard();

  // Acceptance criterion 20: The CISO has a dashboard of blocked events.
  test("finds what was blocked, and why, in two clicks, and is sent no value", async () => {
    await world.as.genie.execute(world.intent(PLANS.thank));
    await world.receive("The password is swordfish.");
    const request = world.intent(PLANS.replyWhereAsked, STRANGER);
    const run = await world.as.genie.execute(request);
    const page = await open("ciso");
    const answers: Promise<string>[] = [];
    page.on("response", (response) => response.url().includes("/v1/") && answers.push(response.text().catch(String)));

    await textOf(page.locator(".total")).toMatch(/Blocked\s+1 20%[\s\S]*Safe\s+4 80%/);
    await textOf(card(page, "Top rules")).toMatch(/P3 Unknown recipient\s+1 blocked/);
    await textOf(card(page, "Top tools")).toContain("email.send_reply");
    await textOf(card(page, "Top sender domains")).toContain("customer.example");
    await card(page, "Outcomes over time")
      .getByRole("link", { name: /: 1 Blocked/ })
      .waitFor();

    await page.locator(".total", { hasText: "Blocked" }).click();
    await page.getByRole("table").getByRole("link", { name: "email.send_reply" }).click();
    await textOf(page.locator("h1")).toBe("email.send_reply was blocked");
    await textOf(card(page, "Why")).toMatch(
      /P3 Unknown recipient[\s\S]*redirecting a reply[\s\S]*not at the domain of that mail's sender/,
    );
    await textOf(card(page, "Why")).toContain("waits to be approved");
    await textOf(card(page, "Trace")).toMatch(
      /email\.current[\s\S]*quarantined model[\s\S]*line 4\s+email\.send_reply\s+Blocked/,
    );
    await textOf(card(page, "Data flow").locator(".node[aria-current=true]")).toMatch(
      /email\.send_reply[\s\S]*Blocked · P3/,
    );
    await textOf(card(page, "Data flow")).toContain("Quarantined model");
    for (const id of [run.trace_id, world.emailId, ...run.variables]) await textOf(card(page, "Ids")).toContain(id);

    const everything = [await page.content(), ...(await Promise.all(answers))].join();
    expect(everything).toContain(run.trace_id);
    for (const value of [STRANGER, CUSTOMER, "swordfish", "Thank you.", request.user_intent])
      expect(everything).not.toContain(value);

    await world.as.user.decide(run.approval_id as string, "approve");
    await page.reload();
    await textOf(card(page, "Why")).toContain("approved later");
  });

  test("sees each note on a safe call", async () => {
    await world.as.genie.execute(world.intent(PLANS.tellColleague));
    const page = await open("ciso", "log?tool_name=email.send");
    await page.getByRole("table").getByRole("link", { name: "email.send" }).click();
    await textOf(card(page, "Why")).toMatch(
      /No rule objected[\s\S]*Private data released[\s\S]*Untrusted text passed on/,
    );
  });

  test("filters the log in the address, pages through it, and exports what matches", async () => {
    const program = "const { id } = email.current(); for (let i = 0; i < 30; i++) email.mark_read({ id });";
    await world.as.researcher.execute({ program, email_id: world.emailId, tools_available: ["email.mark_read"] });
    const blocked = await world.as.genie.execute(world.intent(PLANS.quoteRaw));
    const page = await open("ciso", "log");
    const rows = page.locator("tbody tr");
    const rowCount = () => expect.poll(() => rows.count(), { timeout: 15_000 });

    await page.getByLabel("Tool").fill("email.mark_read");
    await page.getByLabel("Since").fill("2020-01-01T05:30");
    await page.getByLabel("Tool").press("Enter");
    await page.waitForURL(/#\/log\?tool_name=email\.mark_read&since=2020-01-01T00%3A00%3A00\.000Z$/);
    await textOf(rows).toMatch(/^(?![\s\S]*email\.current)[\s\S]*email\.mark_read/);
    await rowCount().toBe(25);
    await button(page, "Older").click();
    await rowCount().toBe(5);
    await page.reload();
    await rowCount().toBe(5);
    expect(await page.getByLabel("Since").inputValue()).toBe("2020-01-01T05:30");
    expect((await downloadBy(page, "Export CSV")).trim().split("\r\n")).toHaveLength(31);
    await button(page, "Newer").click();
    await rowCount().toBe(25);

    await page.getByRole("link", { name: "Clear" }).click();
    await textOf(rows).toContain("Raw mail text");
    await page.getByLabel("Outcome").selectOption("Blocked");
    await page.getByLabel("Run or trace id").fill(blocked.trace_id);
    await button(page, "Apply").click();
    await rowCount().toBe(1);
    expect(JSON.parse(await downloadBy(page, "Export NDJSON"))).toMatchObject({ rule: "P2", plan_id: blocked.plan_id });

    expectComplaint(/status of 400/);
    await page.getByLabel("Run or trace id").fill("nonsense");
    await button(page, "Apply").click();
    await textOf(page.getByRole("alert")).toContain("The run or trace id is not one.");
  });

  test("cannot trust a shared provider, and sees that a stored one has no effect", async () => {
    expectComplaint(/status of 400/);
    const { ciso, tenantId } = world.as;
    await ciso.changeTrustList({
      action: "add",
      domain: "a.example",
      op_scope: "full",
      expires_at: "2999-01-01",
      reason: "Old.",
    });
    await world.service.admin("UPDATE camel_trust_list SET domain = 'co.uk' WHERE tenant_id = $1", [tenantId]);
    const page = await open("ciso", "trust");
    await textOf(card(page, "Trusted domains")).toMatch(/No effect\s+co\.uk is a public suffix/);
    await page.getByLabel("Domain", { exact: true }).fill("gmail.com");
    await page.getByLabel("Reason").fill("Our customers");
    await button(page, "Add domain").click();
    await textOf(page.getByRole("alert")).toContain("is a shared mail provider");
  });

  test("adds a domain to the trust list, revokes it, and sees both in the history", async () => {
    expectComplaint(/status of 400/);
    const page = await open("ciso", "trust");
    const quote = async () => (await world.as.genie.execute(world.intent(PLANS.quoteRaw))).status;
    await textOf(card(page, "Trusted domains")).toContain("No domain is trusted");

    await page.getByLabel("Domain", { exact: true }).fill("not a domain");
    await page.getByLabel("Raw text may reach").selectOption("All calls");
    await page.getByLabel("Reason").fill(MARKUP);
    await button(page, "Add domain").click();
    await textOf(page.getByRole("alert")).toContain("Enter a domain, like example.com.");
    await page.getByLabel("Domain", { exact: true }).fill("Customer.Example");
    await button(page, "Add domain").click();
    await textOf(card(page, "Trusted domains")).toMatch(/customer\.example[\s\S]*All calls\s+In force\s+in 7 days/);
    await textOf(card(page, "Trusted domains")).toContain(MARKUP);
    expect(await quote()).toBe("completed");

    await button(page, "Revoke customer.example").click();
    await page.getByRole("dialog").getByLabel("Reason").fill("No longer a customer");
    await page.keyboard.press("Enter");
    await textOf(card(page, "Trusted domains")).toContain("No domain is trusted");
    await textOf(card(page, "History")).toMatch(/Revoked[\s\S]*No longer a customer[\s\S]*Added/);
    expect(await quote()).toBe("blocked");
  });
});
