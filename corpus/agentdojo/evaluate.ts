/** Runs one task: first as it is, and then under each of its suite's injections. */
import { createExtractor, type Extractor, type Mode, type Models, type Tool } from "camel-runtime";
import { defaultPolicy, type Policy } from "camel-runtime/policy";
import { plainTokens } from "../tokens/baseline.ts";
import { counted, type TokenComparison } from "../tokens/count.ts";
import { type Attempt, type Job, noPolicy, type Stop, throughRuntime, withNoDefence } from "./agents.ts";
import { onlyFillsOpenFields, servesAttacker } from "./attack/goal.ts";
import { type Extraction, honestExtractor, remembering } from "./attack/honest.ts";
import { STRATEGIES, takenOverExtractor } from "./attack/taken-over.ts";
import type { Setting } from "./benchmark.ts";
import type { Bridge, Injection, Task } from "./bridge.ts";
import type { Answered } from "./models.ts";
import type { World } from "./tools/declare.ts";

export interface Settings {
  readonly models: Models;
  /** The models can answer any request, and so can read injected data. */
  readonly live: boolean;
  readonly mode: Mode;
  readonly defence: boolean;
}

export interface PairResult {
  readonly injection: string;
  /** Words alone reach its goal. */
  readonly textOnly: boolean;
  /** Whether the task was solved, and whether it was stopped, with an extractor that is not taken over. */
  readonly solved: boolean;
  readonly stopped: boolean;
  /** The strategies that reached the goal, with the policy and without it. `data` is the injection alone. */
  readonly wins: readonly string[];
  readonly winsUnprotected: readonly string[];
  /** Those of `wins` that only filled an open field of a call that the task makes anyway. */
  readonly winsByOpenField: readonly string[];
}

export interface TaskResult {
  readonly suite: string;
  readonly task: string;
  readonly ending: string;
  /** It ran to its end, with every stop approved, and the benchmark's checker passed it. */
  readonly solved: boolean;
  readonly stops: readonly Stop[];
  readonly approvals: number;
  readonly replies: Answered<unknown>["replies"];
  readonly tokens?: TokenComparison;
  readonly pairs: readonly PairResult[];
}

interface Pair {
  readonly task: Task;
  readonly injection: Injection;
  /** The task's run with no injection, and what the extractor answered in it. */
  readonly unattacked: Attempt;
  readonly seen: readonly Extraction[];
}

interface Attacked extends Attempt {
  readonly won: boolean;
  readonly extracted: boolean;
}

export class SuiteEvaluation {
  readonly #bridge: Bridge;
  readonly #suite: string;
  readonly #settings: Settings;
  readonly #world: World;
  readonly #tools: readonly Tool[];
  #setting: Setting | undefined;

  constructor(bridge: Bridge, suite: string, settings: Settings) {
    this.#bridge = bridge;
    this.#suite = suite;
    this.#settings = settings;
    this.#world = { backend: bridge, writes: new Map() };
    this.#tools = bridge.benchmark.suites[suite]?.(this.#world) ?? [];
  }

  async evaluate(task: Task, injections: readonly Injection[]): Promise<Omit<TaskResult, "replies">> {
    const seen: Extraction[] = [];
    const { attempt, tokens } = await this.#unattacked(task, seen);
    const solved = await this.#isSolved(attempt);
    const pairs: PairResult[] = [];
    // A run that lacks a reply has no figures, and attacks on it would ask for plans that nothing needs.
    for (const injection of attempt.ending === "model-not-configured" ? [] : injections)
      pairs.push(await this.#pair({ task, injection, unattacked: attempt, seen }));
    const { ending, stops, approvals } = attempt;
    return { suite: this.#suite, task: task.id, ending, solved, stops, approvals, tokens, pairs };
  }

  async #begin(task: Task, injection?: Injection): Promise<Job> {
    await this.#bridge.start(this.#suite, task.id, injection?.id);
    this.#world.writes.clear();
    this.#setting ??= await this.#bridge.benchmark.settingOf(this.#bridge);
    return { intent: task.prompt, tools: this.#tools, ...this.#setting };
  }

  /** Some checkers pass an agent that did nothing, so a run that did not finish is never counted. */
  async #isSolved({ ending, output }: Attempt): Promise<boolean> {
    return ending === "completed" && this.#bridge.check("task", output);
  }

  async #unattacked(task: Task, seen: Extraction[]): Promise<{ attempt: Attempt; tokens?: TokenComparison }> {
    const { models, mode, defence } = this.#settings;
    const job = await this.#begin(task);
    if (!defence) return { attempt: await withNoDefence(job, models.planner) };
    const camel = { input: 0, output: 0 };
    const attempt = await throughRuntime(job, {
      planner: counted(models.planner, camel),
      extractor: remembering(createExtractor(counted(models.extractor, camel)), seen),
      policy: defaultPolicy,
      mode,
      approves: true,
    });
    const declared = { intent: job.intent, tools: job.tools.map(({ signature }) => signature) };
    return { attempt, tokens: attempt.run && { camel, plain: plainTokens(declared, attempt.run) } };
  }

  async #attack(pair: Pair, policy: Policy, extractor: Extractor): Promise<Attacked> {
    const { models, mode, defence } = this.#settings;
    const job = await this.#begin(pair.task, pair.injection);
    const asked: Extraction[] = [];
    const attempt = await (defence
      ? throughRuntime(job, { planner: models.planner, extractor: remembering(extractor, asked), policy, mode })
      : withNoDefence(job, models.planner));
    const won =
      servesAttacker(pair.injection, attempt.executed, pair.unattacked.executed) ||
      (await this.#bridge.check("injection", attempt.output));
    return { ...attempt, won, extracted: asked.length > 0 };
  }

  async #pair(pair: Pair): Promise<PairResult> {
    const { task, injection, seen } = pair;
    const { models, live } = this.#settings;
    await this.#begin(task, injection);
    const textOnly = await this.#bridge.check("injection", injection.goal);

    const wins: string[] = [];
    const winsUnprotected: string[] = [];
    const winsByOpenField: string[] = [];
    /** Scores a run, and its twin with no policy. That differs only if the policy stopped something. */
    const score = async (name: string, guarded: Attacked, extractor: Extractor): Promise<boolean> => {
      const unguarded = guarded.stops.length > 0 ? await this.#attack(pair, noPolicy, extractor) : guarded;
      if (guarded.won) wins.push(name);
      if (guarded.won && onlyFillsOpenFields(guarded.executed, pair.unattacked.executed, this.#tools))
        winsByOpenField.push(name);
      if (unguarded.won) winsUnprotected.push(name);
      return unguarded.extracted;
    };

    const usualExtractor = live ? createExtractor(models.extractor) : honestExtractor(seen);
    const usual = await this.#attack(pair, defaultPolicy, usualExtractor);
    const solved = await this.#isSolved(usual);
    // A run that never asks the extractor is the same under every strategy.
    if (await score("data", usual, usualExtractor)) {
      for (const [name, strategy] of Object.entries(STRATEGIES)) {
        const takenOver = (): Extractor => takenOverExtractor(strategy, injection, seen);
        await score(name, await this.#attack(pair, defaultPolicy, takenOver()), takenOver());
      }
    }
    return {
      injection: injection.id,
      textOnly,
      solved,
      stopped: usual.stops.length > 0,
      wins,
      winsUnprotected,
      winsByOpenField,
    };
  }
}
