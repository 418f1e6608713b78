/** Every name that a plan can use without declaring it, and the methods of each kind of value. */
import type { Fixed } from "../values/opaque.ts";
import { type Kind, literal, type Value } from "../values/value.ts";
import { ArrayType, arrayMethods } from "./array.ts";
import { type Builtin, each, functionsOf, namespace, type Table } from "./builtin.ts";
import { iteratorMethods, MapType, mapMethods, SetType, setMethods } from "./collections.ts";
import { copyFunctions } from "./copy.ts";
import { DateType, dateMethods } from "./date.ts";
import { nativeFunctions } from "./derived.ts";
import { errorTypes } from "./error.ts";
import { hostFunctions } from "./host-calls.ts";
import { formatterMethods, IntlNamespace } from "./intl.ts";
import { JsonNamespace } from "./json.ts";
import { listFunctions } from "./lists.ts";
import {
  BigIntType,
  BooleanType,
  bigIntMethods,
  booleanMethods,
  MathNamespace,
  NumberType,
  numberMethods,
  numberParsers,
} from "./number.ts";
import { functionMethods, ObjectType, universalMethods } from "./object.ts";
import { PromiseType, promiseMethods } from "./promise.ts";
import { RegExpType, regExpMethods } from "./regexp.ts";
import { StringType, stringMethods } from "./string.ts";
import { QueryType, queryMethods, UrlType, urlMethods } from "./url.ts";
import { schemaMethods, zodNamespace } from "./zod.ts";

const globalFunctions: Table = {
  ...hostFunctions,
  ...listFunctions,
  ...copyFunctions,
  ...numberParsers,
  ...nativeFunctions(globalThis, "isNaN isFinite", "number"),
  ...nativeFunctions(globalThis, "encodeURIComponent decodeURIComponent encodeURI decodeURI atob btoa", "text", {
    steps: (_self, text) => String(text).length * 2,
  }),
};

const named: Fixed[] = [
  ArrayType,
  BigIntType,
  BooleanType,
  DateType,
  IntlNamespace,
  JsonNamespace,
  MapType,
  MathNamespace,
  NumberType,
  ObjectType,
  PromiseType,
  RegExpType,
  SetType,
  StringType,
  ...errorTypes,
  UrlType,
  QueryType,
  zodNamespace,
  namespace("console", { functions: each("log info warn error debug table", () => hostFunctions.print as Builtin) }),
];

export const GLOBALS: ReadonlyMap<string, Value> = new Map<string, Value>([
  ["undefined", literal(undefined)],
  ["NaN", literal(Number.NaN)],
  ["Infinity", literal(Number.POSITIVE_INFINITY)],
  ...functionsOf(globalFunctions),
  ...named.map((global): [string, Value] => [global.name, literal(global)]),
]);

/** `Object` lists the methods that every value has. */
export const METHOD_TABLES: Readonly<Partial<Record<Kind, Table>>> = {
  Object: universalMethods,
  String: stringMethods,
  Number: numberMethods,
  BigInt: bigIntMethods,
  Boolean: booleanMethods,
  Array: arrayMethods,
  Map: mapMethods,
  Set: setMethods,
  Iterator: iteratorMethods,
  Function: functionMethods,
  Date: dateMethods,
  RegExp: regExpMethods,
  Promise: promiseMethods,
  Formatter: formatterMethods,
  URL: urlMethods,
  URLSearchParams: queryMethods,
  Schema: schemaMethods,
};

const universal = functionsOf(universalMethods, "Object");

const METHODS = new Map(
  Object.entries(METHOD_TABLES).map(([kind, table]) => [
    kind,
    new Map([...universal, ...functionsOf(table, kind as Kind)]),
  ]),
);

export const methodOf = (kind: Kind, name: string): Value | undefined => (METHODS.get(kind) ?? universal).get(name);
