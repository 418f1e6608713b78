import { describe, expect, onTestFinished, test } from "vitest";
import { startSmtp } from "../mail/servers.ts";
import { PLANS, POLL, STRANGER } from "../service/support.ts";
import { button, card, skipBrowser, textOf, useDashboard } from "./support.ts";

const send = (to) => `email.send({ to: ["${to}@acme.example"], subject: "Lunch", body: "At noon." });`;

describe.skipIf(skipBrowser)("the runs pages", () => {
  const { world, open, expectComplaint } = useDashboard();
  const ask = (user_intent, program = "print(1);") =>
    world.as.researcher.execute({ user_intent, program, tools_available: [] });
  const rows = (page) => textOf(page.locator("tbody .row-link"));
  const actions = (page) => card(page, "Actions").locator("summary");
  const main = (page) => textOf(page.locator("main"));

  test("find a run by its words, any status and the reader's own days", async () => {
    const startedAt = (at, { plan_id }) =>
      world.service.admin("UPDATE camel_runs SET created_at = $2::text::timestamptz WHERE plan_id = $1", [plan_id, at]);
    // The browser is at +05:30, so these are the last minute of 1 March and the first of 2 March.
    await startedAt("2026-03-01T18:29Z", await ask("Pay the invoice ❤️"));
    await startedAt("2026-03-01T18:30Z", await ask("Book a room"));
    await ask("File the invoice", "with (x) {}");
    const page = await open("user", "runs");
    async function apply(fields, status = "Any") {
      await page.getByLabel("Status").selectOption({ label: status });
      for (const label of ["Search", "From", "To"])
        await page.getByLabel(label, { exact: true }).fill(fields[label] ?? "");
      await button(page, "Apply").click();
    }

    expect(await page.getByLabel("Status").locator("option").count()).toBe(9);
    await apply({ Search: "INVOICE" });
    await rows(page).toBe("File the invoice\nPay the invoice ❤️");
    await apply({ Search: "invoice" }, "Plan rejected");
    await rows(page).toBe("File the invoice");
    await apply({ From: "2026-03-01", To: "2026-03-01" });
    await rows(page).toBe("Pay the invoice ❤️");
    await apply({ From: "2026-03-02", To: "2026-03-02" });
    await rows(page).toBe("Book a room");
    await apply({ From: "2026-03-02", To: "2026-03-01" });
    await textOf(page.getByRole("alert")).toBe("The period ends before it begins.");
    await apply({ Search: "parcel" });
    await main(page).toMatch(/No run matches[\s\S]*last 24 hours, and not mail or output/);
    await textOf((await open("user", "runs?status=lost")).getByRole("alert")).toContain("The link is damaged");
  });

  test("keep filters, page and position on the way back, and start each page at its top", async () => {
    for (let number = 1; number <= 50; number++) await ask(`Order ${number}`);
    await ask("Something else");
    const page = await open("user", "runs?q=order&status=completed", { viewport: { width: 1100, height: 500 } });
    const top = () => page.evaluate("Math.round(scrollY)");
    await button(page, "Older").click();
    await rows(page).toMatch(/^Order 25\n/);
    await expect.poll(top).toBe(0);

    const link = page.getByRole("link", { name: "Order 3", exact: true });
    await link.scrollIntoViewIfNeeded();
    const [address, position] = [page.url(), await top()];
    expect(position).toBeGreaterThan(300);
    await link.click();
    await textOf(page.locator("h1")).toBe("Order 3");
    await page.locator("a.back").click();
    await expect.poll(top, POLL).toBe(position);
    expect(page.url()).toBe(address);
    expect(await page.getByLabel("Search").inputValue()).toBe("order");
  });

  test("put actions before reads, each with its fate, and still list them after 24 hours", async () => {
    const smtp = await startSmtp();
    smtp.behaviour.recipient = (address) => (address.startsWith("busy@") ? 451 : undefined);
    await world.service.restart({ environment: { CAMEL_SMTP_URL: smtp.url } });
    onTestFinished(() => world.service.restart());
    const source = `for (let n = 0; n < 30; n++) email.current();
${["bo", "busy", "nobody", "cy"].map((to) => `try { ${send(to)} } catch {}`).join("\n")}
print("Sent 4 mails.");`;
    const { plan_id, approval_id } = await world.as.genie.execute(world.intent(source, "", { propose: true }));
    const page = await open("user", `runs/${plan_id}`);
    await textOf(page.locator("main h2")).toMatch(/Actions\nReads/);
    await textOf(actions(page).first()).toContain("not done yet");
    await textOf(card(page, "Output")).toMatch(/not true yet[\s\S]*Sent 4 mails/);
    await main(page).toContain("Nothing was sent or changed.");

    const approve = { decision: "approve" };
    const args = { to: ["bo@acme.example"], subject: "Dinner", body: "At eight." };
    await world.as.user.decide(approval_id, [{ ...approve, args }, approve, approve, { decision: "deny" }]);
    await button(page, "Refresh").click();
    const fates =
      /edited\s+sent\s[\s\S]*not sent yet, will be tried again[\s\S]*not sent, refused[\s\S]*not done, denied/;
    await textOf(actions(page)).toMatch(fates);
    await main(page).not.toMatch(/Sent 4 mails|Nothing was sent/);
    expect(smtp.received.map(({ to }) => to)).toEqual([["bo@acme.example"]]);

    await world.ageByADay();
    await page.reload();
    await main(page).toContain("have expired");
    await textOf(actions(page)).toMatch(fates);
    await textOf(actions(page).first()).toContain("1 recipient");
    expect(await page.content()).not.toMatch(/bo@acme|Dinner/);
  });

  test("say that a lapsed approval sent nothing, and what was done before a block", async () => {
    const proposal = await world.as.genie.execute(world.intent(PLANS.thank, "Thanks!", { propose: true }));
    const blocked = await world.as.genie.execute(world.intent(PLANS.replyWhereAsked, STRANGER));
    const page = await open("user", `runs/${blocked.plan_id}`);
    await main(page).toContain("The run did start 1 action");
    await main(page).not.toContain("Q-LLM");

    await world.ageByADay();
    await page.reload();
    await main(page).toMatch(/approval lapsed, and nothing that waited for it was sent\.\s+The run did start 1 action/);
    await textOf(actions(page)).toMatch(/mark_read\s+done[\s\S]*send_reply[\s\S]*not done, its approval lapsed/);
    await main(await open("user", `runs/${proposal.plan_id}`)).toContain("Nothing was sent or changed.");
    await page.locator("a.back").click();
    await textOf(page.locator("tbody .badge")).toMatch(/^(Cancelled: approval lapsed\n?){2}$/);
    expect(await world.sent()).toEqual([]);
  });

  test("cancel a running run", async () => {
    const { request, open: answer } = world.slowIntent();
    onTestFinished(answer);
    const { plan_id } = await world.as.genie.execute(request, { respondAsync: true });
    const page = await open("user", `runs/${plan_id}`);
    await button(page, "Cancel run").click();
    await main(page).toMatch(/The run was cancelled\.\s+Nothing was sent or changed\./);
    expect(await button(page, "Cancel run").count()).toBe(0);
    expect((await world.as.user.run(plan_id)).status).toBe("cancelled");
    expect(await world.sent()).toEqual([]);
  });

  test("go on following a run after polls have failed", async () => {
    const { request, open: answer } = world.slowIntent();
    const { plan_id } = await world.as.genie.execute(request, { respondAsync: true });
    const page = await open("user", `runs/${plan_id}`);
    await button(page, "Cancel run").waitFor();
    expectComplaint(/ERR_FAILED/);
    await page.route(`**/runs/${plan_id}`, (route) => route.abort(), { times: 2 });
    await main(page).toContain("This may be out of date");
    await textOf(page.locator("h1")).toBe(request.user_intent);
    answer();
    await textOf(card(page, "Output")).toContain("Replied.");
    await main(page).not.toContain("out of date");
  });
});
