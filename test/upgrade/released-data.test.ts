/** Data that released versions stored, as `make-fixture.ts` had them store it, under today's code. */
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import Postgrator from "postgrator";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { defaultPolicy } from "../../policies/index.ts";
import * as Api from "../../src/client/schemas/index.ts";
import { deliverDue } from "../../src/mail/out/retries.ts";
import { JOURNAL_VERSION } from "../../src/runs/journal/exported.ts";
import { verifyChain } from "../../src/service/audit/chain/verify.ts";
import { openEngine, storageLocation } from "../../src/storage/index.ts";
import { MIGRATIONS_FOLDER } from "../../src/storage/migrate.ts";
import { journalIn, readJournal } from "../../src/workbench/files/journal.ts";
import { diffRun } from "../../src/workbench/replay/policy-diff.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { startSmtp } from "../mail/servers.ts";
import { type EngineName, EVERY_ENGINE, scratchPath, sharedPostgres } from "../support/databases.ts";
import { queryOnce } from "../support/postgres-server.ts";
import { type Callers, CUSTOMER, startTestService, type TestService } from "../support/service.ts";
import { CAMEL_SECRET, COPIED, STRANGER, TENANT, TOOLS } from "./world.ts";

const RELEASES = [
  { commit: "6267649", migration: 12 },
  { commit: "f47ce2a", migration: 13 },
];

async function emptyDatabase(engine: EngineName): Promise<Record<string, string>> {
  if (engine === "pglite") return { CAMEL_DATA_DIR: scratchPath() };
  const server = await sharedPostgres();
  const name = `old_${randomUUID().replaceAll("-", "")}`;
  await queryOnce(await server.url(), `CREATE DATABASE ${name}`);
  return { DATABASE_URL: await server.url(name) };
}

/** The rows bring the old migrations' checksums with them. Their times are moved, as if they were written just now. */
async function fill(environment: Record<string, string>, migration: number, rows: string): Promise<void> {
  const engine = await openEngine(storageLocation(environment));
  await engine.transaction([], async (session) => {
    await new Postgrator({
      driver: "pg",
      migrationPattern: `${MIGRATIONS_FOLDER}/*.sql`,
      newline: "LF",
      currentSchema: "public",
      execQuery: async (text) => ({ rows: await session.script(text) }),
    }).migrate(`${migration}`);
    await session.script(`DELETE FROM schemaversion; ${rows}
      UPDATE camel_runs SET expires_at = now() + interval '1 hour';
      UPDATE camel_variables SET expires_at = now() + interval '1 hour';
      UPDATE outbox SET created_at = now(), due_at = now()`);
  });
  await engine.close();
}

const briefly = ({ calls, output }) => ({
  calls: calls.map(({ tool, args, outcome, audience, held }) => ({ tool, args, outcome, audience, held })),
  output,
});

test("a journal of today's version is read as it is, whatever its kinds of record and its tools' names", () => {
  const file = JSON.parse(readFileSync("test/upgrade/fixtures/f47ce2a/finished.journal.json", "utf8"));
  const { tools, entries } = journalIn({ ...file, version: JOURNAL_VERSION }, "the file");
  expect({ tools, entries }).toEqual({ tools: file.tools, entries: file.entries });
});

