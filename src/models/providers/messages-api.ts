/** One try at the Messages API. This is the only file that loads the SDK, and no text of its errors leaves it. */
import Anthropic, { APIConnectionTimeoutError, APIError } from "@anthropic-ai/sdk";
import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import { errorOfHttpFailure, type HttpFailure, TransientModelError } from "../failures.ts";
import type { Model, ModelReply, ModelRequest } from "../model.ts";
import { ModelError } from "../roles.ts";
import type { AnthropicOptions } from "./anthropic.ts";
import { providerFetch } from "./http.ts";
import { fitsStructuredOutput } from "./structured-output.ts";

const SETTINGS = { key: "ANTHROPIC_API_KEY", url: "ANTHROPIC_BASE_URL" };

/** Some of these have no error code, and differ from any other 400 only in their text. */
function causeOf({ status, errorCode, message }: APIError): HttpFailure["cause"] {
  if (errorCode?.endsWith("spend_limit_reached")) return "spend-limit";
  if (status !== 400) return undefined;
  if (/reached your specified (workspace )?API usage limits/i.test(message)) return "spend-limit";
  if (/too long|context (limit|window)/i.test(message)) return "too-long";
  return /blocked by content filtering/i.test(message) ? "refused" : undefined;
}

function failureOf(error: unknown, timeoutMs: number): ModelError {
  if (error instanceof APIConnectionTimeoutError)
    return new TransientModelError("timeout", `The model did not answer within ${timeoutMs} ms.`);
  if (!(error instanceof APIError) || error.status === undefined)
    return new TransientModelError(
      "fault",
      "The model's provider could not be reached, or its reply could not be read.",
    );
  const { status, headers, type, errorCode } = error;
  return errorOfHttpFailure({ status, headers, names: [type, errorCode], cause: causeOf(error), settings: SETTINGS });
}

function endingOf(stopReason: Anthropic.StopReason | null): ModelReply["ending"] {
  if (stopReason === "end_turn") return "finished";
  return stopReason === "refusal" ? "refused" : "cut-off";
}

function replyOf({ content, stop_reason, usage }: Anthropic.Message): ModelReply {
  return {
    text: content.map((block) => (block?.type === "text" ? block.text : "")).join(""),
    ending: endingOf(stop_reason),
    usage: {
      input: usage?.input_tokens ?? 0,
      cacheWrite: usage?.cache_creation_input_tokens ?? 0,
      cacheRead: usage?.cache_read_input_tokens ?? 0,
      output: usage?.output_tokens ?? 0,
    },
  };
}

const textBlocks = (text: string, cached: boolean | undefined): Anthropic.TextBlockParam[] => [
  { type: "text", text: text.toWellFormed(), ...(cached && { cache_control: { type: "ephemeral" } }) },
];

export class MessagesApi implements Model {
  readonly #options: AnthropicOptions;
  readonly #timeoutMs: number;
  readonly #client: Anthropic;

  constructor(options: AnthropicOptions & { readonly apiKey: string }) {
    this.#options = options;
    this.#timeoutMs = options.timeoutMs ?? 60_000;
    this.#client = new Anthropic({
      apiKey: options.apiKey,
      baseURL: options.baseURL ?? null,
      timeout: this.#timeoutMs,
      fetch: providerFetch(options.proxy),
      // The SDK's own retries obey any `retry-after`, however long, and its log and traces can hold mail.
      maxRetries: 0,
      logLevel: "off",
      openTelemetry: false,
    });
  }

  async complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const message = await this.#create(request, signal).catch((error) => {
      signal.throwIfAborted();
      throw failureOf(error, this.#timeoutMs);
    });
    if (Array.isArray(message?.content)) return replyOf(message);
    throw new ModelError("model-malformed", "The model's provider answered with something that is not a message.");
  }

  async #create(request: ModelRequest, signal: AbortSignal): Promise<Anthropic.Message> {
    const create = (structured: boolean): Promise<Anthropic.Message> =>
      this.#client.messages.create(this.#body(request, structured), { signal });
    if (!request.outputSchema || !fitsStructuredOutput(request.outputSchema)) return create(false);
    try {
      return await create(true);
    } catch (error) {
      // The API also refuses schemas for their size, by limits that change. The prompt can carry any of them.
      if (error instanceof APIError && error.status === 400 && !causeOf(error)) return create(false);
      throw error;
    }
  }

  #body(request: ModelRequest, structured: boolean): Anthropic.MessageCreateParamsNonStreaming {
    const { model, maxTokens = 16_000, effort } = this.#options;
    const { outputSchema } = request;
    const output: Anthropic.OutputConfig = effort ? { effort } : {};
    let system = request.system;
    if (outputSchema && structured) {
      output.format = { type: "json_schema", schema: transformJSONSchema(outputSchema) };
    } else if (outputSchema) {
      system += `\nReply with JSON alone, fitting this schema: ${JSON.stringify(outputSchema)}`;
    }
    return {
      model,
      max_tokens: maxTokens,
      system: textBlocks(system, request.cacheSystem),
      messages: request.messages.map(({ role, content, cachePrefix }) => ({
        role,
        content: cachePrefix ? textBlocks(content, true) : content.toWellFormed(),
      })),
      ...(Object.keys(output).length > 0 && { output_config: output }),
    };
  }
}
