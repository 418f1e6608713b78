/** What goes into a run and what comes out of it. `executeRun` in `execute.ts` joins the two. */

import type { Diagnostic, Moment, Turns } from "../../interpreter/index.ts";
import type { Json, JsonSchema } from "../../interpreter/json.ts";
import type { StoredLabel } from "../../interpreter/labels/facts.ts";
import type { Limits } from "../../interpreter/runtime/limits.ts";
import type { Call, Outcome, TrustEntry } from "../../policies/index.ts";
import type { Judge } from "../../policies/judge.ts";
import type { Extractor, PlanCache, Planner, RunFeedback } from "../models/roles.ts";
import type { Delivery, DeliveryState } from "../tools/delivery.ts";
import type { Store, Tool } from "../tools/tool.ts";
import type { EndedTurn, KeptValue } from "./conversation/kept.ts";
import type { JournalEntry, JournalSink, VerdictEntry } from "./journal/entries.ts";
import type { Clock } from "./waiting/clock.ts";

export type { RunRequest } from "./request.ts";

export type Mode = "STRICT" | "NORMAL";

export type CallLimits = Pick<Limits, "toolCalls" | "extractions" | "audienceCalls">;

export interface StoredVariable {
  /** `var_` and the 32 hex digits of its UUID. */
  readonly id: string;
  readonly value: Json;
  readonly schema: JsonSchema;
  /** No outsider had a say in the schema, so the planner may see it. */
  readonly schemaTrusted: boolean;
  readonly label: StoredLabel;
}

export interface Observer {
  statement(moment: Moment): void;
  /** A call as the policy saw it, with the labels themselves. */
  verdict(call: Call, entry: VerdictEntry): void;
  print?(part: OutputPart): void;
  /** A plan has ended by `replan` or an error, and this is what a planner would be told. */
  planEnded?(feedback: RunFeedback): void;
}

/** A run's part of a process whose memory and processor time other runs need too. */
export interface Share extends Turns {
  /** Makes a call, when there is room for its result. */
  perform<Result extends { readonly value: unknown }>(tool: Tool, start: () => Promise<Result>): Promise<Result>;
}

/** The world that a run works in. */
export interface RunPorts {
  /** In the service, whose run this is. */
  readonly tenantId?: string;
  /** Every tool that the user has, offered or not. */
  readonly tools: readonly Tool[];
  readonly judge: Judge;
  /** For the packs whose tools need one. */
  readonly store?: Store;
  readonly extractor: Extractor;
  readonly planner?: Planner;
  readonly plans?: PlanCache;
  /** The unexpired entries. Asked afresh at each call that has raw content. */
  trustList?(): Promise<readonly TrustEntry[]>;
  /** An unexpired variable of this user's session. */
  loadVariable?(id: string): Promise<StoredVariable | undefined>;
  /** One of the `values` that an earlier turn of this conversation left. */
  loadKept?(turn: number, name: string): Promise<KeptValue | undefined>;
  readonly journal?: JournalSink;
  /** The entries so far, to resume from. What they answer is not asked again, and they are not appended again. */
  readonly past?: readonly JournalEntry[];
  /**
   * Judges every call afresh, answers only from `past`, and appends each entry again. No tool or model is called: a
   * run that asks for something that `past` does not hold fails with the code `diverged`.
   */
  readonly replay?: boolean;
  /** After a block that can be approved, finds the calls that are left, for the user to decide too. It needs a `journal`. */
  readonly looksAhead?: boolean;
  readonly share?: Share;
  /** For tools that wait. Default: a simulated one, with which a wait takes no time. */
  readonly clock?: Clock;
  /**
   * Whether the write under way, of the tool that has this name, takes effect once however often it is performed. It
   * is then always waited for, and performed again when a resumed run finds no result, so its fate is never unknown.
   */
  writesOnce?(tool: string): boolean;
  /** For a debugger. Plans run more slowly while it is set. */
  readonly observer?: Observer;
  /** Cancels the run. A write that has started is allowed to finish. */
  readonly signal?: AbortSignal;
}

