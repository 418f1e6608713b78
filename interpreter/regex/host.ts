/**
 * Hands a search to the host's engine when its worst case is known to be short. That engine is several times as fast as
 * the matcher, but it cannot be interrupted and it remembers nothing, so it may take time exponential in the text.
 *
 * The bound comes from the program, read backwards. An attempt makes at most `tests * (length + 1) ** degree` tests of
 * a character, besides those of a final run, whose characters the match then covers. A choice adds up its two ways. A
 * run that may be given back raises the degree. Loops over groups, lookarounds and backreferences have no bound here.
 */
import type { Match } from "./match.ts";
import { type Instruction, type Meter, Op, type Program } from "./program.ts";

/** The host is trusted with a search that makes at most this many tests for each character, and this many in all. */
const MOST_PER_CHARACTER = 256;
const MOST_TESTS = 4_000_000;
/** Of the matches and captures that a text could hold. */
const MOST_RESULTS = 131_072;
const LONGEST_SOURCE = 500;
const TESTS_PER_UNIT = 64;
/** The host runs a counted repetition as a loop, in which each test takes this many times as long. */
const COUNTING = 3;
const WORK_PER_SEARCH = 4;
const WORK_PER_MATCH = 4;
const WORK_PER_NAME = 12;
/** A run tests each character with nothing to skip ahead by. */
const RUNNING = 4;

interface Bound {
  readonly tests: number;
  readonly degree: number;
  /** The rest of the pattern matches whatever text follows, so nothing before it is ever given back. */
  readonly sure: boolean;
}

const UNBOUNDED: Bound = { tests: Number.POSITIVE_INFINITY, degree: 0, sure: false };

/** The host searches a long class. */
const testsFor = ({ set }: Instruction): number => 1 + (set.source.length >> 4);

/** Whether what follows a run fails at once, wherever inside the run it is tried. */
function endsRun({ set }: Instruction, code: Program["code"], after: number): [certain: boolean, steps: number] {
  let at = after;
  while (code[at]?.op === Op.Save) at++;
  const { op, value, direction } = code[at] as Instruction;
  return [op === Op.Literal ? !set.has(value) : op === Op.Edge && direction > 0 && value === 0, at - after + 1];
}

function boundAt(at: number, code: Program["code"], later: readonly (Bound | undefined)[]): Bound {
  const instruction = code[at] as Instruction;
  const { op, value, target } = instruction;
  const next = later[op === Op.Jump || op === Op.Branch ? target : at + 1] ?? UNBOUNDED;
  const test = testsFor(instruction);
  switch (op) {
    case Op.Accept:
      return { tests: 1, degree: 0, sure: true };
    case Op.Jump:
    case Op.Save:
    case Op.Clear:
      return { ...next, tests: next.tests + (op === Op.Clear ? target - value : 1) };
    case Op.Branch: {
      const other = later[value] ?? UNBOUNDED;
      const degree = Math.max(next.degree, other.degree);
      return { tests: 1 + next.tests + other.tests, degree, sure: next.sure || other.sure };
    }
    case Op.Run: {
      if (next.sure) return { ...next, tests: next.tests + test };
      const [ends, steps] = endsRun(instruction, code, at + 1);
      return {
        tests: next.tests + test + steps,
        degree: ends ? Math.max(1, next.degree) : next.degree + 1,
        sure: false,
      };
    }
    case Op.Look:
    case Op.LookEnd:
    case Op.Backreference:
      return UNBOUNDED;
    default:
      return { tests: next.tests + test, degree: next.degree, sure: false };
  }
}

function boundOf({ code }: Program): Bound {
  const bounds = new Array<Bound | undefined>(code.length);
  for (let at = code.length - 1; at >= 0; at--) bounds[at] = boundAt(at, code, bounds);
  return bounds[0] as Bound;
}

function matchOf(found: RegExpExecArray): Match {
  const { index, groups } = found;
  const match: Match = { index, end: index + found[0].length, captures: found };
  if (groups !== undefined) match.groups = groups;
  return match;
}

