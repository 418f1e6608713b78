/** L3. Builtins that compute: the result is made of every operand, and any operand could make them throw (L18). */

import { computedFrom, contentOfMatch, isEnvelope } from "../labels/addresses.ts";
import { asBuilt } from "../labels/counts.ts";
import { isFromPlan, type Label, labelOf } from "../labels/label.ts";
import { asksAbout } from "../labels/mixing.ts";
import { Operands } from "../labels/operands.ts";
import { composesText, mayAsk, type Operand, questionsAmong } from "../labels/questions.ts";
import { join, PLAN, withBuilt } from "../labels/sources.ts";
import { countedContent } from "../labels/sums.ts";
import { machine } from "../runtime/machine.ts";
import { isPause, type Pause, type Paused } from "../runtime/pause.ts";
import { inspect, toPrimitive } from "../values/convert.ts";
import { fromNative, typeError } from "../values/errors.ts";
import { fromUniformData } from "../values/from-data.ts";
import { Opaque, PlanFunction, PlanRegExp } from "../values/opaque.ts";
import { sized } from "../values/operators.ts";
import { DataWriter } from "../values/to-data.ts";
import { changeInPlace } from "../values/updates.ts";
import type { Heap, Value } from "../values/value.ts";
import { type Builtin, each, type Parameter, parameterAt, signature, type Table } from "./builtin.ts";

/** What ICU spends on one locale, option or member of a list. */
const STEPS_PER_OPTION = 40;

// biome-ignore lint/suspicious/noExplicitAny: each builtin's signature says what its operands have been converted to.
export type Native<Result = unknown> = (self: any, ...args: any[]) => Result;

/** `native(self, ...operands)`. V8 is slow to spread, and few builtins get more than two. */
function callWith<Result>(native: Native<Result>, self: unknown, operands: readonly unknown[]): Result {
  if (operands.length === 0) return native(self);
  if (operands.length === 1) return native(self, operands[0]);
  return operands.length === 2 ? native(self, operands[0], operands[1]) : native(self, ...operands);
}

export interface Cost {
  /** The steps that it takes. Default: a scan of every string operand. */
  readonly steps?: number | Native<number>;
  /** The length of the string that it will make, where that can far exceed its operands. */
  readonly allocates?: Native<number>;
  /** The result is part of an operand, and takes no memory of its own. */
  readonly shares?: boolean;
}

/** ICU checks locales, and the parts of each, against one another. */
const chargeLocales = (characters: number): void => machine.meter.spend(Math.floor(characters ** 2 / 16));

/** L15 and L16. An operand, with the question that it poses if it counts a summed list or is a sender's address. */
function asOperand(value: Value): Label {
  const content =
    isEnvelope(value.content) && typeof value.raw === "string" ? computedFrom(value) : countedContent(value);
  return content === value.content ? value : labelOf(content, value.choice);
}

const FORMATS = new Set(["toFixed", "toLocaleString"]);

/** L25. To write one value out tests it no more than a template does. The text keeps its marks. */
const onlyFormats = (name: string, args: readonly Value[]): boolean =>
  name === "String" || (FORMATS.has(name) && args.every((each) => typeof each.raw !== "object" && isFromPlan(each)));

/** L16 and L25. A builtin tests its operands. To look for an address in a text, or at how it ends, matches it whole. */
function testOperands(label: Operands, receiver: Value, args: readonly Value[], name: string): void {
  const { control } = machine;
  label.chosenBy(control.state.computingOn(receiver));
  // The places of the matches in a text of the plan's own are numbers that a turn is handed.
  if (name === "matchAll" && label.content === PLAN) label.chosenBy(control.state.marks.kept);
  control.testCount(receiver, label);
  control.testAddress(receiver, label.content, name === "endsWith");
  for (const argument of args) {
    // An argument that an outsider picks from the plan's menu picks the result, as `x ? text.slice(1) : text` does.
    if (argument.content.written && asksAbout(argument.choice, receiver.content))
      label.chosenBy(
        label.choice.built ? control.state.adjusting(argument.choice, receiver.content) : withBuilt(label.choice),
      );
    control.testCount(argument, label);
    control.testAddress(argument, label.content, name === "endsWith" || name === "includes");
  }
}

