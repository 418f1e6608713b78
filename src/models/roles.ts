/** The two parts that models play, as a run sees them. */

import type { Diagnostic, Place } from "../../interpreter/index.ts";
import type { Json, JsonSchema } from "../../interpreter/json.ts";
import type { ToolSignature } from "../tools/tool.ts";
import type { User } from "../tools/user.ts";

/** Everything that the planner is told. No data from a tool or the extractor can be expressed here. */
export interface PlanRequest {
  readonly intent: string;
  readonly user: Pick<User, "address" | "name" | "timeZone">;
  readonly tools: readonly ToolSignature[];
  /** The variables that the intent names. An id is `var_` and 32 hex digits; a schema is given only if trusted. */
  readonly variables: readonly { readonly id: string; readonly schema?: JsonSchema }[];
  /** Absent for a request that stands alone. */
  readonly conversation?: {
    /** Whether there were turns before these. */
    readonly isPartial: boolean;
    readonly turns: readonly ShownTurn[];
  };
}

/** All that the planner is told of an earlier turn. */
export interface ShownTurn {
  readonly intent: string;
  readonly plans: readonly string[];
  /** Absent where it could answer an outsider's question. */
  readonly ending?: "completed" | "stopped" | undefined;
}

/** Where a plan that ran has stopped. It may be in a function of an earlier plan's. */
interface Stopped extends Place {
  /** Which of the run's plans this is about, from 0. */
  readonly stoppedRound: number;
  /** The lines of the writes that took effect while it ran, in the plans' order. */
  readonly done: readonly Place[];
}

export type Feedback =
  | { readonly kind: "check"; readonly diagnostics: readonly Diagnostic[] }
  /** `message` is that of an error that a tool declares. */
  | (Stopped & { readonly kind: "run"; readonly code: string; readonly message?: string })
  /** A field's value is given as a plan spells it. Without one, the field is hidden. */
  | (Stopped & {
      readonly kind: "replan";
      readonly fields: readonly { readonly name: string; readonly literal?: string }[];
    });

/** About a plan that ran. */
export type RunFeedback = Exclude<Feedback, { kind: "check" }>;

/** An earlier plan for the same request, and why it was not the last. */
export interface Attempt {
  readonly source: string;
  readonly feedback: Feedback;
}

export interface Planner {
  /** The plan's source. Throws a `ModelError`. `onOpening` may be told the plan's whole lines so far, as they come. */
  plan(
    request: PlanRequest,
    attempts: readonly Attempt[],
    signal: AbortSignal,
    onOpening?: (lines: string) => void,
  ): Promise<string>;
}

/** Holds plans that passed the check, for one user of one tenant. */
export interface PlanCache {
  /** The plan for this request. Concurrent callers share one call of `make`. */
  obtain(request: PlanRequest, make: () => Promise<string>): Promise<string>;
  evict(request: PlanRequest): void | Promise<void>;
}

export interface ExtractRequest {
  readonly instruction: string;
  readonly data: Json;
  readonly schema: JsonSchema;
}

/** The run validates `value` against the plan's schema, and asks once more if it fails or is `malformed`. */
export type ExtractAnswer =
  | { readonly kind: "value"; readonly value: Json }
  | { readonly kind: "not-enough-information" }
  | { readonly kind: "malformed" };

export interface Extractor {
  /** `attempt` is 0, or 1 for the retry. Throws a `ModelError`. */
  extract(request: ExtractRequest, attempt: number, signal: AbortSignal): Promise<ExtractAnswer>;
}

export type ModelErrorCode =
  | "model-not-configured"
  | "model-timeout"
  | "model-refused"
  | "model-cut-off"
  | "model-malformed"
  | "model-quota"
  | "model-unavailable"
  | "model-input-too-long";

/**
 * Ends the run, unless it is an extractor's refusal, cut-off or input that is too long, which the plan can catch. The
 * message never quotes the model or the data.
 */
export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly code: ModelErrorCode;
  /** How long to wait before asking again. The service queues the run for that long. */
  readonly retryAfterSeconds?: number;

  constructor(code: ModelErrorCode, message: string, retryAfterSeconds?: number) {
    super(message);
    this.code = code;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}
