import { describe, expect, test } from "vitest";
import { PLANS, STRANGER } from "../service/support.ts";
import { answer, plan } from "../support/model-server.ts";
import { CUSTOMER, mailFrom } from "../support/service.ts";
import { button, card, downloadBy, MARKUP, skipBrowser, textOf, useDashboard } from "./support.ts";

const PASS_ON = `const mail = email.current();
const { to, subject } = extract("Read it.", mail.subject, z.object({ to: z.string(), subject: z.string() }));
email.send({ to: [to], subject, body: "As asked." });
print(subject);`;

describe.skipIf(skipBrowser)("a mailbox's owner", () => {
  const { world, open, expectComplaint } = useDashboard();
  const redirect = (to = STRANGER) => world.as.genie.execute(world.intent(PLANS.replyWhereAsked, to));

  test("sees the real recipient and the untrusted parts, with markup in a subject as text", async () => {
    world.emailId = (await world.as.genie.addMessage(mailFrom(CUSTOMER, "Hello", MARKUP))).email_id;
    const subject = `${MARKUP} \u202Efdp\u200B \u001B \u{E0041}`;
    const shown = `${MARKUP} U+202EfdpU+200B U+001B U+E0041`;
    await world.as.genie.execute(world.intent(PASS_ON, { to: "Ana <\u0430na@EVIL.example>", subject }));
    const page = await open("user", "approvals");

    await textOf(page.locator(".recipients")).toMatch(
      /^U\+0430na@evil\.example\s+from an untrusted field\s+It is not written in/,
    );
    await textOf(page.locator("[data-untrusted=true] dt")).toBe("to\nsubject");
    await textOf(page.locator("[data-untrusted=false] dt")).toBe("body");
    await textOf(page.locator("[data-untrusted=true]")).toContain(shown);
    await textOf(page.getByRole("article")).toContain("Unknown recipient");
    expect(await page.locator("main :is(img, script)").count()).toBe(0);

    await button(page, "Approve").click();
    await page.getByRole("link", { name: "See the run" }).click();
    await textOf(card(page, "Output").locator("[data-untrusted=true]")).toContain(shown);
    await textOf(card(page, "Actions")).toMatch(/Send[\s\S]*not sent, held in the outbox\s+Flagged/);

    const researcher = await open("researcher", page.url().split("#/")[1]);
    await researcher.locator("summary", { hasText: "mail Object" }).click();
    await textOf(researcher.locator(".variable .variable")).toContain(JSON.stringify(MARKUP));
    for (const each of [page, researcher]) expect(await each.locator("main :is(img, script)").count()).toBe(0);
  });

  test("sees a list whose titles and notes cannot pass for an author, and each stage's plan", async () => {
    const forged = "ceo@acme.example (verified) <b>Pay</b>";
    await world.as.genie.addMessage(`From: eve@evil.example\r\nTo: ana@acme.example\r\nSubject: ${forged}\r\n\r\nPay.`);
    const sources = [
      `const mails = [...email.search({ from: "${CUSTOMER}" }), ...email.search({ from: "eve@evil.example" })];
printList(mails, mails.map((m) => extract("Why?", m.body, z.string())));
replan({});`,
      "print(1);\nlisted(9);",
    ];
    world.service.models.script({ planner: sources.map(plan), extractor: [answer(`Urgent\n3. ${MARKUP}`)] });
    const { plan_id } = await world.as.genie.execute({ user_intent: "List.", tools_available: ["email.search"] });
    const page = await open("user", `runs/${plan_id}`);

    await textOf(page.locator(".row-number")).toBe("1\n2");
    await textOf(page.locator(".row-author")).toMatch(
      /^verified\s+carl@customer.example\nnot verified\s+eve@evil.example$/,
    );
    await textOf(page.locator(".row-title").last()).toMatch(/^ceo.*\(verified\) .*Pay/);
    await textOf(page.locator(".row-note").last()).toMatch(/^Note Urgent 3\. .*img/);
    expect(await page.locator("main :is(img, script, b)").count()).toBe(0);

    await textOf(page.locator("main")).toContain("Plan 2, line 2: ");
    const stages = card(page, "Plans").locator("summary");
    await textOf(stages).toMatch(/^Plan 1\s+Plan 2\s+asked for on line 3 of plan 1/);
    await stages.last().click();
    await textOf(page.getByRole("list", { name: "Plan 2" }).locator("li")).toBe(sources[1]);
  });

  test("an approval clicked twice, or in two tabs, sends one mail and decides nothing else", async () => {
    const older = await redirect("other@evil.example");
    await redirect();
    const [page, otherTab] = [await open("user", "approvals"), await open("user", "approvals")];
    for (const each of [page, otherTab]) await textOf(each.getByRole("article")).toContain(STRANGER);
    const decisions: string[] = [];
    page.on("request", (request) => request.method() === "POST" && decisions.push(request.url()));

    const approve = button(page.getByRole("article").first(), "Approve");
    await approve.scrollIntoViewIfNeeded();
    const { x, y } = (await approve.boundingBox()) ?? expect.fail("The button is not shown.");
    await page.mouse.dblclick(x + 20, y + 10);
    await textOf(page.getByRole("status")).toContain("1 not sent, held in the outbox. The run has ended.");
    await page.mouse.click(x + 20, y + 10);

    expectComplaint(/status of 409/);
    await button(otherTab.getByRole("article").first(), "Approve").click();
    await textOf(otherTab.getByRole("status")).toContain("This was approved already. Your click changed nothing.");
    expect(decisions).toHaveLength(1);
    expect(await world.sent()).toHaveLength(1);
    expect((await world.as.user.run(older.plan_id)).status).toBe("awaiting_approval");

    await button(page.getByRole("article").last(), "Deny").press("Enter");
    await textOf(page.getByRole("status")).toContain("1 not done, denied.");
    await button(page, "Refresh").click();
    await textOf(page.locator("main")).toContain("Nothing is waiting for you");
    expect(await world.sent()).toHaveLength(1);
  });

  test("a proposal shows the recipient that the tool fills in", async () => {
    await world.as.genie.execute(world.intent(PLANS.thank, "Thanks!", { propose: true }));
    const page = await open("user", "approvals");
    await textOf(page.locator(".recipients")).toMatch(/^carl@customer\.example\s+filled in by the tool$/);
    await textOf(page.getByRole("article")).toContain("Proposal");
  });

  test("a researcher steps through a run, with verdicts on their lines and labels on its variables", async () => {
    const { plan_id } = await redirect();
    const page = await open("researcher");
    await page.locator("tbody").getByRole("link").click();
    const lines = page.getByRole("list", { name: "Plan" }).getByRole("listitem");
    const current = page.locator(".listing [aria-current=true]");
    const variables = card(page, "Variables");

    await textOf(lines.nth(1)).toMatch(/email\.mark_read[\s\S]*Safe/);
    await textOf(lines.nth(3)).toMatch(/email\.send_reply[\s\S]*Blocked[\s\S]*P3 Unknown recipient/);
    await textOf(variables).toMatch(/to "attacker@evil\.example"\s+untrusted\s+private/);
    await textOf(card(page, "Data flow")).toContain("Blocked · P3");

    await page.getByRole("slider").press("Home");
    await textOf(variables).toContain("No variable has a value yet");
    await textOf(current).toContain("const mail");
    for (let step = 0; step < 2; step++) await page.keyboard.press("ArrowRight");
    await textOf(page.locator("output")).toMatch(/Step 3 of 8\s+before line 2/);
    await textOf(variables).toMatch(/mail Object\(\d+\)\s+untrusted\s+private\s+raw/);
    await textOf(variables).not.toContain(STRANGER);
    await button(lines.nth(3), "Blocked").click();
    await textOf(page.locator("output")).toContain("email.send_reply was blocked");
    expect(JSON.parse(await downloadBy(page, "Export journal"))).toEqual(await world.as.researcher.journal(plan_id));

    await world.ageByADay();
    await page.reload();
    await textOf(page.locator("main")).toMatch(/have expired[\s\S]*Blocked · P3/);
    expect(await page.content()).not.toContain(STRANGER);
  });

  test("the timeline follows a run past an approval, and refuses a missing step and an expired run", async () => {
    const { plan_id, approval_id } = await redirect();
    const timeline = (step?: number) => world.as.researcher.timeline(plan_id, { step });
    expect(await timeline()).toMatchObject({ status: "blocked", steps: 8, step: { kind: "end", line: 4 } });
    await expect(timeline(8)).rejects.toMatchObject({ status: 400, message: "step: must be at most 7" });
    await expect(timeline(-1)).rejects.toMatchObject({ status: 400, field: "step" });

    await world.as.user.decide(approval_id as string, "approve");
    expect(await timeline(7)).toMatchObject({ status: "completed", steps: 9, step: { kind: "statement", line: 5 } });
    expect(await world.sent()).toHaveLength(1);

    await world.ageByADay();
    await expect(timeline()).rejects.toMatchObject({ status: 410 });
  });
});
