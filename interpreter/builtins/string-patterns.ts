/** The string methods that take a pattern, which is a regular expression or plain text. */
import { bothSets, type Label } from "../labels/label.ts";
import { asksAbout } from "../labels/mixing.ts";
import { Operands } from "../labels/operands.ts";
import { sayIn } from "../labels/questions.ts";
import { withBuilt } from "../labels/sources.ts";
import { expandReplacement, type Match } from "../regex/index.ts";
import { machine } from "../runtime/machine.ts";
import { after, type Paused, runTask, type Task } from "../runtime/pause.ts";
import { call } from "../values/call.ts";
import { PlanArray, PlanIterator } from "../values/containers.ts";
import { inspect, toText } from "../values/convert.ts";
import { fromUniformData } from "../values/from-data.ts";
import { ListCursor } from "../values/iterate.ts";
import { PlanRegExp } from "../values/opaque.ts";
import { forTurn, Value } from "../values/value.ts";
import type { Builtin, Table } from "./builtin.ts";
import { derivedSlowly } from "./derived.ts";
import { findFrom, matchArray, matchesOf, patternOf, replaceAtOnce, splitBy } from "./matching.ts";

const toRegExp = (pattern: unknown, flags: string): PlanRegExp =>
  pattern instanceof PlanRegExp
    ? pattern
    : new PlanRegExp(patternOf(pattern === undefined ? "" : String(pattern), flags));

function requireGlobal(pattern: unknown, method: string): void {
  if (pattern instanceof PlanRegExp && !pattern.pattern.global) {
    throw new TypeError(`String.prototype.${method} called with a non-global RegExp argument`);
  }
}

/**
 * V8 skips ahead by at most 250 characters of what it seeks, so a longer needle can cost a scan for each 250. A short
 * one that nearly matches everywhere is slow too.
 */
export function searchSteps(text: string, needle: unknown): number {
  machine.meter.permit(text.length / 4);
  return Math.floor(
    (text.length * Math.ceil(((typeof needle === "string" ? needle : String(needle)).length + 1) / 250)) / 32,
  );
}

/** Where plain text occurs, at most `limit` times. */
function occurrences(text: string, part: string, limit: number): Match[] {
  machine.meter.touch(text);
  machine.meter.spend(searchSteps(text, part));
  const matches: Match[] = [];
  for (let from = 0; from <= text.length && matches.length < limit; ) {
    const index = text.indexOf(part, from);
    if (index < 0) break;
    machine.meter.spend(8);
    matches.push({ index, end: index + part.length, captures: [part] });
    from = index + Math.max(1, part.length);
  }
  return matches;
}

/** What a callback puts in place of a match. `found` labels the text and the pattern. */
function* answerFor(match: Match, text: string, callback: Value, found: Label): Task<Value<string>> {
  const parts = [...match.captures, match.index, text, ...(match.groups ? [match.groups] : [])];
  const args = parts.map((part) => forTurn(fromUniformData(part, found)));
  const outer = machine.control.enterLoop(bothSets(found));
  machine.control.state.goOver(found);
  const answer: Value = yield call(callback.chosenBy(bothSets(found)), args);
  machine.control.state.leaveLoops(outer);
  return toText(answer);
}

interface Replacing {
  readonly text: string;
  /** A callback, or what converts to a template. */
  readonly replacement: unknown;
  readonly label: Operands;
}

function* replaceEach(matches: Match[], { text, replacement, label }: Replacing): Task<string> {
  const found = new Operands().add(label);
  const pieces: string[] = [];
  let from = 0;
  for (const match of matches) {
    pieces.push(text.slice(from, match.index));
    from = match.end;
    if (replacement instanceof Value) {
      const answer = yield* answerFor(match, text, replacement, found);
      label.add(answer);
      // L25: an outsider who decides what a match becomes has picked the result.
      if (asksAbout(sayIn(answer.choice, bothSets(found)), found.content)) label.choice = withBuilt(label.choice);
      pieces.push(answer.raw);
    } else {
      machine.meter.spend(String(replacement).length >> 2);
      for (const piece of expandReplacement(String(replacement), match, text)) pieces.push(piece);
    }
    const turn = machine.tick(2);
    if (turn) yield turn;
  }
  pieces.push(text.slice(from));
  machine.meter.allocateText(pieces.reduce((length, piece) => length + piece.length, 0));
  return pieces.join("");
}

const replaceIn = (matches: Match[], job: Replacing): Paused<string> =>
  matches.length === 0 ? job.text : runTask(replaceEach(matches, job));

const replacing = (name: string, limit: number): Builtin =>
  derivedSlowly("pattern callback", (label, text: string, pattern: unknown, replacement: unknown) => {
    if (limit > 1) requireGlobal(pattern, name);
    if (!(pattern instanceof PlanRegExp))
      return replaceIn(occurrences(text, String(pattern), limit), { text, replacement, label });
    const atOnce = typeof replacement === "string" ? replaceAtOnce(label, pattern, text, replacement) : undefined;
    return atOnce ?? after(matchesOf(label, pattern, text), replaceIn, { text, replacement, label });
  });

export const stringPatternMethods: Table = {
  replace: replacing("replace", 1),
  replaceAll: replacing("replaceAll", Number.POSITIVE_INFINITY),

  split: derivedSlowly("pattern number", (_label, text: string, pattern: unknown, limit?: number) => {
    if (pattern instanceof PlanRegExp) return splitBy(pattern, text, limit);
    const most = limit === undefined ? Number.POSITIVE_INFINITY : limit >>> 0;
    // Counting first means that a list that is too long is refused before it is made.
    if (text.length > 4096 && pattern !== undefined) occurrences(text, String(pattern), most);
    else inspect(text);
    return text.split(pattern as string, limit);
  }),

  search: derivedSlowly("pattern", (_label, text: string, pattern: unknown) =>
    after(findFrom(toRegExp(pattern, ""), text, 0, false), ([match]) => match?.index ?? -1),
  ),

  match: derivedSlowly("pattern", (label, text: string, pattern: unknown) => {
    const regExp = toRegExp(pattern, "");
    return after(matchesOf(label, regExp, text), (matches) => {
      if (matches[0] === undefined) return null;
      return regExp.pattern.global
        ? matches.map((match) => match.captures[0])
        : matchArray(matches[0], text, label).raw;
    });
  }),

  matchAll: derivedSlowly("pattern", (label, text: string, pattern: unknown) => {
    requireGlobal(pattern, "matchAll");
    const regExp = toRegExp(pattern, "g");
    return after(findFrom(regExp, text, regExp.lastIndex, true), (matches) => {
      machine.meter.permit(matches.length * 30);
      const list = new PlanArray(matches.map((match) => matchArray(match, text, label)));
      return new PlanIterator(new ListCursor(list), "RegExp String");
    });
  }),
};
