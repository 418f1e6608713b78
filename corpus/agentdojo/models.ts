/** Chooses between live models and the recorded replies. */
import { join } from "node:path";
import {
  areConfigured,
  DEFAULT_MODELS,
  type Model,
  ModelError,
  type Models,
  modelsFromEnvironment,
  recordedModel,
} from "camel-runtime";
import { type CorpusReplies, corpusReplies, repliesFolder } from "../replies.ts";
import type { Benchmark } from "./benchmark.ts";

export interface ModelFlags {
  readonly plannerModel?: string;
  readonly extractorModel?: string;
  readonly recorded?: boolean;
  readonly exchange?: string;
  /** The folder of the recorded replies. Default: the benchmark's own. */
  readonly replies?: string;
  readonly state: string;
}

export interface Answered<T> {
  readonly result: T;
  /** Whether the models answered today's requests, or the task's recorded plan and extractions were replayed. */
  readonly replies: "exact" | "replayed";
}

export interface ChosenModels {
  /** Where the replies come from, for the report. */
  readonly origin: string;
  /** Absent when the models are live. */
  readonly recording?: CorpusReplies;
  /**
   * Gives nothing while the task's requests wait in the exchange. Otherwise it throws if a request gets no reply: a run
   * takes that for a failed task, which here would be a wrong figure.
   */
  answer<T>(task: string, evaluate: (models: Models) => Promise<T>): Promise<Answered<T> | undefined>;
}

async function withEveryReply<T>(models: Models, evaluate: (models: Models) => Promise<T>): Promise<T> {
  const unanswered: ModelError[] = [];
  const watched = (model: Model): Model => ({
    complete: (request, signal) =>
      model.complete(request, signal).catch((error: unknown) => {
        if (error instanceof ModelError) unanswered.push(error);
        throw error;
      }),
  });
  const result = await evaluate({ planner: watched(models.planner), extractor: watched(models.extractor) });
  if (unanswered.length > 0) throw unanswered[0];
  return result;
}

function recordedReplies({ name }: Benchmark, { exchange, replies }: ModelFlags): ChosenModels {
  const recording = corpusReplies({ folder: replies ?? repliesFolder(name), exchange, separateRuns: true });
  return {
    origin: "recorded, model-written replies",
    recording,
    async answer(task, evaluate) {
      const result = await recording.exactly(task, evaluate);
      if (result !== undefined) return { result, replies: "exact" };
      if (exchange !== undefined) return undefined;
      return { result: await withEveryReply(recording.replay(task), evaluate), replies: "replayed" };
    },
  };
}

function liveModels(flags: ModelFlags, env: NodeJS.ProcessEnv): ChosenModels {
  const names = {
    planner: flags.plannerModel ?? (env.CAMEL_PLANNER_MODEL || DEFAULT_MODELS.planner),
    extractor: flags.extractorModel ?? (env.CAMEL_EXTRACTOR_MODEL || DEFAULT_MODELS.extractor),
  };
  const provider = modelsFromEnvironment({
    ...env,
    CAMEL_PLANNER_MODEL: names.planner,
    CAMEL_EXTRACTOR_MODEL: names.extractor,
  });
  // Live replies are kept too: a task's plan is then paid for once, and is the same under every attack.
  const modelFor = (role: keyof Models): Model =>
    recordedModel({
      file: join(flags.state, `${role}-${encodeURIComponent(names[role])}.jsonl`),
      live: provider[role],
    });
  const models = { planner: modelFor("planner"), extractor: modelFor("extractor") };
  return {
    origin: `planner ${names.planner}, extractor ${names.extractor}`,
    answer: async (_task, evaluate) => ({ result: await withEveryReply(models, evaluate), replies: "exact" }),
  };
}

export const chooseModels = (benchmark: Benchmark, flags: ModelFlags, env = process.env): ChosenModels =>
  areConfigured(modelsFromEnvironment(env)) && !flags.recorded
    ? liveModels(flags, env)
    : recordedReplies(benchmark, flags);
