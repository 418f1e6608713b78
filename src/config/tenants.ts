import { revised } from "../../policies/compose.ts";
import { defaultPolicy, type Policy, sealedPolicy } from "../../policies/index.ts";
import { isShipped } from "../../policies/shipped.ts";
import type { Budgets, CamelConfig, TenantConfig, WebhookConfig } from "../library/config.ts";
import type { ModelChoices } from "../models/choice.ts";
import type { Mode, RunRequest } from "../runs/run.ts";
import { DEFAULT_CEILINGS } from "../runs/settings.ts";
import { isPack } from "../tools/pack.ts";
import type { Tool } from "../tools/tool.ts";
import type { User } from "../tools/user.ts";
import { UsageError } from "../util/usage-error.ts";
import { type MailProvider, resolveMailProvider } from "./accounts.ts";

const DEFAULT_BUDGETS: Budgets = { requestsPerMinute: 60_000, concurrentRuns: 128, waitingRuns: 1000 };

/** A tenant's settings, with every default filled in. */
export interface Tenant {
  readonly mode: Mode;
  readonly policy: Policy;
  readonly approvals: boolean;
  readonly budgets: Budgets;
  /** A role that has none is the environment's to fill. */
  readonly models: ModelChoices;
  readonly tuning: Pick<RunRequest, "maxRepairs" | "concurrency" | "limits" | "ceilings">;
  readonly sharedProviders: readonly string[];
  /** What it has beside the built-in tools. Nothing means all of the configuration's. */
  readonly tools: readonly (string | Tool)[] | undefined;
  readonly mailProviders: ReadonlyMap<string, MailProvider>;
  /** `address` is normalised. */
  user(address: string): User;
}

const withoutUndefined = <T extends object>(object?: T): Partial<T> =>
  Object.fromEntries(Object.entries(object ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;

/** Whether an entry of a tenant's `tools`, such as `bank.pay` or `bank.*`, stands for the tool of this name. */
export const selects = (entry: string, name: string): boolean =>
  entry.endsWith(".*") ? name.startsWith(entry.slice(0, -1)) : entry === name;

/** An MCP server's tools are not known until it answers, so any name under it will do. */
const isConfigured = (entry: string, { tools = [], mcpServers = {} }: CamelConfig): boolean =>
  tools.some(({ name }) => selects(entry, name)) || Object.keys(mcpServers).some((name) => selects(`${name}.*`, entry));

export interface Tenants {
  tenant(tenantId: string): Tenant;
  /** All that `tenant` can give. */
  readonly tenants: readonly Tenant[];
  /** Those that the configuration lists. */
  readonly tenantIds: readonly string[];
  /** By tenant. */
  readonly webhooks: ReadonlyMap<string, readonly WebhookConfig[]>;
}

/** Resolves every tenant now, so that a wrong policy name stops start-up and not some later request. */
export function resolveTenants(config: CamelConfig, where: string, digest?: string): Tenants {
  const { defaults = {} } = config;
  const policies = new Map(Object.entries({ default: defaultPolicy, sealed: sealedPolicy, ...config.policies }));

  function resolve(own: TenantConfig, path: string): Tenant {
    const settings = { ...defaults, ...withoutUndefined(own) };
    const { mode = "STRICT", policy: chosen = "default", approvals = true, timeZone = "UTC" } = settings;
    const policy = typeof chosen === "string" ? policies.get(chosen) : chosen;
    if (!policy) {
      throw new UsageError(
        `Bad setting in ${where}. ${path}.policy: must be one of ${[...policies.keys()].join(", ")}`,
      );
    }
    const unknown = own.tools?.find((entry) => typeof entry === "string" && !isConfigured(entry, config));
    if (unknown !== undefined) {
      throw new UsageError(
        `Bad setting in ${where}. ${path}.tools: ${unknown} is not in tools or mcpServers. Built-in tools need no entry.`,
      );
    }
    const sharedProviders = [...(defaults.sharedProviders ?? []), ...(own.sharedProviders ?? [])];
    const users = new Map(Object.entries({ ...defaults.users, ...own.users }));
    const limits = { ...withoutUndefined(defaults.limits), ...withoutUndefined(own.limits) };
    const ceilings = { ...DEFAULT_CEILINGS, ...withoutUndefined(defaults.ceilings), ...withoutUndefined(own.ceilings) };
    return {
      mode,
      policy: digest === undefined || isShipped(policy) ? policy : revised(policy, digest),
      approvals,
      budgets: { ...DEFAULT_BUDGETS, ...withoutUndefined(defaults.budgets), ...withoutUndefined(own.budgets) },
      models: { ...config.models, ...withoutUndefined(defaults.models), ...withoutUndefined(own.models) },
      tuning: { maxRepairs: settings.maxRepairs, concurrency: settings.concurrency, limits, ceilings },
      sharedProviders,
      tools: settings.tools?.flatMap((entry) => (isPack(entry) ? entry.tools : entry)),
      mailProviders: new Map(
        Object.entries(settings.mailProviders ?? {}).map(([name, given]) => [name, resolveMailProvider(name, given)]),
      ),
      user: (address) => ({
        address,
        name: users.get(address)?.name ?? address.slice(0, address.lastIndexOf("@")),
        timeZone: users.get(address)?.timeZone ?? timeZone,
        aliases: users.get(address)?.aliases,
        domains: settings.domains,
        sharedProviders: sharedProviders.length > 0 ? sharedProviders : undefined,
      }),
    };
  }

  const byDefault = resolve({ tools: defaults.tools }, "defaults");
  const listed = new Map(Object.entries(config.tenants ?? {}).map(([id, own]) => [id, resolve(own, `tenants.${id}`)]));
  // Any UUID is a tenant, and one that the operator has not listed has none of the rules that guard the others' tools.
  const unlisted = listed.size > 0 ? { ...byDefault, tools: [] } : byDefault;
  return {
    tenant: (tenantId) => listed.get(tenantId.toLowerCase()) ?? unlisted,
    tenants: [unlisted, ...listed.values()],
    tenantIds: [...listed.keys()],
    webhooks: new Map(Object.entries(config.tenants ?? {}).map(([id, own]) => [id, own.webhooks ?? []])),
  };
}
