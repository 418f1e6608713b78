/** A recorded run, laid out step by step so that any step can be read. */
import type { Sources } from "../../../interpreter/index.ts";
import { isAllowed } from "../../../policies/verdict.ts";
import type { ShownTurn } from "../../models/roles.ts";
import { LIST_NAME } from "../../runs/conversation/kept.ts";
import type { JournalEntry, PlanEntry, VerdictEntry } from "../../runs/journal/entries.ts";
import type { RecordedRun } from "../../runs/journal/exported.ts";
import type { RunResult, Share } from "../../runs/run.ts";
import { feedbackText } from "../stages.ts";
import { earlierCauses } from "./causes.ts";
import { Places } from "./places.ts";
import { Camera, type Snapshot, variablesIn } from "./snapshot.ts";
import { type Step, stepThrough } from "./stepper.ts";
import { type SourcesView, type ValueView, Viewer, viewSources } from "./views.ts";

export type { LabelView, SourcesView, ValueView } from "./views.ts";

const MOST_VARIABLES = 200;
const MOST_PARTS = 600;
const MOST_CALLS_OF_A_LINE = 20;
/** Finding a block's causes walks its sources, and a run that looks ahead can hold thousands of calls. */
const MOST_EXPLAINED = 50;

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
  /** For a call that was stopped: what in earlier plans and turns led to that. */
  readonly causes?: readonly string[];
}

export interface PlanMark extends Pick<PlanEntry, "source" | "after"> {
  /** Its first step. */
  readonly at: number;
  /** What the planner had been told of the plan before it. */
  readonly told?: string;
}

/** An earlier turn, as the planner could see it. */
export interface TurnMark extends ShownTurn {
  readonly number: number;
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
  readonly plans: readonly PlanMark[];
  /** Which turn of its conversation the run is, from 0. */
  readonly turn?: number;
  readonly turns: readonly TurnMark[];
  readonly verdicts: readonly LineVerdicts[];
  readonly error?: { readonly code: string; readonly message: string; readonly line?: number; readonly round?: number };
}

export interface StepView extends Pick<Step, "index" | "kind" | "round" | "line" | "depth"> {
  /** The plan that is running, which may have called a function of an earlier one's. */
  readonly running: number;
  readonly context: SourcesView;
  readonly variables: readonly ValueView[];
  /** How many parts the run has printed. */
  readonly printed: number;
  readonly call?: CallMark;
}

interface Frame {
  readonly context: Sources;
  readonly snapshot: Snapshot;
  readonly inherited: Inherited;
}

type Inherited = ReturnType<Step["inherited"]>;

const areEqual = (a: Inherited, b: Inherited): boolean =>
  a.size === b.size && [...a].every(([name, from]) => b.get(name) === from);

export class Timeline {
  readonly run: RecordedRun;
  /** `firstCall` is the journal's step of its first call or extraction, and `history` what a later plan began with. */
  readonly plans: (PlanMark & { firstCall: number; history?: Sources })[] = [];
  readonly turns: readonly TurnMark[];
  /** The names of earlier turns that the run has loaded so far. */
  readonly carried: { readonly name: string; readonly turn: number }[] = [];
  readonly places = new Places();
  /** By their step in the timeline. */
  readonly calls = new Map<number, CallMark>();
  result!: RunResult;
  private readonly window: number;
  private readonly prints: { at: number; text: string }[] = [];
  private nextCall = 0;
  private told: string | undefined;
  private readonly causes = new Map<number, string[]>();
  private kept: { first: number; frames: Frame[] } = { first: 0, frames: [] };

  private constructor(run: RecordedRun, window: number) {
    this.run = run;
    this.window = window;
    const { length = 0, shown = [] } = run.request.conversation ?? {};
    this.turns = shown.map(({ intent, plans, ending }, index) => ({
      intent,
      plans,
      ending,
      number: length - shown.length + index,
    }));
  }

  static async of(run: RecordedRun, { window = 200_000, signal, share }: TimelineOptions = {}): Promise<Timeline> {
    const timeline = new Timeline(run, window);
    await timeline.record(0, { signal, share }, true);
    return timeline;
  }

