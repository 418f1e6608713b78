import { machine } from "../runtime/machine.ts";
import type { Paused } from "../runtime/pause.ts";
import { typeError } from "../values/errors.ts";
import { Namespace, PlanFunction } from "../values/opaque.ts";
import { type Kind, kindOf, literal, type Primitive, type Raw, type Value } from "../values/value.ts";

/** How data flows through a builtin. The language reference prints these. */
export const LABEL_RULES = {
  derived: "The result is made of all the operands.",
  joins: "The result is made of all the operands, and mixed text stays mixed instead of becoming steered.",
  selects: "Elements keep their labels. The shapes, indexes and tests that picked them join their choice.",
  answers: "The result carries the container's shape and whatever was compared.",
  changes: "As `selects`, and what decided the change joins the container's shape.",
  special: "It has a rule of its own.",
} as const;
export type LabelRule = keyof typeof LABEL_RULES;

/**
 * What a builtin takes in one position. It decides how the argument is converted and whether it is a decision, and
 * tells the fuzzer what to pass. A `value` is only moved, never looked at. A `needle` is text, and never a pattern.
 */
export type Parameter =
  | "text"
  | "needle"
  | "number"
  | "any"
  | "locale"
  | "options"
  | "pattern"
  | "index"
  | "key"
  | "value"
  | "callback"
  | "list"
  | "object"
  | "schema";

export interface Signature {
  readonly parameters: readonly Parameter[];
  /** The last parameter repeats. */
  readonly variadic: boolean;
}

/** Reads a signature such as `index index ...value`. */
export function signature(takes: string): Signature {
  const parameters = takes.replace("...", "").split(" ").filter(Boolean) as Parameter[];
  return { parameters, variadic: takes.includes("...") };
}

export const parameterAt = ({ parameters, variadic }: Signature, index: number): Parameter | undefined =>
  parameters[variadic ? Math.min(index, parameters.length - 1) : index];

export interface Builtin extends Signature {
  readonly rule: LabelRule;
  run(self: Value, args: Value[], name: string): Paused<Value>;
}

export type Table = Readonly<Record<string, Builtin>>;

/** The same declaration under each of these names. */
export const each = (names: string, declare: (name: string) => Builtin): Table =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, declare(name)]));

function isOfKind(raw: Raw, wanted: Kind): boolean {
  const kind = kindOf(raw);
  return kind !== undefined && (kind === wanted || wanted === "Object");
}

export class BuiltinFunction extends PlanFunction {
  readonly name: string;
  /** What it does when called, and when called with `new`. */
  readonly called: Builtin | undefined;
  readonly constructed: Builtin | undefined;
  /** The kind of value that it is a method of. */
  readonly receiver: Kind | undefined;

  constructor(name: string, called: Builtin | undefined, receiver?: Kind, constructed?: Builtin) {
    super();
    this.name = name;
    this.called = called;
    this.receiver = receiver;
    this.constructed = constructed;
    this.construct = constructed && ((args) => constructed.run(NO_RECEIVER, args, name));
  }

  get length(): number {
    return this.called?.parameters.length ?? 0;
  }

  get text(): string {
    return `function ${this.name}() { [native code] }`;
  }

  invoke(args: Value[], self: Value): Paused<Value> {
    const { called, receiver, name } = this;
    if (called === undefined) throw typeError(`Constructor ${name} requires 'new'`);
    if (receiver !== undefined && !isOfKind(self.raw, receiver)) throw this.misapplied(self);
    return called.run(receiver === undefined ? NO_RECEIVER : self, args, name);
  }

  private misapplied(self: Value): unknown {
    machine.control.decide(self);
    return typeError(`${this.name} must be called as a method of a value of type ${this.receiver}`, self);
  }
}

const NO_RECEIVER = literal(undefined);

export function functionsOf(table: Table, receiver?: Kind): Map<string, Value> {
  return new Map(
    Object.entries(table).map(([name, builtin]) => [name, literal(new BuiltinFunction(name, builtin, receiver))]),
  );
}

interface Members {
  readonly functions?: Table;
  readonly values?: Readonly<Record<string, Primitive | Namespace | BuiltinFunction>>;
}

function membersOf({ functions = {}, values = {} }: Members): Map<string, Value> {
  const constants = Object.entries(values).map(([name, raw]): [string, Value] => [name, literal(raw)]);
  return new Map([...functionsOf(functions), ...constants]);
}

export function namespace(name: string, members: Members): Namespace {
  return Object.assign(new Namespace(name), { members: membersOf(members) });
}

interface TypeDeclaration extends Members {
  readonly called?: Builtin;
  readonly constructed?: Builtin;
  readonly recognises?: (raw: Raw) => boolean;
}

/** A constructor such as `Date`, with its static members. */
export function builtinType(name: string, declaration: TypeDeclaration): BuiltinFunction {
  const { called, constructed, recognises } = declaration;
  return Object.assign(new BuiltinFunction(name, called, undefined, constructed), {
    members: membersOf(declaration),
    recognises,
  });
}

/** For the few builtins whose labels follow a rule of their own. */
export const special = (takes: string, run: Builtin["run"]): Builtin => ({ rule: "special", ...signature(takes), run });
