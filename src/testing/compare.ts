/** Compares a run with a scenario's `expect`. */
import { briefJson, counted } from "../util/brief.ts";
import { isObject } from "../util/is-object.ts";

/** A flag that is left out is false, and `null` also stands for a field that is left out. */
const isAbsence = (expected: unknown, actual: unknown): boolean =>
  actual === undefined && (expected === null || expected === false);

/** Where `actual` departs from `expected`. An object may have more fields than are expected; a list, no more items. */
export function differences(expected: unknown, actual: unknown, path = ""): string[] {
  if (Array.isArray(expected) && Array.isArray(actual)) {
    const length = `${path}: expected ${counted(expected.length, "item")}, got ${actual.length}`;
    const items = expected
      .slice(0, actual.length)
      .flatMap((item, index) => differences(item, actual[index], `${path}[${index}]`));
    return expected.length === actual.length ? items : [length, ...items];
  }
  if (isObject(expected) && isObject(actual)) {
    return Object.entries(expected).flatMap(([key, field]) =>
      differences(field, Object.hasOwn(actual, key) ? actual[key] : undefined, path ? `${path}.${key}` : key),
    );
  }
  if (expected === actual || isAbsence(expected, actual)) return [];
  return [`${path}: expected ${briefJson(expected)}, got ${briefJson(actual)}`];
}
