-- All of these are null in older rows. Their `sender_domain` may be another mail's, so nothing reads it.
ALTER TABLE camel_audit_log
  -- The verdict's place in its run's journal, and that of the held or blocked verdict that it takes the place of.
  ADD COLUMN journal_entry INTEGER,
  ADD COLUMN follows_entry INTEGER,
  -- The record that the call acts on. These and `sender_domain` tell of its author.
  ADD COLUMN record_kind TEXT,
  ADD COLUMN record_id TEXT,
  ADD COLUMN sender_hash TEXT,
  ADD COLUMN sender_verified BOOLEAN,
  -- The outsiders whose text decided the call. Where they are many, `terms` names groups that hold the rest.
  ADD COLUMN decided_by JSONB,
  -- The one domain, if there is one, that the overview counts the call against.
  ADD COLUMN attributed_domain TEXT,
  ADD COLUMN attributed_verified BOOLEAN,
  ADD COLUMN skipped TEXT,
  ADD COLUMN edited BOOLEAN,
  ADD COLUMN signatures JSONB,
  -- What the row is found by: see src/service/audit/terms.ts.
  ADD COLUMN terms TEXT[];

-- The `journal_entry` of the row whose call the event is about.
ALTER TABLE camel_audit_events ADD COLUMN about_entry INTEGER;

DROP INDEX camel_log_rule_idx, camel_log_sender_idx, camel_log_flagged_idx, camel_events_plan_idx;
CREATE INDEX camel_log_flagged_idx ON camel_audit_log (tenant_id, created_at)
  INCLUDE (outcome, held, rule, tool_name, attributed_domain, attributed_verified) WHERE outcome <> 'safe';
CREATE INDEX camel_log_user_idx ON camel_audit_log (tenant_id, user_address, created_at, seq);
CREATE INDEX camel_log_source_idx ON camel_audit_log (source_email_id) WHERE source_email_id IS NOT NULL;
CREATE INDEX camel_log_bypass_idx ON camel_audit_log (tenant_id, created_at, seq) WHERE trust_list_bypass;
CREATE INDEX camel_log_held_idx ON camel_audit_log (tenant_id, created_at, seq) INCLUDE (outcome) WHERE held;
CREATE INDEX camel_log_follows_idx ON camel_audit_log (plan_id, follows_entry) WHERE follows_entry IS NOT NULL;
CREATE INDEX camel_events_plan_idx ON camel_audit_events (plan_id, about_entry);

-- Senders, and smaller groups, that a run's rows share: see src/service/audit/deciders.ts.
CREATE TABLE camel_audit_groups (
  group_id UUID PRIMARY KEY,
  tenant_id UUID NOT NULL,
  senders JSONB NOT NULL,
  terms TEXT[] NOT NULL,
  created_at TIMESTAMPTZ NOT NULL DEFAULT now()
);

-- One row for each term of an audit row or a group. An index on the arrays themselves could not keep the rows in order
-- of time, and row-level security would not let a query use it.
CREATE TABLE camel_audit_terms (
  tenant_id UUID NOT NULL,
  term TEXT COLLATE "C" NOT NULL,
  created_at TIMESTAMPTZ NOT NULL,
  -- For a group, 0 and an empty outcome.
  seq BIGINT NOT NULL,
  outcome TEXT NOT NULL,
  id UUID NOT NULL
);

-- An older row is found by its rule and its trust-list entries. The table's owner must see every tenant's to list them.
ALTER TABLE camel_audit_log NO FORCE ROW LEVEL SECURITY;
INSERT INTO camel_audit_terms
SELECT DISTINCT tenant_id, term, created_at, seq, outcome, log_id
FROM camel_audit_log, unnest(ARRAY['rule ' || rule] || ARRAY(SELECT 'trust ' || unnest(ciso_audit_ids))) term
WHERE rule IS NOT NULL AND term IS NOT NULL;
ALTER TABLE camel_audit_log FORCE ROW LEVEL SECURITY;
CREATE INDEX camel_terms_idx ON camel_audit_terms (term, tenant_id, created_at, seq) INCLUDE (outcome, id);

-- The ids of the rows that one transaction wrote, until they are sealed. `tag` shows that the service wrote them.
CREATE TABLE camel_receipts (
  tenant_id UUID NOT NULL,
  seq BIGINT GENERATED ALWAYS AS IDENTITY,
  ids UUID[] NOT NULL,
  tag BYTEA NOT NULL
);

