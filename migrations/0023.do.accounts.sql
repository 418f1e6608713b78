-- What a user has connected under a name, such as `mail`. Connecting again makes a new row, with a new id.
CREATE TABLE accounts (
  account_id UUID PRIMARY KEY,
  tenant_id UUID NOT NULL,
  user_address TEXT NOT NULL,
  -- The user as the mail tables name them, in `owner`.
  mailbox TEXT NOT NULL,
  name TEXT NOT NULL,
  provider TEXT NOT NULL,
  connected_at TIMESTAMPTZ NOT NULL DEFAULT now(),
  -- The password or the tokens, encrypted. NULL once the provider has stopped accepting them.
  secret BYTEA,
  key_id TEXT GENERATED ALWAYS AS (encode(substring(secret FOR 8), 'hex')) STORED,
  refreshing_until TIMESTAMPTZ,
  -- The replica that syncs it. With none, `held_until` is when it is next due.
  holder UUID,
  held_until TIMESTAMPTZ NOT NULL DEFAULT now(),
  -- Counts the writes to the mailbox, so that its holder knows when to write back.
  changes BIGINT NOT NULL DEFAULT 0,
  synced_at TIMESTAMPTZ,
  problem TEXT,
  failures INTEGER NOT NULL DEFAULT 0,
  UNIQUE (mailbox, name)
);
CALL camel_isolate('accounts');
GRANT SELECT, INSERT, UPDATE, DELETE ON accounts TO cyberos_app;
CREATE POLICY worker_rls ON accounts TO camel_worker USING (current_user = 'camel_worker');
GRANT SELECT (account_id, tenant_id, name, key_id, holder, held_until, changes), UPDATE (holder, held_until) ON accounts
  TO camel_worker;

-- A mail is retried through its own user's account.
GRANT SELECT (owner) ON outbox TO camel_worker;

-- Once it has been tried through that account, it never leaves by the shared one.
ALTER TABLE outbox ADD needs_account boolean NOT NULL DEFAULT false;

-- The rows that are there met a narrower check, so the table need not be read again.
ALTER TABLE camel_audit_events
  DROP CONSTRAINT camel_audit_events_kind_check,
  ADD CONSTRAINT camel_audit_events_kind_check CHECK (kind IN (
    'email.camel_plan_built', 'email.camel_quarantined_extracted', 'email.camel_executed',
    'email.camel_blocked', 'email.camel_failed', 'email.camel_trust_list_changed', 'email.camel_user_erased',
    'email.camel_approval_decided', 'email.camel_account_connected', 'email.camel_account_disconnected'
  )) NOT VALID;

-- A mail that has left, at whichever attempt, has a copy to be put in the Sent folder.
CREATE FUNCTION camel_wake_sync() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE accounts SET changes = changes + 1 WHERE mailbox = NEW.owner AND name = 'mail';
  RETURN NULL;
END
$$;
CREATE TRIGGER camel_mail_left AFTER UPDATE OF state ON outbox FOR EACH ROW
  WHEN (OLD.state = 'sending' AND NEW.state IN ('sent', 'partly_sent'))
  EXECUTE FUNCTION camel_wake_sync();

-- The OAuth authorization that a user has begun and not yet finished. Beginning another replaces it.
CREATE TABLE account_authorizations (
  tenant_id UUID NOT NULL,
  user_address TEXT NOT NULL,
  state TEXT NOT NULL,
  -- The provider and the PKCE verifier, encrypted.
  secret BYTEA NOT NULL,
  expires_at TIMESTAMPTZ NOT NULL,
  PRIMARY KEY (tenant_id, user_address)
);
CALL camel_isolate('account_authorizations');
GRANT SELECT, INSERT, UPDATE, DELETE ON account_authorizations TO cyberos_app;

-- Begins each transaction of a sync. The lock makes disconnecting, and erasing the user, wait for its end.
CREATE FUNCTION camel_hold_account(account uuid, replica uuid) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM accounts WHERE account_id = account AND holder = replica FOR KEY SHARE;
  IF NOT FOUND THEN
    RAISE EXCEPTION 'This replica no longer holds the account.';
  END IF;
END
$$;
