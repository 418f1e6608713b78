/** The API's reply for a run, from its result or from its journal alone. */
import { randomUUID } from "node:crypto";
import { isAllowed } from "../../../../policies/verdict.ts";
import type { Call, RunReply, RunStatus } from "../../../client/schemas/index.ts";
import { callRecord, UNANSWERED } from "../../../runs/call-log.ts";
import type { JournalEntry, ResultEntry, VerdictEntry } from "../../../runs/journal/entries.ts";
import { Past } from "../../../runs/journal/past.ts";
import type { RunError, RunResult } from "../../../runs/run.ts";
import type { Ending } from "../persistence/commit.ts";
import { mailIdOrNull } from "../persistence/log-row.ts";
import type { RunIds } from "../persistence/records.ts";

function callOf(verdict: VerdictEntry, result: ResultEntry | undefined, ended: boolean): Call {
  const cutShort = ended && isAllowed(verdict) && !verdict.held ? UNANSWERED : undefined;
  return callRecord({ ...verdict, args: verdict.sent ?? verdict.args }, verdict, result ?? cutShort);
}

/** What a journal alone tells of a run that has no result: its calls so far, and no output. */
export function replyFromJournal(ids: RunIds, status: RunStatus, entries: readonly JournalEntry[]): RunReply {
  const past = new Past(entries);
  const calls = past.callsInOrder.flatMap(({ verdict, result }) =>
    verdict ? callOf(verdict, result, status !== "running") : [],
  );
  const variables = [...past.extractions.values()].flatMap(({ variable }) => variable?.id ?? []);
  return { ...ids, status, output: [], untouched: [], calls, variables };
}

const errorOf = ({ code, message, line, round, diagnostics }: RunError): RunReply["error"] => ({
  code,
  message,
  line,
  round,
  diagnostics,
});

/** A block that the user may approve is answered as a block, and parks the run all the same. */
export function endingOf(ids: RunIds, result: RunResult): Ending {
  const { status, output, untouched, calls, variables, block, pending, limit, error, turn } = result;
  const parks = pending.length > 0 || limit !== undefined;
  const reply: RunReply = {
    status,
    ...ids,
    output,
    untouched,
    calls,
    variables,
    ...(block && {
      outcome: block.outcome,
      tool_name: block.tool,
      blocked_reason: block.reason,
      variables_referenced: block.variables,
      source_email_id: mailIdOrNull(block.sourceEmailId),
    }),
    ...(parks && { approval_id: randomUUID() }),
    limit,
    error: error && errorOf(error),
  };
  return parks ? { status: "awaiting_approval", reply, pending: limit ?? pending, turn } : { status, reply, turn };
}

export function httpStatusOf({ status, error }: RunReply): 200 | 202 | 403 | 422 | 500 | 502 | 503 {
  if (status === "running") return 202;
  if (status === "blocked") return 403;
  if (status === "completed" || status === "awaiting_approval" || status === "denied") return 200;
  if (error?.code === "model-not-configured") return 503;
  if (error?.code === "internal") return 500;
  return error?.code.startsWith("model-") ? 502 : 422;
}
