import { bothSets } from "../labels/label.ts";
import type { Operands } from "../labels/operands.ts";
import { unsupported } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { PlanArray, PlanCollection } from "./containers.ts";
import { dateText, deeper, inspect } from "./convert.ts";
import { PlanDate } from "./opaque.ts";
import { ownEntries } from "./properties.ts";
import { setField } from "./to-json.ts";
import { Heap, UNDEFINED, type Value } from "./value.ts";

/** A library may turn a date into text, which must not show the host's time zone. */
class UsersDate extends Date {
  override toString(): string {
    return dateText(this.getTime());
  }
}

/**
 * Copies values for a library to read, and joins the label of everything inside them. Unlike JSON, the copy keeps
 * `undefined`, `NaN`, BigInts and dates.
 */
export class DataWriter {
  readonly label: Operands;
  /** How many values were written, and how many characters the strings among them have. */
  count = 0;
  length = 0;

  constructor(label: Operands) {
    this.label = label;
  }

  write(value: Value, depth = 0): unknown {
    const { raw } = value;
    this.label.addWritten(value);
    this.count++;
    machine.meter.spend(4);
    inspect(raw);
    if (typeof raw === "string") this.length += raw.length;
    if (!(raw instanceof Heap)) return raw;
    if (!(raw instanceof PlanArray) && raw.kind !== "Object") {
      this.label.add(raw.shape);
      return this.writeOther(value as Value<Heap>, depth);
    }
    this.label.chosenBy(bothSets(raw.shape));
    const inner = deeper(depth);
    if (raw instanceof PlanArray) {
      const { data } = this.label;
      const items = Array.from(raw.items, (item) => this.write(item ?? UNDEFINED, inner));
      this.label.addLength(raw.shape).addFilling(raw.shape, items.length, data, machine.control.state);
      return items;
    }
    const object: Record<string, unknown> = {};
    for (const { key, value: field } of ownEntries(value).entries)
      setField(object, this.write(key) as string, this.write(field, inner));
    return object;
  }

  /** Only the plan makes these, so the history already holds what decided that there is one. */
  protected writeOther({ raw }: Value<Heap>, depth: number): unknown {
    if (raw instanceof PlanDate) return new UsersDate(raw.time);
    if (!(raw instanceof PlanCollection) || raw.kind !== "Set")
      throw unsupported(`pass a value of type ${raw.kind} to \`z\` or \`Intl\``);
    return new Set(Array.from(raw.entries.values(), ({ key }) => this.write(key, deeper(depth))));
  }
}
