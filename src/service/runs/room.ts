/**
 * A stored run can be hundreds of megabytes, and its tenant can ask for it many times at once. So a request first asks
 * the database how much it is about to read, and waits for that much of its tenant's memory, as a run would.
 */
import type { Page } from "../../client/schemas/index.ts";
import type { Context } from "../context.ts";
import { type Conditions, type Listing, type PageRequest, readPage } from "../paging.ts";
import { RunShare } from "../sharing/share.ts";
import { storedBytes } from "./records.ts";

/** A page ends with the row that takes it past this, whatever its `limit`. */
const PAGE_BYTES = 16 * 2 ** 20;

type Work<T> = (share: RunShare) => Promise<T>;

async function withRoom<T>({ scheduler }: Context, tenantId: string, bytes: number, work: Work<T>): Promise<T> {
  const share = new RunShare(scheduler, tenantId);
  try {
    await share.makeRoomFor(bytes);
    return await work(share);
  } finally {
    share.end();
  }
}

/** Does `work` once there is room for the run's journal and reply. Whose run it is, is for the caller to check. */
export async function withRoomForRun<T>(context: Context, tenantId: string, planId: string, work: Work<T>): Promise<T> {
  const [run] = await context.storage
    .tenant(tenantId)
    .query<{ bytes: number }>(`SELECT ${storedBytes("run")} AS bytes FROM camel_runs run WHERE plan_id = $1`, [planId]);
  return withRoom(context, tenantId, run?.bytes ?? 0, work);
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
