import type { JsonSchema } from "../../../interpreter/json.ts";
import { isObject } from "../../util/is-object.ts";
import { alternativesOf, asSchema, literalsOf, mapSchema, propertiesOf } from "../schema.ts";

const SCALARS = new Set<unknown>(["string", "number", "integer", "boolean", "null"]);

/**
 * Whether a provider's structured output can hold a reply to this schema without ruling out an answer that the schema allows.
 * Bounds and patterns pass, because they can move into descriptions. Records, tuples, intersections, references and
 * "any value" do not: the API would refuse them, or force an empty answer.
 */
export function fitsStructuredOutput(schema: JsonSchema): boolean {
  if (schema.$ref || schema.allOf || schema.prefixItems) return false;
  const literals = literalsOf(schema);
  if (literals.length > 0) return literals.every((literal) => literal === null || typeof literal !== "object");
  const alternatives = alternativesOf(schema);
  if (alternatives.length > 0) return alternatives.every(fitsStructuredOutput);
  if (schema.type === "array") return isObject(schema.items) && fitsStructuredOutput(schema.items);
  if (schema.type !== "object") return [schema.type].flat().every((type) => SCALARS.has(type));
  const properties = propertiesOf(schema);
  const open = Boolean(schema.additionalProperties) || properties.length === 0;
  return !open && properties.every(([, property]) => fitsStructuredOutput(property));
}

const SHAPE = new Set([
  ...["type", "enum", "const", "anyOf", "allOf", "description", "minimum", "maximum"],
  ...["items", "prefixItems", "properties", "required", "additionalProperties"],
]);
const FORMATS = new Set<unknown>(["date", "date-time", "uuid"]);
/** A grammar spells out each repetition. */
const MOST_COUNTED_ITEMS = 100;
const ANY_VALUE = ["string", "number", "boolean", "null", "array", "object"].map((type) => ({ type }));

function isPortable([keyword, value]: [string, unknown]): boolean {
  if (keyword === "minItems" || keyword === "maxItems") return Number(value) <= MOST_COUNTED_ITEMS;
  return keyword === "format" ? FORMATS.has(value) : SHAPE.has(keyword);
}

/** An optional field may be null instead, which `tidyAnswer` undoes. */
function closed(object: JsonSchema): JsonSchema {
  const required = Array.isArray(object.required) ? object.required : [];
  const fields = propertiesOf(object).map(
    ([name, field]) => [name, required.includes(name) ? field : { anyOf: [field, { type: "null" }] }] as const,
  );
  const names = fields.map(([name]) => name);
  return { ...object, properties: Object.fromEntries(fields), required: names, additionalProperties: false };
}

/** Says the same, or allows more, without the keywords that llama.cpp refuses, ignores or misreads. */
function simplified({ oneOf, propertyNames, ...schema }: JsonSchema): JsonSchema {
  if (oneOf) return { ...schema, anyOf: oneOf };
  const keys = literalsOf(asSchema(propertyNames));
  if (keys.length > 0) {
    const properties = Object.fromEntries(keys.map((key) => [key, schema.additionalProperties]));
    return { ...schema, properties, additionalProperties: false };
  }
  const { prefixItems, items, ...list } = schema;
  if (!Array.isArray(prefixItems)) return schema;
  const isFixed = !items && list.minItems === prefixItems.length;
  return isFixed
    ? { ...list, prefixItems }
    : { ...list, items: { anyOf: [...prefixItems, ...(items ? [items] : [])] } };
}

/**
 * The part of a schema that servers agree on. One `pattern` that llama.cpp cannot convert turns its whole schema off,
 * and it reads `{}` as "any object". OpenAI wants every object closed and every field required.
 */
export const portableSchema = (schema: JsonSchema): JsonSchema =>
  mapSchema(schema, (inner) => {
    const shape = Object.fromEntries(Object.entries(simplified(inner)).filter(isPortable));
    if (Object.keys(shape).every((keyword) => keyword === "description")) return { ...shape, anyOf: ANY_VALUE };
    return shape.properties && !shape.additionalProperties ? closed(shape) : shape;
  });
