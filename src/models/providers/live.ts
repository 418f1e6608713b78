/**
 * All that live models have in common. A provider makes one streamed try at a request, and `liveModel` adds the rest:
 * loading it when it is first asked, the time-out, the second try without structured output, and retries.
 */
import type { JsonSchema } from "../../../interpreter/json.ts";
import { RejectedRequestError, TransientModelError } from "../failures.ts";
import type { Model, ModelReply, ModelRequest, TextListener } from "../model.ts";
import { type RetryOptions, withRetries } from "../retries.ts";
import { ModelError } from "../roles.ts";

export const EFFORTS = ["low", "medium", "high", "xhigh", "max"] as const;
export type Effort = (typeof EFFORTS)[number];

export interface LiveOptions extends RetryOptions {
  /** The longest silence before or within a reply. Default: 60,000. */
  readonly timeoutMs?: number;
  /** Of one reply. Thinking counts towards it. Default: 16,000. */
  readonly maxTokens?: number;
}

export const DEFAULT_MAX_TOKENS = 16_000;
/** Ends a reply that is never silent and never finishes. */
const LONGEST_REPLY_MS = 15 * 60_000;

export interface Provider {
  /** Whether it can hold a reply to this schema without ruling out an answer that the schema allows. */
  enforces(schema: JsonSchema): boolean;
  /** Calls `heard` at each sign of life, with the text so far. Any error but a `ModelError` is taken for a broken connection, and is not read. */
  stream(request: ModelRequest, signal: AbortSignal, heard: TextListener): Promise<ModelReply>;
}

export const systemWithSchema = (system: string, schema: JsonSchema): string =>
  `${system}\nReply with JSON alone, fitting this schema: ${JSON.stringify(schema)}`;

async function timedOnSilence(
  provider: Provider,
  request: ModelRequest,
  signal: AbortSignal,
  timeoutMs: number,
  onText: TextListener | undefined,
): Promise<ModelReply> {
  signal.throwIfAborted();
  const thisTry = new AbortController();
  let end: (reason: unknown) => void = () => {};
  // Raced, since another's provider may not heed the signal.
  const ended = new Promise<never>((_resolve, reject) => {
    end = reject;
  });
  const cancel = (): void => end(signal.reason);
  const timeOut = (ms: number, what: string): NodeJS.Timeout =>
    setTimeout(() => end(new TransientModelError("timeout", `The model ${what} ${ms} ms.`)), ms);
  const silence = timeOut(timeoutMs, "was silent for");
  const length = timeOut(Math.max(timeoutMs, LONGEST_REPLY_MS), "had not finished after");
  const heard = (text: string): void => {
    silence.refresh();
    onText?.(text);
  };
  signal.addEventListener("abort", cancel);
  try {
    return await Promise.race([ended, provider.stream(request, thisTry.signal, heard)]);
  } catch (error) {
    thisTry.abort();
    signal.throwIfAborted();
    if (error instanceof ModelError) throw error;
    throw new TransientModelError(
      "fault",
      "The model's provider could not be reached, or its reply could not be read.",
    );
  } finally {
    clearTimeout(silence);
    clearTimeout(length);
    signal.removeEventListener("abort", cancel);
  }
}

export function liveModel(id: string, options: LiveOptions, load: () => Promise<Provider>): Model {
  const { timeoutMs = 60_000 } = options;
  let loading: Promise<Provider> | undefined;

  async function complete(request: ModelRequest, signal: AbortSignal, onText?: TextListener): Promise<ModelReply> {
    loading ??= load();
    const provider = await loading;
    const ask = (asked: ModelRequest): Promise<ModelReply> =>
      timedOnSilence(provider, asked, signal, timeoutMs, onText);
    const { outputSchema, ...plain } = request;
    if (!outputSchema) return ask(request);
    const askInPrompt = (): Promise<ModelReply> =>
      ask({ ...plain, system: systemWithSchema(plain.system, outputSchema) });
    if (!provider.enforces(outputSchema)) return askInPrompt();
    // Providers also refuse schemas for their size, by limits that change. The prompt can carry any of them.
    return ask(request).catch((error) =>
      error instanceof RejectedRequestError ? askInPrompt() : Promise.reject(error),
    );
  }

  return withRetries({ id, complete }, options);
}
