import { bothSets, FROM_PLAN, type Label } from "../labels/label.ts";
import { join, type Sources } from "../labels/sources.ts";
import type { DeclaredError } from "../runtime/host.ts";
import { machine } from "../runtime/machine.ts";
import { type Field, type Property, PropertyTable } from "./property-table.ts";
import { Heap, type Kind, type Raw, type Value } from "./value.ts";

/** What an empty container is charged as. */
const OVERHEAD_SLOTS = 3;
const SLOTS_PER_PROPERTY = 2;

/** Listing one property, and whatever is then made of it. */
export const STEPS_PER_ENTRY = 15;

/** Any new entry may be the one for which V8 moves all the others to a larger table. */
export const STEPS_TO_REHASH = 2;

/** The array index that a key stands for, or -1. */
export function indexOf(key: string | number): number {
  if (typeof key === "string" && !(key.charCodeAt(0) <= 57)) return -1;
  const index = Number(key) >>> 0;
  return (typeof key === "number" ? index === key : String(index) === key) && index < 2 ** 32 - 1 ? index : -1;
}

/** In JavaScript's order: indexes ascending, then the rest as they were added. */
function inKeyOrder<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const isIndex = (item: Item): boolean => indexOf(keyOf(item)) >= 0;
  if (!items.some(isIndex)) return items;
  const byIndex = new Map(items.filter(isIndex).map((item) => [Number(keyOf(item)), item]));
  machine.meter.spend(byIndex.size * 6);
  const sorted = Array.from(Uint32Array.from(byIndex.keys()).sort(), (index) => byIndex.get(index) as Item);
  return sorted.concat(items.filter((item) => !isIndex(item)));
}

/** Plain data that stands in for an object's properties until something needs them all. It never changes. */
export interface Backing {
  readonly shape: Label;
  /** A primitive property as `object.key` reads it, given what chose the object. It may give nothing for any. */
  select(key: string, via: Sources): Value | undefined;
  /** The property as it is stored, or nothing. `false` means that it has identity, and has yet to be made. */
  peek(key: string): Value | undefined | false;
  /** A backing that has made that property too, unless it holds many already. */
  keeping(key: string, object: PlanObject): Backing | undefined;
  fill(object: PlanObject): void;
  /** What reading this key rests on, if that is less than the whole shape. */
  presence(key: string): Sources | undefined;
  /** The keys that `presence` answers for. */
  readonly declaredKeys: readonly string[];
}

export class PlanObject extends Heap {
  readonly kind: Kind = "Object";
  private backing: Backing | undefined;
  private properties: PropertyTable | undefined;
  /** Until the object is filled or reshaped, the backing answers for the shape. */
  private ownShape: Label | undefined;

  constructor(backing?: Backing, properties?: PropertyTable) {
    super();
    this.backing = backing;
    this.properties = properties;
    this.ownShape = backing === undefined ? FROM_PLAN : undefined;
    machine.meter.allocateSlots(OVERHEAD_SLOTS + (properties === undefined ? 0 : properties.size * SLOTS_PER_PROPERTY));
  }

  get shape(): Label {
    return this.ownShape === undefined ? (this.backing as Backing).shape : this.ownShape;
  }

  set shape(shape: Label) {
    this.ownShape = shape;
  }

  private get all(): PropertyTable {
    return this.properties ?? this.fill();
  }

  private fill(): PropertyTable {
    const { backing, shape } = this;
    this.ownShape = shape;
    this.properties = new PropertyTable(machine.session.emptyLayout);
    backing?.fill(this);
    this.backing = backing;
    return this.properties;
  }

  get(key: string): Value | undefined {
    if (this.properties || !this.backing) return this.properties?.get(key);
    const peeked = this.backing.peek(key);
    if (peeked !== false) return peeked;
    const keeping = this.backing.keeping(key, this);
    if (!keeping) return this.all.get(key);
    this.backing = keeping;
    return keeping.peek(key) as Value;
  }

  /** The quick way to `object.field`, given what chose the object. It may give nothing for a property that is there. */
  select(field: Field, via: Sources): Value | undefined {
    const { ownShape, properties } = this;
    if (ownShape === undefined) return (this.backing as Backing).select(field.key, via);
    const found = properties === undefined ? undefined : properties.at(field);
    return found === undefined ? undefined : found.chosenBy(join(via, this.restsOn(field.key)));
  }

  /** For a debugger, which must not fill an object that the plan has not: its properties, or what stands in for them. */
  get contents(): PropertyTable | Backing | undefined {
    return this.properties ?? this.backing;
  }

  /** Whether its properties are still those that its backing gave. */
  get pristine(): boolean {
    return this.backing !== undefined;
  }

