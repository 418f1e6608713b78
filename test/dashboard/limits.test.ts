import { describe, expect, test } from "vitest";
import { POLL } from "../service/support.ts";
import { ACKNOWLEDGE, importOrders } from "../support/big-jobs.ts";
import { button, skipBrowser, textOf, useDashboard } from "./support.ts";

describe.skipIf(skipBrowser)("a job that has reached a limit", () => {
  const { world, open } = useDashboard();

  test("says what is done, and goes on at a click", async () => {
    world.as = await world.service.callers();
    await importOrders(world.service, world.as.tenantId, 150);
    const more = { user_intent: "Acknowledge each order.", email_id: undefined };
    const request = world.intent(ACKNOWLEDGE, "Thanks!", {
      ...more,
      tools_available: ["email.search", "email.send_reply"],
    });
    const { plan_id } = await world.as.genie.execute(request);

    const page = await open("user", `runs/${plan_id}`);
    await textOf(page.locator("main")).toContain("Done so far: 100 × email.send_reply");
    await page.getByRole("link", { name: "Approve or deny" }).click();
    await textOf(page.getByRole("article")).toMatch(/100 calls of email\.send_reply[\s\S]*1,000 calls that reach/);
    await button(page, "Approve").click();
    await textOf(page.getByRole("article")).toContain("The run is going on.");
    await expect.poll(async () => (await world.as.user.run(plan_id)).status, POLL).toBe("completed");
    expect(await world.sent()).toHaveLength(150);
  });
});
