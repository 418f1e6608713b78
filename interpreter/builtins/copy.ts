/** The two builtins that copy a value in depth: `structuredClone` and `secret`. */
import type { Label } from "../labels/label.ts";
import { AMONG_MANY } from "../labels/loop.ts";
import { joinContent } from "../labels/mixing.ts";
import { secretSource } from "../labels/new-sources.ts";
import { machine } from "../runtime/machine.ts";
import { PlanArray, PlanCollection, PlanError, PlanObject } from "../values/containers.ts";
import { deeper } from "../values/convert.ts";
import { DeferredValue, deferredValue } from "../values/deferred.ts";
import { planError, webError } from "../values/errors.ts";
import { PlanDate, PlanRegExp } from "../values/opaque.ts";
import { Heap, labelled, UNDEFINED, Value } from "../values/value.ts";
import { special, type Table } from "./builtin.ts";

function emptyLike(original: Heap): Heap | undefined {
  if (original instanceof PlanArray) return new PlanArray([]);
  if (original instanceof PlanError) return new PlanError(original.type);
  if (original instanceof PlanObject) return new PlanObject();
  if (original instanceof PlanCollection) return new PlanCollection(original.kind);
  if (original instanceof PlanDate) return new PlanDate(original.time);
  return original instanceof PlanRegExp ? new PlanRegExp(original.pattern) : undefined;
}

class Copier {
  private readonly copies = new Map<Heap, Heap>();
  private readonly relabel: (label: Label) => Label;

  constructor(relabel: (label: Label) => Label) {
    this.relabel = relabel;
  }

  /** Only what the plan itself made can fail to be copied, and the history already holds what decided that. */
  copy(value: Value, depth = 0): Value {
    machine.meter.spend(6);
    if (value instanceof DeferredValue) {
      const { content, choice } = this.relabel(value);
      return deferredValue(value.deferred, content, choice);
    }
    const { raw } = value;
    if (!(raw instanceof Heap)) {
      const { content, choice } = this.relabel(value);
      return new Value(raw, content, choice, value.isSpelledOut);
    }
    let copy = this.copies.get(raw);
    if (copy === undefined) {
      copy = emptyLike(raw);
      if (copy === undefined)
        throw webError("DataCloneError", `A value of type ${raw.kind} could not be cloned`, value);
      copy.shape = this.relabel(raw.shape);
      if (depth > 0) copy.madeIn = AMONG_MANY;
      this.copies.set(raw, copy);
      this.fill(copy, raw, deeper(depth));
    }
    return labelled(copy, this.relabel(value));
  }

  private fill(copy: Heap, original: Heap, depth: number): void {
    if (copy instanceof PlanArray && original instanceof PlanArray) {
      machine.meter.allocateSlots(original.items.length);
      copy.items = original.items.map((item) => item && this.copy(item, depth));
    } else if (copy instanceof PlanObject && original instanceof PlanObject) {
      for (const key of original.keys()) {
        copy.put(key, this.copy(original.get(key) ?? UNDEFINED, depth), this.relabel(original.keyLabel(key)));
      }
    } else if (copy instanceof PlanCollection && original instanceof PlanCollection) {
      machine.meter.allocateSlots(original.entries.size * 3);
      for (const entry of original.entries.values()) {
        const key = this.copy(entry.key, depth);
        copy.entries.set(key.raw, { key, value: this.copy(entry.value, depth) });
      }
    }
    if (copy instanceof PlanError && original instanceof PlanError) {
      for (const [key, value] of original.hidden) copy.hidden.set(key, this.copy(value, depth));
    }
  }
}

export const copyFunctions: Table = {
  structuredClone: special("value", (_self, [value]) => {
    if (value === undefined) throw planError("TypeError", "The value argument must be specified");
    return new Copier((label) => label).copy(value);
  }),

  secret: special("value", (_self, [value = UNDEFINED]) => {
    const source = secretSource(machine.line);
    return new Copier(({ content, choice }) => ({ content: joinContent(content, source), choice })).copy(value);
  }),
};
