/** The label rule of builtins that compute: the result is made of every operand, and any operand could make them throw. */
import { labelOf, Operands } from "../labels/label.ts";
import { asBuilt, composesText, mayAsk, type Operand, questionsAmong } from "../labels/questions.ts";
import { machine } from "../runtime/machine.ts";
import { isPause, type Pause, type Paused } from "../runtime/pause.ts";
import { inspect, toPrimitive } from "../values/convert.ts";
import { fromNative, typeError } from "../values/errors.ts";
import { fromUniformData } from "../values/from-data.ts";
import { Opaque, PlanFunction, PlanRegExp } from "../values/opaque.ts";
import { sized } from "../values/operators.ts";
import { DataWriter } from "../values/to-data.ts";
import type { Heap, Value } from "../values/value.ts";
import { type Builtin, each, type Parameter, parameterAt, signature, type Table } from "./builtin.ts";

/** What ICU spends on one locale, option or member of a list. */
const STEPS_PER_OPTION = 40;

// biome-ignore lint/suspicious/noExplicitAny: each builtin's signature says what its operands have been converted to.
export type Native<Result = unknown> = (self: any, ...args: any[]) => Result;

export interface Cost {
  /** The steps that it takes. Default: a scan of every string operand. */
  readonly steps?: number | Native<number>;
  /** The length of the string that it will make, where that can far exceed its operands. */
  readonly allocates?: Native<number>;
  /** The result is part of an operand, and takes no memory of its own. */
  readonly shares?: boolean;
}

/** ICU checks locales, and the parts of each, against one another. */
const chargeLocales = (characters: number): void => machine.spend(Math.floor(characters ** 2 / 16));

/** Converts an operand to what a native function should get, and adds all that went into it to `label`. */
export function toOperand(value: Value, parameter: Parameter, label: Operands): unknown {
  const { raw } = value;
  label.join(value.content, value.choice);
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
    machine.spend(writer.count * STEPS_PER_OPTION + writer.length);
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
export function settle(label: Operands): void {
  machine.history.add(label.read().content);
  machine.history.add(label.choice);
}

/** Call before changing the state of an opaque value, which is then made from these operands. */
export function recordChange(target: Heap, label: Operands): void {
  target.shape = labelOf(label.content, machine.writeTo(target, label.choice));
}

/** Calls `native` with the receiver and `count` arguments. Lists and spreads are slow, so only the rest come in one. */
function apply<Result>(
  native: Native<Result>,
  count: number,
  self: unknown,
  first: unknown,
  second: unknown,
  rest: unknown[] | undefined,
): Result {
  if (rest !== undefined) return native(self, first, second, ...rest);
  return count === 2 ? native(self, first, second) : count === 1 ? native(self, first) : native(self);
}

/** `label` is that of the result, and grows with each answer of a callback. */
// biome-ignore lint/suspicious/noExplicitAny: as for `Native`.
type SlowNative = (label: Operands, self: any, first: any, second: any) => Paused<unknown>;

const finishLater = (pause: Pause, label: Operands, name: string): Pause =>
  pause.andThenOrCatch(
    (result) => fromUniformData(result, label.read()),
    (error) => {
      throw fromNative(error, name, label);
    },
  );

const COMPARES = new Set<Parameter | undefined>(["number", "needle", "pattern"]);

/** A date or a pattern as what it holds, and not as the reference to it. */
function withState(value: Value): Operand {
  const { raw } = value;
  if (!(raw instanceof Opaque)) return value;
  const { content, choice } = new Operands().add(value).add(raw.shape);
  return { raw, content, choice };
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

  run(receiver: Value, args: Value[], name: string): Paused<Value> {
    const { parameters, kind, steps, allocates } = this;
    const count = this.variadic ? args.length : Math.min(args.length, parameters.length);
    const label = new Operands();
    const self = toOperand(receiver, "any", label);
    const first = count > 0 ? this.operand(args, 0, label) : undefined;
    const second = count > 1 ? this.operand(args, 1, label) : undefined;
    const rest = count > 2 ? this.restOf(args, count, label) : undefined;
    if (mayAsk(label.content, label.choice)) this.addQuestions(label, receiver, args.slice(0, count));
    settle(label);
    if (kind === "changing") recordChange(receiver.raw as Heap, label);
    let result: unknown;
    try {
      if (kind === "slow") {
        result = this.compute(label, self, first, second);
        if (isPause(result)) return finishLater(result, label, name);
        label.read();
      } else {
        this.charge(self);
        this.charge(first);
        this.charge(second);
        if (rest !== undefined) for (const operand of rest) this.charge(operand);
        const work = typeof steps === "function" ? apply(steps, count, self, first, second, rest) : steps;
        machine.spend(1 + count + work);
        if (allocates !== undefined) machine.allocateText(apply(allocates, count, self, first, second, rest));
        result = apply(this.compute as Native, count, self, first, second, rest);
        if (this.makesText && typeof result === "string") machine.budget.chargeBytes(result.length);
      }
    } catch (error) {
      throw fromNative(error, name, label);
    }
    return fromUniformData(sized(result), label);
  }

  private addQuestions(label: Operands, receiver: Value, args: Value[]): void {
    const operands = [receiver, ...args].map(withState);
    // A number that is only written into a text, or formatted, is compared with nothing.
    const asking = operands.map(({ raw, content, choice }, index) => {
      const isWritten = typeof raw === "number" && !COMPARES.has(parameterAt(this, index - 1));
      return { raw: isWritten ? undefined : raw, content, choice };
    });
    label.chosenBy(questionsAmong(asking));
    if (composesText(operands)) label.choice = asBuilt(label.content, label.choice);
  }

  private operand(args: Value[], index: number, label: Operands): unknown {
    return toOperand(args[index] as Value, parameterAt(this, index) as Parameter, label);
  }

  private restOf(args: Value[], count: number, label: Operands): unknown[] {
    const rest: unknown[] = [];
    for (let index = 2; index < count; index++) rest.push(this.operand(args, index, label));
    return rest;
  }

  private charge(operand: unknown): void {
    if (typeof operand !== "string") return;
    if (this.scans) inspect(operand);
    else machine.touch(operand);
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
