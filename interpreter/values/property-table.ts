/** Where an object keeps its properties: the values in a list, and each key's position in a layout or a map of its own. */

import { FROM_PLAN, isFromPlan, type Label } from "../labels/label.ts";
import { ABSENT, type Layout } from "./layout.ts";
import { newList } from "./new-list.ts";
import { labelled, literal, spelledOut, Value } from "./value.ts";

/** A place in the plan that reads a property by name. It remembers where the last layout had that property. */
export class Field {
  readonly key: string;
  readonly name: Value<string>;
  layoutId = 0;
  position = ABSENT;

  constructor(key: string) {
    this.key = key;
    this.name = literal(key);
  }
}

export interface Property {
  readonly key: Value<string>;
  readonly value: Value;
}

/** A key as a value. The label that it was put with may be that very value. */
export function keyWith(key: string, label: Label): Value<string> {
  if (label instanceof Value && label.raw === key) return label;
  return isFromPlan(label) ? spelledOut(key) : labelled(key, label);
}

export class PropertyTable {
  /** It has one of these two. */
  private layout: Layout | undefined;
  private positions: Map<string, number> | undefined = undefined;
  private readonly values: (Value | undefined)[];
  /** By position, as far as the last key that is made from data. */
  private keyLabels: Label[] | undefined = undefined;

  constructor(layout: Layout, values: Value[] = newList()) {
    this.layout = layout;
    this.values = values;
  }

  get size(): number {
    return this.layout === undefined ? this.ownPositions().size : this.layout.size;
  }

  /** These two are in the order in which the keys were added. */
  keys(): Iterable<string> {
    return this.layout === undefined ? this.ownPositions().keys() : this.layout.keys;
  }

  properties(): Property[] {
    const at = (key: string, position: number): Property => ({
      key: keyWith(key, this.keyLabelAt(position)),
      value: this.values[position] as Value,
    });
    return this.layout?.keys.map(at) ?? Array.from(this.ownPositions(), (entry) => at(entry[0], entry[1]));
  }

  get(key: string): Value | undefined {
    const position = this.positionOf(key);
    return position === ABSENT ? undefined : this.values[position];
  }

  at(field: Field): Value | undefined {
    const { layout } = this;
    if (layout === undefined) return this.get(field.key);
    if (field.layoutId !== layout.id) {
      field.layoutId = layout.id;
      field.position = layout.positionOf(field.key);
    }
    return field.position === ABSENT ? undefined : this.values[field.position];
  }

  keyLabel(key: string): Label {
    return this.keyLabels === undefined ? FROM_PLAN : this.keyLabelAt(this.positionOf(key));
  }

  /** Returns whether the key is new. One that is not keeps its label. */
  set(key: string, value: Value, keyLabel: Label): boolean {
    const wider = this.layout?.followedBy(key);
    const position = wider === undefined ? this.positionOf(key) : ABSENT;
    if (position !== ABSENT) {
      this.values[position] = value;
      return false;
    }
    const next = wider ?? this.layout?.with(key);
    if (next === undefined) this.ownPositions().set(key, this.values.length);
    else this.layout = next;
    if (!isFromPlan(keyLabel)) this.labelNextKey(keyLabel);
    this.values.push(value);
    return true;
  }

  delete(key: string): void {
    const position = this.positionOf(key);
    if (position === ABSENT) return;
    this.values[position] = undefined;
    this.ownPositions().delete(key);
  }

  private positionOf(key: string): number {
    return this.layout === undefined ? (this.ownPositions().get(key) ?? ABSENT) : this.layout.positionOf(key);
  }

  private keyLabelAt(position: number): Label {
    const { keyLabels } = this;
    return keyLabels !== undefined && position >= 0 && position < keyLabels.length
      ? (keyLabels[position] as Label)
      : FROM_PLAN;
  }

  private labelNextKey(label: Label): void {
    this.keyLabels ??= newList();
    while (this.keyLabels.length < this.values.length) this.keyLabels.push(FROM_PLAN);
    this.keyLabels.push(label);
  }

  private ownPositions(): Map<string, number> {
    if (this.layout !== undefined) [this.positions, this.layout] = [this.layout.copy(), undefined];
    return this.positions as Map<string, number>;
  }
}
