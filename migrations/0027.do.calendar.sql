-- The labels of what runs wrote to a user's calendar. The events themselves are on the user's CalDAV server.
CREATE TABLE calendar_writes (
  tenant_id UUID NOT NULL,
  owner TEXT NOT NULL,
  position BIGINT GENERATED ALWAYS AS IDENTITY,
  event_id TEXT NOT NULL,
  -- The times that the write filled or freed, in milliseconds since 1970.
  since BIGINT NOT NULL,
  before BIGINT NOT NULL,
  -- JSON, with labels and a digest, and none of the event's text.
  write TEXT NOT NULL,
  PRIMARY KEY (owner, position)
);
CALL camel_isolate('calendar_writes');
GRANT SELECT, INSERT, DELETE ON calendar_writes TO cyberos_app;
