/** `Array`, and the list methods that take no callback. */

import { bothSets, labelOf } from "../labels/label.ts";
import { Operands } from "../labels/operands.ts";
import { join, PLAN } from "../labels/sources.ts";
import { machine } from "../runtime/machine.ts";
import type { Task } from "../runtime/pause.ts";
import { callPinned, countLooseArguments } from "../values/call.ts";
import { PlanArray, PlanIterator, type Slot } from "../values/containers.ts";
import { joinText, toText } from "../values/convert.ts";
import { planError, typeError } from "../values/errors.ts";
import { isIterable, ListCursor, pairOf } from "../values/iterate.ts";
import { strictlyEqual } from "../values/operators.ts";
import { ownProperty } from "../values/properties.ts";
import { picked } from "../values/updates.ts";
import { asCount, Heap, isNullish, labelled, literal, type Raw, UNDEFINED, type Value } from "../values/value.ts";
import { arrayCallbackMethods, visitEach } from "./array-callbacks.ts";
import { type Builtin, builtinType, signature, type Table } from "./builtin.ts";
import { derived } from "./derived.ts";
import { flattenInto } from "./flatten.ts";
import { answers, appends, changes, type Flow, selects } from "./flow.ts";
import { getMember } from "./members.ts";
import { sorted } from "./sort.ts";

/** A position that counts from the end when it is negative. */
function position(flow: Flow, argument: Value | undefined, length: number, absent: number): number {
  const index = flow.integer(argument, absent);
  return index < 0 ? Math.max(0, length + index) : Math.min(index, length);
}

const range = (flow: Flow, { items }: PlanArray, start?: Value, end?: Value): [number, number] => [
  position(flow, start, items.length, 0),
  position(flow, end, items.length, items.length),
];

const withoutHoles = (items: readonly Slot[]): Value[] => Array.from(items, (item) => item ?? UNDEFINED);

/** Moving elements along is a copy of memory, which costs far less than a step for each. */
const chargeMove = (list: PlanArray): void => machine.meter.spend(list.items.length >> 6);

/** Changes `items`, and returns what it removed. */
function splice(flow: Flow, items: Slot[], [start, count, ...added]: Value[]): Slot[] {
  const from = position(flow, start, items.length, 0);
  return items.splice(from, count ? flow.integer(count, 0) : start ? items.length : 0, ...added);
}

function search(flow: Flow, list: PlanArray, wanted: Value, from: number, step: 1 | -1, likeIncludes: boolean): number {
  flow.lookUp(wanted, list.shape);
  flow.test(wanted);
  const same = (raw: Raw): boolean => strictlyEqual(raw, wanted.raw) || (likeIncludes && Object.is(raw, wanted.raw));
  for (let index = from; index >= 0 && index < list.items.length; index += step) {
    const item = list.items[index];
    machine.meter.spend(1);
    if (item) flow.compare(item, wanted);
    if ((item || likeIncludes) && same(item?.raw)) return index;
  }
  return -1;
}

const iterating = (pick?: (item: Value, index: Value) => Value): Builtin =>
  selects("", (_flow, list: PlanArray) => literal(new PlanIterator(new ListCursor(list, pick), "Array")));

const joining = (takes: string, join: (list: Value<PlanArray>, args: Value[]) => Value): Builtin => ({
  rule: "joins",
  ...signature(takes),
  run: (self, args) => join(self as Value<PlanArray>, args),
});

