/** One try at the Messages API. This is the only file that loads the SDK, and no text of its errors leaves it. */
import { setMaxListeners } from "node:events";
import Anthropic, { APIError } from "@anthropic-ai/sdk";
import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import type { ModelReply, ModelRequest } from "../model.ts";
import { ModelError, type ModelErrorCode } from "../roles.ts";
import type { AnthropicOptions } from "./anthropic.ts";
import { fitsStructuredOutput } from "./structured-output.ts";
import { fetchWhole, TimedOutError } from "./transport.ts";

type Failure = { readonly error: ModelError; readonly transient: boolean };
type Try = { readonly reply: ModelReply } | Failure;

const lasting = (code: ModelErrorCode, message: string): Failure => ({
  error: new ModelError(code, message),
  transient: false,
});

const passing = (code: ModelErrorCode, message: string, waitSeconds?: number): Failure => ({
  error: new ModelError(code, message, waitSeconds),
  transient: true,
});

function retryAfterSeconds(headers: Headers | undefined): number | undefined {
  const text = headers?.get("retry-after");
  if (!text) return undefined;
  const seconds = Number.isNaN(Number(text)) ? (Date.parse(text) - Date.now()) / 1000 : Number(text);
  return Number.isFinite(seconds) ? Math.max(0, Math.ceil(seconds)) : undefined;
}

const isTooLong = (error: APIError): boolean =>
  error.status === 413 || (error.status === 400 && /too long|context (limit|window)/i.test(error.message));

function failureOf(error: unknown): Failure {
  if (!(error instanceof APIError) || error.status === undefined) {
    return passing("model-unavailable", "The model's provider could not be reached, or its reply could not be read.");
  }
  const { status } = error;
  const answered = `The model's provider answered ${status}`;
  const wait = retryAfterSeconds(error.headers);
  if (status === 429) return passing("model-quota", `${answered}: the quota is used up.`, wait);
  if (status === 408 || status >= 500) return passing("model-unavailable", `${answered}.`, wait);
  if (isTooLong(error)) return lasting("model-input-too-long", "The data is too long for the model. Nothing was cut.");
  if (status === 401 || status === 403) return lasting("model-unavailable", `${answered}: check ANTHROPIC_API_KEY.`);
  if (status === 402) return lasting("model-unavailable", `${answered}: check the account's billing.`);
  if (status === 404) return lasting("model-unavailable", `${answered}: check the model's id and ANTHROPIC_BASE_URL.`);
  return lasting("model-unavailable", `${answered}: it did not accept the request.`);
}

function endingOf(stopReason: Anthropic.StopReason | null): ModelReply["ending"] {
  if (stopReason === "end_turn") return "finished";
  return stopReason === "refusal" ? "refused" : "cut-off";
}

function replyOf({ content, stop_reason, usage }: Anthropic.Message): ModelReply {
  return {
    text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    ending: endingOf(stop_reason),
    usage: {
      input: usage?.input_tokens ?? 0,
      cacheWrite: usage?.cache_creation_input_tokens ?? 0,
      cacheRead: usage?.cache_read_input_tokens ?? 0,
      output: usage?.output_tokens ?? 0,
    },
  };
}

/** The SDK's own time-out makes two abort signals for each request, and each outlives several collections. */
class Client extends Anthropic {
  override fetchWithTimeout(url: unknown, init: RequestInit | undefined, timeoutMs: number): Promise<Response> {
    return fetchWhole(String(url), init ?? {}, timeoutMs);
  }
}

export class MessagesApi {
  readonly #options: AnthropicOptions;
  readonly #timeoutMs: number;
  readonly #client: Anthropic;

  constructor(options: AnthropicOptions & { readonly apiKey: string }) {
    this.#options = options;
    this.#timeoutMs = options.timeoutMs ?? 60_000;
    this.#client = new Client({
      apiKey: options.apiKey,
      baseURL: options.baseURL ?? null,
      timeout: this.#timeoutMs,
      // The SDK's own retries obey any `retry-after`, however long, and its log and traces can hold mail.
      maxRetries: 0,
      logLevel: "off",
      openTelemetry: false,
    });
  }

  async send(request: ModelRequest, signal: AbortSignal): Promise<Try> {
    // Each request listens for as long as it lasts, and a run may have dozens under way.
    setMaxListeners(0, signal);
    try {
      const message = await this.#create(request, signal);
      if (Array.isArray(message?.content)) return { reply: replyOf(message) };
      return lasting("model-malformed", "The model's provider answered with something that is not a message.");
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof TimedOutError)) return failureOf(error);
      return passing("model-timeout", `The model did not answer within ${this.#timeoutMs} ms.`);
    }
  }

  async #create(request: ModelRequest, signal: AbortSignal): Promise<Anthropic.Message> {
    const create = (structured: boolean): Promise<Anthropic.Message> =>
      this.#client.messages.create(this.#body(request, structured), { signal });
    if (!request.outputSchema || !fitsStructuredOutput(request.outputSchema)) return create(false);
    try {
      return await create(true);
    } catch (error) {
      // The API also refuses schemas for their size, by limits that change. The prompt can carry any of them.
      if (error instanceof APIError && error.status === 400 && !isTooLong(error)) return create(false);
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
    const cache = request.cacheSystem ? { cache_control: { type: "ephemeral" as const } } : {};
    return {
      model,
      max_tokens: maxTokens,
      system: [{ type: "text", text: system.toWellFormed(), ...cache }],
      messages: request.messages.map(({ role, content }) => ({ role, content: content.toWellFormed() })),
      ...(Object.keys(output).length > 0 && { output_config: output }),
    };
  }
}
