import { randomUUID } from "node:crypto";
import { identify, type Policy } from "../../policies/index.ts";
import { ModelError } from "../models/roles.ts";
import { whollyDenied } from "../runs/approvals/look-ahead.ts";
import { type Preview, previewOf } from "../runs/approvals/preview.ts";
import { leaveToGoOn } from "../runs/approvals/question.ts";
import {
  type CallDecision,
  type Decisions,
  type Person,
  settle,
  type Vote,
  voteOf,
  type Waiting,
} from "../runs/approvals/votes.ts";
import type { JournalEntry, VerdictEntry } from "../runs/journal/entries.ts";
import { type ExportedJournal, endingOf, exportedJournal } from "../runs/journal/exported.ts";
import type { RunRequest, RunResult } from "../runs/run.ts";
import type { Tool } from "../tools/tool.ts";

export interface DecisionOptions {
  /** An approver, who decides only the calls that need one of their roles. Default: the run's user. */
  readonly by?: Person;
  readonly signal?: AbortSignal;
}

export type PendingCall = VerdictEntry & { readonly preview: Preview };

/** A run that has ended or stopped. While it has `pending` calls or a `limit`, it can be decided, once. */
export interface Run extends Omit<RunResult, "turn"> {
  readonly pending: readonly PendingCall[];
  /** Every plan, answer and verdict so far. It holds private data. */
  readonly journal: readonly JournalEntry[];
  /** The run as a document. Saved as JSON, it is a file for `camel debug`, `replay` and `graph`. It holds private data. */
  exportJournal(): ExportedJournal;
  /** Set if someone has decided, and the run cannot go on until others have too. */
  readonly waitingFor?: Waiting;
  /** Lifts the first block, approves a whole proposal, or raises the limit, and goes on. Nothing is done twice. */
  approve(options?: DecisionOptions): Promise<Run>;
  /** Decides each pending call, in order. Rejects with a `DecisionError`, having decided nothing, if they do not fit. */
  decide(decisions: readonly CallDecision[], options?: DecisionOptions): Promise<Run>;
  deny(): Run;
  /** Goes on, once, with a run that failed because a model gave no reply. Nothing that was done is done again. */
  retry(options?: { readonly signal?: AbortSignal }): Promise<Run>;
}

export interface Resumable {
  readonly request: RunRequest;
  readonly tools: readonly Tool[];
  readonly policy: Policy;
  readonly journal: readonly JournalEntry[];
  resume(past: readonly JournalEntry[], signal?: AbortSignal): Promise<Run>;
}

export function decidableRun(result: RunResult, { request, tools, policy, journal, resume }: Resumable): Run {
  const { pending, limit, fault } = result;
  const votes: Vote[] = [];
  let decided = false;

  /** Two resumptions of one journal would each make its writes. */
  function requireUndecided(): void {
    if (decided) throw new Error("This run has already been decided.");
  }

  function goOn(added: readonly JournalEntry[], signal: AbortSignal | undefined): Promise<Run> {
    requireUndecided();
    decided = true;
    return resume([...journal, ...added], signal);
  }

  async function vote(decisions: Decisions, { by = request.user, signal }: DecisionOptions = {}): Promise<Run> {
    if (pending.length === 0) throw new Error("This run has nothing to decide.");
    requireUndecided();
    votes.push(voteOf({ request, pending }, by, decisions, tools));
    const settled = settle({ request, pending }, votes, randomUUID());
    return "type" in settled ? goOn([settled], signal) : { ...run, waitingFor: settled };
  }

  const run: Run = {
    ...result,
    pending: pending.map((call) => ({ ...call, preview: previewOf(call, tools) })),
    journal,
    exportJournal: () =>
      exportedJournal({
        request,
        tools: tools.map(({ signature }) => signature),
        policy: identify(policy),
        entries: journal,
        ending: endingOf(result),
      }),
    approve: async (options) =>
      limit ? goOn([leaveToGoOn(limit, randomUUID())], options?.signal) : vote("approve", options),
    async decide(decisions, options) {
      if (!Array.isArray(decisions)) throw new TypeError("Give a list of decisions: one for each pending call.");
      return vote(structuredClone(decisions), options);
    },
    deny() {
      if (pending.length === 0 && !limit) throw new Error("This run has nothing to decide.");
      requireUndecided();
      decided = true;
      return { ...whollyDenied(run), status: "denied", pending: [], limit: undefined };
    },
    async retry({ signal } = {}) {
      if (!(fault instanceof ModelError)) throw new Error("Only a run that got no reply from a model can be retried.");
      return goOn([], signal);
    },
  };
  return run;
}
