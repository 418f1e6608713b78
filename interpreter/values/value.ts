import { asBuilt, countingAlong, isRuler } from "../labels/counts.ts";
import type { Label } from "../labels/label.ts";
import type { Loop } from "../labels/loop.ts";
import { join, PLAN, type Sources, withBuilt } from "../labels/sources.ts";
import { GROWN, UNSEEN } from "../labels/summary.ts";
import { type Machine, type Mutable, machine } from "../runtime/machine.ts";

export type Primitive = undefined | null | boolean | number | bigint | string;

/** The kinds of value, each with its own table of methods. */
export type Kind =
  | "String"
  | "Number"
  | "BigInt"
  | "Boolean"
  | "Object"
  | "Error"
  | "Array"
  | "Map"
  | "Set"
  | "Iterator"
  | "Function"
  | "Namespace"
  | "Date"
  | "RegExp"
  | "Promise"
  | "Formatter"
  | "URL"
  | "URLSearchParams"
  | "Schema";

/** A value with identity. A plan reaches these and primitives, and never an object of the host's. */
export abstract class Heap implements Mutable {
  abstract readonly kind: Kind;
  /** For a container, the label of its length, keys and order. For anything else, that of all its state. */
  abstract shape: Label;
  owner: Machine | undefined = machine;
  /** The builtins are made before any machine runs. */
  pcAtCreation: Sources = machine?.control.pc ?? PLAN;
  madeIn: Loop | undefined = machine?.control.state.loop;
  frozen = false;
}

/** Whoever names it first, what a run is given belongs to the run, and was there before any branch. */
export const BEFORE_THE_PLAN: Mutable = { owner: undefined, pcAtCreation: PLAN, madeIn: undefined };

export type Raw = Primitive | Heap;

/** A value and its label. It never changes. The label of a heap value is that of the reference to it. */
export class Value<T extends Raw = Raw> implements Label {
  readonly raw: T;
  readonly content: Sources;
  readonly choice: Sources;
  /** It is a literal of the plan's text, or as good as one (`computed`), and has since only been moved about and picked. */
  readonly isSpelledOut: boolean;

  constructor(raw: T, content: Sources, choice: Sources, isSpelledOut = false) {
    this.raw = raw;
    this.content = content;
    this.choice = choice;
    this.isSpelledOut = isSpelledOut;
  }

  /** L4. The same value, picked by `selector`. */
  chosenBy(selector: Sources): Value<T> {
    const choice = join(this.choice, selector);
    return choice === this.choice ? this : this.withChoice(choice);
  }

  withChoice(choice: Sources): Value<T> {
    return new Value(this.raw, this.content, choice, this.isSpelledOut);
  }
}

export const labelled = <T extends Raw>(raw: T, label: Label): Value<T> => new Value(raw, label.content, label.choice);

/** L2. */
export const literal = <T extends Raw>(raw: T): Value<T> => new Value(raw, PLAN, PLAN);

/** L2. A literal as it stands in the plan's text. */
export const spelledOut = <T extends Primitive>(raw: T): Value<T> => new Value(raw, PLAN, PLAN, true);

/** Whether an outsider can have decided, seen or unseen, that the run does this step. */
function isAtOutsidersWord(): boolean {
  const { pc, history } = machine.control;
  return !pc.trusted || ((pc.flags & UNSEEN) !== 0 && !history.sources.trusted);
}

/**
 * The result of an operation, with all its label. It is as good as a literal if the plan's constants alone made it, or if it is
 * still the literal `operand`, as after `to.trim()`.
 */
export function computed<T extends Primitive>(raw: T, content: Sources, choice: Sources, operand?: Value): Value<T> {
  const isConstant = content === PLAN && choice === PLAN && !isAtOutsidersWord();
  return new Value(raw, content, choice, isConstant || (operand?.isSpelledOut === true && operand.raw === raw));
}

export const UNDEFINED = literal(undefined);

export const isNullish = (raw: Raw): raw is null | undefined => raw === null || raw === undefined;

export function kindOf(raw: Raw): Kind | undefined {
  if (typeof raw === "string") return "String";
  if (typeof raw === "object") return raw?.kind;
  if (typeof raw === "number") return "Number";
  if (typeof raw === "boolean") return "Boolean";
  return raw === undefined ? undefined : "BigInt";
}

/** L15. An index counts the elements before it, as a loop's counter does. `list` is what decided that they are there. */
export function positionIn<Index extends number | string>(shape: Label, list: Sources, index: Index): Value<Index> {
  const { state } = machine.control;
  const choice = state.isFollowed && isRuler(list) ? join(list, state.marks.kept) : list;
  return new Value(index, PLAN, asBuilt(PLAN, countingAlong(shape.content, choice)));
}

/** L15. A length or a place in a container. It is a count that the plan kept, if a loop or decisions on data filled that. */
export function asCount(count: Value): Value {
  const { content, choice } = count;
  const isKept = content.written
    ? (choice.flags & GROWN) !== 0 || !choice.public || choice.outsiderText
    : (choice.outsiderText && !content.outsiderText) || (content.public && !choice.public);
  return isKept ? count.withChoice(countingAlong(choice, withBuilt(choice))) : count;
}

/** L25. An element as a turn of a loop gets it. A number or a letter of the plan's own can say how far the loop has come. */
export function forTurn(item: Value): Value {
  const { state } = machine.control;
  const { raw, content } = item;
  const counts =
    content === PLAN && state.isFollowed && (typeof raw === "number" || (typeof raw === "string" && raw.length === 1));
  return counts ? item.chosenBy(state.marks.kept) : item;
}
