import { readFile } from "node:fs/promises";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import type { Role } from "../../src/client/index.ts";
import { useService } from "../service/support.ts";
import { hasChromium, launchChromium } from "../support/chromium.ts";
import { ENGINES, type EngineName } from "../support/databases.ts";
import type { TestServiceOptions } from "../support/service.ts";

export const skipBrowser = !hasChromium && process.env.CI !== "true";
if (skipBrowser) console.warn("Chromium is not installed: the dashboard's tests are skipped, or fail when CI=true.");

export const MARKUP = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script><b>bold</b>`;

/** Waits for the element's text to match. */
export const textOf = (locator: Locator) =>
  expect.poll(async () => (await locator.allInnerTexts()).join("\n"), { timeout: 15_000, interval: 25 });

export const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });

export async function downloadBy(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFile(await file.path(), "utf8");
}

/**
 * The real service and a real browser. After each test, the browser must have logged nothing (a breach of the
 * Content-Security-Policy is logged), thrown nothing and asked no other host than `provider` for anything.
 */
export function useDashboard(options?: TestServiceOptions, provider?: string) {
  const world = useService(ENGINES.at(-1) as EngineName, options);
  let browser: Browser;
  let complaints: string[] = [];
  let expected: RegExp[] = [];

  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    const unexpected = complaints.filter((complaint) => !expected.some((pattern) => pattern.test(complaint)));
    const missing = expected.filter((pattern) => !complaints.some((complaint) => pattern.test(complaint)));
    [complaints, expected] = [[], []];
    expect({ unexpected, missing }).toEqual({ unexpected: [], missing: [] });
  });

  async function visit(fragment: string, options?: BrowserContextOptions) {
    const page = await browser.newPage({ locale: "en-GB", timezoneId: "Asia/Kolkata", ...options });
    page.setDefaultTimeout(15_000);
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(String(error)));
    page.on("request", (request) => {
      if (![world.service.url, provider].includes(new URL(request.url()).origin))
        complaints.push(`Asked for ${request.url()}`);
    });
    await page.goto(`${world.service.url}/dashboard/${fragment}`);
    return page;
  }

  return {
    world,
    visit,
    /** Follows a sign-in link, and then goes to `path`. */
    async open(role: Role, path = "", options?: BrowserContextOptions) {
      const page = await visit(`#token=${world.as.tokens[role]}`, options);
      await page.getByRole("navigation", { name: "Sections" }).waitFor();
      if (path) await page.goto(`${world.service.url}/dashboard/#/${path}`);
      return page;
    },
    /** Chromium logs every request that is refused, even one that the page deals with. */
    expectComplaint: (pattern: RegExp) => void expected.push(pattern),
  };
}
