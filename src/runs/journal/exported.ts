import { createHash } from "node:crypto";
import type { ToolSignature } from "../../tools/tool.ts";
import type { RunError, RunRequest, RunResult } from "../run.ts";
import type { JournalEntry } from "./entries.ts";
import { type Packed, packJournal } from "./packing.ts";

export const JOURNAL_FORMAT = "camel-journal";
/** Of the entries, the variables and the tools' declarations. `src/upgrade/` reads the earlier ones. */
export const JOURNAL_VERSION = 2;

export interface RecordedRun {
  readonly request: RunRequest;
  readonly tools: readonly ToolSignature[];
  readonly policy: { readonly name: string; readonly revision: string };
  readonly entries: readonly JournalEntry[];
  /** How it ended. No entry tells of a cancellation, a model's fault or a tool's crash. */
  readonly ending?: { readonly status: string; readonly error?: Pick<RunError, "code" | "message" | "line" | "round"> };
}

/** A run as one self-contained JSON document, which replays with no model, tool or database. */
export interface ExportedJournal extends Omit<RecordedRun, "entries"> {
  readonly entries: readonly Packed<JournalEntry>[];
  readonly format: typeof JOURNAL_FORMAT;
  readonly version: typeof JOURNAL_VERSION;
  /** Shows damage. It is no signature: whoever can edit the file can work it out again. */
  readonly checksum: string;
}

export const checksumOf = ({
  request,
  tools,
  policy,
  entries,
  ending,
}: Pick<ExportedJournal, keyof RecordedRun>): string =>
  createHash("sha256")
    .update(JSON.stringify([request, tools, policy, entries, ending]))
    .digest("hex");

export function exportedJournal({ request, tools, policy, entries, ending }: RecordedRun): ExportedJournal {
  const run = { request, tools, policy, entries: packJournal(entries), ending };
  return { format: JOURNAL_FORMAT, version: JOURNAL_VERSION, checksum: checksumOf(run), ...run };
}

export const endingOf = ({ status, error }: Pick<RunResult, "status" | "error">): RecordedRun["ending"] => ({
  status,
  error: error && { code: error.code, message: error.message, line: error.line, round: error.round },
});
