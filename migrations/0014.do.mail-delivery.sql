-- The outbox tries each recipient again by itself. The waits between attempts start afresh when one makes progress.
ALTER TABLE outbox
  DROP CONSTRAINT outbox_state_check,
  ADD CONSTRAINT outbox_state_check CHECK (
    state IN ('sample', 'held', 'queued', 'partly_queued', 'sending', 'sent', 'partly_sent', 'refused', 'unknown')
  ),
  ADD attempts_before_progress int NOT NULL DEFAULT 0;
DROP INDEX outbox_due;
CREATE INDEX outbox_due ON outbox (due_at) WHERE state IN ('queued', 'partly_queued', 'sending');

-- A sync asks for every message that imap_messages lacks, so none can be left behind a highest UID.
ALTER TABLE imap_folders
  DROP last_uid,
  ADD unstorable bigint[] NOT NULL DEFAULT '{}';  -- the UIDs of what is too large, or no mail

-- What a copy of a written mail is known by: see src/mail/copies/likeness.ts. They are filled in when first needed.
ALTER TABLE outbox ADD text_key text COLLATE "C", ADD heading_key text COLLATE "C";
CREATE INDEX outbox_by_text ON outbox (text_key) WHERE text_key IS NOT NULL;
CREATE INDEX outbox_by_heading ON outbox (heading_key) WHERE heading_key IS NOT NULL;
CREATE INDEX outbox_without_keys ON outbox (owner) WHERE text_key IS NULL;
ALTER TABLE drafts ADD likeness text;             -- JSON
CREATE INDEX drafts_by_owner ON drafts (owner);

-- A copy of a written mail may already be stored as a mail of its own, with no labels. It gets those of the mail or
-- draft whose subject and body it has. The JSON is compared as text, because PostgreSQL cannot decode all of it.
ALTER TABLE mail NO FORCE ROW LEVEL SECURITY;
ALTER TABLE drafts NO FORCE ROW LEVEL SECURITY;
ALTER TABLE imap_messages NO FORCE ROW LEVEL SECURITY;

CREATE FUNCTION camel_text_key(fields text) RETURNS text LANGUAGE sql IMMUTABLE
  RETURN md5(regexp_replace(split_part(split_part(fields, ',"subject":"', 2), '","date":"', 1), '\\[nrt]| ', '', 'g'));

UPDATE mail AS copy SET written = original.written
FROM (
  SELECT owner, camel_text_key(content) AS key, written FROM mail WHERE written IS NOT NULL
  UNION ALL SELECT owner, camel_text_key(message), written FROM drafts WHERE uploaded
) AS original
WHERE copy.written IS NULL AND copy.owner = original.owner AND camel_text_key(copy.content) = original.key
  AND (copy.own OR starts_with(copy.content, '{"from":"' || substr(copy.owner, 38) || '"'));

DROP FUNCTION camel_text_key;

-- Only its message shows that a mail is an edited copy, or failed DMARC, so the next sync reads the user's own again.
DELETE FROM imap_messages USING mail WHERE mail_id = mail.id AND mail.own AND mail.written IS NULL;

ALTER TABLE imap_messages FORCE ROW LEVEL SECURITY;
ALTER TABLE mail FORCE ROW LEVEL SECURITY;
ALTER TABLE drafts FORCE ROW LEVEL SECURITY;
