/** The list methods that call the plan back for each element. */

import { siftingBy } from "../labels/addresses.ts";
import { asBuilt, countingAlong } from "../labels/counts.ts";
import { join, PLAN, type Sources, withoutRaw } from "../labels/sources.ts";
import { FROM_ADDRESS } from "../labels/summary.ts";
import { Lookahead } from "../runtime/lookahead.ts";
import { machine } from "../runtime/machine.ts";
import { after, isPause, type Paused, type Task } from "../runtime/pause.ts";
import { call } from "../values/call.ts";
import type { PlanArray, Slot } from "../values/containers.ts";
import { typeError } from "../values/errors.ts";
import { newList } from "../values/new-list.ts";
import { addsUpOwnList, replacing, Store } from "../values/updates.ts";
import { forTurn, Heap, positionIn, UNDEFINED, Value } from "../values/value.ts";
import type { Builtin, Table } from "./builtin.ts";
import { flattenInto } from "./flatten.ts";
import { answers, type Flow, selects } from "./flow.ts";

interface Visit {
  readonly backwards?: boolean;
  /** Holes are visited as `undefined` instead of being skipped. */
  readonly holes?: boolean;
  /** Every element is visited whatever the callback answers, so later calls may run ahead. */
  readonly exhaustive?: boolean;
  /** Nothing is done with an answer but to test it. */
  readonly tests?: boolean;
  /** An argument that goes before the element. */
  readonly leading?: { value: Value };
  /** Gets each answer, and ends the visit by returning true. */
  take(answer: Value, item: Value, index: number): boolean | undefined;
}

/** Returns the index at which the visit was ended, or -1. */
function* visit(flow: Flow, receiver: Value, argument: Value | undefined, how: Visit, from = 0): Task<number> {
  const callback = flow.callback(argument);
  const list = receiver.raw as PlanArray;
  const { length } = list.items;
  let { shape } = list;
  // Each element is chosen by the list and its shape, and not by the answers for the other elements.
  let picked = flow.selector;
  const { leading, backwards = false, holes = false, take } = how;
  const count = Math.min(callback.raw.reach, leading ? 4 : 3);
  const callAt = (index: number): Paused<Value> => {
    const args = new Array<Value>(count);
    let next = 0;
    if (leading !== undefined && next < count) args[next++] = leading.value;
    if (next < count) args[next++] = forTurn(list.items[index] ?? UNDEFINED).chosenBy(picked);
    if (next < count) args[next++] = positionIn(shape, picked, index);
    if (next < count) args[next] = receiver;
    return call(callback, args);
  };
  function takeAt(index: number): Paused<boolean | undefined> {
    const item = list.items[index] ?? UNDEFINED;
    return after(callAt(index), take, item, index);
  }
  const ahead = how.exhaustive && callback.raw.mayRunAhead ? new Lookahead(length, callAt) : undefined;
  try {
    for (let step = from; step < length; step++) {
      const index = backwards ? length - 1 - step : step;
      if (list.shape !== shape) {
        shape = list.shape;
        flow.over(shape);
        picked = flow.selector;
      }
      const pause = machine.tick(1);
      if (pause !== undefined) yield pause;
      if (list.items[index] === undefined && !holes) continue;
      ahead?.reach(index);
      if (how.tests && how.exhaustive) flow.expect(step, length);
      const ends = how.tests && flow.forgetsAnswers ? machine.inScratch(takeAt, index) : takeAt(index);
      if (isPause(ends) ? yield ends : ends) return index;
    }
    return -1;
  } finally {
    ahead?.end();
  }
}

/** Calls back with each of `items` and its index, as `Array.from` and `groupBy` do. */
export function* visitEach(
  flow: Flow,
  items: Iterable<Value>,
  argument: Value | undefined,
  take: (answer: Value, item: Value) => void,
): Task<void> {
  const callback = flow.callback(argument);
  let index = 0;
  for (const item of items) {
    const { selector } = flow;
    const answer = call(callback, [forTurn(item).chosenBy(selector), positionIn(flow, selector, index++)]);
    take(isPause(answer) ? yield answer : answer, item);
    const pause = machine.tick(1);
    if (pause !== undefined) yield pause;
  }
}

const firstPassing = (flow: Flow, backwards: boolean): Visit => ({
  backwards,
  holes: true,
  take: (answer) => flow.test(answer),
});

/** L5. A position is never raw, any more than a shape is. It keeps every other fact of what the tests read. */
const findingIndex = (backwards: boolean): Builtin =>
  answers("callback", function* (flow, _list, [test], receiver) {
    const index = yield* visit(flow, receiver, test, firstPassing(flow, backwards));
    flow.compared = withoutRaw(flow.compared as Sources);
    return index;
  });

