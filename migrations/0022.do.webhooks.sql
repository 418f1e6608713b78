-- A webhook is written down in the transaction that causes it, so no crash can come between the two.

-- The endpoints that replicas have in their configuration, for the processes that do not read it. No URL or secret is here.
CREATE TABLE camel_webhook_endpoints (
  tenant_id UUID NOT NULL,
  endpoint UUID NOT NULL,
  types TEXT[] NOT NULL,
  renewed_at TIMESTAMPTZ NOT NULL DEFAULT now(),
  PRIMARY KEY (tenant_id, endpoint)
);
CALL camel_isolate('camel_webhook_endpoints');
GRANT SELECT ON camel_webhook_endpoints TO cyberos_app;
CREATE POLICY worker_rls ON camel_webhook_endpoints TO camel_worker USING (current_user = 'camel_worker');
GRANT SELECT, INSERT, UPDATE, DELETE ON camel_webhook_endpoints TO camel_worker;

-- What each endpoint has yet to accept.
CREATE TABLE camel_webhooks (
  webhook_id UUID PRIMARY KEY DEFAULT gen_random_uuid(),
  tenant_id UUID NOT NULL,
  endpoint UUID NOT NULL,
  user_address TEXT NOT NULL,
  type TEXT NOT NULL,
  data JSONB NOT NULL,
  created_at TIMESTAMPTZ NOT NULL DEFAULT now(),
  due_at TIMESTAMPTZ NOT NULL DEFAULT now(),
  -- It has a job, and no longer changes.
  queued BOOLEAN NOT NULL DEFAULT false
);
CREATE INDEX camel_webhooks_due_idx ON camel_webhooks (endpoint, due_at) WHERE NOT queued;
CREATE UNIQUE INDEX camel_webhooks_mail_idx ON camel_webhooks (endpoint, user_address)
  WHERE type = 'mail.received' AND NOT queued;
CALL camel_isolate('camel_webhooks');
GRANT SELECT, INSERT, UPDATE, DELETE ON camel_webhooks TO cyberos_app;
CREATE POLICY worker_rls ON camel_webhooks TO camel_worker USING (current_user = 'camel_worker');
GRANT SELECT (webhook_id, tenant_id, endpoint, created_at, due_at, queued), UPDATE (queued), DELETE ON camel_webhooks
  TO camel_worker;

CREATE FUNCTION camel_announce(tenant uuid, address text, event_type text, ids jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO camel_webhooks (tenant_id, endpoint, user_address, type, data)
  SELECT tenant, endpoint, address, event_type, jsonb_strip_nulls(ids)
  FROM camel_webhook_endpoints WHERE tenant_id = tenant AND event_type = ANY (types);
END
$$;

-- Mail that keeps coming joins one webhook, which is due after three quiet seconds, or a minute after its first mail.
CREATE FUNCTION camel_announce_mail(address text, ids uuid[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO camel_webhooks AS open (tenant_id, endpoint, user_address, type, data, due_at)
  SELECT tenant_id, endpoint, address, 'mail.received', jsonb_build_object('count', cardinality(ids), 'email_ids', ids[:100]),
    clock_timestamp() + interval '3 seconds'
  FROM camel_webhook_endpoints WHERE tenant_id = camel_tenant() AND 'mail.received' = ANY (types)
  ON CONFLICT (endpoint, user_address) WHERE type = 'mail.received' AND NOT queued DO UPDATE SET
    due_at = least(excluded.due_at, open.created_at + interval '1 minute'),
    data = jsonb_build_object(
      'count', (open.data ->> 'count')::int + cardinality(ids),
      'email_ids', jsonb_path_query_array((open.data -> 'email_ids') || (excluded.data -> 'email_ids'), '$[0 to 99]'));
END
$$;

CREATE FUNCTION camel_announce_run() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
  run jsonb;
  approval jsonb;
  blocks uuid[];
BEGIN
  IF NOT EXISTS (SELECT FROM camel_webhook_endpoints WHERE tenant_id = NEW.tenant_id) THEN
    RETURN NULL;
  END IF;
  run := jsonb_build_object('plan_id', NEW.plan_id, 'trace_id', NEW.trace_id, 'conversation_id', NEW.conversation_id);

  IF NEW.status IN ('blocked', 'awaiting_approval') THEN
    -- Those from before its last decision have been announced.
    blocks := ARRAY(
      SELECT log_id FROM camel_audit_log WHERE plan_id = NEW.plan_id AND outcome = 'hard_blocked'
        AND created_at > (SELECT coalesce(max(decided_at), '-infinity') FROM camel_approvals WHERE plan_id = NEW.plan_id)
      ORDER BY seq LIMIT 100);
  END IF;
  IF NEW.status = 'blocked' OR cardinality(blocks) > 0 THEN
    PERFORM camel_announce(NEW.tenant_id, NEW.user_address, 'run.blocked',
      run || jsonb_build_object('status', NEW.status, 'log_ids', blocks));
  END IF;

  IF NEW.status = 'awaiting_approval' THEN
    SELECT jsonb_build_object('approval_id', approval_id, 'approver_roles', approvers) INTO approval
    FROM camel_approvals WHERE plan_id = NEW.plan_id ORDER BY seq DESC LIMIT 1;
    PERFORM camel_announce(NEW.tenant_id, NEW.user_address, 'approval.requested', run || coalesce(approval, '{}'));
  ELSE
    PERFORM camel_announce(NEW.tenant_id, NEW.user_address, 'run.finished',
      run || jsonb_build_object('status', NEW.status, 'error_code', NEW.error_code));
  END IF;
  RETURN NULL;
END
$$;

-- However a run comes to stop. It fires at the commit, when the run's approval and audit rows have been written too.
CREATE CONSTRAINT TRIGGER camel_run_stopped AFTER UPDATE OF status ON camel_runs INITIALLY DEFERRED FOR EACH ROW
  WHEN (NEW.status NOT IN (OLD.status, 'running') AND NEW.error_code IS DISTINCT FROM 'erased')
  EXECUTE FUNCTION camel_announce_run();