/** Ask `takes` before any search. Each adds the work of its worst case to `uncharged`, whatever it really took. */
export class HostPattern {
  /** Whether a search tries every position, and not just the one that it starts from. */
  readonly roams: boolean;
  private readonly native: RegExp;
  private readonly tests: number;
  private readonly degree: number;
  private readonly captures: number;
  private readonly workPerMatch: number;
  /** For each character that a match covers. */
  private readonly workPerCharacter: number;

  private constructor(source: string, flags: string, program: Program, anchored: boolean) {
    const { tests, degree } = boundOf(program);
    this.roams = !anchored && !flags.includes("y");
    this.native = new RegExp(source, `${flags.replace(/[gy]/g, "")}${this.roams ? "g" : "gy"}`);
    this.tests = source.includes("{") ? tests * COUNTING : tests;
    this.degree = degree;
    this.captures = program.groupCount + 1;
    this.workPerMatch = WORK_PER_MATCH + WORK_PER_NAME * program.groupNames.size;
    this.workPerCharacter = (RUNNING * Math.max(...program.code.map(testsFor))) / TESTS_PER_UNIT;
  }

  /** Under `u` and `v` the host departs from the standard and is slow to compile a class. Under `d` a match is costly. */
  static of(source: string, flags: string, program: Program, anchored: boolean): HostPattern | undefined {
    const isSmall = source.length <= LONGEST_SOURCE && program.code.length <= MOST_PER_CHARACTER;
    return isSmall && !/[duv]/.test(flags) ? new HostPattern(source, flags, program, anchored) : undefined;
  }

  takes({ length }: string): boolean {
    const positions = length + 1;
    if (this.tests > MOST_PER_CHARACTER || positions * this.captures > MOST_RESULTS) return false;
    return this.worstCase(length, this.roams ? positions : 1) <= Math.min(MOST_TESTS, MOST_PER_CHARACTER * positions);
  }

  /** As `search`. Only a pattern that roams may be asked for `all`. */
  find(text: string, from: number, all: boolean, uncharged: Meter): Match[] {
    const { native } = this;
    native.lastIndex = from;
    let found = native.exec(text);
    const reached = found === null || all ? text.length : found.index;
    this.charge(text, this.roams ? reached - from + 1 : 1, uncharged);
    if (found === null) return [];
    const matches = [matchOf(found)];
    uncharged.work += (all ? text.length - found.index : found[0].length) * this.workPerCharacter;
    while (all && found !== null) {
      if (found[0] === "") native.lastIndex++;
      found = native.exec(text);
      if (found !== null) matches.push(matchOf(found));
    }
    uncharged.work += matches.length * this.workPerMatch;
    return matches;
  }

  /** For a pattern that roams. */
  split(text: string, limit: number | undefined, uncharged: Meter): (string | undefined)[] {
    const pieces = text.split(this.native, limit);
    this.charge(text, text.length + 1, uncharged);
    uncharged.work += pieces.length + text.length * this.workPerCharacter;
    return pieces;
  }

  /** For a pattern that roams, and a replacement with no `$`. The matches are not counted, so any character after the first may be one. */
  replaceAll(text: string, replacement: string, uncharged: Meter): string {
    this.charge(text, text.length + 1, uncharged);
    const first = text.search(this.native);
    if (first < 0) return text;
    this.charge(text, first, uncharged);
    uncharged.work += (text.length - first) * (1 + this.workPerCharacter);
    return text.replace(this.native, replacement);
  }

  private worstCase(length: number, attempts: number): number {
    let tests = attempts * this.tests;
    for (let power = 0; power < this.degree; power++) tests *= length + 1;
    return tests;
  }

  private charge(text: string, attempts: number, uncharged: Meter): void {
    uncharged.work += WORK_PER_SEARCH + this.worstCase(text.length, attempts) / TESTS_PER_UNIT;
  }
}
