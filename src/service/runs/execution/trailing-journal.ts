/**
 * A run's journal, whose commits may trail its reads of the service's own database. Such a read changes nothing and reaches
 * nobody, and its result stays in this replica's memory. So it need not wait for its audit row, provided that the row is
 * durable before anything leaves the run. There are three ways out, and each waits for all that was appended before it:
 *
 * - any other call, at the gate's `commit`;
 * - a request to a model, at `catchUp`;
 * - the reply, which is stored with the run's last commit.
 *
 * A crash therefore leaves what one just before those reads would have. A commit that fails ends the lease, and so the run.
 */
import { builtinTools } from "../../../packs/index.ts";
import type { Influences, JournalEntry, JournalSink } from "../../../runs/journal/entries.ts";
import type { Toolbox } from "../../../runs/toolbox.ts";
import { SMALL_BYTES } from "../../sharing/share.ts";
import type { Lease } from "./lease.ts";

const BUILT_IN = new Set(builtinTools);
const LOCAL_READS = new Set(
  builtinTools
    .filter(({ signature: { effect, audience, waits } }) => effect === "read" && audience === "nobody" && !waits)
    .map(({ name }) => name),
);

export class TrailingJournal implements JournalSink {
  readonly #lease: Lease;
  readonly #mayTrail: boolean;
  /** The latest entry is the verdict on a local read. The gate commits straight after it appends a verdict. */
  #isAtLocalRead = false;
  /** A read has gone ahead of its row since `#caughtUp` was asked for. */
  #trails = false;
  #caughtUp: Promise<void> | undefined;

  constructor(lease: Lease, tools: Toolbox) {
    this.#lease = lease;
    // Any other tool would be a fourth way out, since its `resolve` is handed arguments before the gate commits.
    this.#mayTrail = tools.all.every((tool) => BUILT_IN.has(tool) || !tools.isOffered(tool));
  }

  append(entry: JournalEntry, influences?: Influences): void {
    this.#isAtLocalRead = entry.type === "verdict" && LOCAL_READS.has(entry.tool);
    this.#lease.append(entry, influences);
  }

  async commit(): Promise<void> {
    if (!this.#mayTrail || !this.#isAtLocalRead || this.#lease.uncommittedBytes > SMALL_BYTES) {
      return this.#lease.commit();
    }
    this.#trails = true;
    this.#lease.commitSoon();
  }

  commitSoon(): void {
    this.#lease.commitSoon();
  }

  /** Resolves when every read so far is on record. */
  catchUp(): Promise<void> | undefined {
    if (this.#trails) this.#caughtUp = this.#lease.commit();
    this.#trails = false;
    return this.#caughtUp;
  }
}
