import type { Model, Models } from "../model.ts";
import { type RetryOptions, withRetries } from "../retries.ts";
import { ModelError } from "../roles.ts";
import type { ProxyOptions } from "./http.ts";

export interface AnthropicOptions extends RetryOptions {
  readonly model: string;
  /** Without one, every request fails with `model-not-configured`. */
  readonly apiKey?: string;
  readonly baseURL?: string;
  readonly proxy?: ProxyOptions;
  /** For each try. Default: 60,000. */
  readonly timeoutMs?: number;
  /** Thinking counts towards it. Default: 16,000. */
  readonly maxTokens?: number;
  /** How hard the model thinks. Default: the provider's. */
  readonly effort?: "low" | "medium" | "high";
}

export const DEFAULT_MODELS = { planner: "claude-sonnet-5-6", extractor: "claude-haiku-5-5" } as const;

/** A Claude model behind the Messages API. The SDK is loaded by the first request. */
export function anthropicModel(options: AnthropicOptions): Model {
  const { apiKey } = options;
  let api: Promise<Model> | undefined;
  const oneTry: Model = {
    async complete(request, signal) {
      if (!apiKey) throw new ModelError("model-not-configured", "No model is configured: set ANTHROPIC_API_KEY.");
      api ??= import("./messages-api.ts").then(({ MessagesApi }) => new MessagesApi({ ...options, apiKey }));
      return (await api).complete(request, signal);
    },
  };
  return withRetries(oneTry, options);
}

type Environment = Readonly<Record<string, string | undefined>>;

function millisecondsIn(env: Environment, name: string): number | undefined {
  const text = env[name];
  if (!text) return undefined;
  if (/^[1-9]\d{0,8}$/.test(text.trim())) return Number(text);
  throw new Error(`${name} must be a whole number of milliseconds, such as 1000.`);
}

/**
 * Both models, from `ANTHROPIC_API_KEY`, `ANTHROPIC_BASE_URL`, `CAMEL_PLANNER_MODEL`, `CAMEL_EXTRACTOR_MODEL`,
 * `CAMEL_MODEL_TIMEOUT_MS`, `CAMEL_MODEL_BACK_OFF_MS` and the proxy variables.
 */
export function modelsFromEnvironment(env: Environment = process.env): Models {
  const shared = {
    apiKey: env.ANTHROPIC_API_KEY?.trim(),
    baseURL: env.ANTHROPIC_BASE_URL,
    timeoutMs: millisecondsIn(env, "CAMEL_MODEL_TIMEOUT_MS"),
    backOffMs: millisecondsIn(env, "CAMEL_MODEL_BACK_OFF_MS"),
    proxy: {
      httpsProxy: env.https_proxy ?? env.HTTPS_PROXY,
      httpProxy: env.http_proxy ?? env.HTTP_PROXY,
      noProxy: env.no_proxy ?? env.NO_PROXY,
    },
  };
  return {
    planner: anthropicModel({ ...shared, model: env.CAMEL_PLANNER_MODEL || DEFAULT_MODELS.planner }),
    extractor: anthropicModel({ ...shared, model: env.CAMEL_EXTRACTOR_MODEL || DEFAULT_MODELS.extractor }),
  };
}
