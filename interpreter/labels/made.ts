/** The sources that a plan makes itself, with `extract()` and `secret()`. */
import { NO_TOOLS, type Origin, read, Source, type Sources, sourceFrom } from "./sources.ts";
import { DATA, RAW, STRICTEST, summaryOf, TEXT, UNASKED, VARIABLE } from "./summary.ts";

/** The variable that `extract()` makes from this content. */
export function variableSource(inputs: Sources, origin: Origin): Source {
  const content = read(inputs);
  const flags = (content.flags & ~RAW) | DATA | UNASKED | VARIABLE;
  if (content.trusted || content.outsiderText) return sourceFrom(content, { origin }, flags, content.summary);
  // An address alone can take the extractor over, and what it then writes is free text.
  const { readers, privateRecord, author, steeredReaders } = content.summary;
  const askers = author?.authenticated && readers.length > 0 ? readers : "public";
  const textRecord = privateRecord ?? {};
  const summary = summaryOf({ readers, privateRecord, author, askers, textRecord, steeredReaders });
  return sourceFrom(content, { origin }, flags | TEXT, summary);
}

export const secretSource = (line: number): Source =>
  new Source({ origin: { kind: "secret", line } }, 0, NO_TOOLS, STRICTEST);
