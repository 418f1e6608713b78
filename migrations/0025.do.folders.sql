-- In Trash or Spam, or deleted on the server. The row stays, since the mail may come back and its labels must.
ALTER TABLE mail ADD trashed boolean NOT NULL DEFAULT false;

-- So that a folder which the server no longer lists can be found. Older rows get these when they are next listed.
ALTER TABLE imap_folders
  ADD owner text COLLATE "C",
  ADD account uuid,                     -- covers the tenant, the owner, the login and the host
  ADD path text;
CREATE INDEX imap_folders_by_owner ON imap_folders (owner);

-- What a message is recognised by in another folder, without its body: see src/mail/imap/identity.ts.
CREATE TABLE imap_identities (
  tenant_id uuid NOT NULL,
  identity uuid NOT NULL,
  mail_id uuid NOT NULL,
  PRIMARY KEY (identity, mail_id)
);
CREATE INDEX imap_identities_by_mail ON imap_identities (mail_id);

-- Messages that have left a folder, until it is known whether they were moved or deleted.
CREATE TABLE imap_departures (
  tenant_id uuid NOT NULL,
  account uuid NOT NULL,
  mail_id uuid NOT NULL,
  flags text[] NOT NULL,
  noted_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX imap_departures_by_account ON imap_departures (account);
CREATE INDEX imap_departures_by_mail ON imap_departures (mail_id);

CALL camel_isolate('imap_identities');
CALL camel_isolate('imap_departures');
GRANT SELECT, INSERT, UPDATE, DELETE ON imap_identities, imap_departures TO cyberos_app;
