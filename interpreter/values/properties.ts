/** L5. A value's own properties, and what reading and changing them does to labels. */

import { computedFrom, contentOfPiece } from "../labels/addresses.ts";
import { isZeroOrOne, mayBeCount } from "../labels/counts.ts";
import { asSelector, asShape, bothSets, FROM_PLAN, type Label, labelOf } from "../labels/label.ts";
import { joinContent, read } from "../labels/mixing.ts";
import { Operands } from "../labels/operands.ts";
import { questionsBetween, writtenContent } from "../labels/questions.ts";
import { isPlainlyIn, join, PLAN, type Sources, withFlag, withoutRaw } from "../labels/sources.ts";
import type { Write } from "../labels/state.ts";
import { FROM_ADDRESS, GROWN, KEPT, SUMMED } from "../labels/summary.ts";
import { summedContent } from "../labels/sums.ts";
import { unsupported } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { indexOf, PlanArray, PlanCollection, PlanError, PlanObject, STEPS_PER_ENTRY } from "./containers.ts";
import { inspect, toPrimitive, toText } from "./convert.ts";
import { fromNative, planError, typeError } from "./errors.ts";
import { fromUniformData } from "./from-data.ts";
import { testedShape } from "./in-step.ts";
import { Fixed, Opaque, PlanFunction, PlanRegExp, type PlanUrl } from "./opaque.ts";
import { isSettable, setState, stateProperty } from "./opaque-state.ts";
import type { Property } from "./property-table.ts";
import { changeInPlace, replacing, Store } from "./updates.ts";
import { asCount, Heap, isNullish, labelled, literal, positionIn, Value } from "./value.ts";

export type Key = Value<string | number>;

export function toKey(value: Value): Key {
  if (typeof value.raw === "number") return value as Key;
  const key = toText(value);
  inspect(key.raw);
  machine.meter.lookFor(key.raw);
  return key;
}

/** What a lookup of `key` rests on, besides the reference to the container. */
export function lookUp(key: Value, container: Heap): Sources {
  const isWritten = key.content === PLAN && key.choice === PLAN;
  if (isWritten && container instanceof PlanObject) return container.restsOn(key.raw as string);
  if (isWritten && typeof key.raw !== "number") return bothSets(container.shape);
  testKey(key, testedShape(container, key));
  if (isWritten && !container.shape.content.summed) return bothSets(container.shape);
  const selector = machine.control.lookUp.of(key, container.shape);
  machine.control.history.add(selector);
  return selector;
}

/** L25. A key tests what a container holds, and an index tests its length, unless it is the first or walks the list. */
export function testKey(key: Value, shape: Label): void {
  const { control } = machine;
  const { state } = control;
  if (!state.isFollowed) return;
  control.testAddress(key, shape.content, true);
  // L16: the piece of an address may be the key that is stored, and the closed word the one that is looked for.
  if (shape.content.flags & FROM_ADDRESS) control.testAddress(labelled(key.raw, shape), key.content, true);
  control.history.add(
    join(state.answerToRow(key.content, shape.content), state.answerToRow(shape.content, key.content)),
  );
  const isIndex = typeof key.raw === "number";
  if (!isIndex && key.choice.built && mayBeCount(key)) control.testCount(key, shape);
  if (isIndex && !isZeroOrOne(key) && !state.walks(key, shape)) {
    control.testCount(key, shape);
    control.testCount(asCount(labelled(0, shape)), key);
  } else if (state.isKept(key.choice) || shape.choice.flags & (isIndex ? KEPT : KEPT | GROWN))
    control.testKept(key, shape);
}

/** L15. The content of the shape of a list, a set or a map, once the conditions that the run is in have changed its length. */
function countedShape({ shape, pcAtCreation }: Heap): Sources {
  const conditions = machine.control.conditionsSince(pcAtCreation);
  if (conditions === PLAN || isPlainlyIn(conditions, shape.choice)) return shape.content;
  return summedContent(shape, labelOf(PLAN, conditions));
}

