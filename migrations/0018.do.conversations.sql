-- A conversation is those of a user's runs that have one conversation_id.
ALTER TABLE camel_runs
  ADD COLUMN conversation_id UUID,
  -- The run's place in it, from 0.
  ADD COLUMN turn INTEGER,
  -- This turn or an earlier one came from a caller that may have been injected, so every later one is a proposal.
  ADD COLUMN only_proposes BOOLEAN NOT NULL DEFAULT false;
CREATE UNIQUE INDEX camel_runs_turn_idx ON camel_runs (conversation_id, user_address, tenant_id, turn)
  WHERE conversation_id IS NOT NULL;

-- What a turn leaves for later ones, encrypted. It expires with the turn's run. Position 0 holds the conversation so far
-- and the turn's names, and each later position the value of one of those names.
CREATE TABLE camel_turn_values (
  tenant_id UUID NOT NULL,
  plan_id UUID NOT NULL,
  position INTEGER NOT NULL,
  user_address TEXT NOT NULL,
  sealed BYTEA NOT NULL,
  expires_at TIMESTAMPTZ NOT NULL,
  PRIMARY KEY (plan_id, position)
);
ALTER TABLE camel_turn_values ALTER sealed SET STORAGE EXTERNAL;
CREATE INDEX camel_turn_values_expiry_idx ON camel_turn_values (expires_at);
CALL camel_isolate('camel_turn_values');
GRANT SELECT, INSERT, DELETE ON camel_turn_values TO cyberos_app;
CREATE POLICY worker_rls ON camel_turn_values FOR SELECT TO camel_worker USING (current_user = 'camel_worker');
GRANT SELECT (tenant_id, expires_at) ON camel_turn_values TO camel_worker;

-- Replaces what a turn leaves with a JSON list of base64 values, unless its run has been erased.
CREATE FUNCTION camel_keep_turn(run_id uuid, new_values json) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
  run record;
BEGIN
  SELECT tenant_id, user_address, expires_at INTO run FROM camel_runs WHERE plan_id = run_id AND NOT erased FOR UPDATE;
  IF FOUND THEN
    DELETE FROM camel_turn_values WHERE plan_id = run_id;
    INSERT INTO camel_turn_values (tenant_id, plan_id, position, user_address, sealed, expires_at)
    SELECT run.tenant_id, run_id, place - 1, run.user_address, decode(encoded, 'base64'), run.expires_at
    FROM json_array_elements_text(new_values) WITH ORDINALITY AS listed (encoded, place);
  END IF;
END
$$;
