/**
 * A run's requests to the extractor, each of which is paid for. Scouts ask ahead of the run, so a run that parks or is
 * queued may hold answers that it has not reached. Those go into the journal, and the resumed run takes them from there.
 */
import { createHash } from "node:crypto";
import { Abandoned } from "../../../interpreter/index.ts";
import { type ExtractAnswer, type ExtractRequest, ModelError } from "../../models/roles.ts";
import type { ExtractionEntry, ExtractionFailure, UnusedAnswersEntry } from "../journal/entries.ts";
import type { RunState } from "../state.ts";

export interface Answered {
  readonly request: ExtractRequest;
  readonly attempt: number;
  readonly answer: ExtractAnswer | { readonly kind: "failed"; readonly failure: ExtractionFailure };
}

/** Whoever wrote the data can bring these about, so they fail one extraction and not the run. */
const CAUSED_BY_DATA: readonly ExtractionFailure[] = ["model-refused", "model-cut-off", "model-input-too-long"];

export const digestOf = ({ instruction, data, schema }: ExtractRequest): string =>
  createHash("sha256").update(JSON.stringify({ instruction, data, schema })).digest("hex");

export class ExtractorAnswers {
  /** The positions at which a scout has asked, and which the run has yet to reach. */
  readonly scouted = new Set<string>();
  private readonly run: RunState;
  private readonly underWay = new Set<Promise<unknown>>();
  private readonly unused = new Set<Answered>();
  /** From the journal, by the request's digest. */
  private readonly saved = new Map<string, UnusedAnswersEntry["answers"][number][]>();
  private closed = false;

  constructor(run: RunState) {
    this.run = run;
    const extractions = new Map<number, ExtractionEntry>();
    for (const entry of run.ports.past ?? []) {
      if (entry.type === "extraction") {
        this.saved.get(entry.digest)?.shift();
        extractions.set(entry.step, entry);
      } else if (entry.type === "unused-answers") {
        for (const each of entry.answers) this.save(each);
      } else if (entry.type === "approval") {
        // A read that is made again can move the steps after it. The user has approved these very words.
        for (const { step, digest, variable } of extractions.values()) {
          if (variable && step >= (entry.from ?? Number.POSITIVE_INFINITY) && !this.saved.get(digest)?.length)
            this.save({ digest, attempt: 0, answer: { kind: "value", value: variable.value } });
        }
      }
    }
  }

  async ask(request: ExtractRequest, attempt: number): Promise<Answered> {
    this.run.interruption.check();
    if (this.closed) throw new Abandoned(true);
    const saved = this.takeSaved(request, attempt);
    if (saved) return { request, attempt, answer: saved };
    const asking = this.askExtractor(request, attempt);
    this.underWay.add(asking);
    try {
      return await asking;
    } finally {
      this.underWay.delete(asking);
    }
  }

  /** The run has reached these answers, and journals what came of them. */
  markUsed(answers: readonly Answered[]): void {
    for (const answered of answers) this.unused.delete(answered);
  }

  /** Lets the requests that are under way finish, starts no more, and journals each answer that was not used. */
  async saveUnused(): Promise<void> {
    if (!this.run.ports.journal) return;
    this.closed = true;
    await Promise.allSettled(this.underWay);
    const answers = [...this.unused].map(({ request, ...answered }) => ({ digest: digestOf(request), ...answered }));
    if (answers.length > 0) this.run.journal.record(() => ({ type: "unused-answers", answers }));
  }

  private save(answer: UnusedAnswersEntry["answers"][number]): void {
    this.saved.set(answer.digest, [...(this.saved.get(answer.digest) ?? []), answer]);
  }

  private takeSaved(request: ExtractRequest, attempt: number): Answered["answer"] | undefined {
    const saved = this.saved.size > 0 ? (this.saved.get(digestOf(request)) ?? []) : [];
    const index = saved.findIndex((each) => each.attempt === attempt);
    return index < 0 ? undefined : saved.splice(index, 1)[0]?.answer;
  }

  private async askExtractor(request: ExtractRequest, attempt: number): Promise<Answered> {
    const { interruption, ports } = this.run;
    let answer: Answered["answer"];
    try {
      answer = await interruption.wait(ports.extractor.extract(request, attempt, interruption.signal));
    } catch (error) {
      const failure = CAUSED_BY_DATA.find((code) => error instanceof ModelError && error.code === code);
      if (!failure) throw error;
      answer = { kind: "failed", failure };
    }
    const answered = { request, attempt, answer };
    this.unused.add(answered);
    return answered;
  }
}
