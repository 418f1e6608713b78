/** L23. Writes out a turn's top-level values when it has ended, each piece with its own label. */
import { scopesWithEnv } from "../compile/compiler.ts";
import type { Label } from "../labels/label.ts";
import type { Source } from "../labels/set.ts";
import type { State } from "../labels/state.ts";
import type { Identity } from "../labels/summary.ts";
import type { Plan } from "../plan.ts";
import type { Binding } from "../resolve/scopes.ts";
import { Halt } from "../runtime/halt.ts";
import type { Session } from "../runtime/session.ts";
import { PlanArray, PlanCollection, PlanError, PlanObject } from "../values/containers.ts";
import { deeper } from "../values/convert.ts";
import { DeferredValue } from "../values/deferred.ts";
import { PlanDate } from "../values/opaque.ts";
import { Heap, type Primitive, type Value } from "../values/value.ts";
import { runAside } from "./aside.ts";
import type { Absence, Carried, CarriedData, CarriedLabel, CarriedObject, CarriedValue } from "./format.ts";
import { SetWriter } from "./sets.ts";

/** About what a piece takes in JSON, apart from its text. */
const CHARACTERS_PER_VALUE = 16;

class CannotBeCarried {
  readonly why: Absence;

  constructor(why: Absence) {
    this.why = why;
  }
}

export interface Written {
  readonly carried: Carried;
  /** About how long it is in JSON. For a value that was too large, how much was written before that showed. */
  readonly characters: number;
  /** Its primitives whose content is trusted, and the sources of the records behind it. The host may know more of them. */
  readonly trustedValues: ReadonlySet<Primitive>;
  readonly recordSources: readonly Source[];
}

class ValueWriter {
  readonly trustedValues = new Set<Primitive>();
  readonly sets: SetWriter;
  private readonly mostCharacters: number;
  private readonly state: State;
  private textLength = 0;

  constructor(sets: SetWriter, mostCharacters: number, state: State) {
    this.sets = sets;
    this.state = state;
    this.mostCharacters = mostCharacters;
  }

  get characters(): number {
    return this.textLength + this.sets.characters;
  }

  value(value: Value, depth = 0): CarriedValue {
    this.spend(CHARACTERS_PER_VALUE);
    const carried = [...this.label(value), this.data(value, depth)] as const;
    return value.isSpelledOut ? [...carried, true] : carried;
  }

  private spend(characters: number): void {
    if (this.characters + characters > this.mostCharacters) throw new CannotBeCarried("too-large");
    this.textLength += characters;
  }

  private label({ content, choice }: Label): CarriedLabel {
    if (content.placeholder || choice.placeholder) throw new CannotBeCarried("placeholder");
    return [this.sets.write(content), this.sets.write(this.state.settled(choice))];
  }

  private data(value: Value, depth: number): CarriedData {
    if (value instanceof DeferredValue) return { kind: "deferred", address: value.deferred.address };
    const { raw } = value;
    if (raw instanceof Heap) return this.container(raw, deeper(depth));
    if (value.content.trusted) this.trustedValues.add(raw);
    if (raw === undefined) return { kind: "undefined" };
    this.spend(String(raw).length);
    if (typeof raw === "bigint") return { kind: "bigint", text: String(raw) };
    return typeof raw === "number" ? { kind: "number", text: Object.is(raw, -0) ? "-0" : String(raw) } : raw;
  }

  private container(heap: Heap, depth: number): CarriedData {
    if (heap instanceof PlanObject && !(heap instanceof PlanError)) return this.object(heap, depth);
    const shape = this.label(heap.shape);
    if (heap instanceof PlanDate) return { kind: "Date", shape, time: Number.isNaN(heap.time) ? null : heap.time };
    if (heap instanceof PlanCollection) {
      const entries = Array.from(heap.entries.values(), ({ key, value }) => this.pair(key, value, depth));
      return { kind: heap.kind, shape, entries };
    }
    if (!(heap instanceof PlanArray)) throw new CannotBeCarried("not-data");
    this.spend(heap.items.length);
    const items = Array.from(heap.items, (item) => (item ? this.value(item, depth) : null));
    return { kind: "Array", shape, items, extras: heap.extras && this.object(heap.extras, depth) };
  }

  private object(object: PlanObject, depth: number): CarriedObject {
    this.spend(object.declaredKeys.length * CHARACTERS_PER_VALUE);
    return {
      kind: "Object",
      shape: this.label(object.shape),
      entries: object.entries().map(({ key, value }) => this.pair(key, value, depth)),
      presence: object.declaredKeys.map((key) => [key, this.sets.write(object.restsOn(key))]),
    };
  }

  private pair(key: Value, value: Value, depth: number): [CarriedValue, CarriedValue] {
    return [this.value(key, depth), this.value(value, depth)];
  }
}

export class TurnWriter {
  private readonly session: Session;
  private readonly unnamedRecords = new Map<Identity, number>();

  constructor(session: Session) {
    this.session = session;
  }

  /** The value that this plan's name has now. */
  name(name: string, plan: Plan, mostCharacters: number): Written {
    const { scope, slot } = plan.topLevel.bindings.get(name) as Binding;
    const { topLevel } = this.session;
    const hops = scopesWithEnv(topLevel?.scope).indexOf(scope);
    const value = hops < 0 ? undefined : topLevel?.env.ancestor(hops).slots[slot];
    if (value === undefined) return this.absent("unset");
    const writer = new ValueWriter(
      new SetWriter(this.unnamedRecords),
      mostCharacters,
      this.session.options.history.state,
    );
    try {
      const written = runAside(this.session, () => writer.value(value));
      return this.withHistory(written, writer);
    } catch (error) {
      if (!(error instanceof CannotBeCarried || error instanceof Halt)) throw error;
      const absent = this.absent(error instanceof Halt ? "too-large" : error.why);
      return { ...absent, characters: absent.characters + writer.characters };
    }
  }

  /** No value, but the history all the same: it decided that there is none. */
  absent(why: Absence): Written {
    return this.withHistory(
      why,
      new ValueWriter(new SetWriter(this.unnamedRecords), 0, this.session.options.history.state),
    );
  }

  private withHistory(value: Carried["value"], writer: ValueWriter): Written {
    const { sets, trustedValues } = writer;
    const recordSources = [...sets.recordSources];
    const { sources, state } = this.session.options.history;
    const { unfinished } = state;
    const moved = unfinished && { movedBy: sets.write(unfinished) };
    const carried = { history: sets.write(sources), ...moved, sets: sets.sets, value };
    return { carried, characters: writer.characters, trustedValues, recordSources };
  }
}
