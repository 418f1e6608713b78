/** A host like Supabase: our tables share a schema with others, and each new object goes to other roles by default. */
import { randomUUID } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { openStorage } from "../../src/storage/index.ts";
import { PLANS } from "../service/support.ts";
import { sharedPostgres, skipPostgres } from "../support/databases.ts";
import { queryOnce } from "../support/postgres-server.ts";
import { startTestService } from "../support/service.ts";
import { CUSTOMER, mailFrom } from "../support/service-callers.ts";

const KINDS = ["TABLES", "SEQUENCES", "FUNCTIONS", "SCHEMAS"];

async function host() {
  const server = await sharedPostgres();
  const id = randomUUID().slice(0, 8);
  const [owner, anon, login, reader] = ["owner", "anon", "login", "reader"].map((role) => `${role}_${id}`);
  await queryOnce(
    await server.url(),
    `CREATE ROLE ${owner} LOGIN CREATEROLE; CREATE ROLE ${anon} LOGIN; CREATE ROLE ${reader}`,
  );
  await queryOnce(await server.url(), `CREATE DATABASE ${owner} OWNER ${owner}`);
  const urlOf = (role: string) => server.url(owner, role);
  const as = async (role: string, text: string) => queryOnce(await urlOf(role), text);
  return {
    owner,
    anon,
    login,
    reader,
    as,
    urlOf,
    migrate: async () => (await openStorage({ url: await urlOf(owner) })).close(),
    grantByDefault: (to: string) =>
      as(owner, KINDS.map((kind) => `ALTER DEFAULT PRIVILEGES GRANT ALL ON ${kind} TO ${to}`).join(";")),
    /** Asks PostgreSQL itself, about everything in the database. */
    async reachOf(role: string) {
      const ours = "IN (SELECT oid FROM pg_namespace WHERE nspname !~ '^pg_|information_schema')";
      const rows = await as(
        "postgres",
        `SELECT relname AS name FROM pg_class WHERE relnamespace ${ours} AND CASE
           WHEN relkind = 'S' THEN has_sequence_privilege('${role}', oid, 'USAGE, SELECT, UPDATE')
           WHEN relkind IN ('r', 'p', 'v', 'm') THEN
             has_table_privilege('${role}', oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER') END
         UNION SELECT proname FROM pg_proc WHERE pronamespace ${ours} AND has_function_privilege('${role}', oid, 'EXECUTE')
         UNION SELECT nspname FROM pg_namespace WHERE nspname = 'pgboss' AND has_schema_privilege('${role}', oid, 'USAGE, CREATE')
         ORDER BY 1`,
      );
      return rows.map(({ name }) => name);
    },
  };
}

describe.skipIf(skipPostgres)("default grants", () => {
  test.each(["a role", "PUBLIC"])("to %s reach nothing of ours, and still reach the host's own tables", async (to) => {
    const { owner, anon, as, migrate, grantByDefault, reachOf } = await host();
    await grantByDefault(to === "PUBLIC" ? to : `${anon} WITH GRANT OPTION`);
    await as(owner, "CREATE TABLE todos (id serial); CREATE FUNCTION camel_case() RETURNS int RETURN 1");
    await migrate();
    expect(await reachOf(anon)).toEqual(["camel_case", "todos", "todos_id_seq"]);
    await expect(as(anon, "DELETE FROM camel_keys")).rejects.toThrow(/permission denied/);
  });

  test("are taken back in an existing database, though the defaults have gone, and a chosen reader stays", async () => {
    const { owner, anon, reader, as, migrate, reachOf } = await host();
    await migrate();
    const grants = KINDS.slice(0, 3).map((kind) => `GRANT ALL ON ALL ${kind} IN SCHEMA public, pgboss TO ${anon}`);
    await as(owner, `${grants.join(";")}; GRANT SELECT ON camel_audit_log TO ${reader}`);
    expect(await reachOf(anon)).toContain("schemaversion");
    await migrate();
    expect(await reachOf(anon)).toEqual([]);
    expect(await reachOf(reader)).toEqual(["camel_audit_log"]);
  });

  test("leave the separate serving login able to serve, and to do no more", async () => {
    const { owner, anon, login, as, urlOf, migrate, grantByDefault, reachOf } = await host();
    await grantByDefault(anon);
    await migrate();
    await as(
      owner,
      `CREATE ROLE ${login} LOGIN NOINHERIT IN ROLE cyberos_app, camel_worker; GRANT SELECT ON schemaversion TO ${login}`,
    );
    await grantByDefault(login);
    await as(owner, `GRANT ALL ON schemaversion, camel_keys TO ${login}`);
    await migrate();
    expect(await reachOf(login)).toEqual(["schemaversion"]);
    await expect(as(login, "DELETE FROM schemaversion")).rejects.toThrow(/permission denied/);

    const service = await startTestService("postgres", { environment: { DATABASE_URL: await urlOf(login) } });
    onTestFinished(() => service.stop());
    const { researcher } = await service.callers();
    const { email_id } = await researcher.addMessage(mailFrom(CUSTOMER, "Hello. ".repeat(500)));
    const program = PLANS.thank.replace(/extract\(.*\);/, '"Thanks.";');
    expect((await researcher.execute({ program, email_id, tools_available: ["email.send_reply"] })).status).toBe(
      "completed",
    );
    await service.context.jobs.resumeLater({ tenantId: randomUUID(), planId: randomUUID() });
    expect(service.logs.join()).not.toMatch(/failed/);
  });
});