/** Converts an operand to what a native function should get, and adds all that went into it to `label`. */
export function toOperand(value: Value, parameter: Parameter, label: Operands): unknown {
  const { raw } = value;
  if (!isFromPlan(value)) label.add(asOperand(value));
  if (typeof raw === "object" && raw !== null) return heapOperand(value, raw, parameter, label);
  if (parameter === "locale" && typeof raw === "string") chargeLocales(raw.length);
  return raw;
}

/** A native function would take `undefined` itself for an argument that was left out. */
const CONVERTS_TO_UNDEFINED = Object.freeze({ [Symbol.toPrimitive]: (): undefined => undefined });

function heapOperand(value: Value, raw: Heap, parameter: Parameter, label: Operands): unknown {
  if ((parameter === "locale" || parameter === "options") && !(raw instanceof Opaque)) {
    const writer = new DataWriter(label);
    const data = writer.write(value);
    machine.meter.spend(writer.count * STEPS_PER_OPTION + writer.length);
    if (parameter === "locale") chargeLocales(writer.length);
    return data;
  }
  if (parameter === "any" || (parameter === "pattern" && raw instanceof PlanRegExp)) {
    if (raw instanceof Opaque) label.add(raw.shape);
    return raw;
  }
  if (parameter === "needle" && raw instanceof PlanRegExp)
    throw typeError("The text to look for must not be a regular expression", label);
  if (parameter === "callback" && raw instanceof PlanFunction) return value;
  const primitive = toPrimitive(value, parameter === "number" || parameter === "options" ? "number" : "string");
  label.add(primitive);
  return primitive.raw === undefined ? CONVERTS_TO_UNDEFINED : primitive.raw;
}

/** Reads the operands so far, as an operation that may now throw. */
export function settle(label: Operands, tests = true): void {
  machine.control.history.add(label.read().content);
  machine.control.history.add(label.choice);
  if (tests) machine.control.test(label);
}

/** Call before changing the state of an opaque value, which is then made from these operands. */
export function recordChange(target: Heap, label: Operands): void {
  const conditions = machine.writeTo(target, PLAN, { site: machine.line });
  const { content, choice } = label.withDecisions(conditions);
  target.shape = labelOf(content, join(join(choice, conditions), changeInPlace(label, conditions)));
}

/** `label` is that of the result, and grows with each answer of a callback. */
// biome-ignore lint/suspicious/noExplicitAny: as for `Native`.
type SlowNative = (label: Operands, self: any, first: any, second: any) => Paused<unknown>;

/** A date or a pattern as what it holds, and not as the reference to it. */
function withState(value: Value): Operand {
  const { raw } = value;
  if (!(raw instanceof Opaque)) return value;
  const { content, choice } = new Operands().add(value).add(raw.shape);
  return { raw, content, choice };
}

/** What the plan spells out asks nothing, and is asked nothing. */
const mayTakePart = (value: Value): boolean => !isFromPlan(value) || value.raw instanceof Opaque;

/** L15. Adds what the operands ask of each other, and whether an outsider's picks spell the result. */
function addQuestions(label: Operands, receiver: Value, args: readonly Value[]): void {
  if (!label.content.written && !args.some(mayTakePart)) return;
  const operands = [receiver, ...args].filter(mayTakePart).map(withState);
  label.chosenBy(questionsAmong(operands));
  if (composesText(operands)) label.choice = asBuilt(label.content, label.choice);
}

class Derived implements Builtin {
  readonly rule = "derived";
  readonly parameters: readonly Parameter[];
  readonly variadic: boolean;
  private readonly compute: Native | SlowNative;
  private readonly kind: "plain" | "changing" | "slow";
  private readonly scans: boolean;
  private readonly steps: number | Native<number>;
  private readonly allocates: Cost["allocates"];
  private readonly makesText: boolean;

  constructor(takes: string, compute: Native | SlowNative, kind: Derived["kind"], cost: Cost) {
    ({ parameters: this.parameters, variadic: this.variadic } = signature(takes));
    this.compute = compute;
    this.kind = kind;
    this.scans = cost.steps === undefined;
    this.steps = cost.steps ?? 0;
    this.allocates = cost.allocates;
    this.makesText = !cost.shares && !cost.allocates;
  }

