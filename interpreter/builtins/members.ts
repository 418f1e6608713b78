/** Reading a property, which is a value's own or else one of its kind's methods. */
import { askedByPickedList } from "../labels/keys.ts";
import { asSelector, bothSets } from "../labels/label.ts";
import { Operands } from "../labels/operands.ts";
import { join } from "../labels/sources.ts";
import { unsupported } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { PlanArray, PlanCollection, PlanObject } from "../values/containers.ts";
import { typeError } from "../values/errors.ts";
import { PlanDate, PlanFormatter, PlanRegExp, PlanSchema } from "../values/opaque.ts";
import { hasOwn, type Key, lookUp, ownProperty, stringProperty } from "../values/properties.ts";
import { Field } from "../values/property-table.ts";
import { picked } from "../values/updates.ts";
import { asCount, Heap, type Kind, kindOf, labelled, type Raw, UNDEFINED, type Value } from "../values/value.ts";
import type { BuiltinFunction } from "./builtin.ts";
import { Flowing } from "./flow.ts";
import { methodOf } from "./globals.ts";
import { bound } from "./object.ts";

const CALLS_BACK = new Set<unknown>(["refine", "superRefine", "transform", "pipe", "check", "overwrite"]);

function nothingToRead(target: Value, key: Key): unknown {
  const summary = `Cannot read properties of ${target.raw}`;
  return typeError(summary, new Operands().add(target).add(key).read(), `${summary} (reading '${key.raw}')`);
}

const isLength = (container: Heap, key: Key): boolean =>
  container instanceof PlanArray ? key.raw === "length" : container instanceof PlanCollection && key.raw === "size";

export function getMember(target: Value, key: Key): Value {
  const { raw } = target;
  // Reading from `undefined` or `null` throws, so every read is a decision on its target.
  if (typeof raw !== "object" || raw === null) return memberOfPrimitive(target, key);
  const via = machine.control.decide(target);
  const selector = join(join(via, lookUp(key, raw)), askedByPickedList(raw.shape, via, key));
  const own = ownProperty(raw, key.raw);
  if (own !== undefined)
    return isLength(raw, key)
      ? asCount(own.chosenBy(selector))
      : (key.content.outsiderText || key.choice.outsiderText ? picked(own.chosenBy(via), bothSets(key)) : own).chosenBy(
          selector,
        );
  if (raw instanceof PlanSchema && CALLS_BACK.has(key.raw)) throw unsupported("give a schema a function to call");
  const method = methodOf(raw.kind, key.raw as string) ?? UNDEFINED;
  return (raw instanceof PlanFormatter && method.raw ? bound(method, target) : method).chosenBy(selector);
}

function memberOfPrimitive(target: Value, key: Key): Value {
  machine.control.restOn(target);
  machine.control.restOn(key);
  const kind = kindOf(target.raw);
  if (kind === undefined) throw nothingToRead(target, key);
  const own = kind === "String" ? stringProperty(target as Value<string>, key) : undefined;
  return own ?? (methodOf(kind, key.raw as string) ?? UNDEFINED).chosenBy(join(asSelector(target), asSelector(key)));
}

/** `target.name`, which plans spend most of their time on, and nearly always for a field that is there or a length. */
export function getField(target: Value, field: Field): Value {
  const { raw } = target;
  const found = raw instanceof PlanObject ? raw.select(field, machine.control.decide(target)) : undefined;
  return found ?? getMember(target, field.name);
}

/** The kind of a value that has no property to hide a method. */
function plainKindOf(raw: Raw): Kind | undefined {
  if (raw instanceof PlanArray) return raw.extras === undefined ? "Array" : undefined;
  if (raw instanceof PlanCollection) return raw.kind;
  return raw instanceof PlanRegExp ? "RegExp" : raw instanceof PlanDate ? "Date" : undefined;
}

/** `target.name`, for a call that follows at once. It remembers the method of the last kind of value that it met. */
export function methodLookup(name: string): (target: Value) => Value {
  const field = new Field(name);
  let lastKind: Kind | undefined;
  let builtin: Value | undefined;
  return (target) => {
    const { raw } = target;
    const kind = typeof raw === "string" ? "String" : plainKindOf(raw);
    if (kind !== undefined && kind !== lastKind) [lastKind, builtin] = [kind, methodOf(kind, name)];
    if (kind === undefined || builtin === undefined) return getField(target, field);
    // These give their result all that finding them rested on, so they need no label themselves.
    const coversItself = kind === "String" || (builtin.raw as BuiltinFunction).called instanceof Flowing;
    if (!coversItself) return builtin.chosenBy(join(machine.control.decide(target), bothSets((raw as Heap).shape)));
    machine.control.restOn(target);
    return builtin;
  };
}

/** `key in target`. */
export function hasMember(key: Key, target: Value): Value {
  machine.control.decide(target);
  if (!(target.raw instanceof Heap)) throw typeError("Cannot use 'in' to search a value that is not an object", target);
  const answer = hasOwn(target, key);
  const inherited = ownProperty(target.raw, key.raw) ?? methodOf(target.raw.kind, key.raw as string);
  return labelled(inherited !== undefined, answer);
}
