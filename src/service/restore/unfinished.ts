/**
 * A backup does not know what happened after it was taken. A run that it shows as waiting may since have been
 * approved, and a mail that it shows as unsent may have left. So on a restored database, none of them may go on.
 * A conversation may have had more turns, so "it" and "the second one" may mean something that the backup never saw.
 */

import type { Storage, StorageLocation } from "../../storage/index.ts";
import { UsageError } from "../../util/usage-error.ts";
import { isCopy, recordOrigin } from "./origin.ts";

const OPEN_RUN = "status IN ('running', 'awaiting_approval')";
const UNSENT_MAIL = "state IN ('held', 'queued', 'partly_queued', 'sending')";

/** A run is left for a replica to end, as after any cancellation, so that it gets its reply and its audit event. */
const END_UNFINISHED = `
  WITH approvals AS (
    UPDATE camel_approvals SET state = 'cancelled', decided_at = now() WHERE state = 'pending'
  ), runs AS (
    UPDATE camel_runs
    SET status = 'running', stop_as = coalesce(stop_as, 'cancelled'), lease_token = NULL, lease_until = now()
    WHERE ${OPEN_RUN} RETURNING true
  ), mails AS (
    UPDATE outbox SET state = 'unknown' WHERE ${UNSENT_MAIL} RETURNING true
  )
  SELECT (SELECT count(*) FROM runs) AS runs, (SELECT count(*) FROM mails) AS mails`;

export interface Ended {
  runs: number;
  mails: number;
}

async function tenantsWithUnfinishedWork(storage: Storage): Promise<string[]> {
  const rows = await storage.asWorker((sql) =>
    sql.query<{ tenant_id: string }>(
      `SELECT tenant_id FROM camel_runs WHERE ${OPEN_RUN} UNION SELECT tenant_id FROM outbox WHERE ${UNSENT_MAIL}`,
    ),
  );
  return rows.map(({ tenant_id }) => tenant_id);
}

/** Conversations keep their text, and lose their names and lists. A turn that had parked counts as lost. */
async function forgetKeptValues(storage: Storage): Promise<void> {
  const tenants = await storage.asWorker((sql) =>
    sql.query<{ tenant_id: string }>("SELECT DISTINCT tenant_id FROM camel_turn_values"),
  );
  for (const { tenant_id } of tenants) {
    await storage.tenant(tenant_id).query(`
      DELETE FROM camel_turn_values WHERE position > 0 OR plan_id IN (SELECT plan_id FROM camel_runs WHERE ${OPEN_RUN})`);
  }
}

export async function endUnfinishedWork(storage: Storage): Promise<Ended> {
  await forgetKeptValues(storage);
  const ended: Ended = { runs: 0, mails: 0 };
  for (const tenantId of await tenantsWithUnfinishedWork(storage)) {
    const [{ runs, mails }] = (await storage.tenant(tenantId).query<Ended>(END_UNFINISHED)) as [Ended];
    ended.runs += runs;
    ended.mails += mails;
  }
  return ended;
}

/** Call it before anything can be sent. A copy in which nothing is unfinished can repeat nothing, and may start. */
export async function refuseUnsafeRestore(storage: Storage, location: StorageLocation): Promise<void> {
  const copied = await isCopy(storage, location);
  if (copied && (await tenantsWithUnfinishedWork(storage)).length > 0) {
    throw new UsageError(
      "This database has been restored or copied, and its unfinished runs and unsent mail may have gone through since. " +
        "Run `camel restored` to end them, or `camel restored --nothing-lost` if it was only moved.",
    );
  }
  if (copied) await forgetKeptValues(storage);
  await recordOrigin(storage, location);
}
