-- `variables_referenced` holds the first 100 ids. This counts them all, and the run's trace has the whole set under the
-- row's log_id. It is null in older rows, which list every id.
ALTER TABLE camel_audit_log ADD COLUMN variable_count INTEGER;

-- What each rule said of the call, the notes on a safe one included. It is null in older rows, whose trace has them.
ALTER TABLE camel_audit_log ADD COLUMN findings JSONB;

-- A copy of `content` with an empty body, so that a search need not read the bodies. A short mail has none. The text is
-- cut and not parsed, since PostgreSQL's JSON refuses NUL; a quote inside a JSON string is escaped, so neither mark can
-- occur in one.
CREATE FUNCTION camel_without_body(content text) RETURNS text LANGUAGE sql IMMUTABLE STRICT AS $$
  SELECT left(content, nullif(strpos(content, ',"body":"'), 0) + 8)
    || substr(content, nullif(strpos(content, '","date":"'), 0))
$$;
ALTER TABLE mail ADD COLUMN content_without_body text
  GENERATED ALWAYS AS (CASE WHEN octet_length(content) > 1024 THEN camel_without_body(content) END) STORED;
