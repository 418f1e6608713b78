/** Takes a run that no replica holds: one that was queued, waiting, approved, cancelled or left by a dead replica. */
import { randomUUID } from "node:crypto";
import type { Sql } from "../../../storage/index.ts";
import type { Context } from "../../context.ts";
import type { RunJob } from "../../jobs/queue.ts";
import { TAKEOVERS_BEFORE_PROBATION } from "../../sharing/probation.ts";
import {
  type ClaimedRow,
  type HeldRun,
  idsOf,
  requestOf,
  type StoredRequest,
  SUMMARY_COLUMNS,
  storedBytes,
} from "../persistence/records.ts";

/** The run waits, and mail has come that it has not looked at. */
export const HAS_NEW_MAIL = `(
  waits_until IS NOT NULL AND arrivals_seen < (SELECT arrivals FROM mail_arrivals WHERE mailbox = waits_on_mailbox))`;

// A run that is only to be ended takes no place.
const CLAIM = `
  WITH free AS (
    SELECT lease_token IS NOT NULL AS orphaned, takeovers + (lease_token IS NOT NULL AND NOT blameless)::int AS blamed
    FROM camel_runs
    WHERE plan_id = $1 AND status = 'running'
      AND (lease_until <= now() OR (lease_token IS NULL AND stop_as IS NOT NULL) OR ${HAS_NEW_MAIL})
      AND (stop_as IS NOT NULL OR camel_count_runs(only_held => true) < $4::float8)
    FOR UPDATE
  )
  UPDATE camel_runs SET
    lease_token = $2, lease_until = now() + make_interval(secs => $3), waits_until = NULL,
    takeovers = blamed, blameless = blamed >= ${TAKEOVERS_BEFORE_PROBATION}
  FROM free WHERE plan_id = $1
  RETURNING orphaned, blameless AS on_probation, write_allowed, write_committed, ${SUMMARY_COLUMNS},
    ${storedBytes("camel_runs")} AS stored_bytes`;

/**
 * Takes the lease of a running run that nobody holds, if its tenant has a place for it. From here on, an earlier
 * holder's writes fail.
 */
export async function claimRun(context: Context, sql: Sql, { tenantId, planId }: RunJob): Promise<HeldRun | undefined> {
  const token = randomUUID();
  const { concurrentRuns } = context.config.tenant(tenantId).budgets;
  const parameters = [planId, token, context.settings.CAMEL_LEASE_SECONDS, concurrentRuns];
  const [row] = await sql.query<ClaimedRow & { orphaned: boolean }>(CLAIM, parameters);
  if (!row) return undefined;
  if (row.orphaned) context.metrics.takeovers.inc();
  const { request } = requestOf(context.keyring.vault(tenantId), row) as StoredRequest;
  return { ids: idsOf(row), owner: { tenantId, address: row.user_address }, token, request, row };
}
