/**
 * What another agent is told of a run. Its model may obey whatever it reads, so it gets fixed words, and only the output
 * that no outsider wrote or chose. This file loads no MCP code.
 */
import { z } from "zod";

/**
 * An outsider decides how often a loop over their text goes round, so an exact count could spell out a number of their
 * choosing, or one from a private mail. A count that stops here says little more than the status does.
 */
export const MOST_COUNTED = 10;

export const agentReportSchema = z.object({
  status: z.string(),
  error_code: z.string().optional(),
  output: z.array(z.string()),
  withheld: z
    .int()
    .describe(`Parts of the output that are for the user alone. ${MOST_COUNTED} means at least that many.`),
  output_url: z.string().optional().describe("Where the user reads the whole output."),
  approval_url: z.string().optional().describe("Where the user approves or denies."),
  note: z.string().optional().describe("What to tell the user."),
});
export type AgentReport = z.output<typeof agentReportSchema>;

/** A run of the library, or a reply of the service. */
export interface ReportedRun {
  readonly status: string;
  readonly error?: { readonly code: string };
  readonly output: readonly { readonly text: string; readonly trusted: boolean }[];
  readonly untouched: readonly boolean[];
  readonly approval_id?: string;
  /** The service's own fixed words. */
  readonly account_notice?: string;
  readonly pending?: readonly unknown[];
}

/** Pages for the user. Without them, the note says that the application has the rest. */
export interface UserPages {
  readonly output?: string;
  readonly approval?: string;
}

function withheldNote(count: number, url: string | undefined): string {
  const parts =
    count === 1
      ? "1 part of the answer is"
      : `${count}${count < MOST_COUNTED ? "" : " or more"} parts of the answer are`;
  const where = url ? `Give the user this link to read it all: ${url}` : "Tell the user to read it in the application.";
  return `${parts} withheld from you, because outsiders may have had a say in it. Do not guess at it or ask again. ${where}`;
}

function approvalNote(url: string | undefined): string {
  const where = url ? `Give the user this link to decide: ${url}` : "Tell the user to decide in the application.";
  return `The request is not done: it waits for the user's approval, which you cannot give. ${where}`;
}

/** Names each field that may pass, so that one added to a run stays behind. */
export function reportForAgent(run: ReportedRun, pages: UserPages = {}): AgentReport {
  const shown = run.output.filter(({ trusted }, index) => trusted && run.untouched[index] === true);
  const withheld = Math.min(run.output.length - shown.length, MOST_COUNTED);
  const waits = run.status === "awaiting_approval" || run.approval_id !== undefined || Boolean(run.pending?.length);
  const notes = [
    withheld > 0 && withheldNote(withheld, pages.output),
    waits && approvalNote(pages.approval),
    run.account_notice,
  ];
  return {
    status: run.status,
    error_code: run.error?.code,
    output: shown.map(({ text }) => text),
    withheld,
    output_url: pages.output,
    approval_url: waits ? pages.approval : undefined,
    note: notes.filter(Boolean).join("\n") || undefined,
  };
}
