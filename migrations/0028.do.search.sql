-- The search index now has stems, names and file names. Only JavaScript can make those, so the mail that is here is
-- marked, which rewrites no row, and src/mail/database/reindex.ts does the rest.
ALTER TABLE mail ADD needs_indexing boolean NOT NULL DEFAULT true;
ALTER TABLE mail ALTER needs_indexing SET DEFAULT false;
CREATE INDEX mail_to_index ON mail (owner) WHERE needs_indexing;

-- The worker finds such mail, and sees nothing of what it says or whose it is.
GRANT SELECT (id, tenant_id, needs_indexing) ON mail TO camel_worker;
CREATE POLICY worker_rls ON mail FOR SELECT TO camel_worker USING (current_user = 'camel_worker' AND needs_indexing);

CREATE INDEX mail_not_archived ON mail (owner, received_at DESC, position) WHERE strpos(state, '"archived":true') = 0;
