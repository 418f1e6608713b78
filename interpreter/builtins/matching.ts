/** Running a pattern for a plan: charged as it goes, and with `lastIndex` as JavaScript has it. */
import type { Label, Operands } from "../labels/label.ts";
import { compilePattern, type Match, type Pattern, PatternTooLarge, patternKey, search } from "../regex/index.ts";
import { Halt } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { after, type Paused } from "../runtime/pause.ts";
import type { PlanArray, PlanObject } from "../values/containers.ts";
import { fromUniformData } from "../values/from-data.ts";
import type { PlanRegExp } from "../values/opaque.ts";
import type { Value } from "../values/value.ts";
import { recordChange } from "./derived.ts";

const WORK_PER_STEP = 2;

const asHalt = (error: unknown): unknown =>
  error instanceof PatternTooLarge ? new Halt("limit-pattern", error.message) : error;

/** A literal works its `key` out once. */
export function patternOf(source: string, flags: string, key = patternKey(source, flags)): Pattern {
  machine.spend(source.length >> 2);
  return machine.patterns.get(key) ?? firstUse(source, flags, key);
}

function firstUse(source: string, flags: string, key: string): Pattern {
  try {
    const pattern = compilePattern(source, flags);
    machine.allocateSlots(pattern.size);
    machine.allocateText(key.length);
    machine.spend(Math.ceil(pattern.cost / WORK_PER_STEP));
    machine.patterns.set(key, pattern);
    return pattern;
  } catch (error) {
    throw asHalt(error);
  }
}

/** Runs work that reports how much it has done, letting others have their turn in between. */
export function metered<T>(work: Generator<number, T, void>, text: string): Paused<T> {
  machine.touch(text);
  return goOn(undefined, work);
}

function goOn<T>(_turn: unknown, work: Generator<number, T, void>): Paused<T> {
  try {
    for (let step = work.next(); ; step = work.next()) {
      if (step.done) return step.value;
      const turn = machine.tick(Math.ceil(step.value / WORK_PER_STEP));
      if (turn !== undefined) return turn.andThen(goOn<T>, work);
    }
  } catch (error) {
    throw asHalt(error);
  }
}

function charged(matches: Match[]): Match[] {
  if (matches.length > 0) machine.allocateSlots(matches.length * (matches[0] as Match).captures.length);
  return matches;
}

export function findFrom({ pattern }: PlanRegExp, text: string, from: number, all: boolean): Paused<Match[]> {
  if (from > text.length) return [];
  return after(metered(search(pattern, text, from, { all, sticky: pattern.sticky }), text), charged);
}

function moveTo(label: Operands, regExp: PlanRegExp, index: number): void {
  recordChange(regExp, label);
  regExp.lastIndex = index;
}

/** The match that `exec` finds, if there is one. */
export function nextMatch(label: Operands, regExp: PlanRegExp, text: string): Paused<Match[]> {
  if (!regExp.pattern.global && !regExp.pattern.sticky) return findFrom(regExp, text, 0, false);
  return after(findFrom(regExp, text, regExp.lastIndex, false), (matches) => {
    moveTo(label, regExp, matches[0]?.end ?? 0);
    return matches;
  });
}

/** What `match` and `replace` work on: every match of a global pattern, and otherwise the next one. */
export function matchesOf(label: Operands, regExp: PlanRegExp, text: string): Paused<Match[]> {
  if (!regExp.pattern.global) return nextMatch(label, regExp, text);
  // A pattern that is shared between mails must not take on their labels when nothing about it changes.
  if (regExp.lastIndex !== 0) moveTo(label, regExp, 0);
  return findFrom(regExp, text, 0, true);
}

/** The array that `exec` returns. */
export function matchArray(match: Match, input: string, label: Label): Value<PlanArray> {
  machine.spend(15);
  const array = fromUniformData(match.captures, label) as Value<PlanArray>;
  const extras = fromUniformData({ index: match.index, input, groups: match.groups }, label).raw as PlanObject;
  array.raw.extras = extras;
  if (match.indices) {
    const indices = fromUniformData(match.indices, label) as Value<PlanArray>;
    indices.raw.extras = fromUniformData({ groups: match.groupIndices }, label).raw as PlanObject;
    extras.put("indices", indices);
  }
  return array;
}
