/** A result can name a long text in place of holding it. The run then loads it only if the plan reads that field. */
import { z } from "zod";

/**
 * Stands for the text of one field of a result. The tool's `load` gets the `key` back, perhaps in another process and a
 * day later, so the key must name a text that never changes. `length` need only be rough: short texts load together,
 * and one of over 12 million characters is too long for `extract()`. A deferred text never counts as named, so do not
 * defer short trusted text, such as an address.
 *
 * @example
 * result: z.array(z.object({ text: deferrable })),
 * run: async ({ query }) => (await wiki.find(query)).map((page) => ({ text: new Deferred(page.revision, page.length) })),
 * load: (revisions, { user }) => wiki.texts(revisions, user.address),
 */
export class Deferred {
  readonly key: string;
  readonly length: number;

  constructor(key: string, length: number) {
    if (typeof key !== "string" || !(length >= 0 && Number.isFinite(length)))
      throw new TypeError("`new Deferred(key, length)` takes a string and a length.");
    this.key = key;
    this.length = length;
  }

  toJSON(): never {
    throw new TypeError("A Deferred must be a field of a plain object, in the result of a tool that has `load`.");
  }
}

/** In a result's schema, a string that may be `Deferred`. To the planner it is a string. */
export const deferrable: z.ZodType<string | Deferred> = z
  .custom<string | Deferred>((value) => typeof value === "string" || value instanceof Deferred)
  .meta({ type: "string" });

/** Where a result has a deferred text. These are kept beside the result, so that no data can pass for one. */
export interface DeferredField {
  readonly path: readonly (string | number)[];
  readonly key: string;
  readonly length: number;
}

/** The result with an empty string for each `Deferred`, which is added to `found`. What holds none is not copied. */
export function withoutDeferred(value: unknown, found: DeferredField[], path: (string | number)[] = []): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return listWithoutDeferred(value, found, path);
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const given = value as Record<string, unknown>;
  let result = given;
  for (const name in given) {
    const field = given[name];
    if (typeof field !== "object") continue;
    path.push(name);
    const isDeferred = field instanceof Deferred;
    if (isDeferred) found.push({ path: path.slice(), key: field.key, length: field.length });
    const plain = isDeferred ? "" : withoutDeferred(field, found, path);
    path.pop();
    if (plain === field) continue;
    if (result === given) result = { ...given };
    result[name] = plain;
  }
  return result;
}

function listWithoutDeferred(list: unknown[], found: DeferredField[], path: (string | number)[]): unknown[] {
  let result = list;
  for (let index = 0; index < list.length; index++) {
    const item = list[index];
    if (typeof item !== "object") continue;
    path.push(index);
    const plain = withoutDeferred(item, found, path);
    path.pop();
    if (plain === item) continue;
    if (result === list) result = list.slice();
    result[index] = plain;
  }
  return result;
}
