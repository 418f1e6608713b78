/** L3. The operators. A result's label merges those of its operands, set by set. */

import { contentOfOrder, isEnvelope } from "../labels/addresses.ts";
import { asBuilt, isZeroOrOne } from "../labels/counts.ts";
import type { Label } from "../labels/label.ts";
import { joinContent, read } from "../labels/mixing.ts";
import { questionsBetween } from "../labels/questions.ts";
import { join, PLAN, type Sources } from "../labels/sources.ts";
import { countedContent } from "../labels/sums.ts";
import { Halt } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { inspect, joinedText, textOf, toPrimitive } from "./convert.ts";
import { fromNative, typeError } from "./errors.ts";
import { PlanFunction } from "./opaque.ts";
import { computed, Heap, isNullish, literal, type Primitive, type Raw, Value } from "./value.ts";

export const STEPS_PER_DIGIT = 20;
const BIGINT_BITS = 16_384;
const LARGEST_BIGINT = 1n << BigInt(BIGINT_BITS);
const bigIntTooLarge = (): Halt => new Halt("limit-bigint", `A BigInt needs more than ${BIGINT_BITS} bits.`);

/** Charges for a result that may be a large BigInt. */
export const sized = <T>(raw: T): T => (typeof raw === "bigint" ? sizedBigInt(raw) : raw);

function sizedBigInt<T extends bigint>(raw: T): T {
  if (BigInt.asIntN(128, raw) === raw) return raw;
  if (raw >= LARGEST_BIGINT || raw <= -LARGEST_BIGINT) throw bigIntTooLarge();
  machine.meter.allocateSlots(BIGINT_BITS / 256);
  machine.meter.spend(500);
  return raw;
}

const choiceOf = (a: Value, b: Value): Sources => join(join(a.choice, b.choice), questionsBetween(a, b));

/** L15. That a list is empty is a fixed question, however its length came about. */
const comparedContent = (value: Value, other: Value): Sources =>
  value.content.summed && other.raw === 0 && other.content === PLAN && other.choice === PLAN
    ? value.content
    : countedContent(value);

/** L16 and L25. Call with the result of an operator that tells its operands' values apart. */
function tested(result: Value, a: Value, b: Value, how: "equal" | "ordered" | "computed"): Value {
  const { control } = machine;
  if (!control.state.isFollowed) return result;
  control.testAddress(a, result.content, how === "equal");
  control.testAddress(b, result.content, how === "equal");
  if (how !== "computed" && (isZeroOrOne(a) || isZeroOrOne(b))) control.test(isZeroOrOne(a) ? b : a);
  else if (how !== "computed" && typeof a.raw === "number" && (control.state.walks(a, b) || control.state.walks(b, a)))
    control.test(result);
  else {
    control.testCount(a, b);
    control.testCount(b, a);
  }
  return result;
}

function resultOf(raw: Primitive, a: Value, b: Value, how: "equal" | "ordered" = "equal"): Value {
  const content = read(joinContent(comparedContent(a, b), comparedContent(b, a)));
  const result = tested(new Value(raw, content, choiceOf(a, b)), a, b, how);
  return how === "ordered" && isEnvelope(content)
    ? new Value(raw, contentOfOrder(a, b, content), result.choice)
    : result;
}

/** L25. To count on tests nothing. Any other arithmetic can bring a count to zero. */
const countsOn = (operator: string, a: Raw, b: Raw): boolean =>
  (a as number) >= 0 &&
  (b as number) >= 0 &&
  (operator === "++" || operator === "+" || (operator === "*" && Number.isInteger(a) && Number.isInteger(b)));

const magnitude = (n: bigint): number => (n < 0n ? -n : n).toString(2).length - 1;

/** How many bits a power or a shift of BigInts would add. */
function growth(operator: string, a: bigint, b: bigint): number {
  if (operator === "**") return magnitude(a) * Number(b);
  if (a === 0n || (operator !== "<<" && operator !== ">>")) return 0;
  return operator === "<<" ? Number(b) : -Number(b);
}

const one = (like: number): number => (typeof like === "bigint" ? (1n as unknown as number) : 1);

/** The operands may be any primitives. V8 converts them just as it would for the plan. A unary operator gets one twice. */
// biome-ignore format: a table
function compute(operator: string, a: number, b: number): Primitive {
  switch (operator) {
    case "+": return a + b;
    case "-": return a - b;
    case "++": return a + one(a);
    case "--": return a - one(a);
    case "*": return a * b;
    case "/": return a / b;
    case "%": return a % b;
    case "&": return a & b;
    case "|": return a | b;
    case "^": return a ^ b;
    case "**": return a ** b;
    case "<<": return a << b;
    case ">>": return a >> b;
    case ">>>": return a >>> b;
    case "~": return ~a;
    case "negative": return -a;
    case "positive": return +a;
    default: return typeof a === "bigint" ? a : Number(a);
  }
}

/** Anything but numbers can be long, or make the operator throw. */
function computeWithCare(operator: string, a: Raw, b: Raw, label: Label): Primitive {
  inspect(a);
  inspect(b);
  if (typeof a === "bigint" && typeof b === "bigint" && growth(operator, a, b) > BIGINT_BITS) throw bigIntTooLarge();
  try {
    return sized(compute(operator, a as number, b as number));
  } catch (error) {
    throw fromNative(error, "The operator", label);
  }
}

