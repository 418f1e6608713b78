import type { Match } from "./match.ts";
import type { Pattern } from "./pattern.ts";
import { Scanner } from "./scanner.ts";

/**
 * Finds the first match at or after `from`, or with `all` every match, as `matchAll` does. The `g` and `y` flags are
 * the caller's to read. Yields the work done since the last yield, in units of about 20 ns.
 */
export function* search(
  pattern: Pattern,
  text: string,
  from: number,
  options: { all: boolean; sticky: boolean },
): Generator<number, Match[], void> {
  const scanner = new Scanner(pattern, text, from, options.sticky);
  const matches: Match[] = [];
  while (options.all || matches.length === 0) {
    const found = scanner.next();
    if (found === "done") break;
    if (found === "paused") yield scanner.pause();
    else matches.push(found);
  }
  yield scanner.finish();
  return matches;
}

/** `String.prototype.split`, yielding work as `search` does. */
export function* split(
  pattern: Pattern,
  text: string,
  limit?: number,
): Generator<number, (string | undefined)[], void> {
  const most = (limit === undefined ? -1 : limit) >>> 0;
  const scanner = new Scanner(pattern, text, 0, false);
  const pieces: (string | undefined)[] = [];
  let pieceStart = 0;
  while (pieces.length < most) {
    const found = scanner.next();
    if (found === "paused") {
      yield scanner.pause();
    } else if (found === "done" || found.index === text.length) {
      // An empty text that the pattern matches has no pieces at all.
      if (found === "done" || text !== "") pieces.push(text.slice(pieceStart));
      break;
    } else if (found.end > pieceStart) {
      pieces.push(text.slice(pieceStart, found.index), ...found.captures.slice(1));
      pieceStart = found.end;
    }
  }
  yield scanner.finish();
  if (pieces.length > most) pieces.length = most;
  return pieces;
}
