import { describe, expect, test } from "vitest";
import * as Api from "../../src/client/schemas/index.ts";
import { insertingAuditRows } from "../support/audit-rows.ts";
import { ENGINES } from "../support/databases.ts";
import { PLANS, useService } from "./support.ts";

const tomorrow = () => new Date(Date.now() + 86_400_000).toISOString();
const trust = (op_scope: "read_only" | "full") =>
  ({
    action: "add",
    domain: "Customer.Example",
    op_scope,
    expires_at: tomorrow(),
    reason: "A known partner.",
  }) as const;

describe.each(ENGINES)("the CISO's routes on %s", (engine) => {
  const world = useService(engine);
  const quoteRaw = () => world.as.genie.execute(world.intent(PLANS.quoteRaw));

  /** Row `n` is `n % days` days old, so that many share one instant. */
  const seed = (rows: number, days: number, reason = "Because.") =>
    world.service.admin(
      insertingAuditRows(
        "log_id, tenant_id, plan_id, tool_name, outcome, rule, terms, attributed_domain, blocked_reason, created_at",
        `SELECT gen_random_uuid(), $1, gen_random_uuid(), 'tool' || n % 3, CASE n % 5 WHEN 0 THEN 'hard_blocked' ELSE 'safe' END,
           CASE n % 5 WHEN 0 THEN 'P3' END, CASE n % 5 WHEN 0 THEN ARRAY['rule P3'] END, 'sender.example', $4,
           '2030-01-10T12:00:00.000123Z'::timestamptz - n % $3 * interval '24 hours'
         FROM generate_series(1, $2::int) n`,
      ),
      [world.as.tenantId, rows, days, reason],
    );

  // Acceptance criterion 16: A bypass has the CISO's audit row.
  test("a bypass is audited with the id of the CISO's change, and ends with its removal", async () => {
    expect((await quoteRaw()).status).toBe("blocked");
    await world.as.ciso.changeTrustList(trust("read_only"));
    expect((await quoteRaw()).status).toBe("blocked");
    const added = Api.TrustRecord.parse(await world.as.ciso.changeTrustList(trust("full")));
    expect((await world.as.ciso.trustList()).items).toMatchObject([
      { domain: "customer.example", op_scope: "full", reason: "A known partner." },
    ]);

    expect((await quoteRaw()).calls[1]).toMatchObject({ outcome: "suspicious_marked", trust_list_bypass: true });
    const [row] = (await world.as.ciso.auditLog({ limit: 1 })).items;
    expect(row).toMatchObject({ trust_list_bypass: true, ciso_audit_ids: [added.ciso_audit_id] });

    await world.as.ciso.changeTrustList({ action: "remove", domain: "customer.example" });
    expect((await quoteRaw()).status).toBe("blocked");
    const history = (await world.as.ciso.trustListHistory()).items;
    expect(history).toMatchObject([
      { action: "remove" },
      added,
      { op_scope: "read_only", changed_by: world.as.address },
    ]);
  });

  test("an entry expires, and cannot be added already expired", async () => {
    await world.as.ciso.changeTrustList(trust("full"));
    await world.service.admin("UPDATE camel_trust_list SET expires_at = now() WHERE tenant_id = $1", [
      world.as.tenantId,
    ]);
    expect((await quoteRaw()).status).toBe("blocked");
    const past = world.as.ciso.changeTrustList({ ...trust("full"), expires_at: "2020-01-01" });
    await expect(past).rejects.toMatchObject({ status: 400, field: "expires_at" });
  });

  test("a change and its audit event commit together", async () => {
    await world.service.admin(`ALTER TABLE camel_trust_list ADD CHECK (tenant_id <> '${world.as.tenantId}')`);
    await expect(world.as.ciso.changeTrustList(trust("full"))).rejects.toMatchObject({ status: 500 });
    expect((await world.as.ciso.trustListHistory()).items).toEqual([]);
  });

  test.runIf(engine === "postgres")("a removal holds at once on another replica", async () => {
    const other = await world.service.startReplica();
    await world.as.ciso.changeTrustList(trust("full"));
    expect((await quoteRaw()).status).toBe("completed");
    await fetch(`${other.url}/v1/email/camel/trust-list`, {
      method: "PUT",
      headers: { authorization: `Bearer ${world.as.tokens.ciso}`, "content-type": "application/json" },
      body: JSON.stringify({ action: "remove", domain: "customer.example" }),
    });
    expect((await quoteRaw()).status).toBe("blocked");
    await other.stop();
  });

  // Acceptance criterion 5: Four outcomes.
  test("the outcome is a closed enum of four, in the code and in the table", async () => {
    const [{ check }] = await world.service.admin(
      "SELECT pg_get_constraintdef(oid) AS check FROM pg_constraint WHERE conname = 'camel_audit_log_outcome_check'",
    );
    expect(Api.Outcome.options).toEqual(["safe", "suspicious_marked", "hard_blocked", "error"]);
    expect(check.match(/(?<=')\w+(?=')/g)).toEqual(Api.Outcome.options);
  });

  test("paging gives each row once, newest first, while rows are added and share an instant", async () => {
    await seed(100, 3);
    const rows = [];
    let cursor: string | undefined;
    do {
      const page = await world.as.ciso.auditLog({ limit: 7, cursor });
      rows.push(...page.items);
      cursor = page.next_cursor ?? undefined;
      await seed(1, 1);
    } while (cursor);
    expect([rows.length, new Set(rows.map((row) => row.log_id)).size]).toEqual([100, 100]);
    const times = rows.map((row) => row.created_at);
    expect(times).toEqual(times.toSorted().reverse());
  });

  test("filters combine", async () => {
    await seed(90, 2);
    const count = async (filter: Api.AuditQuery) => (await world.as.ciso.auditLog(filter)).items.length;
    expect(await count({ outcome: "hard_blocked", tool_name: "tool0" })).toBe(6);
    expect(await count({ since: "2030-01-10" })).toBe(45);
    expect(await count({ until: "2030-01-10T01:00:00+02:00", rule: "P3" })).toBe(9);
    expect(await count({ trace_id: "0".repeat(32) })).toBe(0);
  });

  test("an export has every row, and its CSV cells stay text in a spreadsheet", async () => {
    await seed(2100, 5, '=HYPERLINK("x"),\nnext');
    const lines = (await (await world.as.ciso.exportAuditLog()).text()).trimEnd().split("\n");
    expect(new Set(lines.map((line) => Api.AuditRow.parse(JSON.parse(line)).log_id)).size).toBe(2100);
    const csv = (await (await world.as.ciso.exportAuditLog({ format: "csv", outcome: "hard_blocked" })).text()).split(
      "\r\n",
    );
    expect(csv).toHaveLength(1 + 420 + 1);
    expect(csv[0]).toMatch(/^log_id,tenant_id,/);
    expect(csv[1]).toContain(`,"'=HYPERLINK(""x""),\nnext",`);
  });

  test("a safe call's releases are on its row, in the log and in both exports", async () => {
    await world.as.genie.execute(world.intent(PLANS.tellColleague));
    const filter = { tool_name: "email.send" };
    const [row] = (await world.as.ciso.auditLog(filter)).items;
    expect(row).toMatchObject({ outcome: "safe", blocked_reason: null });
    expect(row.findings.map(({ rule, outcome }) => `${rule} ${outcome}`)).toEqual([
      "release safe",
      "untrusted-sent safe",
    ]);
    const stored = await world.service.admin("SELECT findings FROM camel_audit_log WHERE log_id = $1", [row.log_id]);
    expect(stored).toEqual([{ findings: row.findings }]);

    const exported = async (format) => (await world.as.ciso.exportAuditLog({ ...filter, format })).text();
    expect(JSON.parse(await exported("ndjson")).findings).toEqual(row.findings);
    const [, cell] = /,findings\r\n.*,"(\[\{.*)"\r\n$/.exec(await exported("csv"));
    expect(JSON.parse(cell.replaceAll('""', '"'))).toEqual(row.findings);
  });

  test("the overview counts outcomes over time, and ranks rules, tools and senders", async () => {
    await seed(90, 2);
    const overview = Api.Overview.parse(await world.as.ciso.overview({ since: "2030-01-07", until: "2030-01-11" }));
    expect(overview.totals).toEqual({ safe: 72, suspicious_marked: 0, hard_blocked: 18, error: 0 });
    expect(overview.series.map(({ counts }) => counts.hard_blocked)).toEqual([0, 0, 9, 9]);
    expect(overview.rules).toMatchObject([{ name: "P3", counts: { hard_blocked: 18 } }]);
    expect(overview.tools).toHaveLength(3);
    expect(overview.sender_domains).toEqual([
      { name: "sender.example", counts: { suspicious_marked: 0, hard_blocked: 18, error: 0 }, unverified: 0 },
    ]);
  });
});