export const arrayMethods: Table = {
  ...arrayCallbackMethods,

  join: joining("text", (list, [separator = UNDEFINED]) =>
    joinText(list, separator.raw === undefined ? labelled(",", separator) : toText(separator)),
  ),
  toString: joining("", (list) => toText(list)),
  toLocaleString: selects("locale options", (flow, _list, args, receiver) => {
    const localised = (item: Value, depth: number): Value<string> => {
      if (item.raw instanceof PlanArray) return inLocale(item as Value<PlanArray>, depth);
      return toText(callPinned(getMember(item, literal("toLocaleString")), args.slice(0, 2), item));
    };
    const inLocale = (list: Value<PlanArray>, depth: number): Value<string> => {
      flow.include(list.raw.shape);
      for (const item of list.raw.items) flow.chooseByType(item ?? UNDEFINED);
      return joinText(list, literal(","), depth, localised);
    };
    return inLocale(receiver as Value<PlanArray>, 0);
  }),

  at: selects("index", (flow, { items, shape }: PlanArray, [index = UNDEFINED]) =>
    picked(
      items.at(flow.integer(index, 0)) ?? UNDEFINED,
      join(bothSets(index), shape.content.written ? shape.choice : PLAN),
    ),
  ),
  slice: selects("index index", (flow, list: PlanArray, [start, end]) =>
    flow.list(flow.cutting(list, start, end).items.slice(...range(flow, list, start, end))),
  ),
  concat: selects("...value", (flow, { items, shape }: PlanArray, others) => {
    const all = items.slice();
    flow.append(shape, flow.via);
    // L15: a spread of two lists decides how many arguments there are, and says so in their choice.
    const spread = others[1]?.choice;
    if (spread?.summed) flow.append(labelOf(PLAN, spread), PLAN);
    flattenInto(all, others, 1, flow, true);
    return flow.list(all);
  }),
  flat: selects("index", (flow, { items, shape }: PlanArray, [depth]) => {
    flow.append(shape, flow.via);
    const all: Slot[] = [];
    flattenInto(all, items, flow.integer(depth, 1), flow);
    return flow.list(all);
  }),
  with: selects("index value", (flow, { items }: PlanArray, [at, value = UNDEFINED]) => {
    const index = flow.integer(at, 0);
    if (index >= items.length || index < -items.length) {
      throw planError(
        "RangeError",
        "Invalid index",
        new Operands().add(at ?? UNDEFINED).chosenBy(flow.selector),
        `Invalid index : ${at?.raw instanceof Heap ? at.raw.kind : at?.raw}`,
      );
    }
    return flow.list(withoutHoles(items).with(index, value));
  }),
  toReversed: selects("", (flow, { items }: PlanArray) => flow.list(withoutHoles(items).reverse())),
  toSpliced: selects("index index ...value", (flow, list: PlanArray, args) => {
    const items = withoutHoles(flow.cutting(list, args[0], args[1]).items);
    splice(flow, items, args);
    return flow.list(items);
  }),
  toSorted: selects("callback", function* (flow, list: PlanArray, [comparator]) {
    return flow.list(withoutHoles(yield* sorted(flow, list, comparator)));
  }),
  keys: iterating((_item, index) => index),
  values: iterating(),
  entries: iterating((item, index) => pairOf(index, item)),

  includes: answers("key index", (flow, list: PlanArray, [wanted = UNDEFINED, from]) => {
    return search(flow, list, wanted, position(flow, from, list.items.length, 0), 1, true) >= 0;
  }),
  indexOf: answers("key index", (flow, list: PlanArray, [wanted = UNDEFINED, from]) => {
    return search(flow, list, wanted, position(flow, from, list.items.length, 0), 1, false);
  }),
  lastIndexOf: answers("key index", (flow, list: PlanArray, [wanted = UNDEFINED, from]) => {
    const { length } = list.items;
    const start = from ? flow.integer(from, 0) : length;
    return search(flow, list, wanted, start < 0 ? length + start : Math.min(start, length - 1), -1, false);
  }),

  push: appends("...value", (flow, { items }: PlanArray, added) => {
    machine.meter.allocateSlots(added.length);
    for (const item of added) items.push(flow.stored(item));
    return asCount(labelled(items.length, flow));
  }),
  unshift: changes("...value", (flow, list: PlanArray, added) => {
    machine.meter.allocateSlots(added.length);
    chargeMove(list);
    list.items.unshift(...added.map((item) => flow.stored(item)));
    return asCount(labelled(list.items.length, flow));
  }),
  pop: changes("", (_flow, list: PlanArray) => list.items.pop()),
  shift: changes("", (_flow, list: PlanArray) => {
    chargeMove(list);
    return list.items.shift();
  }),
  splice: changes("index index ...value", (flow, list: PlanArray, args) => {
    machine.meter.allocateSlots(args.length);
    chargeMove(list);
    return flow.list(
      splice(flow, list.items, [...args.slice(0, 2), ...args.slice(2).map((item) => flow.stored(item))]),
    );
  }),
  fill: changes("value index index", (flow, list: PlanArray, [value = UNDEFINED, start, end]) => {
    machine.meter.spend(list.items.length >> 3);
    list.items.fill(flow.stored(value), ...range(flow, list, start, end));
    return literal(list);
  }),
  copyWithin: changes("index index index", (flow, list: PlanArray, [target, start, end]) => {
    machine.meter.spend(list.items.length);
    list.items.copyWithin(position(flow, target, list.items.length, 0), ...range(flow, list, start, end));
    return literal(list);
  }),
  reverse: changes("", (_flow, list: PlanArray) => {
    machine.meter.spend(list.items.length >> 3);
    list.items.reverse();
    return literal(list);
  }),
  sort: changes("callback", function* (flow, list: PlanArray, [comparator]) {
    const inOrder = yield* sorted(flow, list, comparator);
    // The comparator may have changed the list's length, and holes do not make up for what it took away.
    const length = Math.max(list.items.length, inOrder.findLastIndex((item) => item !== undefined) + 1);
    list.items = inOrder.concat(list.items.slice(inOrder.length));
    list.items.length = length;
    return literal(list);
  }),
};

