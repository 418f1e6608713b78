/** The properties through which a plan reads and sets an opaque value's state. All have the label of that state. */
import { z } from "zod";
import { machine } from "../runtime/machine.ts";
import { type Opaque, PlanQuery, PlanRegExp, PlanSchema, PlanUrl } from "./opaque.ts";
import type { Primitive } from "./value.ts";

const REGEXP_FLAGS = new Map(
  Object.entries({
    global: "g",
    ignoreCase: "i",
    multiline: "m",
    dotAll: "s",
    unicode: "u",
    sticky: "y",
    hasIndices: "d",
    unicodeSets: "v",
  }),
);

const URL_PARTS = new Set("href protocol username password host hostname port pathname search hash".split(" "));

function ofRegExp({ pattern, lastIndex }: PlanRegExp, name: string): unknown {
  if (name === "lastIndex") return lastIndex;
  if (name === "source" || name === "flags") return pattern[name];
  const flag = REGEXP_FLAGS.get(name);
  return flag && pattern.flags.includes(flag);
}

function ofUrl(url: PlanUrl, name: string): unknown {
  if (name === "origin" || URL_PARTS.has(name)) return url.native[name as "href"];
  if (name !== "searchParams") return undefined;
  machine.meter.allocateSlots(url.native.search.length >> 1);
  url.query ??= Object.assign(new PlanQuery(url.native.searchParams, url), {
    owner: url.owner,
    pcAtCreation: url.pcAtCreation,
    madeIn: url.madeIn,
  });
  return url.query;
}

function ofSchema({ zod, size }: PlanSchema, name: string): unknown {
  if (zod instanceof z.ZodEnum && (name === "options" || name === "enum")) return zod[name];
  if (!(zod instanceof z.ZodObject) || name !== "shape") return name === "description" ? zod.description : undefined;
  const fields = Object.entries<z.ZodType>(zod.shape);
  return Object.fromEntries(
    fields.map(([key, field]) => [key, new PlanSchema(field, PlanSchema.sizes.get(field) ?? size)]),
  );
}

/** As plain data, or nothing if there is no such property. */
export function stateProperty(target: Opaque, name: string): unknown {
  if (target instanceof PlanRegExp) return ofRegExp(target, name);
  if (target instanceof PlanUrl) return ofUrl(target, name);
  if (target instanceof PlanSchema) return ofSchema(target, name);
  return target instanceof PlanQuery && name === "size" ? target.native.size : undefined;
}

export const isSettable = (target: unknown, name: string | number): boolean =>
  target instanceof PlanRegExp ? name === "lastIndex" : target instanceof PlanUrl && URL_PARTS.has(name as string);

/** Call once `target` has its new label. */
export function setState(target: PlanRegExp | PlanUrl, name: string, value: Primitive): void {
  if (target instanceof PlanRegExp) {
    target.lastIndex = Math.max(0, Math.trunc(Number(value)) || 0);
    return;
  }
  if (target.query) target.query.shape = target.shape;
  machine.meter.spend(PlanUrl.stepsFor(target.native.href + value));
  machine.meter.allocateText(String(value).length);
  target.native[name as "href"] = String(value);
}
