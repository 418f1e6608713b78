import { computedFrom, contentOfPiece } from "../labels/addresses.ts";
import { asShape, bothSets, type Label, labelOf } from "../labels/label.ts";
import { AMONG_MANY } from "../labels/loop.ts";
import { Operands } from "../labels/operands.ts";
import { join, type Sources } from "../labels/sources.ts";
import { machine } from "../runtime/machine.ts";
import { type Cursor, type Entry, PlanArray, PlanCollection, PlanIterator } from "./containers.ts";
import { typeError } from "./errors.ts";
import { fromUniformData } from "./from-data.ts";
import { PlanQuery } from "./opaque.ts";
import { changeInPlace } from "./updates.ts";
import { labelled, literal, positionIn, UNDEFINED, type Value } from "./value.ts";

export const pairOf = (first: Value, second: Value): Value => {
  const pair = new PlanArray(Array.of(first, second));
  pair.madeIn = AMONG_MANY;
  return literal(pair);
};

/** Past the end of any list that fits in memory, so that a cursor that has ended stays so if its list grows. */
const ENDED = 2 ** 30 - 1;

export class ListCursor implements Cursor {
  private readonly list: PlanArray;
  private readonly pick: ((item: Value, index: Value) => Value) | undefined;
  private index = 0;

  constructor(list: PlanArray, pick?: (item: Value, index: Value) => Value) {
    this.list = list;
    this.pick = pick;
  }

  shape(): Label {
    return this.list.shape;
  }

  next(): Value | undefined {
    const { index, list, pick } = this;
    if (index >= list.items.length) {
      this.index = ENDED;
      return undefined;
    }
    this.index++;
    const stored = list.items[index];
    const item = stored === undefined ? UNDEFINED : stored;
    return pick === undefined ? item : pick(item, positionIn(list.shape, bothSets(list.shape), index));
  }
}

export class CollectionCursor implements Cursor {
  private readonly collection: PlanCollection;
  private readonly entries: Iterator<Entry, undefined>;
  private readonly pick: (entry: Entry) => Value;

  constructor(collection: PlanCollection, pick: (entry: Entry) => Value) {
    this.collection = collection;
    this.entries = collection.entries.values();
    this.pick = pick;
  }

  shape(): Label {
    return this.collection.shape;
  }

  next(): Value | undefined {
    const entry = this.entries.next().value;
    return entry && this.pick(entry);
  }
}

export function queryCursor(query: PlanQuery, part: "keys" | "values" | "entries"): Cursor {
  query.charge();
  const items = query.native[part]();
  return {
    shape: () => asShape(query.shape),
    next() {
      const { value, done } = items.next();
      return done ? undefined : fromUniformData(value, query.shape);
    },
  };
}

function textCursor(text: Value<string>): Cursor {
  machine.meter.touch(text.raw);
  const characters = text.raw[Symbol.iterator]();
  const label = new Operands().add(labelOf(contentOfPiece("", computedFrom(text)), text.choice)).read();
  const shape = asShape(label);
  return {
    shape: () => shape,
    next() {
      machine.meter.spend(3);
      const character = characters.next().value;
      return character === undefined ? undefined : labelled(character, label);
    },
  };
}

function iteratorCursor(iterator: PlanIterator, via: Sources): Cursor {
  const { cursor } = iterator;
  return {
    shape: () => ({
      content: join(cursor.shape().content, iterator.shape.content),
      choice: join(cursor.shape().choice, iterator.shape.choice),
    }),
    next() {
      // Taking an element changes which one comes next.
      const conditions = machine.writeTo(iterator, via);
      const choice = join(join(iterator.shape.choice, conditions), changeInPlace(cursor.shape(), conditions));
      iterator.shape = labelOf(iterator.shape.content, choice);
      return cursor.next();
    },
  };
}

export const isIterable = ({ raw }: Value): boolean =>
  typeof raw === "string" ||
  raw instanceof PlanArray ||
  raw instanceof PlanCollection ||
  raw instanceof PlanIterator ||
  raw instanceof PlanQuery;

function cursorOver(source: Value, via: Sources, written: string): Cursor {
  const { raw } = source;
  if (raw instanceof PlanArray) return new ListCursor(raw);
  if (typeof raw === "string") return textCursor(source as Value<string>);
  if (raw instanceof PlanIterator) return iteratorCursor(raw, via);
  if (raw instanceof PlanQuery) return queryCursor(raw, "entries");
  if (!(raw instanceof PlanCollection)) throw typeError(`${written} is not iterable`, source);
  return new CollectionCursor(raw, raw.kind === "Set" ? ({ key }) => key : ({ key, value }) => pairOf(key, value));
}

/** One pass over an iterable value. Whether there is a next element is a decision. */
export class Iteration {
  /** What chose the iterable. */
  readonly via: Sources;
  /** What the last step rested on: `via` and the shape. */
  selector: Sources;
  private readonly cursor: Cursor;
  private lastShape: Label | undefined = undefined;

  constructor(source: Value, written = "The value") {
    const { control } = machine;
    this.via = join(control.decide(source), control.state.reading(source.raw));
    this.selector = this.via;
    this.cursor = cursorOver(source, this.via, written);
  }

  get shape(): Label {
    return this.cursor.shape();
  }

  /** The next element as it is stored, without what chose it. */
  take(): Value | undefined {
    const shape = this.cursor.shape();
    if (shape !== this.lastShape) {
      this.lastShape = shape;
      this.selector = join(this.via, machine.control.decide(shape));
    }
    return this.cursor.next();
  }

  next(): Value | undefined {
    const item = this.take();
    return item === undefined ? undefined : item.chosenBy(this.selector);
  }

  /** Takes all the remaining elements, as they are stored. */
  rest(into: Value[] = []): Value[] {
    for (let item = this.take(); item !== undefined; item = this.take()) {
      machine.meter.spend(1);
      into.push(item);
    }
    return into;
  }
}
