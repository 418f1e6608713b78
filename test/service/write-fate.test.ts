/** A connection breaks before or after a built-in write commits. Either way the write is made once, and is known. */
import { randomUUID } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { skipPostgres } from "../support/databases.ts";
import { USER } from "../support/service.ts";
import { useService } from "./support.ts";

const WRITES = [
  { tool: "email.send", table: "outbox", args: `to: ["${USER}"], subject: "Once", body: "Hello."` },
  { tool: "email.create_draft", table: "drafts", args: `to: ["${USER}"], subject: "Once", body: "Hello."` },
  { tool: "email.mark_read", table: "mail", args: "id: email.current().id" },
  { tool: "crm.update_contact", table: "contacts", args: `email: "${USER}", notes: "Once"` },
];
const [SEND, DRAFT] = WRITES;

describe.skipIf(skipPostgres)("the fate of a write to our own database", () => {
  const world = useService("postgres", { environment: { CAMEL_LEASE_SECONDS: "2" } });

  /** Runs `action` in the database for each row that is written to `table` for this test's tenant. */
  async function onWrite(table: string, action: string) {
    const { admin } = world.service;
    const name = `test_${randomUUID().replaceAll("-", "")}`;
    await admin(`CREATE SEQUENCE ${name}_seen`);
    await admin(`CREATE TABLE ${name}_kept ()`);
    await admin(`CREATE FUNCTION ${name}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
      BEGIN ${action.replaceAll("FIRST", `nextval('${name}_seen') = 1`)}; INSERT INTO ${name}_kept DEFAULT VALUES; RETURN NEW; END $$`);
    await admin(`CREATE TRIGGER ${name} AFTER INSERT OR UPDATE ON ${table} FOR EACH ROW
      WHEN (NEW.tenant_id = '${world.as.tenantId}') EXECUTE FUNCTION ${name}()`);
    onTestFinished(async () => void (await admin(`DROP FUNCTION ${name} CASCADE`)));
    return { committed: async () => (await admin(`SELECT FROM ${name}_kept`)).length };
  }

  const BREAK = "IF FIRST THEN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(1); END IF";

  /** Gives the run's id once it has been interrupted, and the count of its writes. */
  async function interrupt({ tool, table, args }: typeof SEND, when: string, alsoSet = "takeovers = takeovers") {
    const writes = await onWrite(table, when === "before" ? BREAK : "NULL");
    const isResult = `EXISTS (SELECT FROM json_array_elements(NEW.steps) step WHERE step->>'type' = 'result' AND step->>'tool' = '${tool}')`;
    if (when === "after") await onWrite("camel_journal", `IF ${isResult} THEN ${BREAK}; END IF`);
    const request = { program: `${tool}({ ${args} });`, email_id: world.emailId, tools_available: [tool] };
    const refusal = await world.as.researcher.execute(request).catch((error) => error);
    expect(refusal).toMatchObject({ status: 503, code: "interrupted" });
    await world.service.admin(`UPDATE camel_runs SET ${alsoSet} WHERE plan_id = $1`, [refusal.planId]);
    return { run: await world.as.researcher.waitForRun(refusal.planId), writes: await writes.committed() };
  }

  describe.each(["before", "after"])("when the connection breaks %s it commits", (when) => {
    test.each(WRITES)("$tool is made once, under one audit row", async (write) => {
      const { run, writes } = await interrupt(write, when);
      expect([run.status, run.calls.at(-1)?.write, writes]).toEqual(["completed", "done", 1]);
      const { items } = await world.as.ciso.auditLog({ plan_id: run.plan_id });
      expect(items.filter((row) => row.tool_name === write.tool)).toHaveLength(1);
    });

    test("a run that is then cancelled says whether it was made", async () => {
      const { run, writes } = await interrupt(SEND, when, "stop_as = 'cancelled'");
      expect([run.status, run.calls[0].write, writes]).toEqual(
        when === "before" ? ["cancelled", "failed", 0] : ["cancelled", "done", 1],
      );
    });
  });

  test("a write that an older replica started, which left no mark, is not made again", async () => {
    const { run, writes } = await interrupt(DRAFT, "after", "write_allowed = NULL, write_committed = NULL");
    expect([run.error?.code, writes]).toEqual(["write-fate-unknown", 1]);
  });

  test("a write that the database refuses has failed, and the plan may catch that", async () => {
    await onWrite("outbox", "RAISE EXCEPTION 'No.'");
    const program = `try { email.send({ ${SEND.args} }); } catch { print("Not sent."); }`;
    const run = await world.as.researcher.execute({ program, tools_available: [SEND.tool] });
    expect([run.status, run.calls[0].write, await world.sent()]).toEqual(["completed", "failed", []]);
  });
});
