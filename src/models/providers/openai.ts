import { UsageError } from "../../util/usage-error.ts";
import type { Model } from "../model.ts";
import { aiSdkProvider } from "./ai-sdk.ts";
import type { ProxyOptions } from "./http.ts";
import { type Effort, type LiveOptions, liveModel } from "./live.ts";
import { fitsStructuredOutput } from "./structured-output.ts";

export interface OpenAiOptions extends LiveOptions {
  readonly model: string;
  /** Such as `http://127.0.0.1:8081/v1`. It has no default, so that a slip cannot send mail to another server. */
  readonly baseURL: string;
  readonly apiKey?: string;
  readonly proxy?: ProxyOptions;
  /** Sent as `reasoning_effort`. Default: the server's. */
  readonly effort?: Effort;
}

const SETTINGS = { key: "OPENAI_API_KEY", url: "OPENAI_BASE_URL" };

/** A model on any server that speaks OpenAI's Chat Completions. The client is loaded by the first request. */
export function openaiModel(options: OpenAiOptions): Model {
  const { model, baseURL, apiKey, effort } = options;
  if (!/^https?:\/\/[^/]/i.test(baseURL))
    throw new UsageError("OPENAI_BASE_URL, or baseURL, must be the server's URL, such as http://127.0.0.1:8081/v1.");
  return liveModel(JSON.stringify(["openai", baseURL, model, effort]), options, async () => {
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    const { providerFetch } = await import("./http.ts");
    const chat = createOpenAICompatible({
      name: "openai",
      baseURL,
      apiKey,
      fetch: providerFetch(options),
      includeUsage: true,
      supportsStructuredOutputs: true,
      // OpenAI's reasoning models refuse the older name.
      transformRequestBody: ({ max_tokens, ...body }) => ({ ...body, max_completion_tokens: max_tokens }),
    }).chatModel(model);
    return {
      // Outside OpenAI's strict mode a server takes records and tuples too, and a small local model needs holding to them.
      enforces: () => true,
      stream(request, signal, heard) {
        const strictJsonSchema = fitsStructuredOutput(request.outputSchema ?? {});
        const providerOptions = { openai: { reasoningEffort: effort, strictJsonSchema } };
        return aiSdkProvider(chat, { ...options, providerOptions }, SETTINGS).stream(request, signal, heard);
      },
    };
  });
}
