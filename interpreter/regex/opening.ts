import { CharacterSet, characterAt, escapeCharacter, quartersToTest, splitsPair, widthOf } from "./characters.ts";
import { type Instruction, type Meter, Op, type Program } from "./program.ts";

const MAX_PREFIX = 16;
const MAX_FIRST_SETS = 64;
/** After this many characters that cannot begin a match, it pays to have the host look for the next one. */
const NEAR = 12;
/** A set that is written in no more than this is quick to test. */
const SHORT_SET = 64;
const LONGEST_GLANCE = 16_384;

/** What every match must begin with, so that a search can pass over most of a text without running the program. */
export interface Opening {
  /** Only the start of the text can match. */
  readonly anchored: boolean;
  readonly prefix: string;
  readonly first: CharacterSet | undefined;
  /** A character that every match holds somewhere, or the empty string. */
  readonly needs: string;
}

export function openingOf(program: Program, flags: string): Opening {
  const leading = leadingInstructions(program, isTextStart);
  return {
    anchored: leading.every(isTextStart),
    prefix: literalPrefix(program),
    first: firstSet(program, flags),
    needs: neededCharacter(program),
  };
}

/** Whether a short text lacks what the pattern needs, from `from` on. Most texts do, and that is quick to see. */
export function plainlyFails({ needs }: Opening, text: string, from: number, uncharged: Meter): boolean {
  if (text.length - from > LONGEST_GLANCE) return false;
  const found = text.indexOf(needs, from);
  uncharged.work += 1 + (((found < 0 ? text.length : found) - from) >> 4);
  return found < 0;
}

/** The first position from `from` up to `to` where a match could begin, or else one at or just past `to`. */
export function nextCandidate(
  opening: Opening,
  text: string,
  from: number,
  to: number,
  unicode: boolean,
  uncharged: Meter,
): number {
  const { prefix, first } = opening;
  if (prefix !== "") {
    const offset = text.slice(from, to + prefix.length - 1).indexOf(prefix);
    const position = offset < 0 ? to : from + offset;
    uncharged.work += 2 + ((position - from) >> 4);
    return unicode && splitsPair(text, position) ? position + 1 : position;
  }
  if (first === undefined) return from;
  const near = unicode || first.source.length > SHORT_SET ? to : Math.min(to, from + NEAR);
  let position = from;
  let quarters = 0;
  while (position < near) {
    const code = characterAt(text, position, 1, unicode);
    quarters += quartersToTest(code);
    if (first.has(code)) break;
    position += widthOf(code);
  }
  uncharged.work += quarters >> 2;
  if (position < near || near === to) return position;
  const offset = first.firstIn(text.slice(position, to));
  uncharged.work += 2 + ((offset < 0 ? to - position : offset) >> 2);
  return offset < 0 ? to : position + offset;
}

function isTextStart({ op, value, direction }: Instruction): boolean {
  return op === Op.Edge && value === 0 && direction < 0;
}

function literalPrefix({ code }: Program): string {
  let prefix = "";
  for (const { op, value } of code) {
    if (op === Op.Literal && prefix.length < MAX_PREFIX) prefix += String.fromCodePoint(value);
    else if (op !== Op.Save && op !== Op.Boundary) break;
  }
  return prefix;
}

/** A literal that no jump passes over. The rarer kinds come first: those that are no letter, digit, space or dot. */
function neededCharacter({ code }: Program): string {
  const needed: string[] = [];
  let passedUpTo = 0;
  for (const [at, { op, value, target }] of code.entries()) {
    // Under `u`, a search that starts inside a surrogate pair steps back.
    if (op === Op.Literal && at >= passedUpTo && value < 0xd800) needed.push(String.fromCharCode(value));
    if (op === Op.Branch || op === Op.Jump || op === Op.Look) passedUpTo = Math.max(passedUpTo, target);
    if (op === Op.Branch) passedUpTo = Math.max(passedUpTo, value);
  }
  return needed.find((character) => !/[\w\s.]/.test(character)) ?? needed[0] ?? "";
}

function firstSet(program: Program, flags: string): CharacterSet | undefined {
  const sources = new Set<string>();
  for (const { op, value, set } of leadingInstructions(program, () => false)) {
    if (op === Op.Accept || op === Op.Backreference) return undefined;
    sources.add(op === Op.Literal ? escapeCharacter(value, program.unicode) : set.source);
  }
  return sources.size > MAX_FIRST_SETS ? undefined : new CharacterSet([...sources].join("|"), flags);
}

/** The instructions that can be the first to consume or accept, or that `stopsAt` picks on the way there. */
function leadingInstructions({ code }: Program, stopsAt: (instruction: Instruction) => boolean): Instruction[] {
  const leading: Instruction[] = [];
  const reached = new Set([0]);
  for (const at of reached) {
    const instruction = code[at] as Instruction;
    const { op, target, value } = instruction;
    const stops = op === Op.Literal || op === Op.OneOf || op === Op.Backreference || op === Op.Accept;
    if (op === Op.Run) leading.push(instruction);
    if (stops || stopsAt(instruction)) leading.push(instruction);
    else if (op === Op.Branch) reached.add(target).add(value);
    else reached.add(op === Op.Jump || op === Op.Look ? target : at + 1);
  }
  return leading;
}
