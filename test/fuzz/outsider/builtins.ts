/** A meeting for each two places in each builtin, from the interpreter's tables, so that a new one is tried unasked. */
import { type BuiltinEntry, listBuiltins, type Parameter } from "../../../interpreter/index.ts";

/** How `X` is put in a place, and what stands there otherwise. */
type Place = readonly [holding: string, neutral: string];

const TEXT: Place = ["`${X}`", '"ab"'];
const VALUE: Place = ["X", "2"];
const LIST: Place = ["[X]", "[1, 2]"];

function placesFor(isNumber: boolean): Partial<Record<Parameter | string, Place>> {
  const number: Place = [isNumber ? "X" : "X.length", "1"];
  return {
    ...{ String: isNumber ? ['"abcdef".slice(0, X)', '"ab"'] : ["X", '"ab"'], Number: [`(${number[0]})`, "(2)"] },
    ...{ Array: isNumber ? ["Array(X).fill(1)", "[1, 2]"] : LIST, RegExp: ["new RegExp(X)", "/a/"] },
    ...{ Set: ["new Set([X])", "new Set([1])"], Map: ["new Map([[X, 1]])", "new Map()"] },
    ...{ text: TEXT, needle: TEXT, pattern: TEXT, number, index: number, any: VALUE, value: VALUE, key: VALUE },
    ...{
      list: LIST,
      object: ["({ [X]: 1 })", "({})"],
      callback: ["(each, at) => (each === X) | (at === X)", "() => 1"],
    },
  };
}

function callsOf(builtin: BuiltinEntry, known: ReturnType<typeof placesFor>): string[] {
  const { name, form, receiver, parameters, variadic } = builtin;
  const kinds = [...(receiver ? [receiver] : []), ...parameters, ...(variadic ? parameters.slice(-1) : [])];
  const lacking = kinds.findIndex((kind) => !known[kind]);
  const places = kinds.slice(0, lacking < 0 ? undefined : lacking).map((kind) => known[kind] as Place);
  const pairs = places.flatMap((_, a) => places.flatMap((_, s) => (a === s ? [] : [{ [a]: "A", [s]: "S" }])));
  return pairs.map((pair) => {
    const filled = places.map(([holding, neutral], at) => (pair[at] ? holding.replaceAll("X", pair[at]) : neutral));
    const callee = receiver ? `${filled.shift()}.${name}` : form === "constructor" ? `new ${name}` : name;
    return `${callee}(${filled.join(", ")})`;
  });
}

/** V8 has no `z` and no host functions, and would read a date in the machine's own time zone. */
const isPlainJavaScript = ({ name }: BuiltinEntry): boolean =>
  !/^(z\.|console\.|print|extract$|secret$|Date$|Promise)/.test(name);

/** Calls that are given both `A` and `S`. */
export const builtinCalls = (isNumber: boolean): string[] =>
  listBuiltins()
    .filter(isPlainJavaScript)
    .flatMap((builtin) => callsOf(builtin, placesFor(isNumber)));
