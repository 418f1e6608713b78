/** The sources that a plan makes itself, with `extract()` and `secret()`. */
import { NO_TOOLS, type Origin, read, Source, type Sources, sourceFrom, steer } from "./sources.ts";
import { amended, DATA, RAW, SEVERAL, STRICTEST, TEXT, UNASKED, VARIABLE } from "./summary.ts";

/** An address alone can take the extractor over, so even an envelope asks about what else the extractor is given. */
const asksThroughExtractor = (content: Sources): boolean =>
  !content.trusted && !content.outsiderText && content.summary.privateRecord === SEVERAL;

/** The variable that `extract()` makes from this content. */
export function variableSource(inputs: Sources, origin: Origin): Source {
  const content = asksThroughExtractor(inputs) ? steer(inputs) : read(inputs);
  const flags = (content.flags & ~RAW) | DATA | UNASKED | VARIABLE;
  if (content.trusted || content.outsiderText) return sourceFrom(content, { origin }, flags, content.summary);
  // What the extractor writes from an envelope is free text.
  const { readers, privateRecord, author } = content.summary;
  const askers = author?.authenticated && readers.length > 0 ? readers : "public";
  const summary = amended(content.summary, { askers, textRecord: privateRecord ?? {} });
  return sourceFrom(content, { origin }, flags | TEXT, summary);
}

export const secretSource = (line: number): Source =>
  new Source({ origin: { kind: "secret", line } }, 0, NO_TOOLS, STRICTEST);
