import type { Json, JsonObject } from "../json.ts";
import { bothSets } from "../labels/label.ts";
import { Operands } from "../labels/operands.ts";
import { join, PLAN, type Sources } from "../labels/sources.ts";
import type { Leaf } from "../runtime/host.ts";
import { machine } from "../runtime/machine.ts";
import { type Paused, runTask, type Task } from "../runtime/pause.ts";
import { callPinned } from "./call.ts";
import { PlanArray, PlanObject, type Slot } from "./containers.ts";
import { deeper, toText } from "./convert.ts";
import { DeferredValue } from "./deferred.ts";
import { typeError } from "./errors.ts";
import { PlanDate, PlanFunction, PlanUrl } from "./opaque.ts";
import type { Key } from "./properties.ts";
import { keyWith } from "./property-table.ts";
import { Heap, labelled, literal, UNDEFINED, type Value } from "./value.ts";

/** Sets a property whose key may be `__proto__`. */
export function setField<T>(object: Record<string, T>, key: string, value: T): void {
  if (key === "__proto__")
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  else object[key] = value;
}

/** L5. Whether a key is more than a word of the plan's. One that is computed at an outsider's word has no content to show it. */
export const isMadeFromData = ({ content, choice, isSpelledOut }: Value): boolean =>
  content !== PLAN || !(isSpelledOut || choice === PLAN);

function applyToJson(value: Value, key: Key): Value {
  const { raw } = value;
  if (typeof raw !== "object") return value;
  if (raw instanceof PlanDate) {
    machine.meter.spend(30);
    return labelled(new Date(raw.time).toJSON(), new Operands().add(value).add(raw.shape));
  }
  if (raw instanceof PlanUrl) return toText(value);
  const method = raw instanceof PlanObject ? raw.get("toJSON") : undefined;
  if (!(method?.raw instanceof PlanFunction)) return value;
  return callPinned(method.chosenBy(join(bothSets(value), bothSets((raw as Heap).shape))), [toText(key)]);
}

/** L25. Whoever is handed a number may test it against anything, so one that hidden picks add up to is kept. */
function asHandedOn(value: Value): Value {
  const { state } = machine.control;
  return typeof value.raw === "number" && state.addsUpPicks(value.choice) ? value.chosenBy(state.marks.kept) : value;
}

const JSON_CHARACTERS_PER_STEP = 12;
const LONG_LIST = 200;
const SHORT = 64;
/** Control characters other than line breaks and tabs take six characters each. */
const SLOW_TO_ESCAPE = /[^\t\n\r -\uffff]/;

const NO_KEY = literal("");

/** Work that is left for `finish`, with the label's counts at the time that it begins. */
interface Postponed {
  readonly length: number;
  writeAt(index: number): void;
  theirs: number;
  data: number;
}

/**
 * Turns values into JSON as `JSON.stringify` would, and joins the label of everything inside them. Their shapes join
 * the choice.
 */
export class JsonWriter {
  readonly label = new Operands();
  /** Roughly the length of all that was written, as text. */
  length = 0;
  /** How many times it would be indented in all. */
  indents = 0;
  /** When set, gets each primitive and each key made from data, with a label of its own. */
  leaves: Leaf[] | undefined = undefined;
  /** False when strings are only handed on. Reading one makes V8 copy it, which a text that keeps growing cannot afford. */
  readsText = true;
  /** Strings past this length in all are labelled, and not read. What was written is then of no use. */
  longest = Number.POSITIVE_INFINITY;
  isTooLong = false;
  replacer: ((key: Value<string>, value: Value) => Value) | undefined = undefined;

  private readonly postponed: Postponed[] = [];

  /** The result and the label are complete only after `finish`. */
  write(given: Value, via: Sources = PLAN, key: Key = NO_KEY, depth = 0): Json | undefined {
    machine.meter.spend(3);
    if (given instanceof DeferredValue && given.deferred.length > this.longest) {
      this.label.add(given).chosenBy(via);
      this.isTooLong = true;
      return null;
    }
    const converted = asHandedOn(applyToJson(given, key));
    const value = this.replacer ? this.replacer(toText(key).chosenBy(via), converted.chosenBy(via)) : converted;
    const { raw } = value;
    this.label.addWritten(value).chosenBy(via);
    this.length += 4;
    this.indents += depth;
    machine.meter.permit(this.length / JSON_CHARACTERS_PER_STEP);
    if (typeof raw === "bigint") throw typeError("Do not know how to serialize a BigInt", value);
    if (raw === undefined || raw instanceof PlanFunction) return undefined;
    if (!(raw instanceof Heap)) {
      return this.writeLeaf(typeof raw === "number" ? (Number.isFinite(raw) ? raw + 0 : null) : raw, value, via);
    }
    const inside = join(join(via, join(value.content, value.choice)), bothSets(raw.shape));
    const { theirs, data } = this.label;
    machine.meter.spend(16);
    const leaves = this.leaves?.length;
    const postponed = this.postponed.length;
    const json = this.writeContainer(raw, inside, deeper(depth));
    if (this.postponed.length === postponed) this.addContainer(value as Value<Heap>, theirs, data);
    else {
      this.label.addShape(value, raw.shape, true);
      this.addLater(value as Value<Heap>, postponed, this.label.theirs - theirs, this.label.data - data);
    }
    // An empty list can do harm too, as when it replaces a full one.
    if (this.leaves?.length === leaves && this.postponed.length === postponed)
      this.leaves?.push({ value: null, empty: true, content: value.content, choice: inside });
    return json;
  }