/** Adds to a container's shape what decided a change to it, and the content of the new key if there is one. */
export function reshape(container: Heap, decidedBy: Sources, key: Sources = PLAN): void {
  const old = container.shape;
  const hasLength = container instanceof PlanArray || container instanceof PlanCollection;
  const content = join(hasLength ? countedShape(container) : old.content, withoutRaw(read(key)));
  const choice = join(old.choice, decidedBy);
  if (content !== old.content || choice !== old.choice) container.shape = labelOf(content, choice);
}

const lengthOf = ({ items, shape }: PlanArray): Value => new Value(items.length, shape.content, shape.choice);

/** The property as it is stored, without what chose it. */
export function ownProperty(target: Heap, key: string | number): Value | undefined {
  if (target instanceof PlanArray) {
    if (typeof key === "string" && key === "length") return lengthOf(target);
    const index = indexOf(key);
    return index < 0 ? target.extras?.get(String(key)) : target.items[index];
  }
  if (target instanceof PlanObject) return target.get(typeof key === "string" ? key : String(key));
  if (target instanceof PlanCollection) return key === "size" ? labelled(target.entries.size, target.shape) : undefined;
  if (target instanceof PlanFunction && (key === "name" || key === "length")) return literal(target[key]);
  if (target instanceof Fixed) return target.members?.get(String(key));
  const state = target instanceof Opaque ? stateProperty(target, String(key)) : undefined;
  return state === undefined ? undefined : fromUniformData(state, target.shape);
}

/** Strings do not select: the string and the index are both content. */
export function stringProperty(text: Value<string>, key: Key): Value | undefined {
  const index = indexOf(key.raw);
  if (index < 0 && key.raw !== "length") return undefined;
  if (index >= 0) machine.meter.touch(text.raw);
  const content = read(joinContent(computedFrom(text), key.content));
  const choice = join(join(text.choice, key.choice), questionsBetween(key, text));
  if (index < 0) return asCount(new Value(text.raw.length, contentOfPiece(0, content), choice));
  machine.control.testCount(text, key);
  machine.control.testCount(key, text);
  return new Value(text.raw[index], contentOfPiece(text.raw[index], content), choice);
}

export function hasOwn(target: Value, key: Key): Value<boolean> {
  const { raw } = target;
  const via = machine.control.decide(target);
  if (isNullish(raw)) throw typeError("Cannot convert undefined or null to object", target);
  if (!(raw instanceof Heap)) {
    const found = typeof raw === "string" && stringProperty(target as Value<string>, key)?.raw !== undefined;
    return labelled(found, new Operands().add(target).add(key).read());
  }
  const inherited =
    raw instanceof PlanCollection ||
    (raw instanceof Opaque && key.raw !== "lastIndex") ||
    (raw instanceof PlanError && key.raw === "name" && !raw.has("name"));
  const label = new Operands().add(key).add(raw.shape).read().chosenBy(via).chosenBy(lookUp(key, raw));
  return labelled(!inherited && ownProperty(raw, key.raw) !== undefined, label);
}

/** The key and value of each enumerable property, and the label of which there are. */
export function ownEntries(target: Value): { entries: Property[]; shape: Label } {
  const { raw } = target;
  if (raw instanceof PlanObject) return { entries: raw.entries(), shape: raw.shape };
  if (typeof raw === "string") {
    const label = new Operands().add(target).read();
    machine.meter.allocateSlots(raw.length * 4);
    machine.meter.permit(raw.length * STEPS_PER_ENTRY);
    const place = labelOf(PLAN, bothSets(label));
    const entries = raw.split("").map((unit, at) => ({ key: labelled(`${at}`, place), value: labelled(unit, label) }));
    return { entries, shape: asShape(label) };
  }
  if (!(raw instanceof PlanArray)) return { entries: [], shape: raw instanceof Heap ? raw.shape : FROM_PLAN };
  machine.meter.spend(raw.items.length * 4);
  machine.meter.permit(raw.items.length * STEPS_PER_ENTRY);
  const entries: Property[] = [];
  raw.items.forEach((value, index) => {
    if (value !== undefined) entries.push({ key: positionIn(raw.shape, bothSets(raw.shape), `${index}`), value });
  });
  return { entries: entries.concat(raw.extras?.entries() ?? []), shape: raw.shape };
}

