import type { RunPorts } from "../run.ts";
import type { Influences, JournalEntry, JournalSink } from "./entries.ts";
import { Past } from "./past.ts";
import { Tracer } from "./trace.ts";

/** A run's place in its journal: what was there when it began, and what it adds. */
export class RunJournal {
  readonly past: Past;
  readonly tracer: Tracer;
  /** The entries that this run has added. */
  readonly added: JournalEntry[] = [];
  /** The calls of tools and of `extract()` so far. */
  steps = 0;
  private readonly sink: JournalSink | undefined;

  constructor({ past = [], replay, journal }: RunPorts) {
    this.past = new Past(past);
    this.tracer = new Tracer(replay ? [] : past);
    this.sink = journal;
  }

  nextStep(): number {
    return this.steps++;
  }

  /** The entry is made only if somebody keeps a journal. */
  record(makeEntry: () => JournalEntry, influences?: Influences): void {
    if (!this.sink) return;
    const entry = makeEntry();
    this.sink.append(entry, influences);
    this.added.push(entry);
  }

  commit(): Promise<void> | undefined {
    return this.sink?.commit();
  }

  /** For a commit that no tool waits for. */
  commitSoon(): Promise<void> | void {
    return this.sink?.commitSoon ? this.sink.commitSoon() : this.commit();
  }
}
