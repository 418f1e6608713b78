/** A recorded run, laid out step by step so that any step can be read. */
import type { Sources } from "../../../interpreter/index.ts";
import type { JournalEntry, VerdictEntry } from "../../runs/journal/entries.ts";
import type { RecordedRun } from "../../runs/journal/exported.ts";
import type { RunResult, Share } from "../../runs/run.ts";
import { Camera, type Snapshot, variablesIn } from "./snapshot.ts";
import { type Step, stepThrough } from "./stepper.ts";
import { type SourcesView, type ValueView, Viewer, viewSources } from "./views.ts";

export type { LabelView, SourcesView, ValueView } from "./views.ts";

const MOST_VARIABLES = 200;
const MOST_PARTS = 600;
const MOST_CALLS_OF_A_LINE = 20;
const DEPTHS = 1024;

export interface TimelineOptions {
  /** How many steps have their snapshots in memory. Reading another replays the run again. Default: 200,000. */
  readonly window?: number;
  readonly signal?: AbortSignal;
  readonly share?: Share;
}

export interface CallMark
  extends Pick<VerdictEntry, "tool" | "outcome" | "rule" | "reason" | "approvable" | "held" | "step"> {
  /** Its step in the timeline. */
  readonly at: number;
  readonly round: number;
  readonly line: number;
}

export interface LineVerdicts {
  readonly round: number;
  readonly line: number;
  readonly counts: Partial<Record<VerdictEntry["outcome"], number>>;
  /** The last few. */
  readonly calls: readonly CallMark[];
}

export interface TimelineSummary extends Pick<RunResult, "status"> {
  readonly steps: number;
  /** By round: the first plan, then each repair. `at` is its first step. */
  readonly plans: readonly { readonly source: string; readonly at: number }[];
  readonly verdicts: readonly LineVerdicts[];
  readonly error?: { readonly code: string; readonly message: string; readonly line?: number };
}

export interface StepView extends Pick<Step, "index" | "kind" | "line" | "depth"> {
  readonly round: number;
  readonly context: SourcesView;
  readonly variables: readonly ValueView[];
  /** How many parts this round's plan has printed. */
  readonly printed: number;
  readonly call?: CallMark;
}

interface Frame {
  readonly context: Sources;
  readonly snapshot: Snapshot;
}

export class Timeline {
  readonly run: RecordedRun;
  /** `firstCall` is the journal's step of its first call or extraction. */
  readonly plans: { source: string; at: number; firstCall: number }[] = [];
  /** By their step in the timeline. */
  readonly calls = new Map<number, CallMark>();
  result!: RunResult;
  length = 0;
  private readonly window: number;
  private readonly prints: { at: number; text: string }[] = [];
  private nextCall = 0;
  /** Each step's line and depth, as one number: a run can have millions. */
  private places = new Uint32Array(1024);
  private kept: { first: number; frames: Frame[] } = { first: 0, frames: [] };

  private constructor(run: RecordedRun, window: number) {
    this.run = run;
    this.window = window;
  }

  static async of(run: RecordedRun, { window = 200_000, signal, share }: TimelineOptions = {}): Promise<Timeline> {
    const timeline = new Timeline(run, window);
    await timeline.record(0, { signal, share }, true);
    return timeline;
  }

  lineAt(index: number): number {
    return Math.floor((this.places[index] ?? 0) / DEPTHS);
  }

  depthAt(index: number): number {
    return (this.places[index] ?? 0) % DEPTHS;
  }

  roundAt(index: number): number {
    return Math.max(
      0,
      this.plans.findLastIndex(({ at }) => at <= index),
    );
  }

  reaches(line: number): boolean {
    return this.places.subarray(0, this.length).some((_place, index) => this.lineAt(index) === line);
  }

  /** What the plan that is running has printed before this step. */
  printedAt(index: number): string[] {
    const start = this.plans[this.roundAt(index)]?.at ?? 0;
    return this.prints.filter(({ at }) => at >= start && at < index).map(({ text }) => text);
  }