/** Why this target cannot change in this way. Only objects and lists are ever frozen. */
function refusal(target: Value, key: Key, verb: string): unknown {
  const { raw } = target;
  const operands = new Operands().add(target).add(key);
  if (isNullish(raw)) {
    const summary = `Cannot ${verb} properties of ${raw}`;
    return typeError(summary, operands, `${summary} (setting '${key.raw}')`);
  }
  if (!(raw instanceof Heap)) {
    const message = `Cannot create property '${key.raw}' on ${typeof raw} '${raw}'`;
    return typeError("Cannot create a property on a primitive", operands, message);
  }
  if (!raw.frozen) return unsupported(`${verb} a property of a value of type ${raw.kind}`);
  const message = ownProperty(raw, key.raw)
    ? `Cannot assign to read only property '${key.raw}' of object '#<Object>'`
    : `Cannot add property ${key.raw}, object is not extensible`;
  return typeError("Cannot change a frozen value", operands.add(raw.shape), message);
}

/** Checks that `target` can change, and returns what decides that it does. */
function openForChange(target: Value, key: Key, verb: string, write: Write = { site: key.raw }): Sources {
  const raw = target.raw as Heap;
  const via = join(machine.control.decide(target), machine.control.decide(key));
  const open = raw instanceof PlanObject || raw instanceof PlanArray || (verb === "set" && isSettable(raw, key.raw));
  if (!open || raw.frozen) throw refusal(target, key, verb);
  return machine.writeTo(raw, via, write);
}

function resize(list: PlanArray, length: number): void {
  machine.meter.allocateSlots(Math.max(0, length - list.items.length));
  list.items.length = length;
}

function setLength(list: PlanArray, value: Value, decidedBy: Sources): void {
  // JavaScript converts it twice, and requires the same number.
  const [first, length] = [toPrimitive(value, "number"), toPrimitive(value, "number")];
  // Where the list is cut is an index into it.
  const selector = join(join(machine.control.decide(first), machine.control.decide(length)), lookUp(length, list));
  inspect(first.raw);
  inspect(length.raw);
  if (
    typeof length.raw === "bigint" ||
    indexOf(Number(length.raw)) < 0 ||
    Number(first.raw) >>> 0 !== Number(length.raw)
  ) {
    throw planError("RangeError", "Invalid array length", new Operands().add(first).add(length));
  }
  resize(list, Number(length.raw));
  reshape(list, join(decidedBy, selector), length.content);
}

function changeState(target: PlanRegExp | PlanUrl, key: Key, value: Value, decidedBy: Sources): void {
  const primitive = toPrimitive(value, target instanceof PlanRegExp ? "number" : "string");
  inspect(primitive.raw);
  target.shape = new Operands().add(target.shape).add(primitive).chosenBy(decidedBy).read();
  machine.control.decide(target.shape);
  try {
    setState(target, key.raw as string, primitive.raw);
  } catch (error) {
    throw fromNative(error, "The property", target.shape);
  }
}

const CONVERSIONS = new Set<unknown>(["toString", "valueOf", "toJSON", "toLocaleString", "join"]);

/** JavaScript would call such a method of a list's own when it converts the list. */
function refuseConversion(key: Key, value: Value): void {
  if (!CONVERSIONS.has(key.raw)) return;
  machine.control.history.add(bothSets(value));
  if (value.raw instanceof PlanFunction) throw unsupported("give a list a method that converts it");
}

