import { z } from "zod";
import { deferrable } from "../../tools/index.ts";
import { text } from "../arguments.ts";

/** One address may stand for a list of one. Whether text is an address is settled after the policy has seen it. */
export const addresses = z.preprocess(
  (given) => (typeof given === "string" ? [given] : given),
  z.array(text),
) as z.ZodType<string[], string | string[]>;

export const emailSchema = z
  .object({
    id: text,
    thread_id: text,
    from: text,
    from_name: text,
    to: z.array(text),
    cc: z.array(text),
    reply_to: text.optional(),
    reply_to_all: z.array(text).optional(),
    subject: text,
    body: deferrable,
    date: text,
    unread: z.boolean(),
    archived: z.boolean(),
    authenticated: z.boolean(),
    automatic: z.boolean(),
    attachments: z.array(z.object({ filename: text, content_type: text, size: z.number() })),
  })
  .meta({ title: "Email" });

export const idSchema = z.object({ id: text });
