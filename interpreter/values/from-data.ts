/** Plain data, from a tool, the extractor or a native function, as labelled values. */
import { contentOfPiece } from "../labels/addresses.ts";
import { bothSets, type Label } from "../labels/label.ts";
import { type Labeller, UniformLabeller } from "../labels/labeller.ts";
import { AMONG_MANY } from "../labels/loop.ts";
import { join, PLAN, type Sources } from "../labels/sources.ts";
import { type Mutable, machine } from "../runtime/machine.ts";
import { type Backing, PlanArray, PlanObject, type Slot, STEPS_PER_ENTRY } from "./containers.ts";
import { deeper } from "./convert.ts";
import { DeferredText, deferredValue } from "./deferred.ts";
import { Opaque, PlanDate } from "./opaque.ts";
import { computed, Heap, type Primitive, Value } from "./value.ts";

const STEPS_PER_ELEMENT = 5;

type Data = Readonly<Record<string, unknown>>;

/** A property with identity that has been made ahead of the others. */
class Kept {
  readonly key: string;
  readonly value: Value;
  readonly earlier: Kept | undefined;

  constructor(key: string, value: Value, earlier: Kept | undefined) {
    this.key = key;
    this.value = value;
    this.earlier = earlier;
  }

  get count(): number {
    return 1 + (this.earlier?.count ?? 0);
  }
}

const MOST_KEPT = 4;

/** Plain data inherits only functions and objects, so such a field is its own. */
const isOwnPrimitive = (field: unknown): field is Primitive | DeferredText =>
  typeof field === "string" ||
  typeof field === "boolean" ||
  typeof field === "number" ||
  field === null ||
  field instanceof DeferredText;

const primitive = (field: Primitive | DeferredText, content: Sources, choice: Sources, operand?: Value): Value =>
  typeof field === "object" && field !== null
    ? deferredValue(field, content, choice)
    : computed(field, contentOfPiece(field, content), choice, operand);

/** A mailbox has many fields that a plan never reads, so an object is labelled only as far as it is used. */
class DataBacking implements Backing {
  private readonly data: Data;
  private readonly labeller: Labeller;
  private readonly kept: Kept | undefined;

  constructor(data: Data, labeller: Labeller, kept?: Kept) {
    this.data = data;
    this.labeller = labeller;
    this.kept = kept;
  }

  get shape(): Label {
    return this.labeller.shape;
  }

  select(key: string, via: Sources): Value | undefined {
    const field = this.data[key];
    if (!isOwnPrimitive(field)) return undefined;
    const label = this.labeller.present(key);
    return label === undefined ? undefined : primitive(field, label.content, join(label.choice, via));
  }

  peek(key: string): Value | undefined | false {
    const field = this.data[key];
    if (isOwnPrimitive(field)) return fromData(field, this.labeller.child(key));
    return this.keptAt(key) ?? (Object.hasOwn(this.data, key) ? false : undefined);
  }

  keeping(key: string, object: PlanObject): Backing | undefined {
    const { data, labeller, kept } = this;
    if (kept?.count === MOST_KEPT) return undefined;
    machine.meter.allocateSlots(2);
    const value = fromData(data[key], labeller.child(key), object);
    return new DataBacking(data, labeller, new Kept(key, value, kept));
  }

  presence(key: string): Sources | undefined {
    if (!this.labeller.declares(key)) return undefined;
    const there = typeof this.data[key] === "string" || Object.hasOwn(this.data, key);
    return there ? PLAN : bothSets(this.labeller.child(key).own);
  }

  get declaredKeys(): readonly string[] {
    return this.labeller.declaredKeys;
  }

  fill(object: PlanObject): void {
    const { data, labeller } = this;
    const keys = Object.keys(data);
    machine.meter.permit(keys.length * STEPS_PER_ENTRY);
    for (const key of keys) {
      object.put(key, this.keptAt(key) ?? fromData(data[key], labeller.child(key), object), labeller.keyLabel(key));
    }
  }

  private keptAt(key: string): Value | undefined {
    let { kept } = this;
    while (kept !== undefined && kept.key !== key) kept = kept.earlier;
    return kept?.value;
  }
}

function listFrom(data: readonly unknown[], labeller: Labeller, parent: Mutable | undefined, depth: number): PlanArray {
  const inner = deeper(depth);
  machine.meter.permit(data.length * STEPS_PER_ELEMENT);
  const items: Slot[] = data.map((item, index) => fromData(item, labeller.child(index), parent, inner));
  return new PlanArray(items, labeller.shape);
}

function heapFrom(data: object, labeller: Labeller, parent: Mutable | undefined, depth: number): Heap {
  if (Array.isArray(data)) return listFrom(data, labeller, parent, depth);
  if (!(data instanceof Heap || data instanceof Date)) return new PlanObject(new DataBacking(data as Data, labeller));
  const heap = data instanceof Date ? new PlanDate(data.getTime()) : data;
  heap.shape = heap instanceof Opaque ? labeller.own : labeller.shape;
  return heap;
}

/** `data` is never changed. What is made late belongs to the `parent` that it was always part of. */
export function fromData(data: unknown, labeller: Labeller, parent?: Mutable, depth = 0): Value {
  if (typeof data !== "object" || data === null || data instanceof DeferredText) {
    const { content, choice } = labeller.own;
    return primitive(data as Primitive | DeferredText, content, choice);
  }
  const heap = heapFrom(data, labeller, parent, depth);
  if (parent !== undefined) {
    heap.owner = parent.owner;
    heap.pcAtCreation = parent.pcAtCreation;
    heap.madeIn = parent.madeIn;
  }
  if (depth > 0 || parent instanceof Heap) heap.madeIn = AMONG_MANY;
  const { content, choice } = labeller.reference;
  return new Value(heap, content, choice);
}

/** Gives one label to all of `data`. A heap value in it must be new, since it takes that label too. `operand` is as for `computed`. */
export function fromUniformData(data: unknown, { content, choice }: Label, operand?: Value): Value {
  if (typeof data !== "object" || data === null) return primitive(data as Primitive, content, choice, operand);
  return fromData(data, new UniformLabeller(content, choice));
}
