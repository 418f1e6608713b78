/** A built-in read does not wait for its audit row, and nothing leaves its run until that row is durable. */
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { defineTool, z } from "../../src/index.ts";
import { answer, plan } from "../support/model-server.ts";
import { TOOLS, useService } from "./support.ts";

const resolved: string[] = [];
const save = defineTool({
  name: "notes.save",
  description: "",
  args: z.object({ id: z.string() }),
  result: z.null(),
  audience: "nobody",
  resolve: ({ id }) => {
    resolved.push(id);
    return {};
  },
  run: () => null,
});

describe("a run's reads", () => {
  const world = useService("postgres", { config: { tools: [save] } });
  const tools_available = [...TOOLS, "email.get", "email.get_labels"];
  const count = async (table: string) =>
    (await world.service.admin(`SELECT FROM ${table} WHERE tenant_id = $1`, [world.as.tenantId])).length;

  test("share commits, and are all on record, in order, when the reply comes", async () => {
    const program = `const { id } = email.current();
for (let i = 0; i < 20; i++) { email.get({ id }); email.get_labels({ id }); }`;
    const run = await world.as.researcher.execute({ program, email_id: world.emailId, tools_available });
    const rows = await world.service.admin("SELECT tool_name FROM camel_audit_log WHERE plan_id = $1 ORDER BY seq", [
      run.plan_id,
    ]);
    expect(run.calls).toHaveLength(41);
    expect(rows.map((row) => row.tool_name)).toEqual(run.calls.map((call) => call.tool));
    expect(await count("camel_journal")).toBeLessThan(41);
  });

  describe("whose audit rows cannot be committed", () => {
    beforeEach(async () => {
      const refusal = `CHECK (tenant_id <> '${world.as.tenantId}' OR tool_name <> 'email.current')`;
      await world.service.admin(`ALTER TABLE camel_audit_log ADD CONSTRAINT refusal ${refusal}`);
    });
    afterEach(async () => {
      // Or they would be taken over, and ask the models of the next test.
      await world.service.admin("UPDATE camel_runs SET status = 'cancelled' WHERE status = 'running'");
      await world.service.admin("ALTER TABLE camel_audit_log DROP CONSTRAINT refusal");
    });

    test.each([
      ["the reply", "print(mail.subject);", []],
      ["the extractor", 'print(extract("Summarise.", mail.body, z.string()));', []],
      ["the planner", 'replan({ step: "next" });', []],
      ["a recipient", 'email.send_reply({ id: mail.id, body: "Thanks." });', []],
      ["an operator's tool", "notes.save({ id: mail.id });", ["notes.save"]],
    ])("do not reach %s", async (_exit, rest, more) => {
      const { models } = world.service;
      const request = world.intent("", "", { tools_available: [...tools_available, ...more] });
      models.script({ planner: [plan(`const mail = email.current(); ${rest}`)], extractor: [answer("A summary")] });
      const { status, body } = await world.as.send("genie", "POST", "/execute", request);

      expect([status, body.error.code, body.output]).toEqual([503, "interrupted", undefined]);
      expect(models.requestsTo("planner")).toHaveLength(1);
      expect([models.requestsTo("extractor"), await world.sent(), resolved]).toEqual([[], [], []]);
      expect(await count("camel_audit_log")).toBe(0);
    });
  });
});
