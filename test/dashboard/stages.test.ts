import { describe, expect, test } from "vitest";
import { journalIn } from "../../src/workbench/files/journal.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { answer, plan } from "../support/model-server.ts";
import { button, card, downloadBy, MARKUP, skipBrowser, textOf, useDashboard } from "./support.ts";

const READ = `const mail = email.current();
const gist = extract("Summarise.", mail.body, z.string());`;

const ASK = `function answer() {
  email.send_reply({ id: mail.id, body: "OK" });
}
answer();
replan({ wants: gist.length > 3 ? "more" : "nothing" });`;

describe.skipIf(skipBrowser)("a researcher", () => {
  const { world, open } = useDashboard();

  test("finds why a later plan of a later turn was blocked, and takes its journal away", async () => {
    const conversation_id = crypto.randomUUID();
    await world.as.genie.execute(world.intent(READ, "Wants more.", { conversation_id, user_intent: `Read ${MARKUP}` }));
    const request = world.intent(ASK, "", { conversation_id });
    world.service.models.script({ planner: [plan(ASK), plan(`print(gist);\nanswer();`)], extractor: [answer("")] });
    const { plan_id } = await world.as.genie.execute(request);
    const page = await open("researcher", `runs/${plan_id}`);
    const [stages, variables] = [card(page, "Turns and plans"), card(page, "Variables")];
    const current = page.locator(".listing [aria-current=true]");

    await textOf(stages).toContain(`Turn 1 Read ${MARKUP} completed`);
    await textOf(stages).toMatch(/told: replan\({ wants: "more" }\) on line 5 of plan 1.*P10/s);
    await textOf(current).toMatch(/email\.send_reply.*Blocked.*Plan 1 ended by replan on line 5.*extract, turn 1/s);
    await textOf(current).toContain("It repeats email.send_reply on line 2 of plan 1.");
    await textOf(card(page, "Data flow")).toMatch(/turn 1.*replan\s+line 5 of plan 1/s);

    await button(stages, "Plan 2").click();
    await textOf(current).toBe("print(gist);");
    await textOf(variables).toMatch(/answer Function\(answer\)\s+from an earlier plan/);
    await textOf(variables).toMatch(/gist "Wants more."\s+from turn 1\s+untrusted/);
    for (const _step of [1, 2]) await page.getByRole("slider").press("ArrowRight");
    await textOf(page.locator(".debugger")).toContain("Plan 1 of 2, in a function that plan 2 has called");
    await textOf(page.locator("output")).toContain("before line 2 of plan 1");
    expect(await page.locator("main :is(img, script)").count()).toBe(0);

    const journal = journalIn(JSON.parse(await downloadBy(page, "Export journal")), "turn.json");
    expect(await replay(journal)).toMatchObject({ block: { rule: "P10" }, output: [{ text: "Wants more." }] });
  });
});
