/** Regular expressions with JavaScript's meaning, in time linear in the text, and in slices that a caller can meter. */
export { PatternTooLarge, patternLimits } from "./limits.ts";
export type { Match, Span } from "./match.ts";
export { compilePattern, type Pattern, patternKey } from "./pattern.ts";
export { expandReplacement } from "./replacement.ts";
export { search, split } from "./search.ts";
