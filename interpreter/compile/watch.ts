/** What a plan tells a debugger as it runs. */
import type { Node } from "acorn";
import type { Scope } from "../resolve/scopes.ts";
import { machine } from "../runtime/machine.ts";
import { placeOf } from "../syntax/place.ts";
import { shown } from "../values/deferred.ts";
import type { Value } from "../values/value.ts";
import type { Code } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import type { Env } from "./env.ts";

function variablesOf(scopes: readonly Scope[], innermost: Env): Map<string, Value> {
  const variables = new Map<string, Value>();
  let env: Env | undefined = innermost;
  for (const scope of scopes) {
    for (const { name, slot } of scope.bindings.values()) {
      const value = env?.slots[slot];
      if (value && !variables.has(name)) variables.set(name, shown(value));
    }
    env = env?.parent;
  }
  return variables;
}

/** Reports to the debugger, if the plan is being compiled for one, before `code` runs. */
export function watched<T>(node: Node, code: Code<T>, compiler: Compiler): Code<T> {
  const { observed, scopes } = compiler;
  if (!observed) return code;
  const place = { ...placeOf(compiler.lineOf(node)), column: compiler.facts.lines.columnOf(node) };
  return (env) => {
    const running = machine;
    const { depth, control, scouting, session } = running;
    const variables = (): Map<string, Value> => variablesOf(scopes, env);
    const returned = (): boolean => running.depth < depth;
    if (!scouting) session.options.observe?.({ ...place, depth, context: control.context, variables, returned });
    return code(env);
  };
}