  get length(): number {
    return this.places.length;
  }

  get isStaged(): boolean {
    return this.plans.length > 1;
  }

  /** Which plan is running at this step. */
  runningAt(index: number): number {
    return Math.max(
      0,
      this.plans.findLastIndex(({ at }) => at <= index),
    );
  }

  /** What the run has printed before this step. */
  printedAt(index: number): string[] {
    // In an older journal, a plan with no `after` took the place of the one before it, and of its output.
    const start = this.plans.findLast(({ at, after }) => at <= index && !after)?.at ?? 0;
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
    return {
      steps: this.length,
      status,
      error: error && { code: error.code, message: error.message, line: error.line, round: error.round },
      plans: this.plans.map(({ source, at, after, told }) => ({ source, at, after, told })),
      turn: this.run.request.conversation?.length,
      turns: this.turns,
      verdicts: [...lines.values()],
    };
  }

  /** Steps count from 0, and the last is the end of the run. */
  async at(index: number, signal?: AbortSignal, share?: Share): Promise<StepView> {
    if (!Number.isInteger(index) || index < 0 || index >= this.length)
      throw new RangeError(`The run has steps 0 to ${this.length - 1}.`);
    const { context, snapshot, inherited } = await this.frameAt(index, { signal, share });
    const call = this.calls.get(index);
    const viewer = new Viewer(MOST_PARTS, { staged: this.isStaged });
    const variables = variablesIn(snapshot).slice(0, MOST_VARIABLES);
    return {
      index,
      kind: index === this.length - 1 ? "end" : call ? "call" : "statement",
      running: this.runningAt(index),
      round: this.places.roundAt(index),
      line: this.places.lineAt(index),
      depth: this.places.depthAt(index),
      context: viewSources(context, this.isStaged),
      variables: variables.map(([name, still]) => ({ ...viewer.view(name, still), ...this.homeOf(name, inherited) })),
      printed: this.printedAt(index).length,
      call,
    };
  }

  private homeOf(name: string, inherited: Inherited): Pick<ValueView, "from"> {
    if (!inherited.has(name)) return {};
    const carried = inherited.get(name) === "turn" && this.carried.find((each) => each.name === name);
    return { from: carried ? `turn ${carried.turn + 1}` : "an earlier plan" };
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
      planEnded: (feedback) => {
        this.told = feedbackText(feedback);
      },
      visit: (step) => {
        if (whole) this.noteStep(step);
        if (step.index < first || step.index > last) return;
        const [before, now] = [frames.at(-1)?.inherited, step.inherited()];
        const inherited = before && areEqual(before, now) ? before : now;
        frames.push({ context: step.context, snapshot: camera.take(step.variables()), inherited });
      },
    });
    signal?.throwIfAborted();
    if (whole) this.result = result;
    this.kept = { first, frames };
    return frames;
  }

  private noteEntry(entry: JournalEntry): void {
    if (entry.type === "plan") {
      const { source, after } = entry;
      this.plans.push({ source, after, told: after && this.told, at: this.length, firstCall: this.nextCall });
    }
    if (entry.type === "carried")
      this.carried.push({ name: entry.name === LIST_NAME ? "listed()" : entry.name, turn: entry.turn });
    if ("step" in entry && entry.step !== undefined) this.nextCall = entry.step + 1;
    if (entry.type !== "verdict") return;
    const { tool, outcome, rule, reason, approvable, held, step, line = 1, round = 0 } = entry;
    // P1 refuses a plan as a whole, so its verdict belongs to the end.
    const at = step === undefined ? this.length : this.length - 1;
    const causes = this.causes.get(at);
    this.calls.set(at, { at, round, line, step, tool, outcome, rule, reason, approvable, held, causes });
  }

  private noteStep(step: Step): void {
    const { index, context, judged } = step;
    const plan = this.plans.at(-1);
    if (plan?.at === index) plan.history = context;
    if (judged && !isAllowed(judged.entry) && this.causes.size < MOST_EXPLAINED)
      this.causes.set(index, earlierCauses(this, judged.call, judged.entry, index));
    this.places.push(step);
  }
}
