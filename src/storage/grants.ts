/**
 * Takes back the rights that a host hands out by itself. `ALTER DEFAULT PRIVILEGES` gives every new object to other
 * roles, as Supabase does for `anon`, and PostgreSQL gives every function to PUBLIC. Row-level security is no defence
 * against them: any role may set the tenant, and some tables have none.
 *
 * This runs after the migrations at every start, so it covers old databases, restored ones and tables yet to come. It
 * leaves alone the host's own objects in the same schema, its defaults, and a right to read that was given on purpose.
 */
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Session } from "./engine.ts";

const CREATES =
  /\bCREATE\s+(?:OR\s+REPLACE\s+)?(?:UNLOGGED\s+|MATERIALIZED\s+)?(?:TABLE|VIEW|SEQUENCE|FUNCTION|PROCEDURE)\s+(?:IF\s+NOT\s+EXISTS\s+)?(?:\w+\.)?"?(\w+)/gi;

async function namesCreatedIn(folder: string): Promise<string[]> {
  const files = (await readdir(folder)).filter((name) => name.endsWith(".sql"));
  const scripts = await Promise.all(files.map((name) => readFile(join(folder, name), "utf8")));
  return scripts.flatMap((script) =>
    [...script.replace(/--.*/g, "").matchAll(CREATES)].map(([, name = ""]) => name.toLowerCase()),
  );
}

/** Gives the statements to run, which is none once all is well, or when this login owns nothing. */
const CORRECTIONS = `
  WITH here AS (
    SELECT oid FROM pg_namespace WHERE nspname = current_schema()
  ), queue AS (
    SELECT * FROM pg_namespace WHERE nspname = 'pgboss'
  ), named AS (
    SELECT oid FROM pg_class
    WHERE relnamespace = (SELECT oid FROM queue) OR relnamespace = (SELECT oid FROM here) AND relname = ANY ($1::text[])
  ), objects (kind, name, owner, acl) AS (
    SELECT CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, oid::regclass::text, relowner, relacl FROM pg_class
    WHERE oid IN (SELECT oid FROM named) OR relkind = 'S' AND oid IN (
      SELECT objid FROM pg_depend
      WHERE classid = 'pg_class'::regclass AND refclassid = classid AND refobjid IN (SELECT oid FROM named))
    UNION ALL
    SELECT 'ROUTINE', oid::regprocedure::text, proowner, coalesce(proacl, acldefault('f', proowner)) FROM pg_proc
    WHERE pronamespace = (SELECT oid FROM queue) OR pronamespace = (SELECT oid FROM here) AND proname = ANY ($1::text[])
    UNION ALL
    SELECT 'SCHEMA', nspname::text, nspowner, nspacl FROM queue
  ), held AS (
    SELECT kind, name, grantee, privilege_type FROM objects, aclexplode(acl)
    WHERE pg_has_role(owner, 'USAGE') AND grantee NOT IN (owner, 'cyberos_app'::regrole, 'camel_worker'::regrole)
  ), strangers (grantee) AS (
    -- PUBLIC, the roles that the defaults name, and those that hold more than a reader would, since defaults can change.
    SELECT 0::oid
    UNION SELECT grantee FROM pg_default_acl, aclexplode(defaclacl) WHERE defaclrole IN (SELECT owner FROM objects)
      AND (defaclnamespace IN (0, (SELECT oid FROM here)) OR defaclnamespace = (SELECT oid FROM queue))
    UNION SELECT grantee FROM held
      WHERE (kind, privilege_type) NOT IN (('TABLE', 'SELECT'), ('SEQUENCE', 'SELECT'), ('ROUTINE', 'EXECUTE'), ('SCHEMA', 'USAGE'))
  ), logins AS (
    SELECT member FROM pg_auth_members WHERE roleid = 'cyberos_app'::regrole
  ), stray AS (
    SELECT DISTINCT kind, name, grantee FROM held JOIN strangers USING (grantee)
    WHERE NOT (name = 'schemaversion' AND privilege_type = 'SELECT' AND grantee IN (SELECT member FROM logins))
  )
  SELECT concat(
    format('REVOKE ALL ON %s %s FROM %s CASCADE;', kind, name, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END),
    -- What the service itself had only through a revoked grant, it gets by name.
    CASE WHEN kind = 'ROUTINE' AND grantee = 0 THEN format('GRANT EXECUTE ON ROUTINE %s TO cyberos_app, camel_worker;', name) END,
    (SELECT string_agg(format('GRANT SELECT ON schemaversion TO %s;', member::regrole), '') FROM logins
     WHERE name = 'schemaversion' AND has_table_privilege(member, 'schemaversion', 'SELECT'))
  ) AS statements FROM stray`;

export async function revokeDefaultGrants(session: Session, migrationsFolder: string): Promise<void> {
  const ours = ["schemaversion", ...(await namesCreatedIn(migrationsFolder))];
  const corrections = await session.query<{ statements: string }>(CORRECTIONS, [ours]);
  if (corrections.length > 0) await session.script(corrections.map(({ statements }) => statements).join("\n"));
}