export function setProperty(target: Value, key: Key, value: Value): void {
  const decidedBy = openForChange(
    target,
    key,
    "set",
    new Store(key.raw, value, target.raw instanceof Heap ? ownProperty(target.raw, key.raw) : undefined),
  );
  const container = target.raw as PlanObject | PlanArray;
  const isObject = container instanceof PlanObject;
  if (!isObject && target.raw instanceof Opaque) {
    changeState(target.raw as PlanRegExp | PlanUrl, key, value, decidedBy);
    return;
  }
  const computed = key.content !== PLAN || key.choice !== PLAN;
  const slot = computed ? join(decidedBy, lookUp(key, container)) : decidedBy;
  if (!isObject && key.raw === "length") {
    setLength(container, value, join(slot, changeInPlace(container.shape, decidedBy)));
    return;
  }
  const old = ownProperty(container, key.raw);
  // A new key joins the shape. A computed one that is there joins its choice: the slots that it did not pick tell of it.
  if (old === undefined) reshape(container, slot, writtenContent(key));
  else if (computed) reshape(container, slot);
  const stored = replacing(old, value.chosenBy(decidedBy));
  const index = isObject ? -1 : indexOf(key.raw);
  if (isObject) {
    container.put(String(key.raw), stored, key);
  } else if (index < 0) {
    refuseConversion(key, value);
    container.extras ??= new PlanObject();
    container.extras.put(String(key.raw), stored, key);
  } else {
    if (index >= container.items.length) resize(container, index + 1);
    container.items[index] = stored;
  }
}

export function deleteProperty(target: Value, key: Key): Value {
  if (target.raw instanceof Heap ? target.raw.frozen : !isNullish(target.raw)) {
    const isFixed = hasOwn(target, key);
    const selector = machine.control.decide(isFixed);
    if (isFixed.raw) throw typeError("Cannot delete this property", isFixed);
    return new Value(true, PLAN, selector);
  }
  const decidedBy = openForChange(target, key, "delete");
  const container = target.raw as Heap;
  reshape(container, join(join(decidedBy, changeInPlace(container.shape, decidedBy)), lookUp(key, container)));
  if (container instanceof PlanObject) container.delete(String(key.raw));
  else if (!(container instanceof PlanArray) || key.raw === "length")
    throw typeError("Cannot delete this property", key);
  else if (indexOf(key.raw) < 0) container.extras?.delete(String(key.raw));
  else if (indexOf(key.raw) < container.items.length) container.items[indexOf(key.raw)] = undefined;
  return new Value(true, PLAN, asSelector(target));
}

/** Adds a property to an object that is still being built. */
export function define(object: PlanObject, key: Key, value: Value): void {
  if (key.content !== PLAN || key.choice !== PLAN) reshape(object, lookUp(key, object), writtenContent(key));
  object.put(String(key.raw), value, key);
}

/** `{ ...source }`, but for the keys in `except`. */
export function copyProperties(object: PlanObject, source: Value, decidedBy = PLAN, except: readonly Key[] = []): void {
  const { entries, shape } = ownEntries(source);
  const via = join(decidedBy, join(machine.control.decide(source), machine.control.decide(shape)));
  const skipped = except.length === 0 ? undefined : new Set(except.map((key) => String(key.raw)));
  // The two sets of keys meet here, but tell an outsider nothing until something reads the shape.
  const met = new Operands().add(object.shape).add(shape).chosenBy(via);
  // L15: how many keys there are adds up, as the length of a list does.
  const { summed } = summedContent(object.shape, labelOf(shape.content, join(shape.choice, source.choice)), true);
  object.shape = summed ? labelOf(withFlag(met.content, SUMMED), met.choice) : met;
  object.detach();
  for (const key of except) reshape(object, source.raw instanceof Heap ? lookUp(key, source.raw) : asSelector(key));
  for (const { key, value } of entries) {
    if (!skipped?.has(key.raw)) object.put(key.raw, value.chosenBy(via), key);
  }
}
