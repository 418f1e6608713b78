/** The label rule of builtins that compute: the result is made of every operand, and any operand could make them throw. */
import { Operands } from "../labels/label.ts";
import { machine } from "../runtime/machine.ts";
import { isPause, type Pause, type Paused } from "../runtime/pause.ts";
import { inspect, toPrimitive } from "../values/convert.ts";
import { fromNative } from "../values/errors.ts";
import { fromUniformData } from "../values/from-data.ts";
import { Opaque, PlanFunction, PlanRegExp } from "../values/opaque.ts";
import { sized } from "../values/operators.ts";
import { DataWriter } from "../values/to-data.ts";
import type { Heap, Value } from "../values/value.ts";
import { type Builtin, each, type Parameter, signature, type Table } from "./builtin.ts";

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
  if (parameter === "callback" && raw instanceof PlanFunction) return value;
  const primitive = toPrimitive(value, parameter === "number" || parameter === "options" ? "number" : "string");
  label.add(primitive);
  return primitive.raw;
}

/** Reads the operands so far, as an operation that may now throw. */
export function settle(label: Operands): void {
  machine.history.add(label.read().content);
  machine.history.add(label.choice);
}

/** Call before changing the state of an opaque value, which is then made from these operands. */
export function recordChange(target: Heap, label: Operands): void {
  target.shape = { content: label.content, choice: machine.writeTo(target, label.choice) };
}

/** A spread is slow, and nearly every builtin has three operands or fewer. */
function apply<Result>(native: Native<Result>, operands: unknown[]): Result {
  if (operands.length === 2) return native(operands[0], operands[1]);
  if (operands.length === 3) return native(operands[0], operands[1], operands[2]);
  return operands.length === 1 ? native(operands[0]) : native(...(operands as [unknown]));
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

class Derived implements Builtin {
  readonly rule = "derived";
  readonly parameters: readonly Parameter[];
  readonly variadic: boolean;
  private readonly compute: Native | SlowNative;
  private readonly kind: "plain" | "changing" | "slow";
  private readonly steps: Cost["steps"];
  private readonly allocates: Cost["allocates"];
  private readonly makesText: boolean;

  constructor(takes: string, compute: Native | SlowNative, kind: Derived["kind"], cost: Cost) {
    ({ parameters: this.parameters, variadic: this.variadic } = signature(takes));
    this.compute = compute;
    this.kind = kind;
    this.steps = cost.steps;
    this.allocates = cost.allocates;
    this.makesText = !cost.shares && !cost.allocates;
  }

  run(self: Value, args: Value[], name: string): Paused<Value> {
    const label = new Operands();
    const operands = this.convert(self, args, label);
    settle(label);
    if (this.kind === "changing") recordChange(self.raw as Heap, label);
    let result: unknown;
    try {
      if (this.kind === "slow") result = this.compute(label, operands[0], operands[1], operands[2]);
      else result = this.charged(operands);
    } catch (error) {
      throw fromNative(error, name, label);
    }
    if (isPause(result)) return finishLater(result, label, name);
    return fromUniformData(sized(result), label.read());
  }

  /** The receiver, and then the arguments. */
  private convert(self: Value, args: Value[], label: Operands): unknown[] {
    const { parameters } = this;
    const count = this.variadic ? args.length : Math.min(args.length, parameters.length);
    const operands = new Array(count + 1);
    operands[0] = toOperand(self, "any", label);
    for (let index = 0; index < count; index++) {
      const parameter = parameters[Math.min(index, parameters.length - 1)] as Parameter;
      operands[index + 1] = toOperand(args[index] as Value, parameter, label);
    }
    return operands;
  }

  private charged(operands: unknown[]): unknown {
    const { steps, allocates } = this;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (steps === undefined) inspect(operand);
      else if (typeof operand === "string") machine.touch(operand);
    }
    machine.spend(operands.length + (typeof steps === "function" ? apply(steps, operands) : (steps ?? 0)));
    if (allocates !== undefined) machine.allocateText(apply(allocates, operands));
    const result = apply(this.compute as Native, operands);
    if (typeof result === "string" && this.makesText) machine.budget.chargeBytes(result.length);
    return result;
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
