import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openStorage } from "../../src/storage/index.ts";
import { ENGINES, freshDatabase, sharedPostgres, skipPostgres } from "../support/databases.ts";
import { queryOnce } from "../support/postgres-server.ts";

describe.each(ENGINES)("storage on %s", (engine) => {
  let fresh: Awaited<ReturnType<typeof freshDatabase>>;
  const [tenant, other] = [randomUUID(), randomUUID()];
  const insert = "INSERT INTO notes VALUES (camel_tenant(), $1)";

  beforeAll(async () => {
    fresh = await freshDatabase(engine);
    await fresh.admin.query("CREATE TABLE notes (tenant_id uuid NOT NULL, note text)");
    await fresh.admin.query("CALL camel_isolate('notes')");
    await fresh.admin.query("GRANT SELECT, INSERT ON notes TO cyberos_app");
  });
  afterAll(() => fresh.database.close());

  test("values come back with the same types", async () => {
    const values = [2 ** 40, new Date(1e12), Buffer.from([0, 255]), ['a"b', "c,d"], JSON.stringify([{ a: 1 }]), null];
    const [row] = await fresh.database
      .tenant(tenant)
      .query("SELECT $1::bigint a, $2::timestamptz b, $3::bytea c, $4::text[] d, $5::jsonb e, $6::uuid f", values);
    expect(Object.values(row)).toStrictEqual(values.with(4, [{ a: 1 }]));
  });

  test("a tenant sees and writes only its own rows", async () => {
    await fresh.database.tenant(tenant).query(insert, ["mine"]);
    expect(await fresh.database.tenant(other).query("SELECT note FROM notes")).toEqual([]);
    const forged = fresh.database.tenant(other).query("INSERT INTO notes VALUES ($1, 'forged')", [tenant]);
    await expect(forged).rejects.toThrow(/row-level security/);
    expect(await fresh.database.tenant(tenant).query("SELECT note FROM notes")).toEqual([{ note: "mine" }]);
  });

  test("a transaction that throws leaves nothing behind", async () => {
    const failing = fresh.database.asTenant(other, async (sql) => {
      await sql.query(insert, ["lost"]);
      throw new Error("changed my mind");
    });
    await expect(failing).rejects.toThrow("changed my mind");
    expect(await fresh.database.tenant(other).query("SELECT note FROM notes")).toEqual([]);
  });

  test("statements side by side keep their own tenants, and one that fails takes no other with it", async () => {
    const tenants = Array.from({ length: 6 }, () => randomUUID());
    const insertAs = (id: string, divisor: number) =>
      fresh.database
        .tenant(id)
        .query("INSERT INTO notes VALUES (camel_tenant(), 1 / $1::int) RETURNING tenant_id", [divisor]);
    expect((await Promise.all(tenants.map((id) => insertAs(id, 1)))).map(([row]) => row.tenant_id)).toEqual(tenants);
    const settled = await Promise.allSettled(tenants.map((id, index) => insertAs(id, index === 3 ? 0 : 1)));
    expect(settled.findIndex(({ status }) => status === "rejected")).toBe(3);
    const seen = await Promise.all(tenants.map((id) => fresh.database.tenant(id).query("SELECT FROM notes")));
    expect(seen.map((rows) => rows.length)).toEqual([2, 2, 2, 1, 2, 2]);
  });

  test("a fenced view writes only while its token holds the run", async () => {
    const [owner, planId, token] = [randomUUID(), randomUUID(), randomUUID()];
    await fresh.admin.query(
      `INSERT INTO camel_runs (plan_id, tenant_id, lease_token, user_address, session_id, trace_id, lease_until)
       VALUES ($1, $2, $3, '', $1, '', now())`,
      [planId, owner, token],
    );
    const write = (holder: string) => fresh.database.fenced(planId, holder).tenant(owner).query(insert, [holder]);
    const settled = await Promise.allSettled([write(token), write(randomUUID())]);
    expect(settled).toMatchObject([
      { status: "fulfilled" },
      { reason: { message: expect.stringContaining("taken over") } },
    ]);
    expect(await fresh.database.tenant(owner).query("SELECT note FROM notes")).toEqual([{ note: token }]);
  });

  test("a tenant id that is no UUID is refused", () => {
    expect(() => fresh.database.tenant("acme")).toThrow(/must be a UUID/);
  });
});

describe.skipIf(skipPostgres)("migrations on postgres", () => {
  test("replicas that start together apply each once, under an owner who is no superuser", async () => {
    const server = await sharedPostgres();
    await queryOnce(await server.url(), "CREATE ROLE plain_owner LOGIN CREATEROLE IN ROLE cyberos_app, camel_worker");
    await queryOnce(await server.url(), "CREATE DATABASE together OWNER plain_owner");
    const url = await server.url("together", "plain_owner");
    const replicas = await Promise.all([1, 2, 3].map(() => openStorage({ url })));
    expect(replicas.filter((replica) => replica.migrated.applied.length > 0)).toHaveLength(1);
    await Promise.all(replicas.map((replica) => replica.close()));
  });
});
