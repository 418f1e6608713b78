/** A language model, reduced to what the planner and the extractor need: one request, one reply. */
import type { JsonSchema } from "../../interpreter/json.ts";
import { ModelError } from "./roles.ts";

export interface Message {
  readonly role: "user" | "assistant";
  readonly content: string;
  /** A later request will start with all up to and including this, so the provider should cache it. */
  readonly cachePrefix?: boolean;
}

export interface ModelRequest {
  readonly system: string;
  readonly messages: readonly Message[];
  /** The reply must be JSON that fits this schema. The caller still validates it. */
  readonly outputSchema?: JsonSchema;
  /** Many requests start with this `system`, so the provider should cache it. */
  readonly cacheSystem?: boolean;
}

/** The three kinds of input are counted apart, as they are priced. */
export interface TokenUsage {
  readonly input: number;
  readonly cacheWrite: number;
  readonly cacheRead: number;
  readonly output: number;
}

export interface ModelReply {
  readonly text: string;
  /** A reply that did not finish is still paid for, so it is a reply and not an exception. */
  readonly ending: "finished" | "cut-off" | "refused";
  readonly usage: TokenUsage;
  /** It came from a recording, and no model was called. */
  readonly recorded?: boolean;
}

/** Hears a reply's text so far, as it grows. After a retry it starts again. */
export type TextListener = (text: string) => void;

export interface Model {
  /** Differs between models that would plan differently. Replicas share the plans only of a model that has one. */
  readonly id?: string;
  /** False if no request can succeed, as without a key. */
  readonly isConfigured?: boolean;
  /** Throws a `ModelError`, or the signal's reason. A model that does not stream can ignore `onText`. */
  complete(request: ModelRequest, signal: AbortSignal, onText?: TextListener): Promise<ModelReply>;
}

export interface Models {
  readonly planner: Model;
  readonly extractor: Model;
}

export const NO_TOKENS: TokenUsage = Object.freeze({ input: 0, cacheWrite: 0, cacheRead: 0, output: 0 });

/** The text of a reply that finished. Half a plan can be a valid plan, so no other reply is ever run. */
export function finishedText(reply: ModelReply, role: keyof Models): string {
  if (reply.ending === "refused") throw new ModelError("model-refused", `The ${role} refused to answer.`);
  if (reply.ending === "cut-off") throw new ModelError("model-cut-off", `The ${role}'s reply was cut off.`);
  return reply.text;
}

export interface Meter {
  /** Awaited before each request. It may wait for its turn, or throw a `ModelError` such as `model-quota`. */
  before?(request: ModelRequest, signal: AbortSignal): void | Promise<void>;
  /** Awaited after each reply, finished or not. */
  after?(reply: ModelReply, request: ModelRequest): void | Promise<void>;
}

/** The same model, with budgets, counters or metrics around each request. */
export function metered(model: Model, meter: Meter): Model {
  return {
    id: model.id,
    isConfigured: model.isConfigured,
    async complete(request, signal, onText) {
      await meter.before?.(request, signal);
      const reply = await model.complete(request, signal, onText);
      await meter.after?.(reply, request);
      return reply;
    },
  };
}
