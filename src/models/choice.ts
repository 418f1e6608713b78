/** Which model plays each role: the one that the configuration gives, or else the one that the environment names. */
import { z } from "zod";
import { UsageError } from "../util/usage-error.ts";
import type { Model, Models } from "./model.ts";
import { type AiSdkLanguageModel, aiSdkModel, isAiSdkModel } from "./providers/ai-sdk.ts";
import { anthropicModel } from "./providers/anthropic.ts";
import { EFFORTS, type LiveOptions } from "./providers/live.ts";
import { openaiModel } from "./providers/openai.ts";

export const DEFAULT_MODELS = { planner: "claude-sonnet-5-6", extractor: "claude-haiku-5-5" } as const;

export type ModelChoices = { readonly [Role in keyof Models]?: Model | AiSdkLanguageModel };

const modelSchema = z.custom<Model | AiSdkLanguageModel>(
  (model) => isAiSdkModel(model) || typeof (model as Model | undefined)?.complete === "function",
  "must be an AI SDK language model, or have the method complete()",
);
export const modelChoicesSchema = z.strictObject({ planner: modelSchema, extractor: modelSchema }).partial();

type Environment = Readonly<Record<string, string | undefined>>;

function millisecondsIn(env: Environment, name: string): number | undefined {
  const text = env[name];
  if (!text) return undefined;
  if (/^[1-9]\d{0,8}$/.test(text.trim())) return Number(text);
  throw new UsageError(`${name} must be a whole number of milliseconds, such as 1000.`);
}

function oneOf<T extends string>(values: readonly T[], env: Environment, name: string): T | undefined {
  const text = env[name]?.trim();
  if (!text || values.includes(text as T)) return (text || undefined) as T | undefined;
  throw new UsageError(`${name} must be one of ${values.join(", ")}.`);
}

const timingIn = (env: Environment): LiveOptions => ({
  timeoutMs: millisecondsIn(env, "CAMEL_MODEL_TIMEOUT_MS"),
  backOffMs: millisecondsIn(env, "CAMEL_MODEL_BACK_OFF_MS"),
});

function modelFromEnvironment(role: keyof Models, env: Environment): Model {
  const prefix = `CAMEL_${role.toUpperCase()}`;
  const providers = ["anthropic", "openai"];
  const provider = oneOf(providers, env, `${prefix}_PROVIDER`) ?? oneOf(providers, env, "CAMEL_MODEL_PROVIDER");
  const shared = {
    ...timingIn(env),
    model: env[`${prefix}_MODEL`] || DEFAULT_MODELS[role],
    effort: oneOf(EFFORTS, env, `${prefix}_EFFORT`),
    proxy: {
      httpsProxy: env.https_proxy ?? env.HTTPS_PROXY,
      httpProxy: env.http_proxy ?? env.HTTP_PROXY,
      noProxy: env.no_proxy ?? env.NO_PROXY,
    },
  };
  if (provider === "openai")
    return openaiModel({ ...shared, baseURL: env.OPENAI_BASE_URL?.trim() ?? "", apiKey: env.OPENAI_API_KEY?.trim() });
  return anthropicModel({
    ...shared,
    baseURL: env.ANTHROPIC_BASE_URL,
    apiKey: env.ANTHROPIC_API_KEY?.trim(),
    workspaceId: env.ANTHROPIC_WORKSPACE_ID?.trim() || undefined,
  });
}

/** Both models, as the variables in docs/models.md name them. */
export const modelsFromEnvironment = (env: Environment = process.env): Models => modelChooser(env)({});

/** Those who choose the same model get the same object, so that its rate limit narrows the requests of all of them. */
export function modelChooser(env: Environment = process.env): (choices: ModelChoices) => Models {
  const made = new Map<keyof Models | AiSdkLanguageModel, Model>();
  function modelOf(choice: keyof Models | AiSdkLanguageModel | Model): Model {
    if (typeof choice !== "string" && !isAiSdkModel(choice)) return choice;
    const model =
      made.get(choice) ??
      (typeof choice === "string" ? modelFromEnvironment(choice, env) : aiSdkModel(choice, timingIn(env)));
    made.set(choice, model);
    return model;
  }
  return ({ planner, extractor }) => ({
    planner: modelOf(planner ?? "planner"),
    extractor: modelOf(extractor ?? "extractor"),
  });
}

/** Whether a request could reach both models. */
export const areConfigured = ({ planner, extractor }: Models): boolean =>
  planner.isConfigured !== false && extractor.isConfigured !== false;
