-- See src/mail/database/drafts.ts.
ALTER TABLE drafts
  ADD COLUMN arguments text,                        -- JSON
  ADD COLUMN revises uuid,                          -- the id of the draft's first row
  ADD COLUMN removed boolean NOT NULL DEFAULT false,
  ADD COLUMN server_copy text,                      -- the UIDVALIDITY and UID that it was uploaded under
  ADD COLUMN successor uuid;                        -- the row or the sent mail that took its place
DROP INDEX drafts_to_upload;
CREATE INDEX drafts_to_sync ON drafts (owner) WHERE uploaded = removed;

-- See src/mail/database/senders.ts.
CREATE TABLE mail_senders (
  owner text COLLATE "C" PRIMARY KEY,
  tenant_id uuid NOT NULL,
  aliases text[],
  signature text,
  used text[] NOT NULL DEFAULT '{}'                 -- the aliases that runs have written from
);
CALL camel_isolate('mail_senders');
GRANT SELECT, INSERT, UPDATE, DELETE ON mail_senders TO cyberos_app;

-- Texts are now compared without their quote marks and zero-width spaces. These keys are made again when they are next needed.
ALTER TABLE outbox NO FORCE ROW LEVEL SECURITY;
ALTER TABLE drafts NO FORCE ROW LEVEL SECURITY;
UPDATE outbox SET text_key = NULL WHERE message ~ '[>\u200b]';
UPDATE drafts SET likeness = NULL WHERE message ~ '[>\u200b]';
ALTER TABLE outbox FORCE ROW LEVEL SECURITY;
ALTER TABLE drafts FORCE ROW LEVEL SECURITY;
