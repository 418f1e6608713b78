/** L23. Reads an earlier turn's name: a frozen copy of its value, with that turn's history. */
import type { Label } from "../labels/label.ts";
import { FROM_PLAN, labelOf } from "../labels/label.ts";
import type { Sources } from "../labels/sources.ts";
import type { Identity } from "../labels/summary.ts";
import { Halt } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import type { Session } from "../runtime/session.ts";
import { type Backing, Entry, PlanArray, PlanCollection, PlanObject } from "../values/containers.ts";
import { type DeferredText, deferredValue, type TextAddress } from "../values/deferred.ts";
import { hostError } from "../values/errors.ts";
import { PlanDate } from "../values/opaque.ts";
import { BEFORE_THE_PLAN, type Heap, labelled, Value } from "../values/value.ts";
import { runAside } from "./aside.ts";
import type { Absence, Carried, CarriedData, CarriedLabel, CarriedObject, CarriedValue } from "./format.ts";
import { readSets } from "./sets.ts";

/** What all that is read of one earlier turn has in common. */
export class TurnReader {
  readonly unnamedRecords = new Map<number, Identity>();
  readonly number: number;
  readonly textAt: (address: TextAddress) => DeferredText;

  constructor(number: number, textAt: TurnReader["textAt"]) {
    this.number = number;
    this.textAt = textAt;
  }
}

/** The properties of an object that is frozen, so that a record's declared fields still answer for themselves. */
class CarriedBacking implements Backing {
  readonly shape: Label;
  private readonly entries: readonly (readonly [Value, Value])[];
  private readonly presences: ReadonlyMap<string, Sources>;

  constructor(shape: Label, entries: CarriedBacking["entries"], presences: ReadonlyMap<string, Sources>) {
    this.shape = shape;
    this.entries = entries;
    this.presences = presences;
  }

  get declaredKeys(): readonly string[] {
    return [...this.presences.keys()];
  }

  select(): undefined {}

  peek(): false {
    return false;
  }

  keeping(): undefined {}

  fill(object: PlanObject): void {
    for (const [key, value] of this.entries) object.put(key.raw as string, value, key);
  }

  presence(key: string): Sources | undefined {
    return this.presences.get(key);
  }
}

export class CarriedName {
  readonly history: Sources;
  readonly movedBy: Sources | undefined;
  readonly value: Carried["value"];
  private readonly setAt: (index: number) => Sources;
  private readonly turn: TurnReader;

  constructor({ sets, history, movedBy, value }: Carried, turn: TurnReader) {
    this.setAt = readSets(sets, turn.number, turn.unnamedRecords);
    this.history = this.setAt(history);
    this.movedBy = movedBy === undefined ? undefined : this.setAt(movedBy);
    this.value = value;
    this.turn = turn;
  }

  read([content, choice, data, isSpelledOut]: CarriedValue): Value {
    const label = this.label([content, choice]);
    machine.meter.spend(1);
    if (typeof data === "string") machine.meter.allocateText(data.length);
    if (typeof data !== "object" || data === null) return new Value(data, label.content, label.choice, isSpelledOut);
    switch (data.kind) {
      case "undefined":
        return labelled(undefined, label);
      case "number":
        return new Value(Number(data.text), label.content, label.choice, isSpelledOut);
      case "bigint":
        return labelled(BigInt(data.text), label);
      case "deferred":
        machine.session.hasDeferredTexts ||= !machine.scouting;
        return deferredValue(this.turn.textAt(data.address), label.content, label.choice);
      default:
        return labelled(Object.assign(this.container(data), BEFORE_THE_PLAN), label);
    }
  }

  private label([content, choice]: CarriedLabel): Label {
    return labelOf(this.setAt(content), this.setAt(choice));
  }

  /** As in JavaScript, freezing does not stop a date, a map or a set from changing. It is still only this run's copy. */
  private container(data: Extract<CarriedData, { shape: CarriedLabel }>): Heap {
    const shape = this.label(data.shape);
    if (data.kind === "Object") return this.object(data);
    if (data.kind === "Date") return Object.assign(new PlanDate(data.time ?? Number.NaN), { shape });
    if (data.kind === "Array") {
      const items = data.items.map((item) => (item ? this.read(item) : undefined));
      return Object.assign(new PlanArray(items, shape), {
        frozen: true,
        extras: data.extras && this.object(data.extras),
      });
    }
    const collection = Object.assign(new PlanCollection(data.kind), { shape });
    for (const [key, value] of data.entries) {
      const entry = new Entry(this.read(key), this.read(value));
      collection.entries.set(entry.key.raw, entry);
    }
    return collection;
  }

  private object({ shape, entries, presence }: CarriedObject): PlanObject {
    const properties = entries.map(([key, value]) => [this.read(key), this.read(value)] as const);
    const presences = new Map(presence.map(([key, set]) => [key, this.setAt(set)]));
    return Object.assign(new PlanObject(new CarriedBacking(this.label(shape), properties, presences)), {
      frozen: true,
    });
  }
}

function absence(name: string, why: Absence): unknown {
  // A size is not in the history, so a plan must not be able to catch this and go on.
  if (why === "too-large") return new Halt("limit-conversation", `\`${name}\` was too large to keep from its turn.`);
  // Another plan can write the function again. It could only guess at a value.
  if (why === "not-data")
    return hostError(
      "ReferenceError",
      undefined,
      `\`${name}\` is not data, so it did not outlast its turn.`,
      FROM_PLAN,
    );
  const cause = why === "unset" ? "its turn did not leave it a value" : "it rests on a call that was never approved";
  return hostError("ReferenceError", "name-unavailable", `\`${name}\` is missing: ${cause}.`, FROM_PLAN);
}

export function readCarried(name: string): Value {
  const { globals, options } = machine.session;
  const carried = options.host.carried(name);
  machine.control.history.inherit(carried.history);
  if (carried.movedBy) machine.control.state.resume(carried.movedBy);
  if (typeof carried.value === "string") throw absence(name, carried.value);
  const value = globals.get(name) ?? carried.read(carried.value);
  globals.set(name, value);
  return value;
}

const unreadValues = new WeakMap<CarriedName, Value>();

/** For a debugger. Looking is not reading: it costs the run nothing, and brings in no history. */
export function peekCarried(name: string, session: Session): Value | undefined {
  const carried = session.options.host.carried(name);
  const { value: written } = carried;
  if (typeof written === "string") return undefined;
  const value =
    session.globals.get(name) ?? unreadValues.get(carried) ?? runAside(session, () => carried.read(written));
  unreadValues.set(carried, value);
  return value;
}