  run(receiver: Value, given: Value[], name: string): Paused<Value> {
    const args =
      this.variadic || given.length <= this.parameters.length ? given : given.slice(0, this.parameters.length);
    const label = new Operands();
    const self = toOperand(receiver, "any", label);
    const operands = new Array<unknown>(args.length);
    for (let index = 0; index < args.length; index++)
      operands[index] = toOperand(args[index] as Value, parameterAt(this, index) as Parameter, label);
    if (mayAsk(label) || mayAsk(receiver) || args.some(mayAsk)) addQuestions(label, receiver, args);
    const tests = !onlyFormats(name, args);
    settle(label.withDecisions(), tests);
    if (tests && machine.control.state.isFollowed) testOperands(label, receiver, args, name);
    if (name === "endsWith" || name === "includes") label.content = contentOfMatch(operands[0], label.content);
    if (this.kind === "changing") recordChange(receiver.raw as Heap, label);
    let result: unknown;
    try {
      result =
        this.kind === "slow" ? this.compute(label, self, operands[0], operands[1]) : this.charged(self, operands);
    } catch (error) {
      throw fromNative(error, name, label);
    }
    if (args.length > 0 && typeof receiver.raw === "string" && (typeof result === "string" || isPause(result)))
      label.chosenBy(machine.control.state.cutting(receiver));
    return isPause(result) ? this.finishAfter(result, label, name) : this.finish(result, label, receiver);
  }

  private finish(result: unknown, label: Operands, receiver?: Value): Value {
    return fromUniformData(sized(result), this.kind === "slow" ? label.withDecisions().read() : label, receiver);
  }

  private finishAfter(wait: Pause, label: Operands, name: string): Pause {
    const fail = (error: unknown): never => {
      throw fromNative(error, name, label);
    };
    return wait.andThenOrCatch((result) => this.finish(result, label), fail);
  }

  /** Computes the result, having charged for it. */
  private charged(self: unknown, operands: unknown[]): unknown {
    const { steps, allocates } = this;
    this.chargeToRead(self);
    for (let index = 0; index < operands.length; index++) this.chargeToRead(operands[index]);
    const work = typeof steps === "function" ? callWith(steps, self, operands) : steps;
    machine.meter.spend(1 + operands.length + work);
    if (allocates !== undefined) machine.meter.allocateText(callWith(allocates, self, operands));
    const result = callWith(this.compute as Native, self, operands);
    if (this.makesText && typeof result === "string") machine.budget.chargeBytes(result.length);
    return result;
  }

  private chargeToRead(operand: unknown): void {
    if (typeof operand !== "string") return;
    if (this.scans) inspect(operand);
    else machine.meter.touch(operand);
  }
}

export const derived = (takes: string, compute: Native, cost: Cost = {}): Builtin =>
  new Derived(takes, compute, "plain", cost);

/** A derived builtin that also makes its receiver's state from all the operands. */
export const derivedChange = (takes: string, compute: Native): Builtin =>
  new Derived(takes, compute, "changing", { steps: 10 });

/** A derived builtin that can wait, call the plan back or change its receiver. It charges for its own work. */
export const derivedSlowly = (takes: string, compute: SlowNative): Builtin => new Derived(takes, compute, "slow", {});

/** Methods of a primitive that V8 computes as they are. Each takes two arguments at most. */
export const nativeMethods = (type: { prototype: object }, names: string, takes: string, cost?: Cost): Table =>
  each(names, (name) => {
    const method: Native = Reflect.get(type.prototype, name);
    return derived(takes, (self, first, second) => method.call(self, first, second), cost);
  });

/** Functions of a namespace that V8 computes as they are. */
export const nativeFunctions = (owner: object, names: string, takes: string, cost?: Cost): Table =>
  each(names, (name) => {
    const native: (...args: unknown[]) => unknown = Reflect.get(owner, name);
    return derived(takes, (_self, ...args) => native(...args), cost);
  });
