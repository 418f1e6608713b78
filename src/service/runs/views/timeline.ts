/** Steps through a stored run by replaying its journal. */
import { LRUCache } from "lru-cache";
import type { RunTimeline } from "../../../client/schemas/index.ts";
import { Timeline } from "../../../workbench/timeline/index.ts";
import type { Context } from "../../context.ts";
import type { Owner } from "../../identity/tokens.ts";
import { invalid, Refused, valuesExpired } from "../../refusal.ts";
import { RunShare } from "../../sharing/share.ts";
import { type RunRow, readRun } from "../persistence/records.ts";
import { readStoredBytes } from "../persistence/room.ts";
import { recordedRun } from "./recordings.ts";

const SNAPSHOTS_KEPT = 2000;
const CACHED_BYTES = 256 * 2 ** 20;
const LONGEST_REPLAY_SECONDS = 20;

export class Timelines {
  readonly #context: Context;
  /** A slider asks for many steps of one run. These hold values in the clear, so they go soon after their last use. */
  readonly #recent = new LRUCache<string, Timeline>({
    max: 4,
    maxSize: CACHED_BYTES,
    ttl: 120_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(context: Context) {
    this.#context = context;
  }

  /** The owner and the expiry are checked each time, whatever is cached. */
  async show({ tenantId, address }: Owner, planId: string, step?: number): Promise<RunTimeline> {
    const { storage, active, config, scheduler } = this.#context;
    const row = await readRun(storage.tenant(tenantId), planId, address);
    if (row.request === null) throw valuesExpired();
    if (row.status === "running") throw new Refused(409, "still-running", "A run can be replayed once it has stopped.");

    // A replay costs what a run does, so it takes a run's place.
    const release = active.reserve(tenantId, config.tenant(tenantId).budgets.concurrentRuns);
    const signal = AbortSignal.timeout(LONGEST_REPLAY_SECONDS * 1000);
    const share = new RunShare(scheduler, tenantId);
    try {
      const timeline = await this.#timelineOf(tenantId, row, signal, share);
      const last = timeline.length - 1;
      if (step !== undefined && step > last) throw invalid("step", `must be at most ${last}`);
      return { ...timeline.summary(), step: await timeline.at(step ?? last, signal, share) };
    } catch (error) {
      if (!signal.aborted) throw error;
      const message = `The replay took over ${LONGEST_REPLAY_SECONDS} seconds. Export the journal, and use camel debug.`;
      throw new Refused(422, "replay-too-long", message);
    } finally {
      share.end();
      release();
    }
  }

  async #timelineOf(tenantId: string, row: RunRow, signal: AbortSignal, share: RunShare): Promise<Timeline> {
    const bytes = await readStoredBytes(this.#context.storage.tenant(tenantId), row.plan_id);
    // A run that goes on after an approval has a longer journal.
    const key = `${tenantId} ${row.plan_id} ${row.status} ${bytes}`;
    const known = this.#recent.get(key);
    if (known) return known;
    const journal = await share.fetch(bytes, () => recordedRun(this.#context, tenantId, row));
    if (!journal) throw valuesExpired();
    const timeline = await Timeline.of(journal, { window: SNAPSHOTS_KEPT, signal, share });
    this.#recent.set(key, timeline, { size: Math.ceil(share.heldBytes) + 1 });
    return timeline;
  }
}
