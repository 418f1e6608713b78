-- A count is answered from these indexes alone, without reading any mail: see src/mail/database/search.ts.
DROP INDEX mail_by_date, mail_unread, mail_not_archived;
CREATE INDEX mail_by_date ON mail (owner, received_at DESC, position) INCLUDE (tenant_id, trashed, own, unread);
CREATE INDEX mail_unread ON mail (owner, received_at DESC, position) INCLUDE (tenant_id, trashed, own) WHERE unread;
CREATE INDEX mail_not_archived ON mail (owner, received_at DESC, position) INCLUDE (tenant_id, trashed, own, unread)
  WHERE strpos(state, '"archived":true') = 0;

-- The mail that runs have written or changed, whose labels a count takes on.
CREATE INDEX mail_touched ON mail (owner) WHERE written IS NOT NULL OR strpos(state, 'Decision":') > 0;

-- Sets a mail's flags and labels. With `old_state` it fails unless the mail still has that, and so undoes the transaction's
-- mark on its run too. With no `new_synced`, the state that the IMAP server last heard of is kept.
CREATE FUNCTION camel_set_mail_state(
  changed uuid, mailbox text, old_state text, new_state text, new_synced text, is_unread boolean, is_trashed boolean, labels text[]
) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  UPDATE mail SET
    state = new_state, synced_state = nullif(coalesce(new_synced, synced_state, state), new_state),
    unread = is_unread, trashed = is_trashed
  WHERE id = changed AND owner IS NOT DISTINCT FROM mailbox AND state = coalesce(old_state, state);
  IF NOT FOUND THEN
    RAISE EXCEPTION 'The mail has changed since it was read.' USING ERRCODE = 'serialization_failure';
  END IF;
  DELETE FROM mail_labels WHERE mail_id = changed AND label <> ALL (labels);
  INSERT INTO mail_labels (mail_id, label, tenant_id, owner)
  SELECT changed, unnest(labels), camel_tenant(), mailbox ON CONFLICT DO NOTHING;
END
$$;
