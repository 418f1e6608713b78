import type { Identifier } from "acorn";
import { GLOBALS } from "../builtins/globals.ts";
import { readCarried } from "../carry/reading.ts";
import { isVariableName } from "../check/facts.ts";
import { UniformLabeller } from "../labels/labeller.ts";
import { PLAN } from "../labels/sources.ts";
import { GROWN } from "../labels/summary.ts";
import type { Binding } from "../resolve/scopes.ts";
import { machine } from "../runtime/machine.ts";
import type { PlanOptions } from "../runtime/session.ts";
import { PlanObject } from "../values/containers.ts";
import { planError, typeError } from "../values/errors.ts";
import { fromData } from "../values/from-data.ts";
import { replacing, Store } from "../values/updates.ts";
import { asCount, BEFORE_THE_PLAN, literal, spelledOut, UNDEFINED, type Value } from "../values/value.ts";
import { type Code, constant } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import type { Env } from "./env.ts";

/** The user's own details count as the plan's literals. */
function userObject({ address, name, timeZone }: PlanOptions["user"]): Value {
  const user = Object.assign(new PlanObject(), BEFORE_THE_PLAN);
  for (const [key, text] of Object.entries({ address, name, timeZone })) user.put(key, spelledOut(text));
  return literal(user);
}

function runGlobal(name: string): Value {
  const { globals, options } = machine.session;
  const stored = options.variables.get(name);
  const global =
    globals.get(name) ??
    (stored
      ? fromData(stored.value, new UniformLabeller(stored.label.content, stored.label.choice), BEFORE_THE_PLAN)
      : userObject(options.user));
  globals.set(name, global);
  return global;
}

const tooEarly = (name: string): never => {
  throw planError("ReferenceError", `Cannot access '${name}' before initialization`);
};

/** A name that none of the run's plans declares. */
function compileGlobal(name: string, compiler: Compiler): Code {
  if (compiler.facts.earlier.carried.has(name)) return () => readCarried(name);
  if (name === "user" || isVariableName(name)) return () => runGlobal(name);
  // The check lets any other name but a builtin's through only after `typeof`.
  return constant(GLOBALS.get(name) ?? UNDEFINED);
}

/** Until a declaration has run, the value that its name had before this plan, so that `const n = n + 1` works. */
function compileEarlyRead(binding: Binding | undefined, name: string, compiler: Compiler): Code {
  if (!binding) return compiler.facts.earlier.carried.has(name) ? () => readCarried(name) : () => tooEarly(name);
  const [hops, slot] = [compiler.hopsTo(binding), binding.slot];
  const before = compileEarlyRead(binding.scope.parent?.find(name), name, compiler);
  return (env) => env.ancestor(hops).slots[slot] ?? before(env);
}

export function compileRead(node: Identifier, compiler: Compiler): Code {
  const { name } = node;
  const { bindings, early } = compiler.facts.resolution;
  const binding = bindings.get(node);
  if (!binding) return compileGlobal(name, compiler);
  if (early.has(node)) return compileEarlyRead(binding, name, compiler);
  const [hops, slot] = [compiler.hopsTo(binding), binding.slot];
  return (env) => env.ancestor(hops).slots[slot] ?? tooEarly(name);
}

export type Purpose = "declare" | "assign";

/** A variable that is written to. */
export class Variable {
  private readonly name: string;
  private readonly hops: number;
  private readonly slot: number;
  private readonly isConstant: boolean;
  /** Whether the write gives it its first value. A `var` has had one since its function began. */
  private readonly isFirst: boolean;

  constructor(node: Identifier, compiler: Compiler, purpose: Purpose) {
    const binding = compiler.facts.resolution.bindings.get(node);
    this.name = node.name;
    this.hops = binding ? compiler.hopsTo(binding) : -1;
    this.slot = binding?.slot ?? -1;
    this.isConstant = binding?.kind === "const";
    this.isFirst = purpose === "declare" && binding?.kind !== "var" && this.hops === 0;
  }

  set(value: Value, env: Env): undefined {
    if (this.isFirst) env.slots[this.slot] = value;
    else this.change(value, env);
  }

  private change(value: Value, env: Env): void {
    const home = this.hops < 0 ? undefined : env.ancestor(this.hops);
    if (home !== undefined && home.slots[this.slot] === undefined) tooEarly(this.name);
    if (home === undefined || this.isConstant) throw typeError("Assignment to constant variable.");
    const old = home.slots[this.slot] as Value;
    const write = new Store(this, value, old, true);
    const stored = value.chosenBy(machine.writeTo(home, PLAN, write, machine.control.pc, value.choice));
    home.slots[this.slot] = replacing(old, write.appends && stored.choice.flags & GROWN ? asCount(stored) : stored);
  }
}
