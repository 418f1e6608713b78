/** Routes come from the OpenAPI document and tables from the catalogue, so new ones are walked without being listed. */
import { randomUUID } from "node:crypto";
import { beforeAll, describe, expect, test } from "vitest";
import { API_PREFIX } from "../../src/client/paths.ts";
import { ROLES, type Role } from "../../src/client/schemas/common.ts";
import { EVERY_ENGINE } from "../support/databases.ts";
import type { Callers } from "../support/service.ts";
import { PLANS, POLL, STRANGER, useService } from "./support.ts";

const OWNERS = randomUUID();
const OPEN_ROUTES = ["/healthz", "/metrics", "/openapi.json", "/readyz"];
/** They belong to the deployment. Any other table must have a tenant. */
const SHARED_TABLES = ["camel_keys", "camel_origin", "camel_toolsets", "schemaversion"];

/** It is the configuration's, so the queue's role writes it, and the service's only reads it. */
const ENDPOINTS = "camel_webhook_endpoints";

const OFTEN_EMPTY = ["camel_receipts", "camel_audit_groups"];

/** What each role must never reach, whatever the routes say of themselves. */
const FORBIDDEN: Record<Role, RegExp> = {
  genie: /audit|trust-list|overview|approvals|contacts|trace|journal|timeline|accounts\//,
  user: /audit|trust-list|overview|trace|journal|timeline/,
  researcher: /audit|trust-list|overview|approvals|contacts/,
  ciso: /accounts|execute|\/events|messages|contacts|approvals|journal|timeline|cancel|runs(\/\{plan_id\})?$/,
};

