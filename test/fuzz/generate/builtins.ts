/** A form for every builtin in the interpreter's tables, so that a new one is fuzzed without being listed here. */
import { type BuiltinEntry, listBuiltins, type Parameter } from "../../../interpreter/index.ts";
import type { Kind } from "./grammar.ts";

const ARGUMENTS: Readonly<Record<Parameter, readonly string[]>> = {
  text: ["#text"],
  needle: ["#text"],
  number: ["#number"],
  index: ["#number"],
  any: ["#any"],
  value: ["#any"],
  key: ["#key"],
  locale: ["#locale"],
  options: ["#options"],
  pattern: ["#RegExp", "#text"],
  callback: ["#callback", "#callback", "#text"],
  list: ["#iterable"],
  object: ["#object", "#any"],
  schema: ["#Schema"],
};

const RECEIVERS: Readonly<Record<string, string>> = {
  String: "#text",
  Number: "#number",
  Boolean: "(!#any)",
  Array: "#list",
  Object: "#any",
  Function: "#function",
};

/** zod does not check its arguments, so it gets only those that it documents. These say more than a parameter's kind. */
const SCHEMA_ARGUMENTS: readonly [names: RegExp, written: string][] = [
  [/^(z\.\w*[oO]bject|extend)$/, "{ a: #Schema, b: #Schema }"],
  [/^z\.(tuple|union)$/, "[#Schema, #Schema]"],
  [/^z\.(record|partialRecord)$/, "z.string(), #Schema"],
  [/^z\.discriminatedUnion$/, '"a", [z.object({ a: z.literal("yes") }), z.object({ a: z.literal(1), b: #Schema })]'],
  [/^z\.enum$/, '["a", `${#any}`]'],
  [/^(z\.literal|default|catch|describe|startsWith|endsWith|includes)$/, "`${#any}`"],
  [/^(min|max|length|gte?|lte?|multipleOf)$/, "s.length + 1"],
  [/^(pick|omit|partial|required)$/, "{ a: true }"],
  [/^merge$/, "z.object({ b: #Schema })"],
  [/^(exclude|extract)$/, '["yes"]'],
  [/^meta$/, '{ description: "a" }'],
  [/^regex$/, "/^[a-y]+$/"],
];

const buildsSchema = ({ name, receiver }: BuiltinEntry): boolean =>
  name.startsWith("z.") || (receiver === "Schema" && !/parse/i.test(name));

export function calleeOf({ name, form, receiver }: BuiltinEntry): string {
  if (receiver) return `${RECEIVERS[receiver] ?? `#${receiver}`}.${name}`;
  return form === "constructor" ? `new ${name}` : name;
}

/** Every argument, twice as often as any other list; then fewer, and more. */
function argumentLists({ parameters, variadic }: BuiltinEntry): string[] {
  const lists = [0, 1, 2].map((turn) => parameters.map((kind) => ARGUMENTS[kind][turn % ARGUMENTS[kind].length]));
  const [full = []] = lists;
  const rest = variadic ? [[...full, full.at(-1)], ["...#list"]] : [];
  return [...lists, full.slice(0, 1), full.slice(0, -1), ...rest].map((list) => list.join(", "));
}

function formsOf(builtin: BuiltinEntry): string[] {
  const callee = calleeOf(builtin);
  if (buildsSchema(builtin)) {
    const [, written = argumentLists(builtin)[0]] = SCHEMA_ARGUMENTS.find(([names]) => names.test(builtin.name)) ?? [];
    return [`${callee}(${written})`];
  }
  const awaits = callee.includes("Promise") ? "await " : "";
  const forms = argumentLists(builtin).map((list) => `${awaits}${callee}(${list})`);
  // The builtins that move labelled values about have the most ways to lose a label.
  return builtin.rule === "derived" ? forms : [...forms, ...forms, ...forms];
}

export function builtinForms(): Record<string, Kind> {
  const builtins = listBuiltins();
  return {
    builtin: { leaves: builtins.filter((builtin) => !buildsSchema(builtin)).flatMap(formsOf) },
    schemaBuiltin: { leaves: builtins.filter(buildsSchema).flatMap(formsOf) },
  };
}
