/**
 * A stored run can be hundreds of megabytes, and its tenant can ask for it many times at once. So a request first asks
 * the database how much it is about to read, and waits for that much of its tenant's memory, as a run would.
 */
import type { Page } from "../../../client/schemas/index.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Context } from "../../context.ts";
import { type Conditions, type Listing, type PageRequest, readPage } from "../../paging.ts";
import { RunShare } from "../../sharing/share.ts";
import { storedBytes } from "./records.ts";

/** A page ends with the row that takes it past this, whatever its `limit`. */
const PAGE_BYTES = 16 * 2 ** 20;

export async function withRoom<T>(
  { scheduler }: Context,
  tenantId: string,
  bytes: number,
  read: () => Promise<T>,
): Promise<T> {
  const share = new RunShare(scheduler, tenantId);
  return share.fetch(bytes, read).finally(() => share.end());
}

export async function readStoredBytes(sql: Sql, planId: string): Promise<number> {
  const size = `SELECT ${storedBytes("run")} AS bytes FROM camel_runs run WHERE plan_id = $1`;
  const [run] = await sql.query<{ bytes: number }>(size, [planId]);
  return run?.bytes ?? 0;
}

/** Reads once there is room for the run's journal and reply. Whose run it is, is for the caller to check. */
export async function withRoomForRun<T>(
  context: Context,
  tenantId: string,
  planId: string,
  read: () => Promise<T>,
): Promise<T> {
  return withRoom(context, tenantId, await readStoredBytes(context.storage.tenant(tenantId), planId), read);
}

/** A listing whose rows may be large. `bytes` is SQL for the size of the row `listed`. */
export interface SizedListing<Row> extends Listing<Row> {
  readonly bytes: string;
}

/** As `readPage`, but once there is room, and with each row converted while that is held. */
export async function readPageWithRoom<Row, Item>(
  context: Context,
  tenantId: string,
  listing: SizedListing<Row>,
  conditions: Conditions,
  request: PageRequest,
  convert: (row: Row) => Item,
): Promise<Page<Item>> {
  const sql = context.storage.tenant(tenantId);
  const columns = `${listing.id}, ${listing.bytes} AS bytes`;
  const sizes = await readPage<Row & { bytes: number }>(sql, { ...listing, columns }, conditions, request);
  const ids: string[] = [];
  let bytes = 0;
  for (const row of sizes.items) {
    if (bytes > PAGE_BYTES) break;
    ids.push(String(row[listing.id]));
    bytes += row.bytes;
  }
  const next_cursor = ids.length < sizes.items.length ? (ids.at(-1) as string) : sizes.next_cursor;
  const chosen = { ...listing, where: `${listing.id} = ANY ('{${ids}}')` };
  return withRoom(context, tenantId, bytes, async () => {
    const { items } = await readPage(sql, chosen, {}, { limit: ids.length });
    return { items: items.map(convert), next_cursor };
  });
}
