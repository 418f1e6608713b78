-- PostgreSQL reads a table's checks from their stored text at every statement that writes to it, and a list of constants
-- takes longer to read than the row does to write. A function is compiled once. The rows that are there met the same checks.
CREATE FUNCTION camel_is_run_state(status text, stop_as text) RETURNS boolean LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  RETURN status IN ('running', 'awaiting_approval', 'completed', 'blocked', 'denied', 'cancelled', 'failed', 'rejected')
    AND (stop_as IS NULL OR stop_as IN ('cancelled', 'denied'));
END
$$;
ALTER TABLE camel_runs
  DROP CONSTRAINT camel_runs_status_check,
  DROP CONSTRAINT camel_runs_stop_as_check,
  ADD CONSTRAINT camel_runs_state_check CHECK (camel_is_run_state(status, stop_as)) NOT VALID;

CREATE FUNCTION camel_is_event_kind(kind text) RETURNS boolean LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  RETURN kind IN (
    'email.camel_plan_built', 'email.camel_quarantined_extracted', 'email.camel_executed',
    'email.camel_blocked', 'email.camel_failed', 'email.camel_trust_list_changed', 'email.camel_user_erased',
    'email.camel_approval_decided', 'email.camel_account_connected', 'email.camel_account_disconnected'
  );
END
$$;
ALTER TABLE camel_audit_events
  DROP CONSTRAINT camel_audit_events_kind_check,
  ADD CONSTRAINT camel_audit_events_kind_check CHECK (camel_is_event_kind(kind)) NOT VALID;

-- As before. In plain SQL its text was parsed again for every insert into `mail`.
CREATE OR REPLACE FUNCTION camel_without_body(content text) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  RETURN left(content, nullif(strpos(content, ',"body":"'), 0) + 8) || substr(content, nullif(strpos(content, '","date":"'), 0));
END
$$;

-- Gives a new run its row, as `camel_insert_run` does, together with what most runs would ask for next: the mail that the
-- request names, whose `content` is null if it is long, and the user's aliases and signature. With no such mail, it
-- inserts nothing and gives no row.
CREATE FUNCTION camel_start_run(
  run uuid, address text, session uuid, trace text, token uuid, lease_seconds float8, key text, sealed_request bytea,
  most_runs float8, mailbox text, mail_id uuid, longest_mail integer
) RETURNS TABLE (
  inserted boolean, id uuid, thread_id uuid, own boolean, authenticated boolean, state text, written text, content text,
  aliases text[], signature text
) LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  IF mail_id IS NOT NULL THEN
    SELECT mail.id, mail.thread_id, mail.own, mail.authenticated, mail.state, mail.written,
      CASE WHEN octet_length(mail.content) <= longest_mail THEN mail.content END
    INTO id, thread_id, own, authenticated, state, written, content
    FROM mail WHERE mail.id = mail_id AND owner IS NOT DISTINCT FROM mailbox;
    IF NOT FOUND THEN
      RETURN;
    END IF;
  END IF;
  SELECT sender.aliases, sender.signature INTO aliases, signature FROM mail_senders sender WHERE owner = mailbox COLLATE "C";
  inserted := camel_insert_run(run, address, session, trace, token, lease_seconds, key, sealed_request, most_runs);
  RETURN NEXT;
END
$$;

-- Asked in the statement that puts a mail in the outbox, so that only a user who has an account pays for reading it.
CREATE FUNCTION camel_has_mail_account(owner text) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  RETURN EXISTS (SELECT FROM accounts WHERE mailbox = owner AND name = 'mail');
END
$$;
