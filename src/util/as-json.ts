import type { Json, JsonObject } from "../../interpreter/json.ts";

/** Deeper values go through text, which is also what reports a cycle. */
const DEEPEST = 50;

const isPlain = (value: object): boolean =>
  (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) &&
  !("toJSON" in value) &&
  !Object.hasOwn(value, "__proto__");

function copy(value: unknown, depth: number): Json | undefined {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
  if (typeof value === "number") return Number.isFinite(value) ? value + 0 : null;
  if (typeof value !== "object" || depth > DEEPEST || !isPlain(value)) {
    const text = JSON.stringify(value);
    return text === undefined ? undefined : JSON.parse(text);
  }
  if (Array.isArray(value)) return Array.from(value, (item) => copy(item, depth + 1) ?? null);
  const object: JsonObject = {};
  for (const key of Object.keys(value)) {
    const field = copy((value as JsonObject)[key], depth + 1);
    if (field !== undefined) object[key] = field;
  }
  return object;
}

/** What `JSON.stringify` and `JSON.parse` would make of a value. It shares the strings, which are most of a mailbox. */
export const asJson = (value: unknown): Json => copy(value, 0) ?? null;
