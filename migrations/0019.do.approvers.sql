ALTER TABLE camel_approvals
  -- The roles whose holders must approve some of its calls.
  ADD COLUMN approvers TEXT[] NOT NULL DEFAULT '{}',
  -- What each person has decided so far, encrypted. It is kept only until that is enough for the run to go on.
  ADD COLUMN votes BYTEA;

-- For the statement that parks a run. As a function, it sees the row that this statement has just inserted.
CREATE FUNCTION camel_ask_approvers(approval uuid, roles json) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  UPDATE camel_approvals SET approvers = ARRAY(SELECT json_array_elements_text(roles)) WHERE approval_id = approval;
END
$$;

-- The rows that are there met a narrower check, so the table need not be read again.
ALTER TABLE camel_audit_events
  DROP CONSTRAINT camel_audit_events_kind_check,
  ADD CONSTRAINT camel_audit_events_kind_check CHECK (kind IN (
    'email.camel_plan_built', 'email.camel_quarantined_extracted', 'email.camel_executed',
    'email.camel_blocked', 'email.camel_failed', 'email.camel_trust_list_changed', 'email.camel_user_erased',
    'email.camel_approval_decided'
  )) NOT VALID;
