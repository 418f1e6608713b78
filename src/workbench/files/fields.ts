/** What scenario files and journals have in common. */
import { z } from "zod";
import { limitName, timeZone } from "../../runs/settings.ts";

export const text = z.string();
export const texts = z.array(text);
export const effect = z.enum(["read", "write"]);
export const readers = z.union([z.literal("public"), texts], 'must be "public" or a list of addresses');
export const limits = z.partialRecord(limitName, z.number().positive());

export const user = z.strictObject({
  address: text,
  name: text,
  timeZone,
  domains: texts.optional(),
  sharedProviders: texts.optional(),
});

export const trustEntry = z.strictObject({
  domain: text,
  op_scope: z.enum(["read_only", "full"]),
  ciso_audit_id: text.optional(),
});
