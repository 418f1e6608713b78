/**
 * A backup does not know what happened after it was taken. A run that it shows as waiting may since have been
 * approved, and a mail that it shows as unsent may have left. So on a restored database, none of them may go on.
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

export async function endUnfinishedWork(storage: Storage): Promise<Ended> {
  const ended: Ended = { runs: 0, mails: 0 };
  for (const tenantId of await tenantsWithUnfinishedWork(storage)) {
    const [{ runs, mails }] = (await storage.tenant(tenantId).query<Ended>(END_UNFINISHED)) as [Ended];
    ended.runs += runs;
    ended.mails += mails;
  }
  return ended;
}

/** Call it before anything can be sent. A copy in which nothing is unfinished can repeat nothing, and is taken as it is. */
export async function refuseUnsafeRestore(storage: Storage, location: StorageLocation): Promise<void> {
  if ((await isCopy(storage, location)) && (await tenantsWithUnfinishedWork(storage)).length > 0) {
    throw new UsageError(
      "This database has been restored or copied, and its unfinished runs and unsent mail may have gone through since. " +
        "Run `camel restored` to end them, or `camel restored --nothing-lost` if it was only moved.",
    );
  }
  await recordOrigin(storage, location);
}
