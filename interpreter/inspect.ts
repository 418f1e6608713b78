/** Lets a debugger look inside values. Looking changes nothing, and the run is not charged for it. */
import { ControlFlow } from "./labels/control-flow.ts";
import { History } from "./labels/history.ts";
import { newNodes, PLAN } from "./labels/sources.ts";
import { Budget } from "./runtime/budget.ts";
import { DEFAULT_LIMITS } from "./runtime/limits.ts";
import { Machine, runAs } from "./runtime/machine.ts";
import { Meter } from "./runtime/meter.ts";
import type { Session } from "./runtime/session.ts";
import { type Backing, PlanArray, PlanCollection, PlanError, PlanObject } from "./values/containers.ts";
import { shown } from "./values/deferred.ts";
import { Layout } from "./values/layout.ts";
import { Fixed, PlanDate, PlanPromise } from "./values/opaque.ts";
import { PropertyTable } from "./values/property-table.ts";
import { Heap, UNDEFINED, type Value } from "./values/value.ts";

export interface Contents {
  readonly size: number;
  /** The first few values, and the key of each. A `Map`'s keys are values themselves. */
  readonly keys: readonly (string | number | Value)[];
  readonly values: readonly Value[];
}

class FreeMeter extends Meter {
  override allocateSlots(): void {}
  override permit(): void {}
}

const NO_PROPERTIES = new PropertyTable(Layout.ofLiteral(new Map()));
const copies = new WeakMap<Backing, PropertyTable>();

function copyFrom(backing: Backing): PropertyTable {
  const { uncharged } = newNodes;
  const session = { emptyLayout: Layout.empty() } as Session;
  const meter = new FreeMeter(new Budget(DEFAULT_LIMITS));
  const copy = runAs(new Machine(session, meter, new ControlFlow(false, new History(), PLAN), false), () => {
    const object = new PlanObject();
    backing.fill(object);
    return (object.contents ?? NO_PROPERTIES) as PropertyTable;
  });
  newNodes.uncharged = uncharged;
  copies.set(backing, copy);
  return copy;
}

function first<T>(items: Iterable<T>, most: number): T[] {
  const taken: T[] = [];
  for (const item of items) {
    if (taken.length >= most) break;
    taken.push(item);
  }
  return taken;
}

function propertiesOf(object: PlanObject, most: number): Contents {
  const { contents = NO_PROPERTIES } = object;
  const own = "fill" in contents ? (copies.get(contents) ?? copyFrom(contents)) : contents;
  const hidden = object instanceof PlanError ? object.hidden : undefined;
  const all = hidden ? new Set([...hidden.keys(), ...own.keys()]) : own;
  const keys = first(all.keys(), most);
  return { size: all.size, keys, values: keys.map((key) => shown((own.get(key) ?? hidden?.get(key)) as Value)) };
}

/** While a heap value keeps the same stamp, it holds the same values. Most have none, and have to be compared. */
export const stampOf = (heap: Heap): unknown =>
  heap instanceof PlanObject && heap.pristine ? heap.contents : undefined;

/** Whether `contentsOf` would give the same again. */
export function stillHolds(heap: Heap, { size, keys, values }: Contents): boolean {
  if (heap instanceof PlanArray)
    return (
      heap.items.length === size && values.every((value, index) => value === shown(heap.items[index] ?? UNDEFINED))
    );
  const now = contentsOf(heap, values.length);
  return (
    now?.size === size && values.every((value, index) => value === now.values[index] && keys[index] === now.keys[index])
  );
}

/** What a container holds. Anything else has no contents. */
export function contentsOf(heap: Heap, most: number): Contents | undefined {
  if (heap instanceof PlanObject) return propertiesOf(heap, most);
  if (heap instanceof PlanPromise) return { size: 1, keys: ["outcome"], values: [shown(heap.outcome)] };
  if (heap instanceof PlanArray) {
    const values = Array.from(heap.items.slice(0, most), (item) => shown(item ?? UNDEFINED));
    return { size: heap.items.length, keys: values.map((_, index) => index), values };
  }
  if (!(heap instanceof PlanCollection)) return undefined;
  const entries = first(heap.entries.values(), most);
  const keys = entries.map(({ key }, index) => (heap.kind === "Set" || key.raw instanceof Heap ? index : key));
  return { size: heap.entries.size, keys, values: entries.map(({ value }) => shown(value)) };
}

/** What tells one date or function from another. */
export function stateOf(heap: Heap): string | undefined {
  if (heap instanceof PlanDate) return new Date(heap.time).toJSON() ?? "Invalid Date";
  return heap instanceof Fixed ? heap.name : undefined;
}
