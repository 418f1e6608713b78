/** The list of builtins, made from their tables so that it cannot fall behind. */
import { type Builtin, BuiltinFunction } from "./builtins/builtin.ts";
import { GLOBALS, METHOD_TABLES } from "./builtins/globals.ts";
import { Fixed } from "./values/opaque.ts";
import type { Kind, Value } from "./values/value.ts";

export interface BuiltinEntry extends Omit<Builtin, "run"> {
  /** As a plan writes it: `parseInt`, `Math.max`, or for a method just its name. */
  readonly name: string;
  readonly form: "function" | "constructor" | "method";
  /** For a method, the kind of value that has it. `Object` stands for every value. */
  readonly receiver?: Kind;
}

function entry(name: string, form: BuiltinEntry["form"], { rule, parameters, variadic }: Builtin): BuiltinEntry {
  return { name, form, rule, parameters, variadic };
}

function entriesUnder(members: ReadonlyMap<string, Value>, prefix: string): BuiltinEntry[] {
  return [...members].flatMap(([key, { raw }]) => {
    const name = prefix + key;
    const { called, constructed }: Partial<BuiltinFunction> = raw instanceof BuiltinFunction ? raw : {};
    return [
      ...(called ? [entry(name, "function", called)] : []),
      ...(constructed ? [entry(name, "constructor", constructed)] : []),
      ...(raw instanceof Fixed && raw.members ? entriesUnder(raw.members, `${name}.`) : []),
    ];
  });
}

/** Every builtin that a plan can call. */
export function listBuiltins(): BuiltinEntry[] {
  const methods = Object.entries(METHOD_TABLES).flatMap(([receiver, table]) =>
    Object.entries(table).map(([name, builtin]) => ({ ...entry(name, "method", builtin), receiver: receiver as Kind })),
  );
  return [...entriesUnder(GLOBALS, ""), ...methods];
}
