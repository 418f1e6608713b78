/** The schemas that the built-in tools share. */
import { z } from "zod";
import { deferrable } from "./deferred.ts";
import { ToolError } from "./tool.ts";

const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A tool's one object. A field that is `null`, as an extractor gives for what it did not find, counts as left out. */
export const fields = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> =>
  z.preprocess(
    (given) =>
      isObject(given) ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)) : given,
    z.strictObject(shape),
  );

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

/** One address may stand for a list of one. Whether text is an address is settled after the policy has seen it. */
export const addresses = z.preprocess((given) => (typeof given === "string" ? [given] : given), z.array(text));

export const emailSchema = z
  .object({
    id: text,
    thread_id: text,
    from: text,
    from_name: text,
    to: z.array(text),
    cc: z.array(text),
    reply_to: text.optional(),
    subject: text,
    body: deferrable,
    date: text,
    unread: z.boolean(),
    authenticated: z.boolean(),
    attachments: z.array(z.object({ filename: text, content_type: text, size: z.number() })),
  })
  .meta({ title: "Email" });

export const contactDetails = {
  name: text.optional(),
  company: text.optional(),
  phone: text.optional(),
  title: text.optional(),
  notes: text.optional(),
};

export const contactSchema = z.object({ email: text, ...contactDetails }).meta({ title: "Contact" });

export const madeSchema = z.object({ id: text });
