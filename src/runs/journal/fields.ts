/** The pieces that the journal's schemas share, with one another and with scenario files. */
import { z } from "zod";
import type { Json } from "../../../interpreter/json.ts";
import { OUTCOMES } from "../../../policies/verdict.ts";
import { limitName, timeZone } from "../settings.ts";

/** A value whose type another module owns. The schema checks only as much of it as a replay relies on. */
export const typedAs = <Type>(schema: z.ZodType): z.ZodType<Type> => schema as z.ZodType<Type>;

/** The type that a schema describes. */
export type Described<Schema extends z.ZodType> = Readonly<z.output<Schema>>;

export const listOf = <Item extends z.ZodType>(item: Item): z.ZodReadonly<z.ZodArray<Item>> => z.array(item).readonly();

export const text = z.string();
export const texts = listOf(text);
export const position = z.int().nonnegative();
export const json = typedAs<Json>(z.unknown());
export const anyObject = z.looseObject({});
export const effect = z.enum(["read", "write"]);
export const outcome = z.enum(OUTCOMES);
export const readers = z.union([z.literal("public"), texts], 'must be "public" or a list of addresses');
export const limits = z.partialRecord(limitName, z.number().positive());
export const findings = listOf(
  z.object({ rule: text, outcome, reason: text, approvable: z.boolean(), approver: text.optional() }),
);
export const policyVersion = z.object({ name: text, revision: text });

export const user = z.strictObject({
  address: text,
  name: text,
  timeZone,
  aliases: texts.optional(),
  signature: text.optional(),
  domains: texts.optional(),
  sharedProviders: texts.optional(),
});

export const trustEntry = z.strictObject({
  domain: text,
  op_scope: z.enum(["read_only", "full"]),
  ciso_audit_id: text.optional(),
});
