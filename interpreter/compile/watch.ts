/** What a plan tells a debugger as it runs. */
import type { Node } from "acorn";
import { peekCarried } from "../carry/reading.ts";
import { carriedNamesOf, type PlanFacts } from "../check/facts.ts";
import type { Scope } from "../resolve/scopes.ts";
import { machine } from "../runtime/machine.ts";
import type { Session } from "../runtime/session.ts";
import { placeOf } from "../syntax/place.ts";
import { shown } from "../values/deferred.ts";
import type { Value } from "../values/value.ts";
import type { Code } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import type { Env } from "./env.ts";

const namesOfPlans = new WeakMap<PlanFacts, readonly string[]>();

/** The variables in view of one statement. */
class Sight {
  private readonly scopes: readonly Scope[];
  private readonly facts: PlanFacts;

  constructor({ scopes, facts }: Compiler) {
    this.scopes = scopes;
    this.facts = facts;
  }

  variables(env: Env, session: Session): Map<string, Value> {
    const variables = new Map<string, Value>();
    this.visit(env, session, (name, value) => variables.set(name, shown(value)));
    return variables;
  }

  inherited(env: Env, session: Session): Map<string, "plan" | "turn"> {
    const inherited = new Map<string, "plan" | "turn">();
    const { topLevel, carried } = this.facts.earlier;
    if (!topLevel && carried.size === 0) return inherited;
    const earlier = new Set<Scope>();
    for (let scope = topLevel; scope; scope = scope.parent) earlier.add(scope);
    this.visit(env, session, (name, _value, scope) => {
      if (!scope || earlier.has(scope)) inherited.set(name, scope ? "plan" : "turn");
    });
    return inherited;
  }

  /** Each name once, from the innermost scope in which it has a value. An earlier turn's has no scope. */
  private visit(innermost: Env, session: Session, found: (name: string, value: Value, scope?: Scope) => void): void {
    const seen = new Set<string>();
    let env: Env | undefined = innermost;
    for (const scope of this.scopes) {
      for (const { name, slot } of scope.bindings.values()) {
        const value = env?.slots[slot];
        if (!value || seen.has(name)) continue;
        seen.add(name);
        found(name, value, scope);
      }
      env = env?.parent;
    }
    for (const name of this.carriedNames(session).filter((each) => !seen.has(each))) {
      const value = peekCarried(name, session);
      if (value) found(name, value);
    }
  }

  /** A run loads only those that its plans name. */
  private carriedNames({ globals }: Session): string[] {
    const { carried } = this.facts.earlier;
    if (carried.size === 0) return [];
    const named = namesOfPlans.get(this.facts) ?? carriedNamesOf(this.facts);
    namesOfPlans.set(this.facts, named);
    return [...new Set([...named, ...[...globals.keys()].filter((name) => carried.has(name))])];
  }
}

/** Reports to the debugger, if the plan is being compiled for one, before `code` runs. */
export function watched<T>(node: Node, code: Code<T>, compiler: Compiler): Code<T> {
  if (!compiler.observed) return code;
  const sight = new Sight(compiler);
  const place = { ...placeOf(compiler.lineOf(node)), column: compiler.facts.lines.columnOf(node) };
  return (env) => {
    const running = machine;
    const { depth, control, scouting, session } = running;
    if (!scouting) {
      session.options.observe?.({
        ...place,
        depth,
        context: control.context,
        variables: () => sight.variables(env, session),
        inherited: () => sight.inherited(env, session),
        returned: () => running.depth < depth,
      });
    }
    return code(env);
  };
}
