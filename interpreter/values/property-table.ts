/** Where an object keeps its properties: the values in a list, and each key's position in a map that objects can share. */
import { literal, type Value } from "./value.ts";

/** The positions of an object literal's keys. Every object that the literal makes shares it until its keys change. */
export type Layout = ReadonlyMap<string, number>;

const NO_KEYS: Layout = new Map();
const ABSENT = -1;

/** V8's own copy of a string, which it compares by address. */
export function interned<Text extends string>(text: Text): Text {
  const table: Record<string, true> = Object.create(null);
  table[text] = true;
  for (const key in table) return key as Text;
  return text;
}

/** A place in the plan that reads a property by name. It remembers where the last layout had that property. */
export class Field {
  readonly key: string;
  readonly name: Value<string>;
  layout: Layout = NO_KEYS;
  position = ABSENT;

  constructor(key: string) {
    this.key = interned(key);
    this.name = literal(this.key);
  }
}

export class PropertyTable {
  private positions: Layout;
  private shared = true;
  private readonly values: (Value | undefined)[];

  constructor(layout: Layout = NO_KEYS, values: Value[] = []) {
    this.positions = layout;
    this.values = values;
  }

  get size(): number {
    return this.positions.size;
  }

  keys(): Iterable<string> {
    return this.positions.keys();
  }

  get(key: string): Value | undefined {
    const position = this.positions.get(key);
    return position === undefined ? undefined : this.values[position];
  }

  /** A field outlives the run, so it remembers only the plan's own layouts. */
  at(field: Field): Value | undefined {
    if (field.layout !== this.positions) {
      if (!this.shared) return this.get(field.key);
      field.layout = this.positions;
      field.position = this.positions.get(field.key) ?? ABSENT;
    }
    return field.position === ABSENT ? undefined : this.values[field.position];
  }

  /** Returns whether the key is new. */
  set(key: string, value: Value): boolean {
    const position = this.positions.get(key);
    if (position === undefined) this.ownPositions().set(key, this.values.push(value) - 1);
    else this.values[position] = value;
    return position === undefined;
  }

  delete(key: string): void {
    const position = this.positions.get(key);
    if (position === undefined) return;
    this.values[position] = undefined;
    this.ownPositions().delete(key);
  }

  private ownPositions(): Map<string, number> {
    if (this.shared) this.positions = this.size === 0 ? new Map() : new Map(this.positions);
    this.shared = false;
    return this.positions as Map<string, number>;
  }
}