  summary(): TimelineSummary {
    const lines = new Map<string, LineVerdicts>();
    for (const call of this.calls.values()) {
      const { round, line, outcome } = call;
      const { counts = {}, calls = [] } = lines.get(`${round} ${line}`) ?? {};
      lines.set(`${round} ${line}`, {
        round,
        line,
        counts: { ...counts, [outcome]: (counts[outcome] ?? 0) + 1 },
        calls: [...calls, call].slice(-MOST_CALLS_OF_A_LINE),
      });
    }
    const { status, error } = this.result;
    const fault = error && { code: error.code, message: error.message, line: error.line };
    return { steps: this.length, status, error: fault, plans: this.plans, verdicts: [...lines.values()] };
  }

  /** Steps count from 0, and the last is the end of the run. */
  async at(index: number, signal?: AbortSignal, share?: Share): Promise<StepView> {
    if (!Number.isInteger(index) || index < 0 || index >= this.length)
      throw new RangeError(`The run has steps 0 to ${this.length - 1}.`);
    const { context, snapshot } = await this.frameAt(index, { signal, share });
    const call = this.calls.get(index);
    const viewer = new Viewer(MOST_PARTS);
    const variables = variablesIn(snapshot).slice(0, MOST_VARIABLES);
    return {
      index,
      kind: index === this.length - 1 ? "end" : call ? "call" : "statement",
      round: this.roundAt(index),
      line: this.lineAt(index),
      depth: this.depthAt(index),
      context: viewSources(context),
      variables: variables.map(([name, still]) => viewer.view(name, still)),
      printed: this.printedAt(index).length,
      call,
    };
  }

  private async frameAt(index: number, options: TimelineOptions): Promise<Frame> {
    const known = this.kept.frames[index - this.kept.first];
    if (known) return known;
    const first = Math.max(0, index - Math.floor(this.window / 2));
    const frame = (await this.record(first, options, false))[index - first];
    if (!frame) throw new Error(`The replay ended before step ${index}.`);
    return frame;
  }

  /** Takes the snapshots of one window. The first replay goes on to the end, to lay out the whole run. */
  private async record(first: number, { signal, share }: TimelineOptions, whole: boolean): Promise<Frame[]> {
    const camera = new Camera();
    const frames: Frame[] = [];
    const last = first + this.window - 1;
    const result = await stepThrough(this.run, {
      signal,
      share,
      last: whole ? undefined : last,
      print: whole ? ({ text }) => void this.prints.push({ at: this.length - 1, text }) : undefined,
      onEntry: whole ? (entry) => this.noteEntry(entry) : undefined,
      visit: (step) => {
        if (whole) this.noteStep(step);
        if (step.index < first || step.index > last) return;
        frames.push({ context: step.context, snapshot: camera.take(step.variables()) });
      },
    });
    signal?.throwIfAborted();
    if (whole) this.result = result;
    this.kept = { first, frames };
    return frames;
  }

  private noteEntry(entry: JournalEntry): void {
    if (entry.type === "plan") this.plans.push({ source: entry.source, at: this.length, firstCall: this.nextCall });
    else if ("step" in entry && entry.step !== undefined) this.nextCall = entry.step + 1;
    if (entry.type !== "verdict") return;
    const { tool, outcome, rule, reason, approvable, held, step, line = 1 } = entry;
    // P1 refuses a plan as a whole, so its verdict belongs to the end.
    const at = step === undefined ? this.length : this.length - 1;
    this.calls.set(at, { at, round: this.roundAt(at), line, step, tool, outcome, rule, reason, approvable, held });
  }

  private noteStep({ line, depth }: Step): void {
    if (this.length === this.places.length) {
      const larger = new Uint32Array(this.length * 2);
      larger.set(this.places);
      this.places = larger;
    }
    this.places[this.length++] = line * DEPTHS + Math.min(depth, DEPTHS - 1);
  }
}
