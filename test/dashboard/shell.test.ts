import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { RULES } from "../../policies/explanations.ts";
import { sealedPolicy } from "../../policies/index.ts";
import { gate, PLANS } from "../service/support.ts";
import { button, card, skipBrowser, textOf, useDashboard } from "./support.ts";

test("every shipped rule has an explanation", () => {
  expect([...RULES.keys()].sort()).toEqual(
    ["P1", "P2", "P10", "repeat", "approval", "resolve", "restricted", ...(sealedPolicy.rules ?? [])].sort(),
  );
});

describe.skipIf(skipBrowser)("the dashboard", () => {
  const { world, open, visit, expectComplaint } = useDashboard();
  const heading = (page: Page) => textOf(page.locator("h1"));

  test("takes the token out of a sign-in link, and forgets it on signing out", async () => {
    const page = await open("ciso");
    expect(page.url()).toBe(`${world.service.url}/dashboard/#/`);
    expect(await page.evaluate("navigation.entries().map((entry) => entry.url).join()")).not.toContain("token");
    await textOf(page.locator("main")).toContain("No calls in this period");

    await page.goto(`${world.service.url}/dashboard/#token=${world.as.tokens.user}`);
    await page.getByRole("heading", { name: "Assistant" }).waitFor();
    expect(page.url()).not.toContain("token");
    await page.goto(`${world.service.url}/dashboard/#/log`);
    await heading(page).toBe("Page not found");

    await button(page, "Sign out").click();
    await page.reload();
    await heading(page).toBe("Sign in");
    expect(await page.evaluate("sessionStorage.length + localStorage.length")).toBe(0);
  });

  test("signs in by keyboard with a pasted token, and comes back to the page that was asked for", async () => {
    expectComplaint(/status of 401/);
    const page = await visit("#/trust");
    async function paste(text: string) {
      await page.getByLabel("Token").fill(text);
      await page.keyboard.press("Enter");
    }
    await paste("half.a-token");
    await textOf(page.getByRole("alert")).toContain("not a whole token");
    await paste("a.b.c");
    await textOf(page.getByRole("alert")).toMatch(/^(?!That is not).*token/);
    await paste(` Bearer ${world.as.tokens.ciso} `);
    await heading(page).toBe("Trust list");

    await page.getByRole("link", { name: "Trust list" }).focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await heading(page).toBe("Rules");
    await expect.poll(() => page.evaluate("document.activeElement.tagName")).toBe("MAIN");

    await page.route("**/v1/**", (route) => route.continue({ headers: { authorization: "Bearer a.b.c" } }));
    await page.getByRole("link", { name: "Audit log" }).click();
    await textOf(page.getByRole("alert")).toContain("Sign in again");
  });

  test("says that it is loading, and offers another try when the service does not answer", async () => {
    expectComplaint(/ERR_FAILED/);
    const page = await open("ciso", "rules");
    const answer = gate();
    await page.route(/audit-log\?limit/, (route) => answer.opened.then(() => route.abort()), { times: 1 });
    await page.getByRole("link", { name: "Audit log" }).click();
    await page.getByRole("status", { name: "Loading" }).waitFor();
    answer.open();
    await textOf(page.getByRole("alert")).toContain("The service did not answer");
    await button(page, "Try again").click();
    await textOf(page.locator("main")).toContain("The log is empty");
  });

  test("follows the system's theme until another is chosen", async () => {
    const page = await open("user", "", { colorScheme: "dark" });
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    expect(await background()).toBe("rgb(13, 16, 23)");
    await button(page, "Use the light theme").click();
    await page.reload();
    await button(page, "Use the dark theme").waitFor();
    expect(await background()).toBe("rgb(246, 247, 249)");
  });

  test("fits every page on a phone, however long its words", async () => {
    await world.receive("Hello", `carl@${"long".repeat(15)}.example`);
    const request = world.intent(PLANS.replyWhereAsked, `${"x".repeat(60)}@evil.example`, {
      user_intent: "y".repeat(300),
    });
    const { plan_id } = await world.as.genie.execute(request);
    const [row] = (await world.as.ciso.auditLog()).items;
    const pages = {
      ciso: {
        overview: "Latest blocks",
        log: "Blocked",
        [`log/${row.log_id}`]: "Data flow",
        trust: "No changes",
        rules: "Labels",
      },
      user: { approvals: "Goes to", runs: "Started", [`runs/${plan_id}`]: "Output" },
      researcher: { [`runs/${plan_id}`]: "Variables" },
    };
    for (const role of ["ciso", "user", "researcher"] as const) {
      const page = await open(role, "", { viewport: { width: 360, height: 700 } });
      for (const [path, text] of Object.entries(pages[role])) {
        await page.goto(`${world.service.url}/dashboard/#/${path}`);
        await page.getByText(text).first().waitFor({ state: "attached" });
        await expect.poll(() => page.locator("[aria-busy=true]").count(), { timeout: 15_000 }).toBe(0);
        expect(await page.evaluate("document.documentElement.scrollWidth"), path).toBe(360);
      }
    }
  });

  test("is served under a policy that the browser enforces", async () => {
    const response = await fetch(world.service.url);
    expect(response.url).toBe(`${world.service.url}/dashboard/`);
    const policy = response.headers.get("content-security-policy");
    expect(policy).toMatch(/^default-src 'none';.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|\*|data:|https?:/);
    expect((await fetch(`${response.url}missing.js`)).status).toBe(404);

    expectComplaint(/TrustedHTML/);
    const page = await open("ciso");
    await card(page, "Top rules").waitFor();
    await expect(page.evaluate("document.body.innerHTML = '<b>markup</b>'")).rejects.toThrow(/TrustedHTML/);
  });
});
