import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { eraseUser } from "../../src/service/erase.ts";
import { ENGINES, scratchPath } from "../support/databases.ts";
import { filesHolding } from "../support/folders.ts";
import { spawnBuilt } from "../support/processes.ts";
import { USER } from "../support/service.ts";
import { PLANS, POLL, STRANGER, useService } from "./support.ts";

/** They keep rows, with no values in them. Any other table of a tenant's must end up empty. */
const KEPT = ["camel_approvals", "camel_audit_events", "camel_audit_log", "camel_journal", "camel_runs"];
/** These belong to the tenant, or serve its audit trail. */
const NOT_A_USERS = [
  "camel_trust_list",
  "camel_usage",
  "camel_audit_groups",
  "camel_audit_terms",
  "camel_audit_seals",
  "camel_receipts",
  "camel_webhook_endpoints",
];
const WORD = "zanzibarquokka";
const WITH_FILE = `From: carl@customer.example\r
To: ${USER}\r
Message-ID: <file@mail.example>\r
Content-Type: multipart/mixed; boundary=b\r
\r
--b\r
\r
${WORD}\r
--b\r
Content-Disposition: attachment; filename=a.txt\r
\r
${WORD}\r
--b--`;

describe.each(ENGINES)("erasing a user on %s", (engine) => {
  const world = useService(engine);

  async function rowCounts(tenantId: string) {
    const counts: Record<string, number> = {};
    const tables = await world.service.admin(
      "SELECT table_name FROM information_schema.columns WHERE column_name = 'tenant_id'",
    );
    for (const { table_name } of tables.filter(({ table_name }) => !NOT_A_USERS.includes(table_name))) {
      [{ count: counts[table_name] }] = await world.service.admin(
        `SELECT count(*) FROM ${table_name} WHERE tenant_id = $1`,
        [tenantId],
      );
    }
    return counts;
  }
  const tablesInUse = async (tenantId: string) =>
    Object.entries(await rowCounts(tenantId))
      .flatMap(([table, count]) => (count > 0 ? [table] : []))
      .sort();

  /** Something in every store, and a run that waits for approval. */
  async function fill(word = WORD) {
    const { genie, user, researcher, tenantId } = world.as;
    world.emailId = (await genie.addMessage(WITH_FILE.replaceAll(WORD, word))).email_id;
    await user.putContacts([{ email: "carl@customer.example", name: word }]);
    await user.setSender({ signature: word });
    const program = `email.label({ id: "${world.emailId}", label: "${word}" });
      email.create_draft({ to: "carl@customer.example", body: "${word}" });
      for (const subject of ["kept", "refused"]) email.send({ to: "carl@customer.example", subject, body: "${word}" });`;
    await researcher.execute({ program, tools_available: ["email.label", "email.create_draft", "email.send"] });
    const { admin } = world.service;
    await admin(`DELETE FROM mail WHERE tenant_id = $1 AND content LIKE '%"refused"%'`, [tenantId]);
    await admin(
      `WITH folder AS (INSERT INTO imap_folders (folder, tenant_id, uid_validity) VALUES ($2, $1, '1')),
         identity AS (INSERT INTO imap_identities VALUES ($1, $2, $2)),
         departure AS (INSERT INTO imap_departures VALUES ($1, $2, $2, '{}'))
       INSERT INTO imap_messages (tenant_id, folder, uid, mail_id, flags) VALUES ($1, $2, 1, $2, '{}')`,
      [tenantId, world.emailId],
    );
    const turn = world.intent(PLANS.replyWhereAsked, STRANGER, { conversation_id: crypto.randomUUID() });
    return genie.execute(turn, { idempotencyKey: "key" });
  }
  const erase = (address = USER) =>
    eraseUser(world.service.context.storage, world.service.context.auditKeys, { tenantId: world.as.tenantId, address });

  test("empties every store, keeps the audit trail and adds to it", async () => {
    const { tenantId, user, researcher, ciso } = world.as;
    const parked = await fill();
    await world.service.admin(
      "INSERT INTO camel_webhooks (tenant_id, endpoint, user_address, type, data) VALUES ($1, $1, $2, 'run.finished', '{}')",
      [tenantId, USER],
    );
    await world.service.admin(
      `WITH begun AS (INSERT INTO account_authorizations VALUES ($1, $2, 'state', '', now())),
         booked AS (INSERT INTO calendar_writes VALUES ($1, $3, DEFAULT, 'event', 0, 1, '{}'))
       INSERT INTO accounts VALUES ($1, $1, $2, $3, 'notes', 'notes')`,
      [tenantId, USER, `${tenantId}/${USER}`],
    );
    expect(Object.entries(await rowCounts(tenantId)).filter(([, count]) => count === 0)).toEqual([]);
    const verdicts = await ciso.auditLog();

    const erased = { runs: 2, variables: 1, mail: 3, contacts: 1, drafts: 1, outbox: 2 };
    expect(await erase()).toEqual(erased);
    expect(await tablesInUse(tenantId)).toEqual(KEPT);
    const sealed = await world.service.admin(
      "SELECT * FROM information_schema.columns WHERE data_type = 'bytea' AND table_name = ANY ($1)",
      [KEPT],
    );
    for (const { table_name, column_name } of sealed) {
      expect(
        await world.service.admin(`SELECT FROM ${table_name} WHERE tenant_id = $1 AND ${column_name} IS NOT NULL`, [
          tenantId,
        ]),
      ).toEqual([]);
    }
    if (engine === "pglite") expect(filesHolding(world.service.environment.CAMEL_DATA_DIR, [WORD])).toEqual([]);
    await expect(user.decide(parked.approval_id, "approve")).rejects.toMatchObject({ status: 409 });
    await expect(researcher.journal(parked.plan_id)).rejects.toMatchObject({ status: 410 });
    expect((await user.runs()).items.map(({ status }) => status)).toEqual(["cancelled", "completed"]);
    // What has become of a call is worked out from its approval and the outbox.
    const asStored = ({ items }) => items.map(({ fate: _fate, delivery: _delivery, ...row }) => row);
    expect(asStored(await ciso.auditLog())).toEqual(asStored(verdicts));
    expect((await ciso.auditEvents({ kind: "email.camel_user_erased" })).items).toMatchObject([
      { user_address: USER, body: erased },
    ]);
  });

  test("spares a colleague, and the same address in another tenant", async () => {
    await fill("other");
    const first = world.as.tenantId;
    const before = await rowCounts(first);
    await erase("bob@acme.example");
    await world.enter();
    await erase();
    expect(await rowCounts(first)).toEqual({ ...before, camel_audit_events: before.camel_audit_events + 1 });
    expect((await (await world.service.callers(first)).user.approvals()).items).toHaveLength(1);
  });

  test("ends a run in progress, which writes nothing more", async () => {
    const { request, open } = world.slowIntent();
    const { plan_id } = await world.as.genie.execute(request, { respondAsync: true });
    await expect.poll(async () => (await world.as.ciso.auditLog()).items, POLL).toHaveLength(1);
    await erase();
    open();
    await expect.poll(() => world.service.context.active.count, POLL).toBe(0);
    expect(await world.as.user.run(plan_id)).toMatchObject({ status: "cancelled" });
    expect(KEPT).toEqual(expect.arrayContaining(await tablesInUse(world.as.tenantId)));
    expect(
      await world.service.admin("SELECT FROM camel_journal WHERE plan_id = $1 AND entries IS NOT NULL", [plan_id]),
    ).toEqual([]);
  });

  test.runIf(engine === "postgres")("is `camel erase`, which refuses bad flags and a missing database", async () => {
    const camel = (user: string, environment = world.service.environment) =>
      spawnBuilt(["erase", "--tenant", world.as.tenantId.toUpperCase(), "--user", user], environment).exited;
    expect(await camel("ana")).toMatchObject({ code: 2, stderr: expect.stringContaining("user:") });
    expect(await camel(USER, { CAMEL_DATA_DIR: scratchPath() })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no database"),
    });
    expect(await camel(USER.toUpperCase())).toMatchObject({ code: 0, stdout: `Erased for ${USER}: mail 1.\n` });
  });

  test("the retention table names every table", async () => {
    const [section] = /## Retention[\s\S]*?\n## /.exec(readFileSync("docs/operations.md", "utf8"));
    const tables = await world.service.admin("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
    expect(tables.filter(({ tablename }) => !section.includes(`\`${tablename}\``))).toEqual([]);
  });
});
