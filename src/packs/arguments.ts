/** How the built-in packs take their arguments. */
import { z } from "zod";
import { ToolError } from "../tools/index.ts";

const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

type Fields<Shape extends z.ZodRawShape> = z.ZodType<z.output<z.ZodObject<Shape>>, z.input<z.ZodObject<Shape>>>;

/** A tool's one object. A field that is `null`, as an extractor gives for what it did not find, counts as left out. */
export const fields = <Shape extends z.ZodRawShape>(shape: Shape): Fields<Shape> =>
  z.preprocess(
    (given) =>
      isObject(given) ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)) : given,
    z.strictObject(shape),
  ) as Fields<Shape>;

export const text = z.string();

/** Each word of a search is looked for in each mail, and nothing else in the process runs meanwhile. */
export const LONGEST_FILTER = 2000;

/** Refuses text that is too long. The bound is not in the schema, where the planner would pay to read it. */
export function requireShort(args: object, longest: number): void {
  for (const [field, value] of Object.entries(args)) {
    if (typeof value === "string" && value.length > longest) {
      throw new ToolError(`'${field}' is longer than ${longest} characters.`);
    }
  }
}
