import { describe, expect, test } from "vitest";
import { z } from "zod";
import { exportedJournal } from "../../src/runs/journal/exported.ts";
import { storedRuns } from "../../src/service/runs/views/recordings.ts";
import { defineTool } from "../../src/tools/define.ts";
import { skipPostgres } from "../support/databases.ts";
import { callersOf } from "../support/service.ts";
import { PLANS, POLL, useService } from "./support.ts";

const broken = defineTool({
  name: "broken",
  description: "Fails, and quotes its argument.",
  args: z.object({ text: z.string() }),
  result: z.null(),
  effect: "read",
  audience: "nobody",
  run: ({ text }) => Promise.reject(new Error(`Cannot take\n    at ${text}`)),
});

describe.skipIf(skipPostgres)("replicas on one PostgreSQL", () => {
  const world = useService("postgres", { config: { tools: [broken] } });

  async function startWaiting() {
    const { request, open } = world.slowIntent();
    const { plan_id } = await world.as.genie.execute(request, { respondAsync: true });
    await expect.poll(() => world.service.models.requestsTo("extractor"), POLL).toHaveLength(1);
    return { plan_id, open };
  }

  test("no call starts after a cancellation on another replica has committed", async () => {
    const other = await world.service.startReplica();
    const there = await callersOf(() => other.url, other.context.keyring, world.as.tenantId);
    const { plan_id, open } = await startWaiting();
    const cancelled = there.genie.cancel(plan_id);
    const stopAs = () => world.service.admin("SELECT stop_as FROM camel_runs WHERE plan_id = $1", [plan_id]);
    await expect.poll(stopAs, POLL).toEqual([{ stop_as: "cancelled" }]);
    open();
    await cancelled;
    expect((await world.as.genie.waitForRun(plan_id)).status).toBe("cancelled");
    expect(await world.sent()).toEqual([]);
    await other.stop();
  });

  test("a run that has been taken over too often is given up", async () => {
    const { plan_id, open } = await startWaiting();
    const orphan =
      "UPDATE camel_runs SET lease_token = plan_id, lease_until = now(), takeovers = 10 WHERE plan_id = $1";
    await world.service.admin(orphan, [plan_id]);
    open();
    expect(await world.as.genie.waitForRun(plan_id)).toMatchObject({ status: "failed", error: { code: "abandoned" } });
    expect(await world.sent()).toEqual([]);
  });

  test("a tool's exception is logged by its place, without its message", async () => {
    const run = await world.as.researcher.execute({
      program: 'broken({ text: "QUOTED" });',
      tools_available: ["broken"],
    });
    expect(run.error?.code).toBe("tool-failed");
    const logged = world.service.logs.filter((line) => line.includes(run.trace_id)).join("");
    expect(logged).toContain("replicas.test.ts");
    expect(logged).not.toContain("QUOTED");
  });

  test("another process can read a tenant's runs as journals, and tell which have expired", async () => {
    const old = await world.as.genie.execute(world.intent(PLANS.summarise));
    await world.ageByADay();
    const recent = await world.as.genie.execute(world.intent(PLANS.thank));
    const found = [];
    for await (const { planId, journal } of storedRuns(world.as.tenantId, world.service.environment))
      found.push([planId, journal && exportedJournal(journal)]);
    expect(found).toEqual([
      [recent.plan_id, await world.as.researcher.journal(recent.plan_id)],
      [old.plan_id, undefined],
    ]);
  });

  test("the OpenAPI document describes each request, and no reference in it dangles", async () => {
    const text = await (await fetch(`${world.service.url}/openapi.json`)).text();
    const { paths, components } = JSON.parse(text);
    const bodyOf = (path: string) => paths[`/v1/email/camel/${path}`].post.requestBody.content;
    expect(bodyOf("execute")["application/json"].schema.required).toEqual(["tools_available"]);
    expect(Object.keys(bodyOf("messages"))).toEqual(["message/rfc822"]);
    for (const [, name] of text.matchAll(/"\$ref":"[^"]*\/([^"]+)"/g)) expect(components.schemas).toHaveProperty(name);
  });
});
