import type { EventKind } from "../../../client/schemas/index.ts";
import type { Influences, JournalEntry, JournalSink } from "../../../runs/journal/entries.ts";
import { type AuditedRun, readAuthor } from "../../audit/senders.ts";
import type { Context } from "../../context.ts";
import { Probation } from "../../sharing/probation.ts";
import { COPIES_IN_TRANSIT, RunShare, SMALL_BYTES, sizeOf } from "../../sharing/share.ts";
import { type Batch, BatchBuilder, emptyBatch } from "../persistence/batch.ts";
import { commitBatch, type Ending } from "../persistence/commit.ts";
import { type HeldRun, readJournal, type StopAs } from "../persistence/records.ts";
import { type OpenWrite, openWriteAfter, openWriteIn } from "./open-write.ts";

/** So often, at least, a waiting run shows its progress and hears of a cancellation on another replica. */
const LONGEST_BEAT_MS = 2000;
const SOON_MS = 10;

class LeaseLostError extends Error {
  override readonly name = "LeaseLostError";
}

/**
 * This replica's hold on one run, and the run's way into the database. Commits go one at a time, and each renews the
 * hold. After a failure nothing more is written, because nobody knows what did commit: the hold lapses, and whoever
 * takes the run over goes on from what the database has.
 */
export class Lease implements JournalSink {
  /** The journal as it was when this replica took the run. */
  past: readonly JournalEntry[] = [];
  /** The whole journal, committed or not. */
  entries: JournalEntry[] = [];
  /** How many calls have had their result on this replica. */
  results = 0;
  openWrite: OpenWrite | undefined;
  readonly share: RunShare;
  stopAs: StopAs | undefined;
  readonly #context: Context;
  readonly #run: HeldRun;
  readonly #abort = new AbortController();
  readonly #beatMs: number;
  readonly #heartbeat: NodeJS.Timeout;
  #batch: BatchBuilder;
  #soon: NodeJS.Timeout | undefined;
  #onFailure: ((error: Error) => void) | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #failure: Error | undefined;
  #confirmedAt = performance.now();

