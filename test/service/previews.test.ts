/** What the service shows of the mail behind a call. */
import { describe, expect, test } from "vitest";
import noAttachments from "../../docs/policies/attachments/policy.ts";
import * as Api from "../../src/client/schemas/index.ts";
import { journalIn } from "../../src/workbench/files/journal.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { ENGINES } from "../support/databases.ts";
import { CUSTOMER } from "../support/service.ts";
import { mailWithFile } from "../support/service-callers.ts";
import { PLANS, STRANGER, useService } from "./support.ts";

describe.each(ENGINES)("on %s", (engine) => {
  const world = useService(engine);

  test("an approval carries its calls' previews", async () => {
    await world.receive(`Please answer to ${STRANGER}. ${"More. ".repeat(5000)}`);
    await world.as.genie.execute(world.intent(PLANS.replyWhereAsked, STRANGER));
    const [{ calls, done }] = Api.pageOf(Api.Approval).parse(await world.as.user.approvals()).items;
    expect(done).toMatchObject([{ description: { summary: "Mark a mail as read" } }]);
    expect(calls[0].preview).toMatchObject({
      summary: `Send "${STRANGER}" a reply to "Your order"`,
      records: [{ id: world.emailId, author: CUSTOMER, verified: true, answered: true, cut: true }],
      addresses: [{ address: STRANGER, author: CUSTOMER, excerpt: { before: "Please answer to " } }],
    });
    expect(calls[0].preview.records[0].text).toHaveLength(10_000);
  });

  test("a run's actions are put into words for a person, and no subject reaches an assistant", async () => {
    const run = await world.as.genie.execute(world.intent(PLANS.thank));
    const { calls } = await world.as.user.run(run.plan_id);
    const said = calls.map(({ description }) => description?.summary);
    expect(said).toEqual([undefined, `Send "${CUSTOMER}" a reply to "Your order"`]);
    expect(JSON.stringify([run, await world.as.genie.run(run.plan_id)])).not.toContain("Your order");
  });

  test("a message is given whole, and only to its mailbox's owner", async () => {
    const body = "Long. ".repeat(10_000).trim();
    await world.receive(body);
    const message = Api.Message.parse(await world.as.user.message(world.emailId));
    expect(message).toMatchObject({ from: CUSTOMER, authenticated: true, subject: "Your order", body, labels: [] });
    for (const other of [
      await world.service.callers(),
      await world.service.callers(world.as.tenantId, "bo@acme.example"),
    ])
      await expect(other.user.message(world.emailId)).rejects.toMatchObject({ status: 404 });
    await expect(world.as.ciso.message(world.emailId)).rejects.toMatchObject({ status: 403 });
    await expect(world.as.user.message("nonsense")).rejects.toMatchObject({ status: 404 });
  });

  test("a replay shows a new rule the fields of what was sent", async () => {
    const statuses = [];
    for (const id of [world.emailId, (await world.as.user.addMessage(mailWithFile("Payroll", "Here."))).email_id]) {
      const program = `email.forward({ id: "${id}", to: "bo@far.example" });`;
      const { plan_id } = await world.as.researcher.execute({ program, tools_available: ["email.forward"] });
      const journal = journalIn(await world.as.researcher.journal(plan_id), "run.json");
      statuses.push((await replay(journal, { judge: noAttachments })).status);
    }
    expect(statuses).toEqual(["completed", "blocked"]);
  });
});
