/** Any language model of the AI SDK, through the interface that its providers implement. That needs no `ai`. */
import type { LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { errorOfHttpFailure, type HttpFailure } from "../failures.ts";
import type { Model, ModelReply, ModelRequest, TextListener, TokenUsage } from "../model.ts";
import { ModelError } from "../roles.ts";
import { asSchema as asObject } from "../schema.ts";
import { DEFAULT_MAX_TOKENS, type LiveOptions, liveModel, type Provider, systemWithSchema } from "./live.ts";
import { fitsStructuredOutput, portableSchema } from "./structured-output.ts";

/** Such as `openai("gpt-5")`, from a provider for `ai` 5 or later. */
export interface AiSdkLanguageModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<unknown>;
}

export interface AiSdkOptions extends LiveOptions {
  /** The provider's own settings, as `generateText` takes them. */
  readonly providerOptions?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
}

export const isAiSdkModel = (model: unknown): model is AiSdkLanguageModel =>
  typeof asObject(model).doStream === "function" && /^v[2-9]$/.test(String(asObject(model).specificationVersion));

const TOO_LONG = /context[_ ](length|size|window|limit)|prompt is too long/i;
const CHARACTERS_PER_TOKEN = { usual: 4, most: 16 };

function causeOf(status: number, names: readonly unknown[], message: unknown): HttpFailure["cause"] {
  if (names.includes("insufficient_quota")) return "spend-limit";
  if (status !== 400) return undefined;
  if (names.includes("content_filter")) return "refused";
  return TOO_LONG.test([...names, message].join()) ? "too-long" : undefined;
}

/** An `APICallError` holds the server's error in `data`. One within a stream is the server's error itself. */
function failureOf(thrown: unknown, settings: HttpFailure["settings"]): unknown {
  const error = asObject(thrown);
  if (error.name === "AI_LoadAPIKeyError" || error.name === "AI_LoadSettingError")
    return new ModelError("model-not-configured", `The model's provider lacks a setting: check ${settings.key}.`);
  const { type, code } = thrown instanceof Error ? asObject(asObject(error.data).error) : error;
  const status = error.statusCode ?? (type === "overloaded_error" ? 529 : code);
  if (typeof status !== "number" || status < 400 || status > 599) return thrown;
  const names = [type, code];
  const headers = new Headers(asObject(error.responseHeaders) as Record<string, string>);
  return errorOfHttpFailure({ status, headers, names, cause: causeOf(status, names, error.message), settings });
}

/** Version 2 of the interface has plain reasons and counts, where later ones have objects. */
function endingOf(reason: unknown): ModelReply["ending"] {
  const unified = asObject(reason).unified ?? reason;
  if (unified === "stop") return "finished";
  return unified === "content-filter" ? "refused" : "cut-off";
}

/** Where a server counts nothing, the tokens are estimated, or no budget would hold. */
function usageOf(usage: unknown, { system, messages }: ModelRequest, written: number): TokenUsage {
  const { inputTokens, outputTokens, cachedInputTokens } = asObject(usage);
  const count = (tokens: unknown, characters = 0): number =>
    Number.isSafeInteger(tokens) && Number(tokens) > 0
      ? Number(tokens)
      : Math.ceil(characters / CHARACTERS_PER_TOKEN.usual);
  const read = messages.reduce((total, { content }) => total + content.length, system.length);
  const cacheRead = count(asObject(inputTokens).cacheRead ?? cachedInputTokens);
  const cacheWrite = count(asObject(inputTokens).cacheWrite);
  const input = Math.max(0, count(asObject(inputTokens).total ?? inputTokens, read) - cacheRead - cacheWrite);
  return { input, cacheWrite, cacheRead, output: count(asObject(outputTokens).total ?? outputTokens, written) };
}

function callOf({ system, messages, outputSchema }: ModelRequest): LanguageModelV3CallOptions {
  // A local server only constrains the reply by the schema. The model must also read it, for its names and bounds.
  const content = outputSchema ? systemWithSchema(system, outputSchema) : system;
  return {
    prompt: [
      { role: "system", content: content.toWellFormed() },
      ...messages.map(({ role, content }) => ({
        role,
        content: [{ type: "text" as const, text: content.toWellFormed() }],
      })),
    ],
    responseFormat: outputSchema && { type: "json", schema: portableSchema(outputSchema) },
    // A chunk with no text in it is a sign of life too.
    includeRawChunks: true,
  };
}

export function aiSdkProvider(
  model: AiSdkLanguageModel,
  options: AiSdkOptions,
  settings: HttpFailure["settings"],
): Provider {
  const { maxTokens, providerOptions } = options as Pick<LanguageModelV3CallOptions, "providerOptions"> & LiveOptions;
  // Many servers refuse a limit that their context has no room for, so the default one is kept from this side.
  const mostCharacters = (maxTokens ?? DEFAULT_MAX_TOKENS) * CHARACTERS_PER_TOKEN.most;

  async function read(request: ModelRequest, abortSignal: AbortSignal, heard: TextListener): Promise<ModelReply> {
    const call = { ...callOf(request), abortSignal, maxOutputTokens: maxTokens, providerOptions };
    const { stream } = await (model as LanguageModelV3).doStream(call);
    let [text, written] = ["", 0];
    let finish: Extract<LanguageModelV3StreamPart, { type: "finish" }> | undefined;
    for await (const part of stream) {
      abortSignal.throwIfAborted();
      if (part.type === "error") throw part.error;
      if (part.type === "finish") finish = part;
      if (part.type === "text-delta") text += part.delta;
      heard(text);
      if (part.type === "text-delta" || part.type === "reasoning-delta") written += part.delta.length;
      if (written > mostCharacters) return { text, ending: "cut-off", usage: usageOf({}, request, written) };
    }
    if (!finish) throw new Error("The stream broke off.");
    return { text, ending: endingOf(finish.finishReason), usage: usageOf(finish.usage, request, written) };
  }

  return {
    enforces: fitsStructuredOutput,
    stream: (request, signal, heard) =>
      read(request, signal, heard).catch((error) => Promise.reject(failureOf(error, settings))),
  };
}

/**
 * Needed only for its options: `models` takes an AI SDK model as it is.
 *
 * @example
 * aiSdkModel(openai("gpt-5"), { providerOptions: { openai: { reasoningEffort: "low" } } })
 */
export function aiSdkModel(model: AiSdkLanguageModel, options: AiSdkOptions = {}): Model {
  if (!isAiSdkModel(model)) throw new TypeError("Give a language model from a provider for `ai` 5 or later.");
  const id = JSON.stringify(["ai-sdk", model.provider, model.modelId, options.providerOptions]);
  const settings = { key: "the provider's key", url: "the provider's URL" };
  return liveModel(id, options, async () => aiSdkProvider(model, options, settings));
}