  /** Adds what a container tells once its entries are in. `theirs` and `data` are as the label had them before it. */
  private addContainer(container: Value<Heap>, theirs: number, data: number): void {
    const { raw } = container;
    this.label.addShape(container, raw.shape, this.label.theirs > theirs);
    if (raw instanceof PlanArray) this.label.addFilling(raw.shape, raw.items.length, data, machine.control.state);
  }

  /** The same, after the long lists in it, which begin at `first`. `theirs` and `data` count its other entries. */
  private addLater(container: Value<Heap>, first: number, theirs: number, data: number): void {
    const lists = this.postponed[first] as Postponed;
    this.postponed.push({
      length: 1,
      writeAt: () => this.addContainer(container, lists.theirs - theirs, lists.data - data),
      theirs: 0,
      data: 0,
    });
  }

  private writeContainer(container: Heap, via: Sources, depth: number): Json {
    if (container instanceof PlanArray) return this.writeList(container, via, depth);
    return container instanceof PlanObject ? this.writeObject(container, via, depth) : {};
  }

  /** Fills in the long lists, which `write` leaves empty so that others can have their turn in between. */
  finish(): Paused<void> {
    return this.postponed.length === 0 ? undefined : runTask(this.writePostponed());
  }

  private *writePostponed(): Task<void> {
    for (const work of this.postponed) {
      const { length, writeAt } = work;
      [work.theirs, work.data] = [this.label.theirs, this.label.data];
      for (let index = 0; index < length; index++) {
        writeAt(index);
        const pause = machine.tick(0);
        if (pause !== undefined) yield pause;
      }
    }
  }

  private measure(text: string): void {
    this.isTooLong ||= this.length + text.length > this.longest;
    if (this.isTooLong) return;
    if (this.readsText) machine.meter.touch(text);
    const length = this.readsText && text.length > SHORT && SLOW_TO_ESCAPE.test(text) ? text.length * 6 : text.length;
    this.isTooLong = this.length + length > this.longest;
    if (!this.isTooLong) this.length += length;
    machine.meter.permit(this.length / JSON_CHARACTERS_PER_STEP);
  }

  private writeLeaf(json: Leaf["value"], { content, choice, isSpelledOut }: Value, via: Sources): Json {
    if (typeof json === "string") this.measure(json);
    this.leaves?.push({ value: json, content, choice: join(choice, via), isSpelledOut });
    return json;
  }

  private writeList(list: PlanArray, via: Sources, depth: number): Json {
    const { items } = list;
    const { length } = items;
    if (length > LONG_LIST && !this.replacer) {
      const json: Json[] = [];
      this.postponed.push({
        length,
        writeAt: (index) => json.push(this.writeItem(items, index, via, depth)),
        theirs: 0,
        data: 0,
      });
      return json;
    }
    const json = new Array<Json>(Math.min(length, LONG_LIST));
    for (let index = 0; index < length; index++) json[index] = this.writeItem(items, index, via, depth);
    return json;
  }

  private writeItem(items: readonly Slot[], index: number, via: Sources, depth: number): Json {
    const item = items[index] ?? UNDEFINED;
    const written = this.write(item, via, literal(index), depth);
    return written === undefined ? this.writeLeaf(null, item, via) : written;
  }

  private writeObject(object: PlanObject, via: Sources, depth: number): Json {
    const json: JsonObject = {};
    for (const name of object.keys()) {
      const key = keyWith(name, object.keyLabel(name));
      const { content, choice } = key;
      const field = this.write(object.get(name) ?? UNDEFINED, via, key, depth);
      if (field === undefined) continue;
      setField(json, name, field);
      this.label.add({ content, choice });
      if (isMadeFromData(key)) this.writeLeaf(name, key, via);
      else this.measure(name);
    }
    return json;
  }
}