describe.each(EVERY_ENGINE)("isolation on %s", (engine) => {
  const world = useService(engine, { config: { defaults: { budgets: { tokensPerDay: 1e9 } } } });
  const routes: { method: string; path: string; roles?: Role[] }[] = [];
  let owners: Callers;
  let ids: Record<string, string>;
  let tables: string[];

  beforeAll(async () => {
    await world.enter(OWNERS);
    owners = world.as;
    await owners.user.putContacts([{ email: "dora@partner.example" }]);
    const { ciso_audit_id } = await owners.ciso.changeTrustList({
      action: "add",
      domain: "owners.example",
      op_scope: "full",
      expires_at: "2999-01-01",
      reason: "x",
    });
    await owners.genie.execute(world.intent(PLANS.thank, "Thanks!", { conversation_id: crypto.randomUUID() }));
    const run = await owners.genie.execute(world.intent(PLANS.replyWhereAsked, STRANGER));
    const { plan_id, trace_id } = run;
    const [{ log_id }] = (await owners.ciso.auditLog({ plan_id })).items;
    ids = { plan_id, trace_id, log_id, ciso_audit_id, id: run.approval_id as string, email_id: world.emailId };
    ids.account_id = randomUUID();
    await world.service.admin("INSERT INTO accounts VALUES ($1, $2, $3, $4, 'notes', 'notes')", [
      ids.account_id,
      OWNERS,
      owners.address,
      `${OWNERS}/${owners.address}`,
    ]);

    const { paths } = await (await fetch(`${world.service.url}/openapi.json`)).json();
    for (const [path, methods] of Object.entries<Record<string, { "x-roles"?: Role[] }>>(paths)) {
      for (const [method, route] of Object.entries(methods))
        routes.push({ method: method.toUpperCase(), path, roles: route["x-roles"] });
    }
    const listed = await world.service.admin("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
    tables = listed.map((table) => table.tablename).filter((name) => !SHARED_TABLES.includes(name));
  });

  const guarded = () => routes.filter((route) => route.roles);
  const withIds = (path: string) =>
    path.replace(/\{(\w+)\}/g, (_, name) => ids[name] ?? expect.fail(`No id for ${path}`));
  const visit = (callers: Callers, role: Role, { method, path }: (typeof routes)[number]) =>
    callers.send(
      role,
      method,
      withIds(path).slice(API_PREFIX.length),
      method === "GET" ? undefined : { decision: "approve" },
    );

  test("every route but the probes needs a token", async () => {
    expect(routes.flatMap((route) => (route.roles ? [] : route.path)).sort()).toEqual(OPEN_ROUTES);
    expect(guarded().length).toBeGreaterThanOrEqual(18);
    for (const { method, path } of guarded()) {
      expect((await fetch(world.service.url + withIds(path), { method })).status, path).toBe(401);
    }
  });

  // Acceptance criterion 7: Only the CISO has the trust list.
  test("every route refuses the roles that it does not name, and shows another tenant nothing", async () => {
    for (const route of guarded()) {
      for (const role of ROLES) {
        const where = `${role} ${route.method} ${route.path}`;
        const { status, text } = await visit(world.as, role, route);
        expect(status === 403, where).toBe(!route.roles?.includes(role));
        if (FORBIDDEN[role].test(route.path)) expect(status, where).toBe(403);
        if (status !== 403 && route.path.includes("{")) expect(status, where).toBe(404);
        expect(status, where).toBeLessThan(500);
        for (const mark of [...Object.values(ids), "owners.example", "customer.example"])
          expect(text, where).not.toContain(mark);
      }
    }
  });

  test("a colleague finds nothing of another user's, where that user finds it all", async () => {
    const colleague = await world.service.callers(OWNERS, "ben@acme.example");
    for (const route of guarded()) {
      for (const role of route.roles?.filter((role) => role !== "ciso") ?? []) {
        const { status, text } = await visit(colleague, role, route);
        if (route.path.includes("{")) expect(status, route.path).toBe(404);
        for (const id of Object.values(ids)) expect(text, route.path).not.toContain(id);
        if (route.method === "GET") expect((await visit(owners, role, route)).status, route.path).toBe(200);
      }
    }
    const foreignMail = { user_intent: "Summarise.", email_id: ids.email_id, tools_available: [] };
    for (const { genie } of [colleague, world.as])
      await expect(genie.execute(foreignMail)).rejects.toMatchObject({ status: 404 });
  });

  test("a colleague cannot tell another user's id from an unknown one by giving it as a cursor", async () => {
    const colleague = await world.service.callers(OWNERS, "bo@acme.example");
    for (const path of [`/runs?cursor=${ids.plan_id}`, `/approvals?cursor=${ids.id}`]) {
      expect((await owners.send("user", "GET", path)).status).toBe(200);
      expect((await colleague.send("user", "GET", path)).status).toBe(400);
    }
  });

  // Acceptance criterion 10: Row-level security denies other tenants.
  test("as the service's role, every table hides, and refuses, another tenant's rows", async () => {
    const { storage } = world.service.context;
    const stranger = storage.tenant(world.as.tenantId);
    const withNoTenant = (text: string) =>
      storage.asTenant(OWNERS, async (sql) => {
        await sql.query("RESET auth.tenant_id");
        return sql.query(text);
      });
    await expect.poll(() => storage.tenant(OWNERS).query("SELECT FROM camel_audit_seals"), POLL).not.toEqual([]);
    await world.service.admin(`INSERT INTO ${ENDPOINTS} VALUES ($1, gen_random_uuid(), '{run.finished}')`, [OWNERS]);
    await world.service.admin("SELECT camel_announce($1, $2, 'run.finished', '{}')", [OWNERS, owners.address]);
    for (const table of tables) {
      const [flags] = await world.service.admin(
        "SELECT relrowsecurity, relforcerowsecurity FROM pg_class WHERE oid = $1::text::regclass",
        [table],
      );
      expect(flags, table).toEqual({ relrowsecurity: true, relforcerowsecurity: true });
      const theirs = `FROM ${table} WHERE tenant_id = '${OWNERS}'`;
      if (table.startsWith("camel_") && !OFTEN_EMPTY.includes(table))
        expect(await storage.tenant(OWNERS).query(`SELECT 1 ${theirs}`), table).not.toEqual([]);
      expect(await stranger.query(`SELECT 1 ${theirs}`), table).toEqual([]);
      expect(await withNoTenant(`SELECT 1 FROM ${table}`), table).toEqual([]);
      await expect(stranger.query(`INSERT INTO ${table} (tenant_id) VALUES ('${OWNERS}')`), table).rejects.toThrow(
        table === ENDPOINTS ? /permission denied/ : /row-level security/,
      );
      await expect(stranger.query(`TRUNCATE ${table} CASCADE`), table).rejects.toThrow(/permission denied/);
      if (table === ENDPOINTS) continue;
      await expect(
        storage.asWorker((sql) => sql.query(`SELECT * FROM ${table}`)),
        table,
      ).rejects.toThrow(/permission denied/);
    }
  });

  // Acceptance criterion 11: The audit log is immutable.
  test("the service's role cannot change or delete an audit row of its own tenant", async () => {
    const sql = world.service.context.storage.tenant(OWNERS);
    const auditTables = tables.filter((table) => table.includes("audit"));
    expect(auditTables).toHaveLength(5);
    for (const table of auditTables) {
      for (const statement of [
        `UPDATE ${table} SET tenant_id = tenant_id`,
        `DELETE FROM ${table}`,
        `TRUNCATE ${table} CASCADE`,
      ]) {
        await expect(sql.query(statement), statement).rejects.toThrow(/permission denied/);
      }
    }
  });
});
