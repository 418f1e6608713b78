/** One try at the Messages API. This is the only file that uses the SDK, and no text of its errors leaves it. */

import { errorOfHttpFailure, type HttpFailure } from "../failures.ts";
import type { ModelReply, ModelRequest, TextListener } from "../model.ts";
import { ModelError } from "../roles.ts";
import type { AnthropicOptions } from "./anthropic.ts";
import { Anthropic, APIError, Stream, transformJSONSchema } from "./anthropic-sdk.ts";
import { providerFetch } from "./http.ts";
import { DEFAULT_MAX_TOKENS, type Provider } from "./live.ts";
import { fitsStructuredOutput } from "./structured-output.ts";

const SETTINGS = { key: "ANTHROPIC_API_KEY and ANTHROPIC_WORKSPACE_ID", url: "ANTHROPIC_BASE_URL" };
/** An error within a stream comes after the 200, and has only its type to say what its status would have been. */
const STATUS_OF_TYPE = new Map([
  ["invalid_request_error", 400],
  ["rate_limit_error", 429],
  ["overloaded_error", 529],
]);
/** The longest that a timer takes. The time-out is `liveModel`'s. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** Some of these have no error code, and differ from any other 400 only in their text. */
function causeOf({ status, errorCode, message }: APIError): HttpFailure["cause"] {
  if (errorCode?.endsWith("spend_limit_reached")) return "spend-limit";
  if (status !== 400) return undefined;
  if (/reached your specified (workspace )?API usage limits/i.test(message)) return "spend-limit";
  if (/too long|context (limit|window)/i.test(message)) return "too-long";
  return /blocked by content filtering/i.test(message) ? "refused" : undefined;
}

function failureOf(error: unknown): unknown {
  if (!(error instanceof APIError) || error.status === undefined) return error;
  const { status, headers, type, errorCode } = error;
  return errorOfHttpFailure({ status, headers, names: [type, errorCode], cause: causeOf(error), settings: SETTINGS });
}

function endingOf(stopReason: Anthropic.StopReason | null): ModelReply["ending"] {
  if (stopReason === "end_turn") return "finished";
  return stopReason === "refusal" ? "refused" : "cut-off";
}

const replyOf = (text: string, stop: Anthropic.StopReason | null, usage?: Partial<Anthropic.Usage>): ModelReply => ({
  text,
  ending: endingOf(stop),
  usage: {
    input: usage?.input_tokens ?? 0,
    cacheWrite: usage?.cache_creation_input_tokens ?? 0,
    cacheRead: usage?.cache_read_input_tokens ?? 0,
    output: usage?.output_tokens ?? 0,
  },
});

type StreamPart = Anthropic.RawMessageStreamEvent | Anthropic.ErrorResponse | { type: "ping" };

/** Raw events, because the SDK's own stream drops the pings, which are all that a model sends while it thinks. */
async function readStream(response: Response, heard: TextListener): Promise<ModelReply> {
  let text = "";
  let stop: Anthropic.StopReason | null = null;
  const usage: Partial<Anthropic.Usage> = {};
  for await (const { event, data } of Stream.rawEvents(response)) {
    const part: StreamPart = event === null || event === "ping" ? { type: "ping" } : JSON.parse(data);
    if (part.type === "error")
      throw new APIError(STATUS_OF_TYPE.get(part.error.type) ?? 500, part, undefined, response.headers);
    if (part.type === "message_start") Object.assign(usage, part.message.usage);
    if (part.type === "content_block_start" && part.content_block.type === "text") text += part.content_block.text;
    if (part.type === "content_block_delta" && part.delta.type === "text_delta") text += part.delta.text;
    if (part.type === "message_delta") {
      stop = part.delta.stop_reason;
      Object.assign(usage, Object.fromEntries(Object.entries(part.usage ?? {}).filter(([, count]) => count !== null)));
    }
    heard(text);
  }
  if (stop === null) throw new Error("The stream broke off.");
  return replyOf(text, stop, usage);
}

/** A gateway may answer a request for a stream with the whole message. */
function readWhole(message: Anthropic.Message | null): ModelReply {
  if (!Array.isArray(message?.content))
    throw new ModelError("model-malformed", "The model's provider answered with something that is not a message.");
  const text = message.content.map((block) => (block?.type === "text" ? block.text : "")).join("");
  return replyOf(text, message.stop_reason, message.usage);
}

const textBlocks = (text: string, cached: boolean | undefined): Anthropic.TextBlockParam[] => [
  { type: "text", text: text.toWellFormed(), ...(cached && { cache_control: { type: "ephemeral" } }) },
];

export class MessagesApi implements Provider {
  readonly enforces = fitsStructuredOutput;
  readonly #options: AnthropicOptions;
  readonly #client: Anthropic;

  constructor(options: AnthropicOptions & { readonly apiKey: string }) {
    this.#options = options;
    this.#client = new Anthropic({
      apiKey: options.apiKey,
      baseURL: options.baseURL ?? null,
      timeout: NO_TIMEOUT_MS,
      fetch: providerFetch(options),
      // The SDK's own retries obey any `retry-after`, however long, and its log and traces can hold mail.
      maxRetries: 0,
      logLevel: "off",
      openTelemetry: false,
    });
  }

  async stream(request: ModelRequest, signal: AbortSignal, heard: TextListener): Promise<ModelReply> {
    try {
      const response = await this.#client.messages.create(this.#body(request), { signal }).asResponse();
      const isWhole = response.headers.get("content-type")?.startsWith("application/json");
      return isWhole ? readWhole((await response.json()) as Anthropic.Message) : await readStream(response, heard);
    } catch (error) {
      throw failureOf(error);
    }
  }

  #body({ system, cacheSystem, messages, outputSchema }: ModelRequest): Anthropic.MessageCreateParamsStreaming {
    const { model, maxTokens = DEFAULT_MAX_TOKENS, effort, workspaceId } = this.#options;
    const output: Anthropic.OutputConfig = effort ? { effort } : {};
    if (outputSchema) output.format = { type: "json_schema", schema: transformJSONSchema(outputSchema) };
    return {
      model,
      stream: true,
      workspace_id: workspaceId,
      max_tokens: maxTokens,
      system: textBlocks(system, cacheSystem),
      messages: messages.map(({ role, content, cachePrefix }) => ({
        role,
        content: cachePrefix ? textBlocks(content, true) : content.toWellFormed(),
      })),
      ...(Object.keys(output).length > 0 && { output_config: output }),
    };
  }
}
