/** Reads JSON Schemas, which come from plans and from other people's servers, and so may have any shape. */
import type { JsonSchema } from "../../interpreter/json.ts";
import { isObject } from "../util/is-object.ts";

/** A boolean schema, or anything else that is no object, says nothing that we can use. */
export const asSchema = (value: unknown): JsonSchema => (isObject(value) ? value : {});

export const schemaList = (value: unknown): JsonSchema[] => (Array.isArray(value) ? value.map(asSchema) : []);

export function propertiesOf(schema: JsonSchema): [name: string, schema: JsonSchema][] {
  return Object.entries(asSchema(schema.properties)).map(([name, property]) => [name, asSchema(property)]);
}

export const alternativesOf = (schema: JsonSchema): JsonSchema[] => schemaList(schema.anyOf ?? schema.oneOf);

/** The values of an `enum` or a `const`, or nothing when the schema lists none. */
export function literalsOf(schema: JsonSchema): unknown[] {
  if ("const" in schema) return [schema.const];
  return Array.isArray(schema.enum) ? schema.enum : [];
}

const HOLD_ONE = new Set(["items", "additionalProperties", "propertyNames", "not"]);
const HOLD_A_LIST = new Set(["anyOf", "oneOf", "allOf", "prefixItems"]);
const HOLD_BY_NAME = new Set(["properties", "$defs"]);

/** A copy of the schema in which `change` has been applied to every schema inside it, and last to itself. */
export function mapSchema(schema: JsonSchema, change: (schema: JsonSchema) => JsonSchema): JsonSchema {
  const visit = (inner: unknown): unknown => (isObject(inner) ? mapSchema(inner, change) : inner);
  const entries = Object.entries(schema).map(([keyword, value]): [string, unknown] => {
    if (HOLD_ONE.has(keyword)) return [keyword, visit(value)];
    if (HOLD_A_LIST.has(keyword) && Array.isArray(value)) return [keyword, value.map(visit)];
    if (HOLD_BY_NAME.has(keyword) && isObject(value)) {
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, visit(inner)]))];
    }
    return [keyword, value];
  });
  return change(Object.fromEntries(entries));
}
