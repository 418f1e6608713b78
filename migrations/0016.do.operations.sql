-- The rows that are there met a narrower check, so the table need not be read again.
ALTER TABLE camel_audit_events
  DROP CONSTRAINT camel_audit_events_kind_check,
  ADD CONSTRAINT camel_audit_events_kind_check CHECK (kind IN (
    'email.camel_plan_built', 'email.camel_quarantined_extracted', 'email.camel_executed',
    'email.camel_blocked', 'email.camel_failed', 'email.camel_trust_list_changed', 'email.camel_user_erased'
  )) NOT VALID;

-- Where this database was when a service last started on it. A restored copy finds itself somewhere else: see
-- src/service/restore/origin.ts. It has one row at most, and nothing of any tenant's.
CREATE TABLE camel_origin (
  only_row BOOLEAN PRIMARY KEY DEFAULT true CHECK (only_row),
  written_by XID NOT NULL,
  place TEXT NOT NULL,
  timeline TEXT,
  marker TEXT
);
GRANT SELECT, INSERT, UPDATE ON camel_origin TO camel_worker;
