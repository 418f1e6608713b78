import { describe, expect, test } from "vitest";
import { PLANS, POLL } from "../service/support.ts";
import { ACKNOWLEDGE, importOrders } from "../support/big-jobs.ts";
import { button, skipBrowser, textOf, useDashboard } from "./support.ts";

describe.skipIf(skipBrowser)("what is done", () => {
  const { world, open } = useDashboard();

  test("a job that has reached a limit says so, and goes on at a click", async () => {
    world.as = await world.service.callers();
    await importOrders(world.service, world.as.tenantId, 150);
    const more = { user_intent: "Acknowledge each order.", email_id: undefined };
    const request = world.intent(ACKNOWLEDGE, "Thanks!", {
      ...more,
      tools_available: ["email.search", "email.send_reply"],
    });
    const { plan_id } = await world.as.genie.execute(request);

    const page = await open("user", `runs/${plan_id}`);
    await textOf(page.locator("main")).toContain("Done so far: 100 × email.send_reply (not sent, held");
    await page.getByRole("link", { name: "Approve or deny" }).click();
    await textOf(page.getByRole("article")).toMatch(
      /100 calls of email\.send_reply: not sent, held[\s\S]*1,000 calls that reach/,
    );
    await button(page, "Approve").click();
    await textOf(page.getByRole("article")).toContain("The run is going on.");
    await expect.poll(async () => (await world.as.user.run(plan_id)).status, POLL).toBe("completed");
    expect(await world.sent()).toHaveLength(150);
  });

  test("a mail that is only held is called so on the approval, the run and the trace", async () => {
    const { plan_id } = await world.as.genie.execute(world.intent(PLANS.thank, "Thanks!", { propose: true }));
    const page = await open("user", "approvals");
    await button(page, "Approve").click();
    await textOf(page.getByRole("article")).toContain("1 not sent, held in the outbox.");
    await textOf((await open("user", `runs/${plan_id}`)).locator("main")).toContain("not sent, held in the outbox");
    const { items } = await world.as.ciso.auditLog({ plan_id });
    const row = await open("ciso", `log/${items[0].log_id}`);
    await textOf(row.locator("main")).toContain("When the call ended: not sent, held in the outbox");
  });
});
