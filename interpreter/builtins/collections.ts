/** `Map`, `Set` and iterators. */
import { bothSets } from "../labels/label.ts";
import { writtenContent } from "../labels/questions.ts";
import { machine } from "../runtime/machine.ts";
import type { Task } from "../runtime/pause.ts";
import { call } from "../values/call.ts";
import { Entry, PlanArray, PlanCollection, PlanIterator, PlanObject, STEPS_TO_REHASH } from "../values/containers.ts";
import { inspect } from "../values/convert.ts";
import { typeError } from "../values/errors.ts";
import { CollectionCursor, Iteration, pairOf } from "../values/iterate.ts";
import { lookUp, ownProperty, reshape } from "../values/properties.ts";
import { picked, replacing } from "../values/updates.ts";
import { Heap, isNullish, labelled, literal, UNDEFINED, type Value } from "../values/value.ts";
import { visitEach } from "./array-callbacks.ts";
import { type Builtin, builtinType, type Table } from "./builtin.ts";
import { answers, appends, changes, type Flow, selects } from "./flow.ts";

function entryAt(flow: Flow, collection: PlanCollection, key: Value): Entry | undefined {
  inspect(key.raw);
  machine.meter.lookFor(key.raw);
  flow.lookUp(key, collection.shape);
  return collection.entries.get(key.raw);
}

export function insert(collection: PlanCollection, key: Value, value: Value): void {
  inspect(key.raw);
  reshape(collection, lookUp(key, collection), writtenContent(key));
  const entry = collection.entries.get(key.raw);
  machine.meter.lookFor(key.raw, !entry);
  if (entry) {
    if (collection.kind === "Map") entry.value = replacing(entry.value, value);
    return;
  }
  machine.meter.allocateSlots(3);
  machine.meter.spend(4);
  machine.meter.permit(collection.entries.size * STEPS_TO_REHASH);
  const kept = Object.is(key.raw, -0) ? labelled(0, key) : key;
  collection.entries.set(key.raw, new Entry(kept, collection.kind === "Map" ? value : kept));
}

const iterating = (pick: (entry: Entry) => Value): Builtin =>
  selects("", (_flow, collection: PlanCollection) =>
    literal(new PlanIterator(new CollectionCursor(collection, pick), collection.kind)),
  );

const sharedMethods: Table = {
  has: answers("key", (flow, collection: PlanCollection, args) => {
    const key = args[0] ?? UNDEFINED;
    flow.test(key);
    return entryAt(flow, collection, key) !== undefined;
  }),
  delete: changes("key", (flow, collection: PlanCollection, [key = UNDEFINED]) => {
    entryAt(flow, collection, key);
    flow.disturb(collection);
    return labelled(collection.entries.delete(key.raw), flow);
  }),
  clear: changes("", (_flow, collection: PlanCollection) => void collection.entries.clear()),
  keys: iterating(({ key }) => key),
  values: iterating(({ value }) => value),
  entries: iterating(({ key, value }) => pairOf(key, value)),
  forEach: selects("callback", function* (flow, collection: PlanCollection, [action], receiver) {
    const callback = flow.callback(action);
    for (const { key, value } of collection.entries.values()) {
      yield call(callback, [value.chosenBy(flow.selector), key.chosenBy(flow.selector), receiver]);
      yield machine.tick(1);
      flow.over(collection.shape);
    }
    return undefined;
  }),
};

export const mapMethods: Table = {
  ...sharedMethods,
  get: selects("key", (flow, map: PlanCollection, [key = UNDEFINED]) => {
    const entry = entryAt(flow, map, key);
    return entry && picked(entry.value, bothSets(key));
  }),
  set: changes("key value", (flow, map: PlanCollection, args) => {
    insert(map, args[0] ?? UNDEFINED, flow.stored(args[1] ?? UNDEFINED));
    return literal(map);
  }),
};

export const setMethods: Table = {
  ...sharedMethods,
  add: appends("key", (flow, set: PlanCollection, args) => {
    const member = args[0] ?? UNDEFINED;
    insert(set, flow.stored(member), member);
    return literal(set);
  }),
};

export const iteratorMethods: Table = {
  next: selects("", (_flow, _iterator, _args, receiver) => {
    const iteration = new Iteration(receiver);
    const value = iteration.next();
    const result = new PlanObject();
    result.put("value", value ?? UNDEFINED.chosenBy(iteration.selector));
    result.put("done", labelled(value === undefined, iteration.shape));
    return literal(result);
  }),
};

/** The `[key, value]` pairs of an iterable argument. */
export function* pairsIn(flow: Flow, source: Value): Generator<[Value, Value]> {
  for (const pair of flow.each(source)) {
    const { raw } = pair;
    flow.chooseByType(pair);
    if (!(raw instanceof Heap)) throw typeError("An iterator value is not an entry object", pair);
    flow.chooseByType(raw.shape);
    machine.meter.spend(2);
    yield [ownProperty(raw, 0) ?? UNDEFINED, ownProperty(raw, 1) ?? UNDEFINED];
  }
}

function* collectionOf(kind: "Map" | "Set", flow: Flow, pairs: Iterable<[Value, Value]>): Task<Value> {
  const collection = new PlanCollection(kind);
  for (const [key, value] of pairs) {
    insert(collection, key.chosenBy(flow.selector), value);
    const turn = machine.tick(1);
    if (turn !== undefined) yield turn;
  }
  reshape(collection, flow.choice, flow.content);
  return literal(collection);
}

/** The groups of `groupBy`, in a new map. Which group an element is in rests on every key. */
export function* groups(
  flow: Flow,
  [source = UNDEFINED, keyOf]: Value[],
  asKey: (answer: Value) => Value,
): Task<PlanCollection> {
  const grouped = new PlanCollection("Map");
  const take = (answer: Value, item: Value): undefined => {
    const key = asKey(answer);
    const group = (grouped.entries.get(key.raw)?.value ?? literal(new PlanArray([]))) as Value<PlanArray>;
    machine.meter.allocateSlots(1);
    group.raw.items.push(item);
    insert(grouped, key, group);
  };
  if (source.raw instanceof Heap) flow.include(source.raw.shape);
  yield* visitEach(flow, flow.each(source), keyOf, flow.sifting(take));
  reshape(grouped, flow.choice, flow.content);
  for (const { value } of grouped.entries.values()) (value.raw as PlanArray).shape = grouped.shape;
  return grouped;
}

export const MapType = builtinType("Map", {
  constructed: selects("list", (flow, _self, [source = UNDEFINED]) =>
    collectionOf("Map", flow, isNullish(source.raw) ? [] : pairsIn(flow, source)),
  ),
  recognises: (raw) => raw instanceof PlanCollection && raw.kind === "Map",
  functions: {
    groupBy: selects("list callback", function* (flow, _self, args) {
      return literal(yield* groups(flow, args, (answer) => answer));
    }),
  },
});

function* twice(members: readonly Value[]): Generator<[Value, Value]> {
  for (const member of members) yield [member, member];
}

export const SetType = builtinType("Set", {
  constructed: selects("list", (flow, _self, [source = UNDEFINED]) =>
    collectionOf("Set", flow, twice(isNullish(source.raw) ? [] : flow.elements(source))),
  ),
  recognises: (raw) => raw instanceof PlanCollection && raw.kind === "Set",
});
