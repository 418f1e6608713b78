import { randomUUID } from "node:crypto";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { startSmtp } from "../mail/servers.ts";
import { conversationWith, extractorOfTurns, receiveRanked, SECOND, TURNS } from "../service/chat-support.ts";
import { gate, POLL } from "../service/support.ts";
import { answer, plan } from "../support/model-server.ts";
import { mailFrom } from "../support/service.ts";
import { button, MARKUP, skipBrowser, textOf, useDashboard } from "./support.ts";

const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };
const SEND = 'email.send({ to: ["bo@acme.example"], subject: "First", body: "Hello." });';
const SLOW = `email.search({});\n${SEND}\nprint(extract("Say.", "data", z.string()));`;

const box = (page: Page) => page.getByRole("textbox", { name: "Your request" });
const lastTurn = (page: Page) => page.locator(".turn").last();
const actions = (page: Page) => lastTurn(page).locator(".what-happened").getByRole("listitem");
const spoken = (page: Page) => page.locator(".chat > [role=status]");
const sidebar = (page: Page) => page.getByRole("navigation", { name: "Conversations" });
const overflowOf = (page: Page) =>
  page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth");

describe.skipIf(skipBrowser)("the assistant", () => {
  const { world, open, expectComplaint } = useDashboard();
  const script = (source: string, extractor = extractorOfTurns) =>
    world.service.models.script({ planner: [plan(source)], extractor });

  async function ask(page: Page, source: string, text = `Request ${randomUUID()}`, extractor = extractorOfTurns) {
    script(source, extractor);
    await box(page).fill(text);
    await button(page, "Send").click();
    await textOf(lastTurn(page).getByRole("heading", { level: 2 }).first()).toContain(text);
  }

  async function askSlowly(page: Page, source = SLOW) {
    const { open, opened } = gate();
    await ask(page, source, undefined, () => opened.then(() => answer("Late words")));
    await textOf(actions(page)).toContain("held in the outbox");
    return open;
  }

  test("a user lists, opens, drafts and answers mail with the keyboard alone", async () => {
    await receiveRanked(world.as);
    const page = await open("user");
    const isFocused = (locator) => locator.evaluate((element) => element === element.ownerDocument.activeElement);
    async function type(source: string, text: string, shown: string) {
      script(source);
      await expect.poll(() => isFocused(box(page)), POLL).toBe(true);
      await page.keyboard.type(text);
      await page.keyboard.press("Enter");
      await textOf(lastTurn(page)).toContain(shown);
      await textOf(spoken(page)).toBe("The assistant has answered.");
    }

    await type(TURNS.list, "What needs my attention?", "Rank 5");
    await textOf(page.locator(".list-row").nth(1)).toMatch(/^2\s+verified\s+dora@second\.example\s+Rank 5/);
    const row = button(page, "Rank 5");
    for (let presses = 0; presses < 6 && !(await isFocused(row)); presses++) await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Enter");
    await textOf(page.getByRole("dialog")).toContain("Does Thursday work?");
    await page.keyboard.press("Escape");
    expect(await isFocused(row)).toBe(true);
    for (let presses = 0; presses < 6 && !(await isFocused(box(page))); presses++) await page.keyboard.press("Tab");

    await type(TURNS.draft, "Answer the second one.", "Thursday works well.");
    await textOf(lastTurn(page).locator("[data-untrusted=true]")).toMatch(/untrusted[\s\S]*Thursday works well/);
    expect(await world.sent()).toEqual([]);
    await page.keyboard.press("Shift+Enter");
    expect(await box(page).inputValue()).toBe("\n");
    await type(TURNS.send, "Send it.", "held in the outbox");
    await textOf(actions(page)).toMatch(/Rank 5[\s\S]*not sent, held in the outbox/);
    expect((await world.sent()).map(({ message }) => JSON.parse(message).to)).toEqual([[SECOND]]);
    expect(await page.getByRole("heading", { name: /^You asked:/ }).count()).toBe(3);
  });

  test("on a phone, mail stays text, nothing overflows, and earlier conversations unfold", async () => {
    const forged = `From: eve@evil.example\r\nTo: ana@acme.example\r\nSubject: ${MARKUP}\r\n\r\n${MARKUP} https://evil.example/${"x".repeat(300)}`;
    await world.as.user.addMessage(forged);
    await world.as.user.execute(
      conversationWith(world.service.models)('print("Old answer");', { user_intent: "Old request" }),
    );
    const page = await open("user", "", PHONE);
    await box(page).press("Enter");
    expect(await box(page).inputValue()).toBe("\n");
    await ask(
      page,
      'const found = email.search({ from: "eve@evil.example" });\nprintList(found);\nprint(found[0].body);',
      MARKUP,
    );
    await textOf(page.locator(".list-row")).toContain("not verified");
    await page.locator(".list-row").getByRole("button").tap();
    await textOf(page.getByRole("dialog")).toMatch(/not verified[\s\S]*<b>bold<\/b> https:/);
    expect(await page.locator("main :is(img, script, b, a[href*=evil])").count()).toBe(0);
    expect(await page.getByRole("dialog").evaluate((dialog) => dialog.scrollWidth - dialog.clientWidth)).toBe(0);
    await button(page, "Close").tap();
    expect(await overflowOf(page)).toBe(0);
    const send = await button(page, "Send").boundingBox();
    expect(send.y + send.height).toBeLessThanOrEqual(PHONE.viewport.height);

    expect(await sidebar(page).getByRole("listitem").count()).toBe(0);
    await button(page, "Earlier").tap();
    await page.getByRole("link", { name: "Old request" }).tap();
    await textOf(page.locator(".turn")).toMatch(/Old request[\s\S]*Old answer/);
    expect(await page.locator(".turn").count()).toBe(1);
  });

  test("progress shows as it happens, and a reload in mid-turn loses neither the turn nor what is typed", async () => {
    const page = await open("user");
    const finish = await askSlowly(page);
    await box(page).fill("And then");
    await box(page).press("Enter");
    await page.reload();
    await textOf(page.getByRole("list", { name: "Progress" })).toMatch(/^Made a plan\s+Searching your mail\s+Working$/);
    await textOf(sidebar(page).locator("[aria-current]")).toContain("Running");
    finish();
    await textOf(lastTurn(page)).toContain("Late words");
    expect(await box(page).inputValue()).toBe("And then");
    expect((await world.as.user.runs()).items).toHaveLength(1);

    await button(page, "Sign out").click();
    expect(await page.evaluate("JSON.stringify(sessionStorage)")).not.toContain("And then");
  });

  test("Stop ends a turn, and still tells what it had done", async () => {
    const page = await open("user");
    const finish = await askSlowly(page, `${SLOW}\n${SEND}`);
    await button(page, "Stop").click();
    await textOf(spoken(page)).toBe("Stopped before it finished.");
    finish();
    expect(await actions(page).count()).toBe(1);
    expect(await world.sent()).toHaveLength(1);
    await button(page, "Edit and ask again").click();
    expect(await box(page).inputValue()).toMatch(/^Request /);
  });

  test("a turn that waits for a mail says so, and goes on when it comes", async () => {
    const page = await open("user");
    await ask(page, 'printList([email.wait({ from: "codes@shop.example", seconds: 300 })]);');
    await textOf(lastTurn(page)).toMatch(/Waiting, until .* at the latest/);
    await world.as.user.addMessage(mailFrom("codes@shop.example", "4711", "Your code"));
    await button(page, "Your code").waitFor();
  });

  test("a request that fails keeps its text, and one whose answer is lost is not made twice", async () => {
    expectComplaint(/ERR_FAILED/);
    const page = await open("user");
    script(SEND);
    await page.route("**/execute", (route) => route.abort(), { times: 1 });
    await box(page).fill("Greet Bo.");
    await box(page).press("Enter");
    await textOf(page.getByRole("alert")).toMatch(/did not answer.*still here/);
    await page.reload();
    expect(await box(page).inputValue()).toBe("Greet Bo.");

    await page.route("**/runs?*", (route) => route.abort());
    await page.route("**/execute", (route) => route.fetch().then(() => route.abort()));
    for (let attempt = 0; attempt < 2; attempt++) {
      await Promise.all([
        page.waitForEvent("requestfailed", (request) => request.url().endsWith("/execute")),
        box(page).press("Enter"),
      ]);
      await textOf(page.getByRole("alert")).toContain("still here");
    }
    await textOf(page.locator(".composer")).toContain("may be out of date");
    await page.unrouteAll();
    await textOf(actions(page)).toContain("held in the outbox");
    await expect.poll(() => box(page).inputValue()).toBe("");
    expect(await page.locator(".composer .notice").count()).toBe(0);
    expect((await world.as.user.runs()).items).toHaveLength(1);
  });

  test("a turn is followed to its end with no event stream", async () => {
    expectComplaint(/ERR_FAILED/);
    const page = await open("user");
    await page.route("**/events", (route) => route.abort());
    (await askSlowly(page))();
    await textOf(lastTurn(page)).toContain("Late words");
  });

  test("a proposal is decided in line, and its provisional words wait until they are true", async () => {
    const turn = conversationWith(world.service.models);
    const propose = () =>
      world.as.user.execute(turn(`print("Before");\n${SEND}\nprint("All gone out");`, { propose: true }));
    const page = await open("user", `assistant?conversation=${(await propose()).conversation_id}`);
    await textOf(lastTurn(page).getByRole("article")).toContain("bo@acme.example");
    await textOf(page.locator(".output")).toBe("Before");
    await button(page, "Deny").click();
    await textOf(actions(page)).toContain("not done, denied");
    await textOf(page.locator(".output")).toBe("Before");
    expect(await world.sent()).toEqual([]);

    await propose();
    await page.reload();
    await button(page, "Approve").click();
    await textOf(lastTurn(page)).toMatch(/All gone out[\s\S]*not sent, held in the outbox/);
    expect(await page.getByRole("article").count()).toBe(0);
    expect(await page.evaluate("document.activeElement.className")).toContain("turn");
  });

  test("a run's second question does not appear under the pointer", async () => {
    const source = `${SEND}\nreplan({});`;
    const request = conversationWith(world.service.models)([source, SEND.replace("bo@", "cy@")], { propose: true });
    const page = await open("user", `assistant?conversation=${(await world.as.user.execute(request)).conversation_id}`);
    await button(page, "Approve").click();
    await button(page, "Show the next question").waitFor();
    expect(await button(page, "Approve").count()).toBe(0);
    await button(page, "Show the next question").click();
    await textOf(page.getByRole("article")).toContain("cy@acme.example");
  });

  test("a new request cancels a blocked call's question, and a final block or a failure is told in plain words", async () => {
    const page = await open("user");
    await ask(page, TURNS.parks);
    await textOf(page.getByRole("article")).toContain("stranger@evil.example");
    await textOf(page.locator(".composer")).toContain("A new request cancels");
    expect((await lastTurn(page).boundingBox()).y).toBeLessThan(40);
    await ask(page, "const [m] = email.search({ unread: true });\nemail.send_reply({ id: m.id, body: m.body });");
    await textOf(page.locator(".turn").first()).toMatch(
      /First[\s\S]*held in the outbox[\s\S]*Second[\s\S]*not done[\s\S]*Stopped/,
    );
    await textOf(lastTurn(page)).toMatch(/not done, blocked[\s\S]*A safety rule stopped this/);
    expect(await page.getByRole("article").count()).toBe(0);
    await ask(page, "listed(9);");
    await textOf(lastTurn(page)).toContain("The latest list has no such number.");

    await world.ageByADay();
    await page.reload();
    await textOf(page.locator(".turn").first()).toContain("deleted after 24 hours");
    await textOf(sidebar(page).getByRole("listitem")).toBe("");
  });

  test("each mail's fate is a real SMTP server's word, whatever the plan prints", async () => {
    const smtp = await startSmtp();
    const refusals = { "grey@far.example": 450, "nobody@far.example": 550 };
    smtp.behaviour.recipient = (address) => refusals[address];
    await world.service.restart({ environment: { CAMEL_SMTP_URL: smtp.url } });
    const page = await open("user");
    const sends = ["bo", "grey", "nobody"].map(
      (name) => `try { email.send({ to: ["${name}@far.example"], subject: "Hi", body: "Hello." }); } catch {}`,
    );
    await ask(page, `${sends.join("\n")}\nprint("Sent three mails.");`);
    await textOf(lastTurn(page)).toMatch(/Sent three mails[\s\S]*Not all of this has been done/);
    await textOf(actions(page).locator(".badge")).toBe("sent\nnot sent yet, will be tried again\nnot sent, refused");
    expect(smtp.received).toHaveLength(1);
  });

  test("with no key it says so, and names no variable", async () => {
    await world.service.restart({ environment: { ANTHROPIC_API_KEY: "" } });
    const page = await open("user");
    await textOf(page.locator(".composer")).toContain("No model is connected");
    await ask(page, "");
    await textOf(lastTurn(page)).toContain("could not be answered");
    await textOf(page.locator("main")).not.toMatch(/ANTHROPIC|recorded/i);
  });
});
