/** Puts rows in the audit log as the superuser, with the index entries that the service would write for their `terms`. */
export const insertingAuditRows = (columns: string, select: string) => `
  WITH written AS (INSERT INTO camel_audit_log (${columns}) ${select} RETURNING tenant_id, terms, created_at, seq, outcome, log_id)
  INSERT INTO camel_audit_terms SELECT tenant_id, unnest(terms), created_at, seq, outcome, log_id FROM written`;
