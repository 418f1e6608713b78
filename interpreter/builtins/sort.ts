import { machine } from "../runtime/machine.ts";
import { isPause, type Paused, type Task } from "../runtime/pause.ts";
import { call } from "../values/call.ts";
import type { PlanArray, Slot } from "../values/containers.ts";
import { inspect, toPrimitive, toText } from "../values/convert.ts";
import { typeError } from "../values/errors.ts";
import type { Value } from "../values/value.ts";
import type { Flow } from "./flow.ts";

/** How two elements are put in order. It takes two steps because the first may have to wait. */
interface Order {
  compare(later: number, earlier: number): Paused<Value | boolean>;
  goesFirst(answer: Value | boolean): boolean;
}

function byText(items: Value[], flow: Flow): Order {
  const texts = items.map((item) => toText(item));
  return {
    compare(later, earlier) {
      const [a, b] = [texts[later], texts[earlier]] as [Value<string>, Value<string>];
      flow.compare(a, b, false);
      inspect(a.raw);
      inspect(b.raw);
      return a.raw < b.raw;
    },
    goesFirst: (answer) => answer as boolean,
  };
}

function byCallback(items: Value[], flow: Flow, callback: Value): Order {
  const { selector } = flow;
  const picked = items.map((item) => item.chosenBy(selector));
  return {
    compare: (later, earlier) => call(callback, [picked[later] as Value, picked[earlier] as Value]),
    goesFirst(answer) {
      const order = toPrimitive(answer as Value, "number");
      flow.test(order);
      inspect(order.raw);
      if (typeof order.raw === "bigint") throw typeError("Cannot convert a BigInt value to a number", order);
      return Number(order.raw) < 0;
    },
  };
}

/** V8 sorts a list of up to this many elements as one run. */
const RUN = 63;

/** Sorts a short run with the very comparisons that V8 makes: past what is in order already, by binary insertion. */
function* sortRun(run: Uint32Array, order: Order): Task<void> {
  let done = 1;
  let descending: boolean | undefined;
  for (; done < run.length; done++) {
    const answer = order.compare(run[done] as number, run[done - 1] as number);
    const falls = order.goesFirst(isPause(answer) ? yield answer : answer);
    descending ??= falls;
    if (falls !== descending) break;
  }
  if (descending) run.subarray(0, done).reverse();
  yield machine.tick(done);
  for (; done < run.length; done++) {
    const next = run[done] as number;
    let low = 0;
    for (let high = done; low < high; ) {
      const pause = machine.tick(1);
      if (pause !== undefined) yield pause;
      const middle = (low + high) >> 1;
      const answer = order.compare(next, run[middle] as number);
      if (order.goesFirst(isPause(answer) ? yield answer : answer)) high = middle;
      else low = middle + 1;
    }
    for (let index = done; index > low; index--) run[index] = run[index - 1] as number;
    run[low] = next;
  }
}

/**
 * A stable merge sort of the positions 0 to `count`. Like V8, it asks only whether the later of two elements goes
 * first, so the comparators that people write without a case for equality give the same order.
 */
function* mergeSort(count: number, order: Order): Task<Uint32Array> {
  let from = new Uint32Array(count).map((_, index) => index);
  let to = new Uint32Array(count);
  for (let start = 0; start < count; start += RUN) yield* sortRun(from.subarray(start, start + RUN), order);
  for (let width = RUN; width < count; width *= 2) {
    for (let start = 0; start < count; start += 2 * width) {
      const middle = Math.min(start + width, count);
      const end = Math.min(middle + width, count);
      let left = start;
      let right = middle;
      for (let out = start; out < end; out++) {
        let takeRight = left === middle;
        if (!takeRight && right < end) {
          const pause = machine.tick(1);
          if (pause !== undefined) yield pause;
          const answer = order.compare(from[right] as number, from[left] as number);
          takeRight = order.goesFirst(isPause(answer) ? yield answer : answer);
        }
        to[out] = from[takeRight ? right++ : left++] as number;
      }
    }
    [from, to] = [to, from];
  }
  return from;
}

/** The elements in order, then those that are `undefined`, then the holes. */
export function* sorted(flow: Flow, list: PlanArray, comparator: Value | undefined): Task<Slot[]> {
  const callback = comparator?.raw === undefined ? undefined : flow.callback(comparator);
  const { length } = list.items;
  machine.meter.spend(length * 4);
  const present = list.items.filter((item) => item !== undefined);
  const items = present.filter((item) => item.raw !== undefined);
  const order = callback ? byCallback(items, flow, callback) : byText(items, flow);
  // Whether an element is `undefined` decides its place too.
  for (const item of present) flow.chooseByType(item);
  const positions = yield* mergeSort(items.length, order);
  const result: Slot[] = Array.from(positions, (position) => items[position]);
  for (const item of present) {
    if (item.raw === undefined) result.push(item);
  }
  result.length = length;
  return result;
}
