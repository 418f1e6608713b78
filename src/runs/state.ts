import { Budget, History, type Plan, type Readers } from "../../interpreter/index.ts";
import { domainOf, normaliseAddress, normaliseDomain } from "../../policies/addresses.ts";
import type { Call, EarlierCall } from "../../policies/call.ts";
import { organisationOf } from "../../policies/providers.ts";
import type { Tool } from "../tools/tool.ts";
import { CallCounter, limitsOf } from "./call-limits.ts";
import { DeferredTexts } from "./deferred-texts.ts";
import { EarlyAnswers } from "./early-answers.ts";
import { ExtractorAnswers } from "./extractor-answers.ts";
import { Interruption } from "./interruption.ts";
import type { JournalEntry, VerdictEntry } from "./journal.ts";
import { Output } from "./output.ts";
import { Past } from "./past.ts";
import { RunProvenance } from "./provenance.ts";
import { ReaderLists } from "./reader-lists.ts";
import type { CallRecord, RunPorts, RunRequest } from "./run.ts";
import { Tracer } from "./trace.ts";

const DEFAULT_CONCURRENCY = 32;

/**
 * Everything that one run accumulates, across all its plans. No field here or in what it holds may be an arrow function:
 * V8 allocates those in its old generation, which keeps the whole run alive until a full collection. For a like
 * reason, an object that every run makes does not open with a spread and then add keys: each would get a class of its own.
 */
export class RunState {
  readonly request: RunRequest;
  readonly ports: RunPorts;
  readonly past: Past;
  readonly budget: Budget;
  readonly counter: CallCounter = new CallCounter(this);
  readonly answers: ExtractorAnswers;
  readonly interruption: Interruption;
  readonly concurrency: number;
  /** Normalised. */
  readonly user: Call["user"];
  readonly history = new History();
  readonly tracer: Tracer;

  readonly calls: CallRecord[] = [];
  /** The same calls, as rules see them. */
  readonly earlier: EarlierCall[] = [];
  readonly provenance = new RunProvenance(this);
  readonly variables: string[] = [];
  readonly held: VerdictEntry[] = [];
  output = new Output(this);
  plan: Plan | undefined;
  early: EarlyAnswers;
  steps = 0;
  /** The writes that have started, whatever became of them. */
  writes = 0;
  /** The entries that this run has added to `ports.past`. */
  readonly recorded: JournalEntry[] = [];
  /** The steps that it had taken each time that it had to start again. */
  stepsRepeated = 0;
  private deferredTexts: DeferredTexts | undefined;
  private readerLists: ReaderLists | undefined;

  constructor(request: RunRequest, ports: RunPorts) {
    this.request = request;
    this.ports = ports;
    this.past = new Past(ports.past ?? []);
    this.tracer = new Tracer(ports.replay ? [] : (ports.past ?? []));
    this.budget = new Budget(limitsOf(request, ports.past ?? []));
    this.answers = new ExtractorAnswers(this);
    this.interruption = new Interruption(this.budget, ports.signal);
    this.concurrency = ports.replay ? 1 : (request.concurrency ?? DEFAULT_CONCURRENCY);
    this.early = new EarlyAnswers(this.concurrency);
    const address = normaliseAddress(request.user.address);
    const domains = request.user.domains?.map(normaliseDomain) ?? [domainOf(address)];
    const sharedProviders = request.user.sharedProviders?.map(normaliseDomain);
    const inside = domains.filter((domain) => organisationOf(domain, sharedProviders) !== undefined);
    this.user = { address, domains: inside, sharedProviders };
  }

  /** Starts on a plan. What an earlier one printed is dropped, since the plan that repairs it prints it again. */
  begin(plan: Plan): void {
    if (this.plan) this.early = new EarlyAnswers(this.concurrency);
    this.plan = plan;
    this.output = new Output(this);
  }

  toolNamed(name: string): Tool {
    return this.ports.tools.findLast((tool) => tool.name === name) as Tool;
  }

  /** The entry is made only if somebody keeps a journal. */
  record(entry: () => JournalEntry): void {
    if (!this.ports.journal) return;
    const made = entry();
    this.ports.journal.append(made);
    this.recorded.push(made);
  }

  get texts(): DeferredTexts {
    this.deferredTexts ??= new DeferredTexts(this);
    return this.deferredTexts;
  }

  readersOf(addresses: readonly string[]): Readers {
    this.readerLists ??= new ReaderLists(this.user.address);
    return this.readerLists.of(addresses);
  }
}
