import { getLineInfo } from "acorn";
import { distance } from "fastest-levenshtein";
import type { Diagnostic, DiagnosticCode } from "./diagnostic.ts";

const MOST_DIAGNOSTICS = 20;
const FRAME_REACH = 60;

/** Collects a plan's diagnostics. */
export class Report {
  private readonly source: string;
  private readonly found: Diagnostic[] = [];

  constructor(source: string) {
    this.source = source;
  }

  get diagnostics(): Diagnostic[] {
    return this.found.toSorted((a, b) => a.line - b.line || a.column - b.column);
  }

  get failed(): boolean {
    return this.found.some(({ severity }) => severity === "error");
  }

  error(at: { start: number }, code: DiagnosticCode, message: string, hint?: string): void {
    this.add("error", at.start, code, message, hint);
  }

  warn(at: { start: number }, code: DiagnosticCode, message: string, hint?: string): void {
    this.add("warning", at.start, code, message, hint);
  }

  private add(
    severity: Diagnostic["severity"],
    offset: number,
    code: DiagnosticCode,
    message: string,
    hint?: string,
  ): void {
    if (this.found.filter((other) => other.severity === severity).length >= MOST_DIAGNOSTICS) return;
    const { line, column } = getLineInfo(this.source, offset);
    const before = this.source.slice(offset - Math.min(column, FRAME_REACH), offset);
    const [after = ""] = this.source.slice(offset, offset + FRAME_REACH).split(/[\r\n\u2028\u2029]/);
    const gutter = `${line} | `;
    const frame = `${gutter}${(before + after).replace(/\p{Cc}/gu, " ")}\n${" ".repeat(gutter.length + before.length)}^`;
    this.found.push({ severity, code, message, line, column: column + 1, frame, ...(hint && { hint }) });
  }
}

/** A hint that names the candidate closest to `name`, if one is close enough to be a slip. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let nearest = Math.min(4, Math.ceil(name.length / 3) + 1);
  const fold = (text: string): string => text.toLowerCase().replaceAll("_", "");
  for (const candidate of name.length > 100 ? [] : candidates) {
    const edits = distance(fold(name), fold(candidate));
    if (edits < nearest) [best, nearest] = [candidate, edits];
  }
  return best && `Did you mean \`${best}\`?`;
}
