/**
 * Corrects the slips that models make when what they meant is plain: an enum's case, an offset where the schema takes
 * only UTC, and null for a field that is to be left out. The run validates the result like any other answer.
 */
import type { Json, JsonSchema } from "../../../interpreter/json.ts";
import { isObject } from "../../util/is-object.ts";
import { alternativesOf, asSchema, literalsOf, schemaList } from "../schema.ts";

const withAlternatives = (schema: JsonSchema): JsonSchema[] => {
  const members = [...alternativesOf(schema), ...schemaList(schema.allOf)];
  return members.length > 0 ? members.flatMap(withAlternatives) : [schema];
};

const WITH_OFFSET = /^\d{4}-\d\d-\d\dT[\d:.]+[+-]\d\d:\d\d$/;

/** The model sees the format, which allows an offset, and not zod's pattern, which by default does not. */
const takesOnlyUtc = ({ format, pattern }: JsonSchema): boolean =>
  format === "date-time" && typeof pattern === "string" && !pattern.includes("[+-]");

const takes = (schema: JsonSchema, type: string): boolean => [schema.type ?? type].flat().includes(type);

function restoreText(text: string, schemas: readonly JsonSchema[]): string {
  if (schemas.some(takesOnlyUtc) && WITH_OFFSET.test(text)) return new Date(text).toJSON() ?? text;
  if (schemas.some((schema) => literalsOf(schema).length === 0 && takes(schema, "string"))) return text;
  const folded = text.toLowerCase();
  const literals = schemas.flatMap(literalsOf).filter((literal) => typeof literal === "string");
  const [match, ...others] = new Set(literals.filter((literal) => literal.toLowerCase() === folded));
  return match !== undefined && others.length === 0 ? match : text;
}

function fieldSchema(schema: JsonSchema, key: string): unknown {
  const properties = asSchema(schema.properties);
  return Object.hasOwn(properties, key) ? properties[key] : schema.additionalProperties;
}

function restore(value: Json, candidates: readonly unknown[]): Json {
  const schemas = candidates.filter(isObject).flatMap(withAlternatives);
  if (schemas.length === 0) return value;
  if (typeof value === "string") return restoreText(value, schemas);
  if (Array.isArray(value)) {
    return value.map((item, index) =>
      restore(
        item,
        schemas.map((schema) => schemaList(schema.prefixItems)[index] ?? schema.items),
      ),
    );
  }
  if (value === null || typeof value !== "object") return value;
  const fields = Object.entries(value).flatMap(([key, field = null]) => {
    const inner = schemas.map((schema) => fieldSchema(schema, key));
    const options = inner.filter(isObject).flatMap(withAlternatives);
    const standsForAbsent = field === null && options.length > 0 && !options.some((option) => takes(option, "null"));
    return standsForAbsent ? [] : [[key, restore(field, inner)]];
  });
  return Object.fromEntries(fields);
}

export const tidyAnswer = (value: Json, schema: JsonSchema): Json => restore(value, [schema]);
