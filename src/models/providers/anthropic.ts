import type { Model } from "../model.ts";
import { ModelError } from "../roles.ts";
import type { ProxyOptions } from "./http.ts";
import { type Effort, type LiveOptions, liveModel } from "./live.ts";

export interface AnthropicOptions extends LiveOptions {
  readonly model: string;
  /** Without one, every request fails with `model-not-configured`. */
  readonly apiKey?: string;
  /** For a key that belongs to several workspaces. */
  readonly workspaceId?: string;
  readonly baseURL?: string;
  readonly proxy?: ProxyOptions;
  /** How hard the model thinks. Default: the provider's. */
  readonly effort?: Effort;
}

/** A Claude model behind the Messages API. The SDK is loaded by the first request. */
export function anthropicModel(options: AnthropicOptions): Model {
  const { apiKey, baseURL, model, effort } = options;
  const live = liveModel(JSON.stringify(["anthropic", baseURL, model, effort]), options, async () => {
    if (!apiKey) throw new ModelError("model-not-configured", "No model is configured: set ANTHROPIC_API_KEY.");
    const { MessagesApi } = await import("./messages-api.ts");
    return new MessagesApi({ ...options, apiKey });
  });
  return { ...live, isConfigured: Boolean(apiKey) };
}
