import { Budget, History, type Json, type Label, type Plan } from "../../interpreter/index.ts";
import type { Call } from "../../policies/call.ts";
import { describeUser } from "../../policies/user.ts";
import { Decisions } from "./approvals/decisions.ts";
import { StandingEdits } from "./approvals/standing-edits.ts";
import { CallCounter, limitsOf } from "./call-limits.ts";
import { CallLog } from "./call-log.ts";
import { EarlierTurns } from "./conversation/earlier-turns.ts";
import { DeferredTexts } from "./deferred-texts.ts";
import { EarlyAnswers } from "./early-answers.ts";
import { ExtractorAnswers } from "./extraction/answers.ts";
import { RunProvenance } from "./gate/provenance.ts";
import { ReaderLists } from "./gate/reader-lists.ts";
import { Interruption } from "./interruption.ts";
import { RunJournal } from "./journal/run-journal.ts";
import { Output } from "./output.ts";
import { Stages } from "./plans/stages.ts";
import type { RunPorts, RunRequest } from "./run.ts";
import { Toolbox } from "./toolbox.ts";
import { Waits } from "./waiting/waits.ts";

const DEFAULT_CONCURRENCY = 32;

/**
 * The parts of one run, each with a job of its own, which last across all its plans. No field here or in them may be an
 * arrow function: V8 allocates those in its old generation, which keeps the whole run alive until a full collection.
 */
export class RunState {
  readonly request: RunRequest;
  readonly ports: RunPorts;
  readonly user: Call["user"];
  readonly tools: Toolbox;
  readonly journal: RunJournal;
  readonly log = new CallLog();
  readonly decisions: Decisions;
  readonly edits: StandingEdits;
  /** It goes over a blocked run a second time, to find what is left after the block. */
  readonly isLookingAhead: boolean;

  readonly history = new History();
  readonly provenance = new RunProvenance(this);
  readonly readerLists: ReaderLists;

  readonly budget: Budget;
  readonly counter = new CallCounter(this);
  readonly interruption: Interruption;
  readonly waits: Waits;
  readonly concurrency: number;

  readonly answers: ExtractorAnswers;
  readonly texts: DeferredTexts;
  /** The ids of the variables that `extract()` has made. */
  readonly variables: string[] = [];

  /** The stored variables that its plans name. */
  readonly inputs = new Map<string, { value: Json; label: Label }>();
  readonly earlier: EarlierTurns;
  readonly stages: Stages;
  readonly output: Output;
  early: EarlyAnswers;
  /** The steps that it had taken each time that it had to start again. */
  stepsRepeated = 0;

  constructor(request: RunRequest, ports: RunPorts, isLookingAhead = false) {
    this.request = request;
    this.ports = ports;
    this.user = describeUser(request.user);
    this.tools = new Toolbox(ports.tools, request);
    this.journal = new RunJournal(ports);
    this.decisions = new Decisions(this.journal.past.approval);
    this.edits = new StandingEdits(this.journal.past.approvals);
    this.isLookingAhead = isLookingAhead;
    this.readerLists = new ReaderLists(this.user.address);
    this.budget = new Budget(limitsOf(request, ports.past ?? []));
    this.interruption = new Interruption(this.budget, ports.signal);
    this.waits = new Waits(this);
    this.concurrency = ports.replay ? 1 : (request.concurrency ?? DEFAULT_CONCURRENCY);
    this.answers = new ExtractorAnswers(this);
    this.texts = new DeferredTexts(this);
    this.earlier = new EarlierTurns(this);
    this.stages = new Stages(this);
    this.output = new Output(this);
    this.early = new EarlyAnswers(this.concurrency);
  }

  /** A run of the same request from the start, which resumes from all that is in the journal by now. */
  again(request = this.request, isLookingAhead = this.isLookingAhead): RunState {
    const past = [...(this.ports.past ?? []), ...this.journal.added];
    return new RunState(request, { ...this.ports, past, clock: this.waits.clock }, isLookingAhead);
  }

  /** What scouts began for an earlier plan is of no use to the next. */
  begin(plan: Plan): void {
    if (this.stages.plans.length > 0) this.early = new EarlyAnswers(this.concurrency);
    this.stages.plans.push(plan);
    this.output.addPlanTexts(plan.texts);
  }
}