  /** What reading a key that the plan names rests on. Until a record is changed, each declared field answers for itself. */
  restsOn(key: string): Sources {
    const declared = this.backing === undefined ? undefined : this.backing.presence(key);
    return declared === undefined ? bothSets(this.shape) : declared;
  }

  /** The keys for which `restsOn` is not simply the shape. */
  get declaredKeys(): readonly string[] {
    return this.backing?.declaredKeys ?? [];
  }

  /** Call after changing the shape without changing a property. */
  detach(): void {
    void this.all;
    this.backing = undefined;
  }

  has(key: string): boolean {
    return this.all.get(key) !== undefined;
  }

  /** Sets a property and nothing else: the shape is the caller's to update. */
  put(key: string, value: Value, keyLabel: Label = FROM_PLAN): void {
    const { all } = this;
    this.backing = undefined;
    if (!all.set(key, value, keyLabel)) return;
    machine.meter.allocateSlots(SLOTS_PER_PROPERTY);
    machine.meter.lookFor(key, true);
    machine.meter.permit(all.size * STEPS_TO_REHASH);
  }

  delete(key: string): void {
    this.all.delete(key);
    this.backing = undefined;
  }

  keyLabel(key: string): Label {
    return this.all.keyLabel(key);
  }

  keys(): string[] {
    return inKeyOrder([...this.listed().keys()], (key) => key);
  }

  entries(): Property[] {
    return inKeyOrder(this.listed().properties(), ({ key }) => key.raw);
  }

  private listed(): PropertyTable {
    const { all } = this;
    machine.meter.spend(all.size);
    machine.meter.permit(all.size * STEPS_PER_ENTRY);
    return all;
  }
}

export const ERROR_TYPES = ["Error", "TypeError", "RangeError", "SyntaxError", "ReferenceError", "URIError"] as const;
export type ErrorType =
  (typeof ERROR_TYPES)[number] | "AggregateError" | "NotEnoughInformationError" | "ToolError" | "ZodError";

export class PlanError extends PlanObject {
  override readonly kind: Kind = "Error";
  readonly type: ErrorType;
  /** `name`, `message`, `stack` and `cause`, which are not enumerable. */
  readonly hidden = new Map<string, Value>();
  /** What went wrong, in words that quote no data. */
  summary: string | undefined = undefined;
  /** Set when the host failed and the plan did not. If nothing catches the error, the run ends with this code. */
  hostCode: string | undefined = undefined;
  declared: DeclaredError | undefined = undefined;

  constructor(type: ErrorType) {
    super();
    this.type = type;
  }

  override get(key: string): Value | undefined {
    return super.get(key) ?? this.hidden.get(key);
  }

  override put(key: string, value: Value, keyLabel?: Label): void {
    if (key !== "name" && this.hidden.has(key)) this.hidden.set(key, value);
    else super.put(key, value, keyLabel);
  }
}

/** A hole in an array is `undefined` in place of a value. */
export type Slot = Value | undefined;

export class PlanArray extends Heap {
  readonly kind: Kind = "Array";
  shape: Label;
  items: Slot[];
  /** Named properties, such as the `index` and `groups` of a match. */
  extras: PlanObject | undefined = undefined;

  constructor(items: Slot[], shape: Label = FROM_PLAN) {
    super();
    this.items = items;
    this.shape = shape;
    machine.meter.allocateSlots(items.length + 1);
  }
}

export class Entry {
  readonly key: Value;
  value: Value;

  constructor(key: Value, value: Value) {
    this.key = key;
    this.value = value;
  }
}

/** A `Map`, or a `Set`, whose members are both key and value. */
export class PlanCollection extends Heap {
  shape: Label = FROM_PLAN;
  readonly kind: "Map" | "Set";
  readonly entries = new Map<Raw, Entry>();

  constructor(kind: "Map" | "Set") {
    super();
    this.kind = kind;
    machine.meter.allocateSlots(OVERHEAD_SLOTS * 2);
  }
}

/** Walks a container as it is at each step, so it sees changes made on the way. */
export interface Cursor {
  /** The label of whether there is a next element. It has no bearing on the elements' own. */
  shape(): Label;
  next(): Value | undefined;
}

export class PlanIterator extends Heap {
  shape: Label = FROM_PLAN;
  readonly kind: Kind = "Iterator";
  readonly cursor: Cursor;
  /** What it goes over, as its text names that. */
  readonly over: string;

  constructor(cursor: Cursor, over: string) {
    super();
    this.over = over;
    this.cursor = cursor;
    machine.meter.allocateSlots(OVERHEAD_SLOTS);
  }
}
