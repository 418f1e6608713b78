import { LRUCache } from "lru-cache";
import { compile } from "./compile.ts";
import { HostPattern } from "./host.ts";
import { type Opening, openingOf } from "./opening.ts";
import { parsePattern } from "./parse.ts";
import type { Program } from "./program.ts";

export interface Pattern {
  /** Escaped as `RegExp.prototype.source` is. */
  readonly source: string;
  /** In the order of `RegExp.prototype.flags`. */
  readonly flags: string;
  readonly global: boolean;
  readonly sticky: boolean;
  /** The number of instructions. */
  readonly size: number;
  /** The work of compiling it and warming its character tests, in the units of `search`, cached or not. */
  readonly cost: number;
  readonly program: Program;
  readonly opening: Opening;
  /** Absent if the host's engine is never to run it. */
  readonly host: HostPattern | undefined;
}

const WORK = { pattern: 500, sourceCharacter: 50, instruction: 20, set: 2000, propertyEscape: 30_000 };

const cache = new LRUCache<string, Pattern>({
  max: 500,
  maxSize: 20_000_000,
  sizeCalculation: (pattern) => pattern.cost,
  // A pattern can be made from mail, so it is not kept for longer than a run's other values.
  ttl: 60 * 60 * 1000,
  ttlAutopurge: true,
});

export const patternKey = (source: string, flags: string): string => `${flags.length}/${flags}/${source}`;

/** Throws a `SyntaxError` for a bad pattern or bad flags, and `PatternTooLarge` past `patternLimits`. */
export function compilePattern(source: string, flags: string): Pattern {
  const key = patternKey(source, flags);
  const cached = cache.get(key);
  if (cached !== undefined) return cached;
  const parsed = parsePattern(source, flags);
  const program = compile(parsed.tree, parsed.flags);
  const opening = openingOf(program, parsed.flags);
  const size = program.code.length;
  const cost =
    WORK.pattern +
    WORK.sourceCharacter * source.length +
    WORK.instruction * size +
    WORK.set * program.setCount +
    WORK.propertyEscape * parsed.propertyEscapes;
  const [global, sticky] = [parsed.flags.includes("g"), parsed.flags.includes("y")];
  const pattern = Object.freeze({
    source: parsed.source,
    flags: parsed.flags,
    global,
    sticky,
    size,
    cost,
    program,
    opening,
    host: HostPattern.of(source, parsed.flags, program, opening.anchored),
  });
  cache.set(key, pattern);
  return pattern;
}
