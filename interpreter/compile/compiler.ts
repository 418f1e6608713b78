import type { Node } from "acorn";
import type { PlanFacts } from "../check/facts.ts";
import { secretSource } from "../labels/new-sources.ts";
import { PLAN } from "../labels/sources.ts";
import type { Binding, Scope } from "../resolve/scopes.ts";
import { runningLine } from "../syntax/place.ts";
import { type Primitive, spelledOut, Value } from "../values/value.ts";
import { Frame, NO_VARIABLES } from "./env.ts";

const NODES_PER_STEP = 4;

/** Innermost first. A scope that declares nothing has no `Env`. */
export function scopesWithEnv(scope: Scope | undefined): Scope[] {
  return scope ? [...(scope.bindings.size > 0 ? [scope] : []), ...scopesWithEnv(scope.parent)] : [];
}

/** What the compile functions share as they go down the tree. */
export class Compiler {
  readonly source: string;
  readonly facts: PlanFacts;
  /** Whether each statement reports to a debugger. Plans that nobody watches are compiled without. */
  readonly observed: boolean;
  /** The scopes that have an `Env` at run time, innermost first. One that declares nothing has none. */
  scopes: readonly Scope[];
  nodes = 0;
  /** How many functions have been compiled. Only a function can keep a scope alive. */
  functions = 0;

  constructor(source: string, facts: PlanFacts, observed: boolean) {
    this.source = source;
    this.facts = facts;
    this.observed = observed;
    this.scopes = scopesWithEnv(facts.earlier.topLevel);
  }

  /** Compiles in the scope that `node` opens. */
  within<T>(node: Node, compile: (frame: Frame) => T): T {
    const scope = this.facts.resolution.scopes.get(node);
    if (!scope || scope.bindings.size === 0) return compile(NO_VARIABLES);
    const outer = this.scopes;
    const hoisted: number[] = [];
    for (const { kind, slot } of scope.bindings.values()) {
      if (kind === "var") hoisted.push(slot);
    }
    this.scopes = [scope, ...outer];
    const compiled = compile(new Frame(scope.bindings.size, hoisted));
    this.scopes = outer;
    return compiled;
  }

  /** Compiles a piece that is charged as a whole, and gives its cost in steps. Pieces inside it charge for themselves. */
  costed<T>(compile: () => T): [compiled: T, steps: number] {
    const outer = this.nodes;
    this.nodes = 0;
    const compiled = compile();
    const steps = Math.max(1, Math.ceil(this.nodes / NODES_PER_STEP));
    this.nodes = outer;
    return [compiled, steps];
  }

  /** How many parents up the binding's `Env` is. */
  hopsTo(binding: Binding): number {
    return this.scopes.indexOf(binding.scope);
  }

  lineOf(node: Node): number {
    return runningLine({ round: this.facts.earlier.round, line: this.facts.lines.lineOf(node) });
  }

  /** L2 and L22. A value that the plan spells out at `node`. */
  written<T extends Primitive>(raw: T, node: Node): Value<T> {
    return this.facts.isSecret(raw) ? new Value(raw, secretSource(this.lineOf(node)), PLAN) : spelledOut(raw);
  }

  /** A short piece of the plan, for an error message. */
  quote({ start, end }: Node): string {
    return end - start > 60 ? "The value" : this.source.slice(start, end);
  }
}