export interface CallRecord {
  readonly tool: string;
  /** As the tool gets them, with unsafe links made inert. */
  readonly args: Json;
  readonly outcome: Outcome;
  readonly audience: readonly string[] | "public";
  readonly reason?: string;
  readonly approvable?: boolean;
  readonly trust_list_bypass?: boolean;
  /** Not performed: it waits for a decision, or was `skipped`. */
  readonly held?: boolean;
  /** It never will be. Someone `denied` it, or it was `dropped` after a denial since it is not what was approved. */
  readonly skipped?: "denied" | "dropped";
  /** `args` are the user's, and not the plan's. */
  readonly edited?: boolean;
  /** Set on a write that started: whether it took effect. */
  readonly write?: "done" | "failed" | "unknown";
  /** Set on a call of a tool that `delivers`: whether its message has left. */
  readonly delivery?: Delivery;
  readonly notice?: string;
}

/** A record in a numbered list. Its texts are one line each, and are to be shown as plain text. */
export interface ListRow {
  /** Counted on from 1 through all the lists of a turn. */
  readonly number: number;
  readonly kind?: string;
  readonly id?: string;
  readonly title: string;
  readonly author?: string;
  /** Whether the author is authenticated. */
  readonly verified: boolean;
  readonly date?: string;
  /** The plan's remark, which the extractor may have written. Set it apart from the rest. */
  readonly note?: string;
}

export interface OutputPart {
  readonly text: string;
  /** Its content is trusted. */
  readonly trusted: boolean;
  /** Set if `printList` made the part. `text` then says the same. */
  readonly list?: readonly ListRow[];
  /** It was printed after a call was held, so it may take for done what has not happened. */
  readonly provisional?: boolean;
}

export interface RunError {
  /** Codes that begin `model-` are a model's fault, and those that begin `limit-` name the limit that was reached. */
  readonly code: string;
  /** Holds no untrusted text. */
  readonly message: string;
  readonly line?: number;
  /** Which of the run's plans the line is in, from 0, if not the first. */
  readonly round?: number;
  readonly diagnostics?: readonly Diagnostic[];
  readonly retryAfterSeconds?: number;
}

/** A run has parked at a default limit, to ask whether it may go on. */
export interface LimitReached {
  readonly code: "limit-tool-calls" | "limit-extractions" | "limit-audience-calls";
  /** The question for the user, with what is done. */
  readonly message: string;
  readonly reached: number;
  /** The limits that an approval would give the run. */
  readonly raisesTo: Partial<CallLimits>;
  readonly done: {
    readonly extractions: number;
    /** Those that took effect. */
    readonly writes: readonly { readonly tool: string; readonly count: number; readonly delivery?: DeliveryState }[];
  };
}

export interface RunResult {
  /** `awaiting_approval` is for a proposal that held calls, and for `limit`. A run that `pending` could free is `blocked`. */
  readonly status: "completed" | "blocked" | "failed" | "rejected" | "awaiting_approval" | "denied" | "cancelled";
  readonly calls: readonly CallRecord[];
  readonly output: readonly OutputPart[];
  /** For each part of `output`, whether its content, its choice and its context are all trusted. */
  readonly untouched: readonly boolean[];
  /** The ids of the variables that `extract()` made. */
  readonly variables: readonly string[];
  /** The last plan. */
  readonly plan?: string;
  readonly error?: RunError;
  /** What a tool threw, when that ended the run. It may hold data, so it is not for a log. */
  readonly fault?: unknown;
  /** The verdict that blocked the run. */
  readonly block?: VerdictEntry;
  /** `pending` is then empty: leave to go on approves no call. */
  readonly limit?: LimitReached;
  /** The calls that wait for a decision: a proposal's, or the one that was blocked and those that would follow it. */
  readonly pending: readonly VerdictEntry[];
  /** Set if the request has a `conversation`. It is for the host to keep, and not for the caller. */
  readonly turn?: EndedTurn;
}
