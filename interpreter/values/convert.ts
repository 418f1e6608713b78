/**
 * Conversion to primitives. It never throws because of what a tool or the extractor returned, so a template, `join`,
 * `print` or a comparison is no decision and adds nothing to the history.
 */

import { asBuilt } from "../labels/counts.ts";
import { bothSets } from "../labels/label.ts";
import { joinContent, read } from "../labels/mixing.ts";
import { Operands } from "../labels/operands.ts";
import { composesText, writtenContent } from "../labels/questions.ts";
import { Halt } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { dateTimeString } from "../time/index.ts";
import { callPinned } from "./call.ts";
import { PlanArray, PlanError, PlanIterator, PlanObject } from "./containers.ts";
import { typeError } from "./errors.ts";
import { Namespace, PlanDate, PlanFormatter, PlanFunction, PlanQuery, PlanRegExp, PlanUrl } from "./opaque.ts";
import { computed, Heap, isNullish, labelled, literal, type Primitive, UNDEFINED, Value } from "./value.ts";

export type Hint = "string" | "number" | "default";

/** Guards a walk into nested values, which is also what ends one round a cycle. */
export function deeper(depth: number): number {
  const { nesting } = machine.budget.limits;
  if (depth >= nesting) throw new Halt("limit-nesting", `A value is cyclic, or nested more than ${nesting} deep.`);
  return depth + 1;
}

/** L12. The text that two values make side by side. Mixed content stays mixed. */
export function joinedText(text: string, a: Value, b: Value): Value<string> {
  const { content, choice } = new Operands().addWritten(a).addWritten(b).withDecisions();
  const composed = choice.outsiderText && content.written && composesText([a, b]);
  return computed(text, content, composed ? asBuilt(content, choice) : choice, a.raw === "" ? b : a);
}

/** Joins a list as text. The elements are content, and the shape is choice. */
export function joinText(
  list: Value<PlanArray>,
  separator: Value<string>,
  depth = 0,
  write?: (item: Value, depth: number) => Value<string>,
): Value<string> {
  const { items, shape } = list.raw;
  const label = new Operands().add(list).addWritten(separator);
  const { theirs } = label;
  // L11: the separator is repeated as often as the list is long, so an outsider's asks about that length.
  const between = writtenContent(separator);
  if (between.outsiderText) label.chosenBy(read(joinContent(between, shape.content)));
  const inner = deeper(depth);
  let length = separator.raw.length * items.length;
  machine.meter.spend(items.length + 6);
  const parts = new Array<string>(items.length);
  for (let index = 0; index < parts.length; index++) {
    const item = items[index] ?? UNDEFINED;
    const part = write && !isNullish(item.raw) ? write(item, inner) : toPrimitive(item, "string", inner);
    const text = isNullish(item.raw) ? "" : textOf(part.raw);
    label.addWritten(part);
    parts[index] = text;
    length += text.length;
  }
  machine.meter.allocateText(length);
  // Copying text beyond Latin-1 into fresh memory is slower than scanning it.
  machine.meter.permit(length / 16);
  label.addShape(list, shape, label.theirs > theirs);
  // The plan's own words, once for each entry of a private list, are a count of it.
  if (label.choice.outsiderText || !shape.content.public) label.choice = asBuilt(label.content, label.choice);
  if (label.content.written && !shape.content.public && items.length > 0)
    label.chosenBy(machine.control.state.tallying(shape.content));
  const { content, choice } = label.withDecisions();
  return computed(parts.join(separator.raw), content, choice);
}

const COMMA = literal(",");

function errorText(error: PlanError, label: Operands, depth: number): string {
  const parts = ["name", "message"].map((key) => toText(error.get(key) ?? UNDEFINED, deeper(depth)));
  const [name, message] = parts.map((part) => part.raw) as [string, string];
  for (const part of parts) label.add(part);
  return name && message ? machine.meter.concatenate(`${name}: `, message) : name || message;
}

function objectToPrimitive(object: PlanObject, label: Operands, hint: Hint, depth: number): Primitive {
  label.chosenBy(bothSets(object.shape));
  for (const name of hint === "string" ? ["toString", "valueOf"] : ["valueOf", "toString"]) {
    const method = object.get(name);
    if (method?.raw instanceof PlanFunction) {
      const result = callPinned(method.chosenBy(bothSets(label)), []);
      // The type of the plan's own answer decides whether its other method runs.
      machine.control.history.add(bothSets(label.add(result)));
      if (!(result.raw instanceof Heap)) return result.raw;
    } else if (name === "toString") {
      return object instanceof PlanError ? errorText(object, label, depth) : "[object Object]";
    }
  }
  throw typeError("Cannot convert object to primitive value", label);
}

export function dateText(time: number): string {
  machine.meter.spend(300);
  return dateTimeString(time, machine.session.options.user.timeZone);
}

function opaqueToPrimitive(raw: Heap, hint: Hint): Primitive {
  if (raw instanceof PlanDate) return hint === "number" ? raw.time : dateText(raw.time);
  if (raw instanceof PlanRegExp) return `/${raw.pattern.source}/${raw.pattern.flags}`;
  if (raw instanceof PlanFunction) return raw.text;
  if (raw instanceof PlanIterator) return `[object ${raw.over} Iterator]`;
  if (raw instanceof PlanQuery) raw.charge();
  if (raw instanceof PlanUrl || raw instanceof PlanQuery) return raw.native.toString();
  if (raw instanceof PlanFormatter) return String(raw.native);
  return `[object ${raw instanceof Namespace ? raw.name : raw.kind}]`;
}

export function toPrimitive(value: Value, hint: Hint, depth = 0): Value<Primitive> {
  const { raw } = value;
  return typeof raw !== "object" || raw === null
    ? (value as Value<Primitive>)
    : heapToPrimitive(value, raw, hint, depth);
}

function heapToPrimitive(value: Value, raw: Heap, hint: Hint, depth: number): Value<Primitive> {
  if (raw instanceof PlanArray) return joinText(value as Value<PlanArray>, COMMA, depth);
  const label = new Operands().add(value);
  if (raw instanceof PlanObject) return labelled(objectToPrimitive(raw, label, hint, depth), label);
  return labelled(opaqueToPrimitive(raw, hint), label.add(raw.shape));
}

export function toText(value: Value, depth = 0): Value<string> {
  if (typeof value.raw === "string") return value as Value<string>;
  const primitive = toPrimitive(value, "string", depth);
  return new Value(textOf(primitive.raw), primitive.content, primitive.choice);
}

export function textOf(raw: Primitive): string {
  if (typeof raw === "string") return raw;
  machine.meter.spend(typeof raw === "bigint" ? raw.toString(16).length : 2);
  return String(raw);
}

/** Charges for an operation that may look at all of this primitive. */
export function inspect(raw: unknown): void {
  if (typeof raw === "string" && raw.length >= 64) machine.meter.readAll(raw);
}
