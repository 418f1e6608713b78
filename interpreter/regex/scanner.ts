import { splitsPair, stepOver } from "./characters.ts";
import { PatternTooLarge, patternLimits } from "./limits.ts";
import { type Match, matchFrom } from "./match.ts";
import { Matcher } from "./matcher.ts";
import { Memo } from "./memo.ts";
import { nextCandidate } from "./opening.ts";
import type { Pattern } from "./pattern.ts";

/** The work between two pauses, give or take a step. */
const SLICE = 2048;
/** The most text that one step passes over in looking for a place to start. */
const WINDOW = 2048;
/** Most searches never repeat themselves, so the memo starts only once one costs more than this for each character. */
const PLAIN_WORK_PER_CHARACTER = 16;
const SETUP_WORK = 8;
const WORK_PER_MATCH = 8;
const WORK_PER_CAPTURE = 4;

/** Finds the successive matches in a text, pausing after each slice of work. */
export class Scanner {
  private readonly pattern: Pattern;
  private readonly text: string;
  private readonly from: number;
  private readonly sticky: boolean;
  private readonly matcher: Matcher;
  private start: number;
  private attempting = false;
  private totalWork = 0;
  private results = 0;

  constructor(pattern: Pattern, text: string, from: number, sticky: boolean) {
    this.pattern = pattern;
    this.text = text;
    this.from = from;
    this.sticky = sticky;
    this.start = pattern.program.unicode && splitsPair(text, from) ? from - 1 : from;
    this.matcher = new Matcher(pattern.program, text);
    this.matcher.work = SETUP_WORK + (pattern.program.groupCount >> 1);
  }

  /** After "paused", call `pause` before asking again. */
  next(): Match | "paused" | "done" {
    const { matcher, text } = this;
    while (matcher.work < SLICE) {
      if (!this.attempting) {
        if (this.start > text.length || (this.start > 0 && this.pattern.opening.anchored)) return "done";
        if (!this.sticky && !this.seek()) continue;
        matcher.begin(this.start);
      }
      const outcome = matcher.run(SLICE);
      this.attempting = outcome === "paused";
      if (outcome === "matched") return this.takeMatch();
      if (outcome === "paused") break;
      if (this.sticky) return "done";
      this.start = stepOver(text, this.start, 1, this.pattern.program.unicode);
    }
    return "paused";
  }

  /** Returns the work done since the last pause. */
  pause(): number {
    const work = this.takeWork();
    if (this.totalWork > PLAIN_WORK_PER_CHARACTER * (this.start - this.from)) this.remember();
    return work;
  }

  /** Starts the memo. That is sound at any moment, as states that it has missed are only tried once more. */
  remember(): void {
    this.matcher.memo ??= new Memo(this.matcher);
  }

  /** Ends the scan, and returns the work done since the last pause. */
  finish(): number {
    this.matcher.stack.release();
    return this.takeWork();
  }

  private takeWork(): number {
    const work = this.matcher.work;
    this.matcher.work = 0;
    this.totalWork += work;
    return work;
  }

  /** Moves `start` towards the next place where a match could begin, and says whether it is there. */
  private seek(): boolean {
    const { text, start } = this;
    const { opening, program } = this.pattern;
    if (opening.anchored) return true;
    const limit = Math.min(start + WINDOW, text.length);
    this.start = nextCandidate(opening, text, start, limit, program.unicode, this.matcher);
    return this.start < limit || limit === text.length;
  }

  private takeMatch(): Match {
    const { matcher, pattern, text, start } = this;
    const end = matcher.position;
    const match = matchFrom(pattern, text, start, end, matcher.slots);
    this.results += match.captures.length;
    if (this.results > patternLimits.results) {
      throw new PatternTooLarge(`The search has more than ${patternLimits.results} matches and captures`);
    }
    matcher.work += WORK_PER_MATCH + WORK_PER_CAPTURE * match.captures.length;
    matcher.reset();
    this.start = end > start ? end : stepOver(text, end, 1, pattern.program.unicode);
    return match;
  }
}
