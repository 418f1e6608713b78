-- A run that waits for something is `running`, with no holder until `lease_until`, as a queued one is.
ALTER TABLE camel_runs
  -- When its wait ends. It is set only while no replica holds the run.
  ADD COLUMN waits_until TIMESTAMPTZ,
  -- If it waits for mail, it is resumed early once this mailbox has more arrivals than it has seen.
  ADD COLUMN waits_on_mailbox UUID,
  ADD COLUMN arrivals_seen BIGINT;
DROP INDEX camel_runs_running_idx;
CREATE INDEX camel_runs_running_idx ON camel_runs (tenant_id, waits_until) WHERE status = 'running';
GRANT SELECT (waits_until, waits_on_mailbox, arrivals_seen, stop_as) ON camel_runs TO camel_worker;

-- How often authenticated mail has been stored in each mailbox.
CREATE TABLE mail_arrivals (
  mailbox UUID PRIMARY KEY,
  tenant_id UUID NOT NULL,
  arrivals BIGINT NOT NULL DEFAULT 1
);
CALL camel_isolate('mail_arrivals');
GRANT SELECT, INSERT, UPDATE, DELETE ON mail_arrivals TO cyberos_app;
CREATE POLICY worker_rls ON mail_arrivals FOR SELECT TO camel_worker USING (current_user = 'camel_worker');
GRANT SELECT (mailbox, arrivals) ON mail_arrivals TO camel_worker;

-- As before, but a run that waits takes no place.
CREATE OR REPLACE FUNCTION camel_count_runs(only_held boolean) RETURNS bigint
LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended('runs of ' || camel_tenant(), 0));
  RETURN (
    SELECT count(*) FROM camel_runs
    WHERE status = 'running' AND waits_until IS NULL AND (NOT only_held OR lease_token IS NOT NULL AND lease_until > now())
  );
END
$$;

-- Goes with the commit that lets go of a run which waits.
CREATE FUNCTION camel_park(run_id uuid, waiting json) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  UPDATE camel_runs SET
    waits_until = 'epoch'::timestamptz + (waiting ->> 'until')::bigint * interval '1 millisecond',
    waits_on_mailbox = (waiting ->> 'mailbox')::uuid,
    arrivals_seen = (waiting ->> 'arrivalsSeen')::bigint,
    queued_since = NULL
  WHERE plan_id = run_id;
END
$$;