describe.each(RELEASES)("stored by $commit", ({ commit, migration }) => {
  const pathOf = (name) => `test/upgrade/fixtures/${commit}/${name}`;
  const { email_id, ...replies } = JSON.parse(readFileSync(pathOf("replies.json"), "utf8"));

  /** It takes the recorded path, and today's rules, judging afresh, stop exactly the calls that were stopped. */
  async function expectToReplay(run, reply) {
    const result = await replay(run);
    expect({ status: result.status, error: result.error, ...briefly(result) }).toEqual({
      status: reply.status,
      ...briefly(reply),
    });
    const { whole, changes } = await diffRun(run, defaultPolicy);
    expect(whole).toBe(true);
    expect(changes.filter(({ recorded, now }) => [recorded.outcome, now.outcome].includes("hard_blocked"))).toEqual([]);
  }

  test.each(["finished", "proposed"])("the journal file of a %s run replays", (name) =>
    expectToReplay(readJournal(pathOf(`${name}.journal.json`)), replies[name]),
  );

  test("a parked proposal is shown in words, and can be decided call by call", async () => {
    const environment = { ...(await emptyDatabase(EVERY_ENGINE.at(-1) as EngineName)), CAMEL_SECRET };
    await fill(environment, migration, readFileSync(pathOf("rows.sql"), "utf8"));
    const service = await startTestService(EVERY_ENGINE.at(-1) as EngineName, { environment });
    onTestFinished(() => service.stop());
    const { user } = await service.callers(TENANT);
    const { approval_id } = replies.proposed;
    const listed = (await user.approvals()).items.find((each) => each.approval_id === approval_id);
    expect(listed?.calls.map(({ preview }) => preview.summary)).toEqual([
      `Send "Thanks" to "${CUSTOMER}" and "${COPIED}"`,
      "Archive a mail",
    ]);
    const { calls } = await user.decide(approval_id, [{ decision: "deny" }, { decision: "approve" }]);
    expect(calls.slice(-2)).toMatchObject([{ skipped: "denied" }, { write: "done" }]);
    expect(await user.decide(replies.blocked.approval_id, "deny")).toMatchObject({ status: "denied" });
  });

  describe.each(EVERY_ENGINE)("on %s", (engine) => {
    let service: TestService;
    let as: Callers;
    beforeAll(async () => {
      const environment = { ...(await emptyDatabase(engine)), CAMEL_SECRET };
      await fill(environment, migration, readFileSync(pathOf("rows.sql"), "utf8"));
      service = await startTestService(engine, { environment });
      as = await service.callers(TENANT);
    });
    afterAll(() => service.stop());

    const runProgram = (program, session_id) =>
      as.researcher.execute({ program, session_id, email_id, tools_available: TOOLS });
    const sentWith = async (body) =>
      (await service.outbox(TENANT))
        .map(({ message }) => JSON.parse(message))
        .filter((message) => message.body === body)
        .map(({ to, cc }) => [...to, ...cc]);

    test("each run shows as it did, with its trace, its audit rows and its timeline, and replays", async () => {
      const { migrated } = service.context.storage;
      expect(migrated.applied).toHaveLength(migrated.version - migration);
      expect((await as.user.runs()).items).toHaveLength(Object.keys(replies).length);
      for (const reply of Object.values(replies)) {
        const { plan_id } = reply;
        expect(briefly(Api.Run.parse(await as.user.run(plan_id)))).toEqual(briefly(reply));
        const stored = await service.admin("SELECT steps FROM camel_journal WHERE plan_id = $1 ORDER BY seq", [
          plan_id,
        ]);
        expect(Api.RunTrace.parse(await as.ciso.trace(plan_id)).steps).toEqual(stored.flatMap(({ steps }) => steps));
        const rows = (await as.ciso.auditLog({ plan_id })).items.map((row) => Api.AuditRow.parse(row));
        expect(rows.map(({ tool_name }) => tool_name).reverse()).toEqual(reply.calls.map(({ tool }) => tool));
        expect((await as.send("researcher", "GET", `/runs/${plan_id}/timeline`)).status).toBe(200);
        await expectToReplay(journalIn(await as.researcher.journal(plan_id), plan_id), reply);
      }
    });

    test("the audit rows are sealed as they are, are found by their rule, and show no sender", async () => {
      const { storage, auditKeys } = service.context;
      const rows = (await as.ciso.auditLog()).items;
      const intact = rows.length + (await as.ciso.auditEvents()).items.length;
      await expect
        .poll(() => verifyChain(storage, TENANT, auditKeys.of(TENANT)), { timeout: 30_000 })
        .toMatchObject({ intact, problems: [] });
      expect((await as.ciso.auditLog({ rule: "P3" })).items).toMatchObject([{ fate: "waiting" }]);
      expect(rows.filter((row) => row.sender_domain !== null)).toEqual([]);
    });

    test("mail is found by a stem and a name, and has the new fields", async () => {
      const program = `const [mail] = email.search({ query: "invoices from:erik", archived: false });
        print([mail.subject, mail.automatic, mail.archived].join());`;
      const { output } = await as.researcher.execute({ program, tools_available: ["email.search"] });
      expect(output[0].text).toBe("Invoice,false,false");
    });

    test("the unsent mail is sent, once", async () => {
      const smtp = await startSmtp();
      await deliverDue(service.context.storage, { smtpUrl: smtp.url });
      await deliverDue(service.context.storage, { smtpUrl: smtp.url });
      expect(smtp.received.map(({ to }) => to)).toEqual([[CUSTOMER]]);
      expect(String(smtp.received[0].bytes)).toContain("We have your number.");
    });

    test.each([
      ["blocked", "As you asked.", [STRANGER]],
      ["proposed", "Thank you.", [CUSTOMER, COPIED]],
    ])("one approval takes the %s run to its end, which sends once and repeats nothing", async (name, body, to) => {
      const { plan_id, approval_id, calls } = replies[name];
      const listed = (await as.user.approvals()).items.map((approval) => Api.Approval.parse(approval).approval_id);
      expect(listed).toContain(approval_id);
      const done = await as.user.decide(approval_id, "approve");
      expect(done.status).toBe("completed");
      await expect(as.user.decide(approval_id, "approve")).rejects.toMatchObject({ status: 409 });
      expect(await sentWith(body)).toEqual([to]);
      expect(service.models.requests).toEqual([]);

      const { items } = await as.ciso.auditEvents({ plan_id, kind: "email.camel_executed" });
      expect(items.map((event) => event.body.tool_name).reverse()).toEqual(calls.map(({ tool }) => tool));
      const sends = (await as.ciso.auditLog({ plan_id })).items.filter((row) => row.tool_name.startsWith("email.send"));
      expect(sends.map(({ fate }) => fate)).toEqual(["made", "approved"]);
      // The same call, traced before the upgrade and after it.
      const { steps } = await as.ciso.trace(plan_id);
      const [before, after] = steps.filter((step) => step.type === "verdict" && step.tool.startsWith("email.send"));
      expect(after.trace.args.to.content.sources).toEqual(before.trace.args.to.content.sources);
      await expectToReplay(journalIn(await as.researcher.journal(plan_id), plan_id), done);
    });

    test("a variable is still untrusted, and still vouches for the people in its mail", async () => {
      const { session_id, variables } = replies.variable;
      const program = `print($${variables[0]}); email.send({ to: [$${variables[0]}], subject: "Hello", body: "Hello." });`;
      const { status, output } = await runProgram(program, session_id);
      expect({ status, output }).toEqual({ status: "completed", output: [{ text: COPIED, trusted: false }] });
      expect(await sentWith("Hello.")).toEqual([[COPIED]]);
    });

    test("what a run wrote in a contact keeps its label", async () => {
      const find = `const [{ phone }] = crm.find_contacts({ email: "${CUSTOMER}" });`;
      expect((await runProgram(`${find} print(phone);`)).output).toEqual([{ text: "555-0100", trusted: false }]);
      const hearsay = await runProgram(`${find} crm.update_contact({ email: "bo@acme.example", phone });`);
      expect(hearsay.status).toBe("blocked");
      expect((await as.ciso.auditLog({ plan_id: hearsay.plan_id })).items[0].rule).toBe("P7");
    });
  });
});
