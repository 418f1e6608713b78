ALTER TABLE camel_runs
  -- The step of the last write whose verdict is committed, and that of the last one that this database has made. The
  -- second is set in the write's own transaction, so comparing the two tells the fate of a write that has no result.
  -- An older replica sets neither.
  ADD COLUMN write_allowed INTEGER,
  ADD COLUMN write_committed INTEGER,
  -- The size of the journal once it is unpacked, which says beforehand how much memory reading the run will take.
  ADD COLUMN journal_bytes BIGINT NOT NULL DEFAULT 0,
  -- The run is doing nothing, so if its replica dies now, that is not counted against it.
  ADD COLUMN blameless BOOLEAN NOT NULL DEFAULT false;

-- Opens a transaction that writes on a run's behalf. The row lock keeps a takeover waiting until it has ended.
CREATE FUNCTION camel_begin_write(run uuid, token uuid, step integer) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  UPDATE camel_runs SET write_committed = step WHERE plan_id = run AND lease_token = token;
  IF NOT FOUND THEN
    RAISE EXCEPTION 'Another replica has taken over this run.';
  END IF;
END
$$;

-- Counts the tenant's runs that are running or queued, or only those that a replica holds. Whoever counts next waits
-- until this transaction ends, so two replicas cannot both take the last place.
CREATE FUNCTION camel_count_runs(only_held boolean) RETURNS bigint LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended('runs of ' || camel_tenant(), 0));
  RETURN (
    SELECT count(*) FROM camel_runs
    WHERE status = 'running' AND (NOT only_held OR lease_token IS NOT NULL AND lease_until > now())
  );
END
$$;

-- The rest are the statements that every run makes. Planning them takes longer than running them, and a function keeps
-- its plans even behind a connection pooler, which a prepared statement does not. A plan that is kept must use an index
-- however small its table was at the time, hence `enable_seqscan`.

-- Gives a new run its row, if the tenant has a place and the idempotency key is free.
CREATE FUNCTION camel_insert_run(
  run uuid, address text, session uuid, trace text, token uuid, lease_seconds float8, key text, sealed_request bytea,
  most_runs float8
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF camel_count_runs(only_held => false) >= most_runs THEN
    RETURN false;
  END IF;
  INSERT INTO camel_runs
    (plan_id, tenant_id, user_address, session_id, trace_id, lease_token, lease_until, idempotency_key, request)
  VALUES (run, camel_tenant(), address, session, trace, token, now() + make_interval(secs => lease_seconds), key, sealed_request)
  ON CONFLICT DO NOTHING;
  RETURN FOUND;
END
$$;

-- Writes a run's journal, variables and status, and renews its lease or gives it up. It writes nothing, and
-- gives no row, if the token is no longer the run's: that is the fence.
CREATE FUNCTION camel_commit(
  run_id uuid, token uuid, lease_seconds float8, new_status text, new_error_code text, new_reply bytea, write_step integer,
  new_entries bytea, new_steps json, new_variables json, approval uuid, question bytea, unpacked_bytes bigint
) RETURNS TABLE (stop text) LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  run record;
BEGIN
  UPDATE camel_runs SET
    lease_until = now() + make_interval(secs => lease_seconds),
    lease_token = CASE WHEN new_status IS NULL THEN lease_token END,
    status = coalesce(new_status, status),
    -- The time in the queue counts from the run's last progress.
    queued_since = CASE
      WHEN new_status = 'running' THEN coalesce(CASE WHEN new_entries IS NULL THEN queued_since END, now())
      WHEN new_status IS NULL AND new_entries IS NULL THEN queued_since END,
    error_code = new_error_code,
    reply = coalesce(new_reply, reply),
    first_reply = CASE WHEN idempotency_key IS NOT NULL THEN coalesce(first_reply, new_reply) END,
    write_allowed = coalesce(write_step, write_allowed),
    journal_bytes = journal_bytes + unpacked_bytes
  WHERE plan_id = run_id AND lease_token = token
  RETURNING tenant_id, session_id, trace_id, user_address, stop_as INTO run;
  IF NOT FOUND THEN
    RETURN;
  END IF;

  IF new_entries IS NOT NULL THEN
    INSERT INTO camel_journal (tenant_id, plan_id, entries, steps) VALUES (run.tenant_id, run_id, new_entries, new_steps);
  END IF;
  IF new_variables IS NOT NULL THEN
    INSERT INTO camel_variables (var_id, tenant_id, user_address, session_id, trace_id, source_email_id, variable)
    SELECT var_id, run.tenant_id, run.user_address, run.session_id, run.trace_id, source_email_id, decode(variable, 'base64')
    FROM json_to_recordset(new_variables) AS listed (var_id uuid, source_email_id uuid, variable text);
  END IF;
  IF approval IS NOT NULL THEN
    INSERT INTO camel_approvals (approval_id, tenant_id, plan_id, user_address, calls)
    VALUES (approval, run.tenant_id, run_id, run.user_address, question);
  END IF;
  stop := run.stop_as;
  RETURN NEXT;
END
$$;

-- Puts a mail in the mailbox and the outbox, unless its id is there already, and gives its state in the outbox.
CREATE FUNCTION camel_enqueue_mail(
  new_id uuid, mailbox text, replies_to uuid, forwards uuid, sent_at timestamptz, new_message_id text, thread_key uuid,
  mail_state text, labels text, new_content text, new_terms text, new_unindexed text, new_message text, first_state text
) RETURNS text LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  parent record;
  outbox_state text;
BEGIN
  SELECT state INTO outbox_state FROM outbox WHERE id = new_id;
  IF FOUND THEN
    RETURN outbox_state;
  END IF;
  SELECT thread_id, lineage INTO parent FROM mail WHERE id = replies_to AND owner IS NOT DISTINCT FROM mailbox;
  INSERT INTO mail (id, tenant_id, owner, received_at, thread_id, own, authenticated, unread,
                    attachments_of, message_id, lineage, state, written, content)
  VALUES (new_id, camel_tenant(), mailbox, sent_at, coalesce(parent.thread_id, new_id), true, true, false,
    (SELECT coalesce(attachments_of, id) FROM mail WHERE id = forwards AND owner IS NOT DISTINCT FROM mailbox),
    new_message_id, concat_ws(' ', parent.lineage, new_message_id), mail_state, labels, new_content);
  INSERT INTO mail_threads VALUES (thread_key, camel_tenant(), coalesce(parent.thread_id, new_id));
  INSERT INTO mail_terms VALUES (new_id, camel_tenant(), string_to_array(new_terms, ' '), new_unindexed);
  INSERT INTO outbox (id, tenant_id, owner, message, state)
  VALUES (new_id, camel_tenant(), mailbox, new_message,
    CASE WHEN EXISTS (SELECT FROM mail WHERE owner = mailbox AND sample) THEN 'sample' ELSE first_state END)
  RETURNING state INTO outbox_state;
  RETURN outbox_state;
END
$$;
