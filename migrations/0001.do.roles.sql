-- cyberos_app serves requests and sees one tenant at a time.
-- camel_worker runs the job queue, and sees the ids and deadlines of every tenant's runs but none of their data.
DO $$
DECLARE
  role_name text;
BEGIN
  FOREACH role_name IN ARRAY ARRAY['cyberos_app', 'camel_worker'] LOOP
    -- Roles belong to the whole server, so another database may be making the same one right now.
    BEGIN
      IF to_regrole(role_name) IS NULL THEN
        EXECUTE format('CREATE ROLE %I NOLOGIN', role_name);
      END IF;
    EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL;
    END;
    IF EXISTS (SELECT FROM pg_roles WHERE rolname = role_name AND (rolsuper OR rolbypassrls)) THEN
      RAISE EXCEPTION 'The role % must not bypass row-level security.', role_name;
    END IF;
    -- From PostgreSQL 16 on, whoever creates a role is a member of it but may not yet become it.
    IF NOT pg_has_role(role_name, CASE WHEN current_setting('server_version_num')::int < 160000 THEN 'MEMBER' ELSE 'SET' END) THEN
      -- By name, because the keyword in its place crashes the server on some Supabase images.
      EXECUTE format('GRANT %I TO %I', role_name, current_user);
    END IF;
    EXECUTE format('GRANT USAGE ON SCHEMA %I TO %I', current_schema(), role_name);
  END LOOP;
END
$$;

GRANT SELECT ON schemaversion TO cyberos_app;

-- A setting that was local to an earlier transaction reads as '', so both that and an unset one give NULL: no rows.
CREATE FUNCTION camel_tenant() RETURNS uuid LANGUAGE sql STABLE PARALLEL SAFE
  RETURN NULLIF(current_setting('auth.tenant_id', true), '')::uuid;

-- Every table with a tenant_id passes through here.
CREATE PROCEDURE camel_isolate(tenant_table regclass, policy_name text DEFAULT 'tenant_rls') LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', tenant_table);
  EXECUTE format(
    'CREATE POLICY %I ON %s USING (tenant_id = camel_tenant()) WITH CHECK (tenant_id = camel_tenant())',
    policy_name, tenant_table
  );
END
$$;
