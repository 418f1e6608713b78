-- Each mail that is sent asks whether its mailbox has samples. `mail_by_date` could answer that too, by reading the whole
-- mailbox, and while the table is nearly empty the planner finds that as cheap. A function then keeps its plan as the table
-- grows. This is the only index in its collation, so a condition in that collation can use no other.
DROP INDEX mail_samples;
CREATE INDEX mail_samples ON mail (owner COLLATE "POSIX") WHERE sample;

CREATE FUNCTION camel_has_samples(mailbox text) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  RETURN EXISTS (SELECT FROM mail WHERE owner COLLATE "POSIX" = mailbox AND sample);
END
$$;

-- As before, but for that question.
CREATE OR REPLACE FUNCTION camel_enqueue_mail(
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
    CASE WHEN camel_has_samples(mailbox) THEN 'sample' ELSE first_state END)
  RETURNING state INTO outbox_state;
  RETURN outbox_state;
END
$$;