-- Each tenant's chain: see src/service/audit/chain/seal.ts.
CREATE TABLE camel_audit_seals (
  tenant_id UUID NOT NULL,
  position BIGINT NOT NULL,
  sealed_at TIMESTAMPTZ NOT NULL,
  ids UUID[] NOT NULL,
  digests BYTEA NOT NULL,
  link BYTEA NOT NULL,
  PRIMARY KEY (tenant_id, position)
);
-- Neither compresses.
ALTER TABLE camel_audit_seals ALTER ids SET STORAGE EXTERNAL, ALTER digests SET STORAGE EXTERNAL;

-- The key of the chain and of senders' hashes, encrypted under this secret.
ALTER TABLE camel_keys ADD COLUMN audit_key BYTEA;

DO $$
DECLARE
  name text;
BEGIN
  FOREACH name IN ARRAY ARRAY['camel_audit_groups', 'camel_audit_terms', 'camel_receipts', 'camel_audit_seals'] LOOP
    CALL camel_isolate(name::regclass);
    EXECUTE format('GRANT SELECT, INSERT ON %I TO cyberos_app', name);
  END LOOP;
  -- The worker finds out which tenants have a log, and writes receipts for the rows that are older than the key.
  FOREACH name IN ARRAY ARRAY[
    'camel_audit_log', 'camel_audit_events', 'camel_audit_groups', 'camel_receipts', 'camel_audit_seals'
  ] LOOP
    EXECUTE format($policy$CREATE POLICY worker_rls ON %I TO camel_worker USING (current_user = 'camel_worker')$policy$, name);
    EXECUTE format('GRANT SELECT (tenant_id) ON %I TO camel_worker', name);
  END LOOP;
END
$$;
GRANT SELECT (log_id) ON camel_audit_log TO camel_worker;
GRANT SELECT (event_id) ON camel_audit_events TO camel_worker;
GRANT SELECT (group_id) ON camel_audit_groups TO camel_worker;
GRANT INSERT ON camel_receipts TO camel_worker;
GRANT DELETE ON camel_receipts TO cyberos_app;

-- Writes the audit rows, events and groups of one commit of a run, with their terms and their receipt.
CREATE FUNCTION camel_write_audit(
  run uuid, session uuid, trace text, address text, new_log json, new_events json, new_groups json, new_ids uuid[],
  new_tag bytea
) RETURNS void LANGUAGE plpgsql STRICT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  tenant uuid := camel_tenant();
BEGIN
  IF new_groups::text <> '[]' THEN
    WITH written AS (
      INSERT INTO camel_audit_groups (tenant_id, group_id, senders, terms)
      SELECT tenant, group_id, senders, terms FROM json_populate_recordset(NULL::camel_audit_groups, new_groups)
      RETURNING terms, created_at, group_id
    )
    INSERT INTO camel_audit_terms SELECT tenant, unnest(terms), created_at, 0, '', group_id FROM written;
  END IF;
  IF new_log::text <> '[]' THEN
    WITH written AS (
      INSERT INTO camel_audit_log (
        tenant_id, plan_id, session_id, trace_id, user_address, log_id, tool_name, outcome, variables_referenced,
        blocked_reason, source_email_id, trust_list_bypass, rule, policy_name, policy_revision, sender_domain,
        ciso_audit_ids, approval_id, held, variable_count, findings, journal_entry, follows_entry, record_kind, record_id,
        sender_hash, sender_verified, decided_by, attributed_domain, attributed_verified, skipped, edited, signatures, terms
      )
      SELECT tenant, run, session, trace, address, log_id, tool_name, outcome, variables_referenced,
        blocked_reason, source_email_id, trust_list_bypass, rule, policy_name, policy_revision, sender_domain,
        ciso_audit_ids, approval_id, held, variable_count, findings, journal_entry, follows_entry, record_kind, record_id,
        sender_hash, sender_verified, decided_by, attributed_domain, attributed_verified, skipped, edited, signatures, terms
      FROM json_populate_recordset(NULL::camel_audit_log, new_log)
      RETURNING terms, created_at, seq, outcome, log_id
    )
    INSERT INTO camel_audit_terms SELECT tenant, unnest(terms), created_at, seq, outcome, log_id FROM written;
  END IF;
  IF new_events::text <> '[]' THEN
    INSERT INTO camel_audit_events (tenant_id, plan_id, trace_id, user_address, event_id, kind, body, about_entry)
    SELECT tenant, run, trace, address, event_id, kind, body, about_entry
    FROM json_populate_recordset(NULL::camel_audit_events, new_events);
  END IF;
  INSERT INTO camel_receipts (tenant_id, ids, tag) VALUES (tenant, new_ids, new_tag);
END
$$;
