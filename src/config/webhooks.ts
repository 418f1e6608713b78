/** A tenant's webhook endpoints, as the operator writes them. */
import { z } from "zod";
import { WEBHOOK_EVENTS } from "../library/config.ts";
import { SECURE_URL } from "../util/secure-url.ts";

const secret = z
  .string()
  .regex(
    /^whsec_(?:[A-Za-z0-9+/]{4}){8,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/,
    "must be whsec_ and at least 24 bytes in base64, as from `echo whsec_$(openssl rand -base64 32)`",
  );

const endpoint = z.strictObject({
  url: SECURE_URL.refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url), "must not hold a user name or a password"),
  secret: z.preprocess((given) => (Array.isArray(given) ? given : [given]), z.array(secret).min(1)),
  events: z.array(z.enum(WEBHOOK_EVENTS)).min(1).optional(),
});

export const webhooksSchema = z
  .array(endpoint)
  .refine((all) => new Set(all.map(({ url }) => url)).size === all.length, "must not list a URL twice");
