/** Regular expressions with JavaScript's meaning, in time linear in the text, and in slices that a caller can meter. */
export type { HostPattern } from "./host.ts";
export { PatternTooLarge, patternLimits } from "./limits.ts";
export type { Match, Span } from "./match.ts";
export { plainlyFails } from "./opening.ts";
export { compilePattern, type Pattern, patternKey } from "./pattern.ts";
export type { Meter } from "./program.ts";
export { expandReplacement } from "./replacement.ts";
export { search, split } from "./search.ts";
