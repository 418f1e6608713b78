import { expect, onTestFinished, test } from "vitest";
import { SAMPLE_CONVERSATION } from "../../src/service/demo/samples.ts";
import { launchChromium } from "../support/chromium.ts";
import { freshLocation } from "../support/databases.ts";
import { spawnBuilt } from "../support/processes.ts";
import { button, skipBrowser, textOf } from "./support.ts";

const { intents } = SAMPLE_CONVERSATION;

test.skipIf(skipBrowser)(
  "with no key, the demo's user is offered the recorded turns, as recorded",
  async () => {
    const demo = spawnBuilt([], { ...(await freshLocation("pglite")).environment, PORT: "0" }, "cli/demo/main.js");
    onTestFinished(async () => void (await demo.kill()));
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(await demo.printed(/^as user: (\S+)\n/m));
    const [composer, spoken] = [page.locator(".composer"), page.locator(".chat > [role=status]")];
    await textOf(composer).toContain("this demo plays a recorded conversation");

    await page.getByRole("textbox", { name: "Your request" }).fill("Something else");
    await button(page, "Send").click();
    await textOf(spoken).toContain("could not be answered");
    await page.getByRole("link", { name: "Play it in a new conversation" }).click();

    for (const [place, intent] of intents.entries()) {
      await button(page, `Recorded turn ${place + 1} of 4: ${intent}`).dblclick();
      await textOf(page.locator(".request").nth(place)).toContain(intent);
      await textOf(spoken).toBe("The assistant has answered.");
    }
    expect(await page.locator(".turn").count()).toBe(4);
    await textOf(page.locator(".actions")).toContain("not sent, sample mailbox");
    await page.reload();
    await textOf(composer).toContain("were recorded, and it has played them all");
    expect(await page.getByRole("button", { name: /Recorded turn/ }).count()).toBe(0);
  },
  120_000,
);
