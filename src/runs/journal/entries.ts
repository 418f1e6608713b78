/**
 * A run's journal: every answer that it got from outside, and every verdict. Entries are plain JSON and are only ever
 * appended. `step` is a call's position among the run's tool and `extract()` calls, counted from 0 across repairs; a
 * later entry for a step replaces an earlier one of the same type.
 */

import type { Json } from "../../../interpreter/json.ts";
import type { Labelling, Readers } from "../../../interpreter/labels/facts.ts";
import type { Finding, Outcome, TrustEntry } from "../../../policies/index.ts";
import type { ExtractAnswer } from "../../models/roles.ts";
import type { DeferredField } from "../../tools/deferred.ts";
import type { Delivery } from "../../tools/delivery.ts";
import type { Resolution } from "../../tools/tool.ts";
import type { CallLimits, StoredVariable } from "../run.ts";

export interface PlanEntry {
  readonly type: "plan";
  /** 0, then one more for each plan that repairs a run-time error. */
  readonly round: number;
  readonly source: string;
  /** Seeds `Math.random`. */
  readonly seed: number;
}

/** A stored variable that the request named. */
export interface InputEntry {
  readonly type: "input";
  readonly variable: StoredVariable;
}

/** One source, by id and never by value. */
export interface SourceTrace {
  /** A variable's id, or `s` and a number that is unique in the run. */
  readonly id: string;
  readonly kind: "secret" | "record" | "variable" | "steered" | "stored";
  readonly tool?: string;
  readonly record?: { readonly kind: string; readonly id: string };
  readonly fields?: readonly string[];
  /** The step and line that brought it into the run. */
  readonly step?: number;
  readonly line?: number;
  readonly trusted: boolean;
  readonly raw: boolean;
  readonly steered: boolean;
  readonly public: boolean;
  /** The domain of its author. */
  readonly senderDomain?: string;
}

/** A set of sources, by id and never by value. */
export interface SourcesTrace {
  readonly trusted: boolean;
  readonly public: boolean;
  readonly raw: boolean;
  readonly steered: boolean;
  /** The latest few. `more` says that there are others. */
  readonly sources: readonly SourceTrace[];
  readonly more: boolean;
}

/** Where a value came from. It holds no values, so it may be kept after they expire and shown to the CISO. */
export interface LabelTrace {
  readonly content: SourcesTrace;
  readonly choice: SourcesTrace;
}

/** Why an extraction has no answer, other than "not enough information". */
export const EXTRACTION_FAILURES = [
  "model-refused",
  "model-cut-off",
  "model-input-too-long",
  "model-malformed",
] as const;
export type ExtractionFailure = (typeof EXTRACTION_FAILURES)[number];

export interface ExtractionEntry {
  readonly type: "extraction";
  readonly step: number;
  readonly line: number;
  /** SHA-256 of the request. */
  readonly digest: string;
  readonly variableId: string;
  /** Absent when the extractor had not enough information, or there is a `failure`. */
  readonly variable?: StoredVariable;
  readonly failure?: ExtractionFailure;
  readonly sourceEmailId?: string;
  /** What it was made from. */
  readonly trace: LabelTrace;
}

/** What the extractor had answered ahead of the run when it stopped. A resumed run does not pay for these again. */
export interface UnusedAnswersEntry {
  readonly type: "unused-answers";
  readonly answers: readonly {
    readonly digest: string;
    readonly attempt: number;
    readonly answer: ExtractAnswer | { readonly kind: "failed"; readonly failure: ExtractionFailure };
  }[];
}

/** What was decided about a call, by the rules and by the user. */
export interface Ruling {
  readonly outcome: Outcome;
  /** The rule that decided the outcome, and its reason. */
  readonly rule?: string;
  readonly reason?: string;
  /** What every rule that did not simply allow the call had to say. */
  readonly findings: readonly Finding[];
  readonly approvable: boolean;
  readonly policy: { readonly name: string; readonly revision: string };
  /** The `ciso_audit_id` of each trust-list entry that lifted P2. Absent when there was no bypass. */
  readonly bypass?: readonly string[];
  /** Those entries themselves, for a replay. */
  readonly trustList?: readonly TrustEntry[];
  /** Proposed, and not performed. */
  readonly held?: boolean;
  /** The approval that let it through. */
  readonly approvalId?: string;
  /** The read ran ahead of its turn and an earlier entry already gave this verdict, so this one gets no audit row. */
  readonly repeats?: boolean;
}

/** One row of `camel_audit_log`. Only `args`, `sent`, `audience` and `resolution` hold values. */
export interface VerdictEntry extends Ruling {
  readonly type: "verdict";
  /** Absent for a P1 block, which comes before anything runs, and for a read that ran ahead of its turn. */
  readonly step?: number;
  readonly line?: number;
  readonly tool: string;
  readonly effect: "read" | "write";
  /** As the plan gave them. */
  readonly args: Json;
  /** As the tool gets them, when that differs. */
  readonly sent?: Json;
  readonly audience: readonly string[] | "public";
  readonly resolution: Resolution;
  readonly variables: readonly string[];
  readonly sourceEmailId?: string;
  readonly trace: { readonly args: Readonly<Record<string, LabelTrace>>; readonly context: SourcesTrace };
}

/** What a tool answered. With no verdict at its step, the arguments did not fit the tool's schema. */
export interface ResultEntry {
  readonly type: "result";
  readonly step: number;
  readonly tool: string;
  /** Whether the tool was started. */
  readonly performed: boolean;
  readonly answer:
    | {
        readonly kind: "value";
        readonly value: Json;
        readonly labels: Labelling;
        /** The fields that are empty in `value`, and whose texts are loaded if the plan reads them. */
        readonly deferred?: readonly DeferredField[];
      }
    | {
        readonly kind: "error";
        readonly message: string;
        readonly readers?: Readers;
        /** Set if the tool declares this error, whose message is then the operator's own words. */
        readonly code?: string;
      }
    | { readonly kind: "unknown" };
  readonly notice?: string;
  /** Where its message was when the call ended. */
  readonly delivery?: Delivery;
}

/** Deferred texts of a tool's results, loaded because the plan read one of them. */
export interface TextsEntry {
  readonly type: "texts";
  readonly tool: string;
  readonly texts: readonly (readonly [key: string, text: string])[];
}

/** The user's consent to the calls in a result's `pending`, each once. Whoever resumes the run appends it. */
export interface ApprovalEntry {
  readonly type: "approval";
  readonly id: string;
  readonly calls: readonly Pick<VerdictEntry, "tool" | "args" | "sent" | "audience" | "findings">[];
  /** For a run that parked at a limit: the `raisesTo` that the user agreed to. */
  readonly limits?: Partial<CallLimits>;
}

export type JournalEntry =
  | PlanEntry
  | InputEntry
  | ExtractionEntry
  | UnusedAnswersEntry
  | VerdictEntry
  | ResultEntry
  | TextsEntry
  | ApprovalEntry;

export interface JournalSink {
  /** May throw a `Halt` with the code `limit-journal`, which ends the run. */
  append(entry: JournalEntry): void;
  /**
   * Makes all that was appended durable, audit rows included. It is awaited before each tool runs, and after each
   * write; calls may overlap. If it rejects, no further tool runs and `executeRun` rejects with the same error. The
   * caller of `executeRun` commits what is left at the end.
   */
  commit(): Promise<void>;
  /** Takes the place of the `commit` after a write, which no tool waits for, so that it can join the next one. */
  commitSoon?(): void;
}
