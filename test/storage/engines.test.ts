import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openEngine, openStorage, storageOn } from "../../src/storage/index.ts";
import { MIGRATIONS_FOLDER } from "../../src/storage/migrate.ts";
import {
  EVERY_ENGINE,
  freshDatabase,
  freshLocation,
  sharedPostgres,
  skipPostgres,
  throughPgBouncer,
} from "../support/databases.ts";
import { queryOnce } from "../support/postgres-server.ts";

describe.each(EVERY_ENGINE)("storage on %s", (engine) => {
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

  test.runIf(engine === "postgres")(
    "grouped statements share a commit within a tenant only, and fail alone",
    async () => {
      const tenants = [randomUUID(), randomUUID()];
      const text =
        "INSERT INTO notes VALUES (camel_tenant(), 60 / $1::int) RETURNING tenant_id, note, txid_current() AS tx";
      const insertAll = (divisors: number[]) =>
        divisors.flatMap((divisor) => tenants.map((id) => fresh.database.grouped(id).query(text, [divisor])));

      const rows = (await Promise.all(insertAll([1, 2, 3]))).flat();
      expect(rows).toMatchObject(
        ["60", "30", "20"].flatMap((note) => tenants.map((tenant_id) => ({ tenant_id, note }))),
      );
      // Each tenant's first goes at once, and its other two together.
      expect([new Set(rows.map(({ tx }) => tx)).size, rows[2].tx, rows[3].tx]).toEqual([4, rows[4].tx, rows[5].tx]);

      const settled = await Promise.allSettled(insertAll([4, 5, 0, 6]));
      expect(settled.flatMap(({ reason }, index) => (reason ? index : []))).toEqual([4, 5]);
      const stored = await fresh.database.tenant(tenants[0]).query("SELECT note FROM notes ORDER BY note");
      expect(stored.map(({ note }) => note)).toEqual(["10", "12", "15", "20", "30", "60"]);
    },
  );

  test.runIf(engine === "postgres")("a grouped statement that waits for a lock holds up no other", async () => {
    const lock = (key: number) => fresh.database.grouped(tenant).query("SELECT pg_advisory_xact_lock($1)", [key]);
    const waiting = await fresh.database.asTenant(tenant, async (sql) => {
      await sql.query("SELECT pg_advisory_xact_lock(1)");
      const [ahead, beside, free] = [1, 1, 2].map(lock);
      await free;
      return [ahead, beside];
    });
    expect(await Promise.all(waiting)).toHaveLength(2);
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

  test.runIf(engine === "postgres")(
    "migrating and serving leave nothing on a connection for a pooler to pass on",
    async () => {
      const connection = await openEngine({ ...fresh.location, poolSize: 1 });
      const storage = await storageOn(connection);
      await storage.tenant(tenant).query("SELECT");
      await storage.asWorker((sql) => sql.query("SELECT"));
      const afterwards = `COMMIT;
      SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name'
      UNION SELECT name FROM pg_prepared_statements
      UNION SELECT pg_listening_channels()
      UNION SELECT locktype FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
      UNION SELECT 'a role or a tenant' WHERE current_user <> session_user OR camel_tenant() IS NOT NULL`;
      const left = await connection.transaction([], (session) => session.script(afterwards));
      await storage.close();
      expect(left).toEqual([]);
    },
  );

  test.runIf(engine === "postgres")("a connection still serves after pg_dump has had it from a pooler", async () => {
    const connection = await openEngine({ ...fresh.location, poolSize: 1 });
    await connection.transaction([], (session) => session.script("SET search_path = ''; SET row_security = off"));
    const storage = await storageOn(connection);
    expect(await storage.tenant(randomUUID()).query("SELECT FROM notes")).toEqual([]);
    await storage.close();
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

  test("an owner who is in neither role joins both, whatever its name", async () => {
    const [server, owner] = [await sharedPostgres(), "Owner.of-it"];
    const admin = async (text: string) => queryOnce(await server.url(), text);
    await admin(`CREATE ROLE "${owner}" LOGIN CREATEROLE`);
    const [{ server_version_num }] = await admin("SHOW server_version_num");
    // What creating the roles would have given it there.
    if (server_version_num >= 160_000)
      await admin(`GRANT cyberos_app, camel_worker TO "${owner}" WITH ADMIN TRUE, SET FALSE`);
    await admin(`CREATE DATABASE joining OWNER "${owner}"`);
    const storage = await openStorage({ url: await server.url("joining", owner) });
    const who = "SELECT current_user::text AS name";
    expect(await storage.tenant(randomUUID()).query(who)).toEqual([{ name: "cyberos_app" }]);
    expect(await storage.asWorker((sql) => sql.query(who))).toEqual([{ name: "camel_worker" }]);
    await storage.close();
  });

  test("the first migration's released checksum is accepted and left as it is, and no other", async () => {
    const { location, environment } = await freshLocation("postgres");
    const admin = (text: string) => queryOnce(environment.DATABASE_URL, text);
    const released = "fc06db372170eaed6b2912a01df8adc4";
    await admin(`UPDATE schemaversion SET md5 = '${released}' WHERE version = 1`);
    await (await openStorage(location)).close();
    expect(await admin("SELECT md5 FROM schemaversion WHERE version = 1")).toEqual([{ md5: released }]);
    await admin(`UPDATE schemaversion SET md5 = '${released}' WHERE version = 10`);
    await expect(openStorage(location)).rejects.toThrow(/Migration 10 \(mail\).*checksum/);
  });
});

test("no migration names a role by a keyword, which crashes some Supabase images", () => {
  const byKeyword = /\b(TO|FROM|ROLE|BY|AUTHORIZATION)\s+([\w%"]+\s*,\s*)*(CURRENT_USER|CURRENT_ROLE|SESSION_USER)\b/i;
  expect("GRANT %I TO CURRENT_USER").toMatch(byKeyword);
  for (const name of readdirSync(MIGRATIONS_FOLDER)) {
    expect(readFileSync(join(MIGRATIONS_FOLDER, name), "utf8"), name).not.toMatch(byKeyword);
  }
});

test.runIf(throughPgBouncer)("the pooler is really there, and refuses a start-up parameter", async () => {
  const { DATABASE_URL } = (await freshLocation("postgres")).environment;
  await expect(queryOnce(`${DATABASE_URL}?statement_timeout=1000`, "SELECT")).rejects.toThrow(/startup parameter/);
});
