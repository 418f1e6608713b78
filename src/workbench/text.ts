/** How the workbench's commands word things. */
import type { RunResult } from "../runs/run.ts";
import { placeText } from "./stages.ts";

/** Every line is moved in, so that a mail's text cannot pass for one of our headings. */
export const indented = (text: string): string => text.replace(/^(?=.)/gm, "  ");

export const section = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [title, ...lines.map(indented)] : [];

/** The lines of a plan, split as its parser counts them. */
export const linesOf = (source: string): string[] => source.split(/\r\n|[\n\r\u2028\u2029]/);

export interface Ruling {
  readonly outcome: string;
  readonly rule?: string;
  readonly approvable?: boolean;
  readonly held?: boolean;
}

export function rulingText({ outcome, rule, approvable, held }: Ruling): string {
  const remarks = [rule, approvable && "approvable", held && "held for approval"].filter(Boolean);
  return remarks.length > 0 ? `${outcome} (${remarks.join(", ")})` : outcome;
}

export function endingText(
  { status, error, limit }: Pick<RunResult, "status" | "error" | "limit">,
  staged = false,
): string {
  if (limit) return `${status}: ${limit.message} [${limit.code}]`;
  if (!error) return status;
  return `${status}${error.line ? ` at ${placeText(error, staged)}` : ""}: ${error.message} [${error.code}]`;
}
