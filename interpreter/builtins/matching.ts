/** Running a pattern for a plan: charged as it goes, and with `lastIndex` as JavaScript has it. */
import type { Label } from "../labels/label.ts";
import type { Operands } from "../labels/operands.ts";
import {
  compilePattern,
  type HostPattern,
  type Match,
  type Meter,
  type Pattern,
  PatternTooLarge,
  patternKey,
  plainlyFails,
  search,
  split,
} from "../regex/index.ts";
import { Halt } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { after, type Paused } from "../runtime/pause.ts";
import type { PlanArray, PlanObject } from "../values/containers.ts";
import { fromUniformData } from "../values/from-data.ts";
import type { PlanRegExp } from "../values/opaque.ts";
import type { Value } from "../values/value.ts";
import { recordChange } from "./derived.ts";

const WORK_PER_STEP = 2;
const LONGEST_AT_ONCE = 500_000;

const asHalt = (error: unknown): unknown =>
  error instanceof PatternTooLarge ? new Halt("limit-pattern", error.message) : error;

/** A literal works its `key` out once. */
export function patternOf(source: string, flags: string, key = patternKey(source, flags)): Pattern {
  machine.meter.spend(source.length >> 2);
  return machine.patterns.get(key) ?? firstUse(source, flags, key);
}

function firstUse(source: string, flags: string, key: string): Pattern {
  try {
    const pattern = compilePattern(source, flags);
    machine.meter.allocateSlots(pattern.size);
    machine.meter.allocateText(key.length);
    machine.meter.spend(Math.ceil(pattern.cost / WORK_PER_STEP));
    machine.patterns.set(key, pattern);
    return pattern;
  } catch (error) {
    throw asHalt(error);
  }
}

/** Runs work that reports how much it has done, letting others have their turn in between. */
function metered<T>(_turn: unknown, work: Generator<number, T, void>): Paused<T> {
  try {
    for (let step = work.next(); ; step = work.next()) {
      if (step.done) return step.value;
      const turn = machine.tick(Math.ceil(step.value / WORK_PER_STEP));
      if (turn !== undefined) return turn.andThen(metered<T>, work);
    }
  } catch (error) {
    throw asHalt(error);
  }
}

function charged(matches: Match[]): Match[] {
  if (matches.length > 0) machine.meter.allocateSlots(matches.length * (matches[0] as Match).captures.length);
  return matches;
}

/**
 * The host's form of the pattern, if it may search this text. Only one that roams may look for more than one match. While
 * the plan cannot wait, its steps alone bound how long it holds the process, and the machine counts those more exactly.
 */
const hostFor = ({ host }: Pattern, text: string, all: boolean): HostPattern | undefined =>
  host !== undefined && machine.pinned === 0 && (host.roams || !all) && host.takes(text) ? host : undefined;

function paidFor<T>(result: T, { work }: Meter): T {
  machine.meter.spend(Math.ceil(work / WORK_PER_STEP));
  return result;
}

export function findFrom({ pattern }: PlanRegExp, text: string, from: number, all: boolean): Paused<Match[]> {
  if (from > text.length) return [];
  machine.meter.touch(text);
  const uncharged = { work: 0 };
  const host = hostFor(pattern, text, all);
  if (host !== undefined) return charged(paidFor(host.find(text, from, all, uncharged), uncharged));
  const { sticky, opening } = pattern;
  if (!sticky && !opening.anchored && paidFor(plainlyFails(opening, text, from, uncharged), uncharged)) return [];
  return after(metered(undefined, search(pattern, text, from, { all, sticky })), charged);
}

export function splitBy({ pattern }: PlanRegExp, text: string, limit?: number): Paused<(string | undefined)[]> {
  machine.meter.touch(text);
  const host = hostFor(pattern, text, true);
  if (host === undefined) return metered(undefined, split(pattern, text, limit));
  const uncharged = { work: 0 };
  return paidFor(host.split(text, limit, uncharged), uncharged);
}

/** Replaces every match in one go, if the host may, and the template is plain text that cannot make a long result. */
export function replaceAtOnce(label: Operands, regExp: PlanRegExp, text: string, template: string): string | undefined {
  const isShort = template.length * (text.length + 1) <= LONGEST_AT_ONCE && !template.includes("$");
  const host = isShort && regExp.pattern.global ? hostFor(regExp.pattern, text, true) : undefined;
  if (host === undefined) return undefined;
  machine.meter.touch(text);
  rewind(label, regExp);
  const uncharged = { work: 0 };
  const replaced = paidFor(host.replaceAll(text, template, uncharged), uncharged);
  machine.meter.allocateText(replaced.length);
  return replaced;
}

function moveTo(label: Operands, regExp: PlanRegExp, index: number): void {
  recordChange(regExp, label);
  regExp.lastIndex = index;
}

/** A pattern that is shared between mails must not take on their labels when nothing about it changes. */
function rewind(label: Operands, regExp: PlanRegExp): void {
  if (regExp.lastIndex !== 0) moveTo(label, regExp, 0);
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
  rewind(label, regExp);
  return findFrom(regExp, text, 0, true);
}

/** The array that `exec` returns. */
export function matchArray(match: Match, input: string, label: Label): Value<PlanArray> {
  machine.meter.spend(15);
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