const finding = (backwards: boolean): Builtin =>
  selects("callback", function* (flow, _list, [test], receiver) {
    let found: Slot;
    const take: Visit["take"] = (answer, item) => {
      if (flow.test(answer)) found = item;
      return found !== undefined;
    };
    yield* visit(flow, receiver, test, { backwards, holes: true, tests: true, take });
    return found;
  });

const reducing = (backwards: boolean): Builtin =>
  selects("callback value", function* (flow, { items, shape }: PlanArray, [combine, initial], receiver) {
    flow.callback(combine);
    const inOrder = initial ? [] : backwards ? items.toReversed() : items;
    machine.meter.spend(inOrder.length);
    const first = inOrder.findIndex((item) => item !== undefined);
    const start = initial ?? inOrder[first]?.chosenBy(flow.selector);
    if (start === undefined) throw typeError("Reduce of empty array with no initial value", flow);
    const leading = { value: start };
    // L25: the accumulator is state.
    const accumulator = { madeIn: flow.loop };
    const take: Visit["take"] = (answer, item) => {
      // To choose the turn's own entry makes nothing of older state.
      const stored = answer.raw instanceof Heap && answer.raw === item.raw ? item : answer;
      const mark = addsUpOwnList(answer, item, shape)
        ? PLAN
        : machine.control.state.write(accumulator, PLAN, PLAN, new Store(undefined, stored, leading.value));
      const conditions = join(flow.selector, mark);
      leading.value = answer === leading.value ? answer : replacing(leading.value, answer.chosenBy(conditions));
      return false;
    };
    yield* visit(flow, receiver, combine, { backwards, leading, take }, first + 1);
    const { value } = leading;
    // L15: how often it went round is part of a sum.
    return value.raw instanceof Heap
      ? value
      : value.chosenBy(asBuilt(value.content, countingAlong(shape.content, flow.selector)));
  });

function* mapped(flow: Flow, receiver: Value, transform: Value | undefined): Task<Slot[]> {
  const results: Slot[] = newList((receiver.raw as PlanArray).items.length);
  const take: Visit["take"] = (answer, _item, index) => {
    results[index] = answer;
    return false;
  };
  yield* visit(flow, receiver, transform, { exhaustive: true, take });
  return results;
}

/** L16. A filter's answer about an entry, with the label that the list takes from it. */
function asSifting(answer: Value, entry: Value): Value {
  if (((answer.content.flags | answer.choice.flags) & FROM_ADDRESS) === 0 || !(entry.raw instanceof Heap))
    return answer;
  const record = entry.raw.shape.content;
  const [content, choice] = [siftingBy(answer.content, record), siftingBy(answer.choice, record)];
  const isExcused =
    (content !== answer.content || choice !== answer.choice) && machine.control.state.siftsFirst(record);
  return isExcused ? new Value(answer.raw, content, choice) : answer;
}

export const arrayCallbackMethods: Table = {
  forEach: selects("callback", function* (flow, _list, [action], receiver) {
    yield* visit(flow, receiver, action, { take: () => false });
    return undefined;
  }),

  map: selects("callback", function* (flow, _list, [transform], receiver) {
    return flow.list(yield* mapped(flow, receiver, transform));
  }),

  flatMap: selects("callback", function* (flow, { shape }: PlanArray, [transform], receiver) {
    flow.append(shape, flow.via);
    const results: Slot[] = newList();
    const take = (answer: Value): undefined => void flattenInto(results, [answer], 1, flow);
    yield* visit(flow, receiver, transform, { exhaustive: true, take: flow.sifting(take) });
    return flow.list(results);
  }),

  filter: selects("callback", function* (flow, _list, [test], receiver) {
    const kept: Value[] = newList();
    const take = (answer: Value, item: Value): boolean => {
      if (flow.test(answer)) kept.push(item);
      return false;
    };
    const sift = flow.sifting(take);
    const takeTest = (answer: Value, item: Value): boolean => sift(asSifting(answer, item), item);
    yield* visit(flow, receiver, test, { exhaustive: true, tests: true, take: takeTest });
    return flow.list(kept);
  }),

  find: finding(false),
  findLast: finding(true),
  findIndex: findingIndex(false),
  findLastIndex: findingIndex(true),
  reduce: reducing(false),
  reduceRight: reducing(true),

  some: answers("callback", function* (flow, _list, [test], receiver) {
    return (yield* visit(flow, receiver, test, { take: (answer) => flow.test(answer) })) >= 0;
  }),

  every: answers("callback", function* (flow, _list, [test], receiver) {
    return (yield* visit(flow, receiver, test, { take: (answer) => !flow.test(answer) })) < 0;
  }),
};