/** Arithmetic throws when it mixes a BigInt with a number, so its operands always join the history. */
function calculate(operator: string, a: Value, b: Value): Value {
  const joined = joinContent(countedContent(a), countedContent(b));
  // L15: counting on from a number that only poses a question does not answer it.
  const content = joined.looselyMixed ? read(joined) : joined;
  const { state } = machine.control;
  const choice = join(asBuilt(content, choiceOf(a, b)), join(state.computingOn(a), state.computingOn(b)));
  machine.control.history.add(content);
  machine.control.history.add(choice);
  const result =
    typeof a.raw === "number" && typeof b.raw === "number"
      ? compute(operator, a.raw, b.raw)
      : computeWithCare(operator, a.raw, b.raw, { content, choice });
  const value = computed(result, content, choice);
  return countsOn(operator, a.raw, b.raw) ? value : tested(value, a, b, "computed");
}

function add(left: Value, right: Value): Value {
  const a = toPrimitive(left, "default");
  const b = toPrimitive(right, "default");
  if (typeof a.raw !== "string" && typeof b.raw !== "string") return calculate("+", a, b);
  // Joining text leaves mixed content mixed. It joins the history because `+` on other types could have thrown.
  const joined = joinedText(machine.meter.concatenate(textOf(a.raw), textOf(b.raw)), a, b);
  machine.control.history.add(joined.content);
  machine.control.history.add(joined.choice);
  return joined;
}

export function strictlyEqual(a: Raw, b: Raw): boolean {
  if (typeof a !== "string" || typeof b !== "string") return a === b;
  if (a.length !== b.length) return false;
  inspect(a);
  inspect(b);
  return a === b;
}

/** Comparing text with a BigInt parses it as one, which takes more than linear time. */
function chargeComparison(a: Raw, b: Raw): void {
  inspect(a);
  inspect(b);
  const other = typeof a === "bigint" ? b : typeof b === "bigint" ? a : undefined;
  if (typeof other === "string") machine.meter.spend(other.length * STEPS_PER_DIGIT);
}

function isInOrder(operator: string, a: number, b: number): boolean {
  if (operator === "<") return a < b;
  if (operator === ">") return a > b;
  return operator === "<=" ? a <= b : a >= b;
}

function compare(operator: string, left: Value, right: Value): Value {
  const a = toPrimitive(left, "number");
  const b = toPrimitive(right, "number");
  chargeComparison(a.raw, b.raw);
  return resultOf(isInOrder(operator, a.raw as number, b.raw as number), a, b, "ordered");
}

function looselyEqual(wanted: boolean, left: Value, right: Value): Value {
  const byIdentity =
    (left.raw instanceof Heap && right.raw instanceof Heap) || isNullish(left.raw) || isNullish(right.raw);
  const a = byIdentity ? left : toPrimitive(left, "default");
  const b = byIdentity ? right : toPrimitive(right, "default");
  chargeComparison(a.raw, b.raw);
  // biome-ignore lint/suspicious/noDoubleEquals: this is the plan's `==`.
  const equal = byIdentity ? (a.raw ?? null) === (b.raw ?? null) : a.raw == b.raw;
  return resultOf(equal === wanted, a, b);
}

function instanceOf(value: Value, type: Value): Value {
  machine.control.decide(type);
  if (!(type.raw instanceof PlanFunction)) {
    throw typeError("Right-hand side of 'instanceof' is not callable", type);
  }
  return resultOf(type.raw.recognises?.(value.raw) ?? false, value, type);
}

export type BinaryOperator = (a: Value, b: Value) => Value;

/** Any operator but `in` and the logical ones. */
export function binaryOperator(operator: string): BinaryOperator {
  switch (operator) {
    case "+":
      return add;
    case "===":
      return (a, b) => resultOf(strictlyEqual(a.raw, b.raw), a, b);
    case "!==":
      return (a, b) => resultOf(!strictlyEqual(a.raw, b.raw), a, b);
    case "<":
    case ">":
    case "<=":
    case ">=":
      return (a, b) => compare(operator, a, b);
    case "==":
    case "!=":
      return (a, b) => looselyEqual(operator === "==", a, b);
    case "instanceof":
      return instanceOf;
    default:
      return (a, b) => calculate(operator, toPrimitive(a, "number"), toPrimitive(b, "number"));
  }
}

export const applyBinary = (operator: string, a: Value, b: Value): Value => binaryOperator(operator)(a, b);

/** The result of an operator with one operand, which meets nothing. */
function derivedFrom(raw: Primitive, operand: Value): Value {
  machine.control.test(operand);
  return new Value(raw, read(operand.content), operand.choice);
}

/** Any operator but `delete`. */
export function applyUnary(operand: Value, operator: string): Value {
  switch (operator) {
    case "!":
      return derivedFrom(!operand.raw, operand);
    case "void":
      return derivedFrom(undefined, operand);
    case "typeof":
      return derivedFrom(operand.raw instanceof PlanFunction ? "function" : typeof operand.raw, operand);
    default: {
      const primitive = toPrimitive(operand, "number");
      const name = operator === "-" ? "negative" : operator === "+" ? "positive" : operator;
      return calculate(name, primitive, literal(primitive.raw));
    }
  }
}

/** A number needs no conversion, and joins the history with the arithmetic that must follow. */
export const toNumeric = (operand: Value): Value =>
  typeof operand.raw === "number" && !operand.content.looselyMixed ? operand : applyUnary(operand, "numeric");