  constructor(context: Context, run: HeldRun) {
    this.#context = context;
    this.#run = run;
    this.share = new RunShare(context.scheduler, run.owner.tenantId);
    if (run.row?.on_probation) this.share.probation = this.#probation();
    this.stopAs = run.row?.stop_as ?? undefined;
    this.#batch = new BatchBuilder(context.keyring.vault(run.owner.tenantId), this.#audited(), []);
    this.#beatMs = Math.min(LONGEST_BEAT_MS, (context.settings.CAMEL_LEASE_SECONDS * 1000) / 3);
    this.#heartbeat = setInterval(() => this.#beat(), this.#beatMs);
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  /** Waits for the run's first turn, and loads its journal. */
  async begin(): Promise<void> {
    const { row, owner, request } = this.#run;
    const bytes = row?.stored_bytes ?? 0;
    const vault = this.#context.keyring.vault(owner.tenantId);
    const read = async (): Promise<JournalEntry[]> =>
      row ? readJournal(this.#context.storage.tenant(owner.tenantId), vault, row) : [];
    this.past = await new Promise((resolve, reject) => {
      this.#onFailure = reject;
      this.share.fetch(bytes, read).then(resolve, reject);
    });
    if (request.conversation) this.share.hold(sizeOf(request.conversation));
    this.#batch = new BatchBuilder(vault, this.#audited(await this.#requestsMail()), this.past);
    if (!row) return;
    this.entries = [...this.past];
    this.openWrite = openWriteIn(this.past, row);
    // One copy stays counted, since text can take two bytes for each.
    this.share.release(bytes * (COPIES_IN_TRANSIT - 1));
  }

  append(entry: JournalEntry, influences?: Influences): void {
    const bytes = this.#batch.add(entry, influences);
    this.share.hold(bytes * (1 + COPIES_IN_TRANSIT));
    this.openWrite = openWriteAfter(this.openWrite, entry);
    this.entries.push(entry);
    if (entry.type !== "result") return;
    this.results++;
    // The database can then store a large result while the plan works on it.
    if (bytes > SMALL_BYTES) this.commit().catch(() => {});
  }

  audit(kind: EventKind, body: object): void {
    this.#batch.addEvent(kind, body);
  }

  /** A tool runs as soon as this resolves, so an answer that is old, as after a pause of the process, is not believed. */
  async commit(): Promise<void> {
    await this.share.turnFor(this.#batch.unpackedBytes);
    return this.#serially(async () => {
      if (!this.#batch.isEmpty) await this.#write(this.#takeBatch());
      while (performance.now() - this.#confirmedAt > 2 * this.#beatMs) await this.#write(emptyBatch());
    });
  }

  /** The run's next commit, which is often its last, is likely to come first and save this one. */
  commitSoon(): void {
    this.#soon ??= setTimeout(() => {
      this.#soon = undefined;
      if (!this.#batch.isEmpty) this.commit().catch(() => {});
    }, SOON_MS);
  }

  /** Commits what is left, and lets go of the run. A queued run may be taken up again after `waitSeconds`. */
  async end(ending: Ending, waitSeconds = 0): Promise<void> {
    const { reply, turn } = ending;
    const turnBytes = turn ? sizeOf([turn.conversation, ...turn.values.values()]) : 0;
    const bytes = sizeOf(reply) + turnBytes;
    // The run has been charged for its output already, but not for the copies of its values.
    this.share.hold(bytes * (COPIES_IN_TRANSIT - 1) + turnBytes);
    await this.share.turnFor(bytes + this.#batch.unpackedBytes);
    clearInterval(this.#heartbeat);
    return this.#serially(() => this.#write(this.#takeBatch(), waitSeconds, ending));
  }

  stop(status: StopAs): void {
    this.stopAs ??= status;
    this.#abort.abort();
  }

  fail(error: Error): void {
    clearInterval(this.#heartbeat);
    this.#failure ??= error;
    this.#onFailure?.(error);
    this.#abort.abort();
  }

  /** Leaves the run to another replica, which need not wait for the lease to lapse. */
  async handOver(): Promise<void> {
    clearInterval(this.#heartbeat);
    await this.#serially(async () => {
      await this.#write(this.#takeBatch(), 0, { status: "running" });
      throw new LeaseLostError();
    }).catch(() => {});
  }

  #takeBatch(): Batch {
    clearTimeout(this.#soon);
    this.#soon = undefined;
    return this.#batch.take();
  }

  #audited(mail?: AuditedRun["mail"]): AuditedRun {
    const { tenantId, address } = this.#run.owner;
    return { mac: this.#context.auditKeys.of(tenantId), user: address, mail };
  }

  async #requestsMail(): Promise<AuditedRun["mail"]> {
    const { mail, request, owner } = this.#run;
    const id = request.emailId?.toLowerCase();
    if (id === undefined) return undefined;
    const author = mail
      ? { address: mail.email.from, authenticated: mail.email.authenticated }
      : await readAuthor(this.#context.storage.tenant(owner.tenantId), id);
    return author && { id, author };
  }

  /** A large batch waits for a turn, which can take longer than the lease lasts. So the renewal goes without it. */
  #beat(): void {
    const renew = (): Promise<void> => {
      if (this.#batch.unpackedBytes <= SMALL_BYTES) return this.#write(this.#takeBatch());
      this.commitSoon();
      return this.#write(emptyBatch());
    };
    this.#serially(renew).catch(() => {});
  }

  #probation(): Probation {
    const { storage, probationPlace } = this.#context;
    const { owner, ids, token } = this.#run;
    const record = "UPDATE camel_runs SET blameless = $3 WHERE plan_id = $1 AND lease_token = $2";
    return new Probation(probationPlace, {
      tenantId: owner.tenantId,
      isIdle: () => this.share.isIdle,
      recordBlameless: (blameless) =>
        this.#serially(async () => {
          await storage.urgent(owner.tenantId).query(record, [ids.plan_id, token, blameless]);
        }).catch(() => {}),
    });
  }

  #serially(work: () => Promise<void>): Promise<void> {
    const turn = this.#queue.then(() => (this.#failure ? Promise.reject(this.#failure) : work()));
    this.#queue = turn.catch((error) => this.fail(error));
    return turn;
  }

  async #write(
    batch: Batch,
    leaseSeconds = this.#context.settings.CAMEL_LEASE_SECONDS,
    ending?: Ending,
  ): Promise<void> {
    const { storage, keyring, metrics } = this.#context;
    const { tenantId } = this.#run.owner;
    const sentAt = performance.now();
    const row = await commitBatch(
      storage.urgent(tenantId),
      keyring.vault(tenantId),
      this.#run,
      batch,
      leaseSeconds,
      ending,
    );
    if (!row) throw new LeaseLostError();
    this.#confirmedAt = sentAt;
    this.share.release(batch.unpackedBytes * COPIES_IN_TRANSIT);
    for (const { outcome } of batch.log) metrics.verdicts.inc({ outcome });
    if (row.stop_as) this.stop(row.stop_as);
  }
}
