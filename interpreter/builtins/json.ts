/** `JSON`, and the text that `print` makes of a value. */

import { asBuilt } from "../labels/counts.ts";
import { bothSets } from "../labels/label.ts";
import type { Operands } from "../labels/operands.ts";
import { machine } from "../runtime/machine.ts";
import { after, type Paused } from "../runtime/pause.ts";
import { callPinned } from "../values/call.ts";
import { PlanArray, PlanObject } from "../values/containers.ts";
import { deeper, toText } from "../values/convert.ts";
import { PlanFunction } from "../values/opaque.ts";
import { deleteProperty, ownEntries, setProperty } from "../values/properties.ts";
import { JsonWriter } from "../values/to-json.ts";
import { Heap, labelled, literal, UNDEFINED, type Value } from "../values/value.ts";
import { type Builtin, namespace, signature } from "./builtin.ts";
import { derived, settle, toOperand } from "./derived.ts";
import { reading } from "./loading.ts";

/** What the replacer answers decides what it is called with next, so that is settled before it can throw. */
function replace(replacer: Value, key: Value, field: Value): Value {
  const replaced = callPinned(replacer.chosenBy(key.choice), [key, field]);
  machine.control.history.add(bothSets(replaced));
  if (replaced.raw instanceof Heap) machine.control.decide(replaced.raw.shape);
  return replaced;
}

function stringify(
  _self: Value,
  [value = UNDEFINED, replacer = UNDEFINED, indent = UNDEFINED]: Value[],
): Paused<Value> {
  const writer = new JsonWriter();
  const { label } = writer;
  const space = toOperand(indent, "any", label) as string | number | undefined;
  const keys = toOperand(replacer, replacer.raw instanceof PlanArray ? "options" : "any", label);
  if (replacer.raw instanceof PlanFunction) writer.replacer = (key, field) => replace(replacer, key, field);
  const json = writer.write(value);
  return after(writer.finish(), () => {
    if (value.raw instanceof Heap) label.choice = asBuilt(label.content, label.choice);
    settle(label.withDecisions());
    const wanted = Array.isArray(keys) ? keys : undefined;
    machine.meter.allocateText(writer.length + (space ? writer.indents * 10 : 0));
    machine.meter.spend(((wanted?.length ?? 0) * writer.length) >> 2);
    return labelled(JSON.stringify(json, wanted as string[], typeof space === "object" ? undefined : space), label);
  });
}

const STEPS_PER_VALUE = 5;

/** Plain text is quick to parse. What takes time is each value, which one of these characters comes before. */
function parsingSteps(text: string): number {
  machine.meter.scan(text.length * 2);
  let steps = 0;
  for (const mark of ",:{[") {
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) {
      steps += STEPS_PER_VALUE;
      machine.meter.permit(steps);
    }
  }
  return steps;
}

const parseText = derived("text", (_self, text) => JSON.parse(text), {
  steps: (_self, text) => parsingSteps(String(text)),
  allocates: (_self, text) => String(text).length,
});

function revive(key: Value, value: Value, reviver: Value, depth: number): Value {
  if (value.raw instanceof PlanObject || value.raw instanceof PlanArray) {
    const { entries, shape } = ownEntries(value);
    const inside = reviver.chosenBy(machine.control.decide(shape));
    for (const { key: name, value: field } of entries) {
      const revived = revive(name, field, inside, deeper(depth));
      const slot = name.chosenBy(machine.control.decide(revived));
      if (revived.raw === undefined) deleteProperty(value, slot);
      else setProperty(value, slot, revived);
    }
  }
  return callPinned(reviver, [key, value]);
}

function parse(self: Value, [text = UNDEFINED, reviver = UNDEFINED]: Value[], name: string): Value {
  const parsed = (parseText.run(self, [text], name) as Value).chosenBy(machine.control.decide(reviver));
  if (!(reviver.raw instanceof PlanFunction)) return parsed;
  return revive(literal(""), parsed, reviver.chosenBy(bothSets(parsed)), 0);
}

const declare = (takes: string, run: Builtin["run"]): Builtin => ({ rule: "derived", ...signature(takes), run });

export const JsonNamespace = namespace("JSON", {
  functions: {
    parse: declare("text callback", parse),
    stringify: reading("everything", declare("any callback number", stringify)),
  },
});

/** A value as `print` shows it: an object as JSON, and anything else as `String` would. */
export function printed(value: Value, label: Operands): Paused<string> {
  if (!(value.raw instanceof Heap) || value.raw instanceof PlanFunction) {
    const text = toText(value);
    label.add(text);
    return text.raw;
  }
  const writer = new JsonWriter();
  const json = writer.write(value);
  return after(writer.finish(), () => {
    label.add(writer.label.withDecisions());
    machine.meter.allocateText(writer.length);
    return JSON.stringify(json) ?? "";
  });
}
