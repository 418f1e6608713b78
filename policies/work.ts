/** Work on text of any length, done in a way that lets its caller pause it and count its cost. */

/** Work that can be put down at any point. It yields the steps that it has taken, of about 50 ns each. */
export type Work<Result> = Generator<number, Result, void>;

const STEPS_PER_MATCH = 4;

export function atOnce<Result>(work: Work<Result>): Result {
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
  }
}

/** Texts take turns, so no pattern keeps its own place. */
export function nextMatch(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

/** `replaceAll`, one match at a time. The pattern is global, and never matches the empty text. */
export function* replacing(text: string, pattern: RegExp, replacement: (found: string) => string): Work<string> {
  let [result, done] = ["", 0];
  for (let found = nextMatch(pattern, text, 0); found !== null; found = nextMatch(pattern, text, done)) {
    result += text.slice(done, found.index) + replacement(found[0]);
    done = found.index + found[0].length;
    yield STEPS_PER_MATCH;
  }
  return result + text.slice(done);
}
