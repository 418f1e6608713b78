import { z } from "zod";
import type { Policy } from "../../policies/index.ts";
import { Address, Domain, Id } from "../client/schemas/common.ts";
import { mcpServersSchema } from "../mcp/config.ts";
import { modelChoicesSchema } from "../models/choice.ts";
import { count, mode, timeZone, tuning } from "../runs/settings.ts";
import { isPack, isTool, type Pack } from "../tools/pack.ts";
import type { Tool } from "../tools/tool.ts";
import { UsageError } from "../util/usage-error.ts";
import { mailProvidersSchema } from "./accounts.ts";
import { organisationsSchema } from "./identity.ts";
import { webhooksSchema } from "./webhooks.ts";

const isPolicy = (policy: unknown): boolean => typeof policy === "function";
const isToolEntry = (entry: unknown): boolean => typeof entry === "string" || isTool(entry) || isPack(entry);

const tenant = z
  .strictObject({
    mode,
    policy: z.custom<string | Policy>((it) => typeof it === "string" || isPolicy(it), "must be a policy or its name"),
    domains: z.array(Domain),
    sharedProviders: z.array(Domain),
    tools: z.array(z.custom<string | Tool | Pack>(isToolEntry, "must be a tool, its name or a pack")),
    models: modelChoicesSchema,
    timeZone,
    users: z.record(
      Address,
      z.strictObject({ name: z.string().min(1), timeZone, aliases: z.array(Address) }).partial(),
    ),
    mailProviders: mailProvidersSchema,
    ...tuning.shape,
    budgets: z
      .strictObject({ requestsPerMinute: count, concurrentRuns: count, waitingRuns: count, tokensPerDay: count })
      .partial(),
  })
  .partial();

export const configSchema = z.strictObject({
  tools: z.array(z.custom<Tool>(isTool, "must be made by defineTool")).default([]),
  packs: z.array(z.custom<Pack>(isPack, "must be made by definePack")).default([]),
  mcpServers: mcpServersSchema.prefault({}),
  models: modelChoicesSchema.optional(),
  policies: z.record(z.string(), z.custom<Policy>(isPolicy, "must be a policy")).default({}),
  defaults: tenant.extend({ webhooks: z.never("must be given for each tenant, under tenants").optional() }).default({}),
  organisations: organisationsSchema.optional(),
  tenants: z.record(Id, tenant.extend({ webhooks: webhooksSchema.optional() })).default({}),
});

/** Names each setting that is wrong. It quotes no value, because some are secrets. */
export function parseSettings<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  where: string,
): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => {
    const message = issue.code === "invalid_key" ? issue.issues[0]?.message : issue.message;
    return issue.path.length > 0 ? `${issue.path.join(".")}: ${message}` : message;
  });
  throw new UsageError(`Bad setting in ${where}. ${faults.join("; ")}`);
}
