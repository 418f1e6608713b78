import { z } from "zod";
import { isAddress, normaliseAddress, normaliseDomain } from "../../../policies/addresses.ts";
import { OUTCOMES } from "../../../policies/verdict.ts";

export const ROLES = ["genie", "user", "researcher", "ciso"] as const;
export const Role = z.enum(ROLES);
export type Role = z.output<typeof Role>;

/** One that a rule can name as its `approver`. */
export const FurtherRole = z.string().regex(/^[^@,\p{C}]{1,200}$/u, "must be a name without @ or a comma");

export const Outcome = z.enum(OUTCOMES);
export const Mode = z.enum(["STRICT", "NORMAL"]);
export const Id = z.guid("must be a UUID").toLowerCase();
export const TraceId = z.string().regex(/^[0-9a-f]{32}$/, "must be 32 lower-case hex digits");
export const Timestamp = z.iso.datetime();

/** An instant that a caller gives: a date, which means midnight UTC, or a time with its offset. */
export const Instant = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], "must be an ISO date, or an ISO time with Z or an offset")
  .refine((instant) => !/\.\d{10}/.test(instant), "may have at most nine decimal places")
  .refine(
    (instant) => !/^0000|[+-](1[6-9]|2\d):\d\d$/.test(instant) && new Date(instant).getUTCFullYear() <= 9999,
    "is out of range",
  );

/** Text that PostgreSQL stores unchanged. */
export const storableText = (longest: number): z.ZodString =>
  z
    .string()
    .max(longest)
    .refine((text) => text.isWellFormed() && !text.includes("\0"), "must not hold NUL or a lone surrogate");

export const Address = z.string().max(1000).overwrite(normaliseAddress).refine(isAddress, "must be one mail address");

export const Domain = z
  .string()
  .max(253)
  .overwrite(normaliseDomain)
  .refine((domain) => /^[^@]+\.[^@]+$/.test(domain) && isAddress(`x@${domain}`), "must be a domain, like example.com");

export const PageQuery = z.strictObject({
  limit: z.coerce.number<number>().int().min(1).max(1000).default(100),
  cursor: Id.optional().describe("The `next_cursor` of the page before."),
});
export type PageQuery = z.input<typeof PageQuery>;

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export const pageOf = <Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> =>
  z.object({ items: z.array(item), next_cursor: z.string().nullable() });

/** The body of every refusal but a run's own 403, 422 and 502. */
export const Refusal = z.object({
  error: z.object({ code: z.string(), message: z.string(), field: z.string().optional() }),
  plan_id: Id.optional().describe("The run had been accepted, and will go on when it can."),
});
export type Refusal = z.output<typeof Refusal>;

export const Identity = z.object({
  tenant_id: Id,
  user: z.object({ address: z.string(), name: z.string(), time_zone: z.string() }),
  role: Role.describe("The first of `built_in_roles`."),
  built_in_roles: z.array(Role).readonly(),
  roles: z.array(z.string()).readonly().describe("The token's further roles, for which you are an approver."),
  expires_at: Timestamp.describe("When the token expires."),
  mode: Mode,
  policy: z.object({ name: z.string(), revision: z.string() }),
  approvals: z.boolean(),
  tools: z.array(z.string()),
  live_models: z.boolean().describe("Whether the service has a key for its models."),
  recorded_turns: z
    .array(z.string())
    .readonly()
    .optional()
    .describe(
      "In the demo, the requests that recorded replies can answer, in their order. Empty once they are played.",
    ),
});
export type Identity = z.output<typeof Identity>;