function emptySlots(length: number): Slot[] {
  machine.meter.spend(length);
  return new Array(length);
}

function listOfArguments(flow: Flow, _self: unknown, args: Value[]): Value {
  countLooseArguments(args);
  return flow.list([...args]);
}

const makeArray = selects("...value", (flow, _self, args) => {
  const [length] = args;
  if (length === undefined || args.length > 1) return listOfArguments(flow, undefined, args);
  flow.include(length);
  if (typeof length.raw !== "number") return flow.list([length]);
  if (length.raw >>> 0 !== length.raw) throw planError("RangeError", "Invalid array length", length);
  return flow.list(emptySlots(length.raw));
});

/** The elements of something like `{ length: 3 }`. */
export function arrayLike(flow: Flow, source: Value): Value[] {
  const { raw } = source;
  if (isNullish(raw)) throw typeError("The value is not iterable", source);
  if (!(raw instanceof Heap)) return [];
  flow.choose(bothSets(raw.shape));
  const length = ownProperty(raw, "length") ?? UNDEFINED;
  flow.over(length);
  const slots = emptySlots(Math.max(0, flow.integer(length, 0)));
  return Array.from(slots, (_slot, index) => ownProperty(raw, index) ?? UNDEFINED);
}

function* arrayFrom(flow: Flow, _self: undefined, [source = UNDEFINED, transform]: Value[]): Task<Value> {
  if (transform?.raw === undefined)
    return flow.list(isIterable(source) ? flow.elements(source) : arrayLike(flow, source));
  const results: Value[] = [];
  const items = isIterable(source) ? flow.each(source) : arrayLike(flow, source);
  yield* visitEach(flow, items, transform, (answer) => results.push(answer));
  return flow.list(results);
}

export const ArrayType = builtinType("Array", {
  called: makeArray,
  constructed: makeArray,
  recognises: (raw) => raw instanceof PlanArray,
  functions: {
    isArray: derived("any", (_self, value) => value instanceof PlanArray, { steps: 0 }),
    of: selects("...value", listOfArguments),
    from: selects("list callback", arrayFrom),
  },
});
