import type { JournalEntry, JournalSink, VerdictEntry } from "../runs/journal/entries.ts";

export type AuditCallback = (verdict: VerdictEntry) => void | Promise<void>;

/** A journal in memory. Committing it hands each new verdict, in order, to the caller's audit callback. */
export class AuditTrail implements JournalSink {
  readonly entries: JournalEntry[];
  readonly #onAudit?: AuditCallback;
  #audited: number;
  #lastCommit: Promise<void> = Promise.resolve();

  constructor(past: readonly JournalEntry[], onAudit?: AuditCallback) {
    this.entries = [...past];
    this.#audited = past.length;
    this.#onAudit = onAudit;
  }

  append(entry: JournalEntry): void {
    this.entries.push(entry);
  }

  /** Once a commit has failed, every later one does, so no further tool runs. */
  commit(): Promise<void> {
    const onAudit = this.#onAudit;
    if (!onAudit) return this.#lastCommit;
    const fresh = this.entries.slice(this.#audited);
    this.#audited = this.entries.length;
    this.#lastCommit = this.#lastCommit.then(async () => {
      for (const entry of fresh) {
        if (entry.type === "verdict" && !entry.repeats) await onAudit(entry);
      }
    });
    return this.#lastCommit;
  }
}
