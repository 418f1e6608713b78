import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { patternLimits, refusePast } from "./limits.ts";

export interface ParsedPattern {
  tree: AST.Pattern;
  source: string;
  flags: string;
  propertyEscapes: number;
}

/** Escapes and brackets. A property escape, or the opening of a list of strings, is one token. */
const TOKEN = /\\[pP]\{\w*|\\q\{|\\.|[()[\]]/gs;
/** Under the `v` flag a class can hold strings, which no test of one character could match. */
const SET_OF_STRINGS = /^\\(?:q\{|p\{(?:RGI_|Basic_Emoji|Emoji_Keycap_Sequence))/;

/** The host's constructor checks and normalises the pattern, in its own words. */
export function parsePattern(source: string, flags: string): ParsedPattern {
  const propertyEscapes = screen(source, flags.includes("v"));
  const checked = new RegExp(source, flags);
  const mode = { unicode: flags.includes("u"), unicodeSets: flags.includes("v") };
  const tree = new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source, 0, source.length, mode);
  return { tree, source: checked.source, flags: checked.flags, propertyEscapes };
}

/** Refuses what would take either parser long, as neither can be interrupted. Returns the count of property escapes. */
function screen(source: string, unicodeSets: boolean): number {
  refusePast(patternLimits.sourceLength, source.length, "characters");
  let groups = 0;
  let classes = 0;
  let properties = 0;
  for (const [token] of source.matchAll(TOKEN)) {
    if (unicodeSets && SET_OF_STRINGS.test(token)) {
      throw new SyntaxError(`Invalid regular expression: /${source}/v: Sets of strings (${token}}) are not supported`);
    }
    if (/^\\p\{/i.test(token)) properties++;
    else if (token === "[" && (classes === 0 || unicodeSets)) classes++;
    else if (token === "]" && classes > 0) classes--;
    else if (token === "(" && classes === 0) groups++;
    else if (token === ")" && classes === 0) groups--;
    refusePast(patternLimits.nesting, groups + classes, "levels of nesting");
  }
  refusePast(patternLimits.propertyEscapes, properties, "Unicode property escapes");
  return properties;
}
