-- A plan that one replica has paid for serves them all. Its key is a keyed hash, since a request can be guessed.
CREATE TABLE camel_plans (
  tenant_id UUID NOT NULL,
  key TEXT NOT NULL,
  user_address TEXT NOT NULL,
  sealed BYTEA NOT NULL,
  expires_at TIMESTAMPTZ NOT NULL,
  PRIMARY KEY (tenant_id, key)
);
ALTER TABLE camel_plans ALTER sealed SET STORAGE EXTERNAL;
CREATE INDEX camel_plans_expiry_idx ON camel_plans (expires_at);
CALL camel_isolate('camel_plans');
GRANT SELECT, INSERT, UPDATE, DELETE ON camel_plans TO cyberos_app;
CREATE POLICY worker_rls ON camel_plans FOR SELECT TO camel_worker USING (current_user = 'camel_worker');
GRANT SELECT (tenant_id, expires_at) ON camel_plans TO camel_worker;
