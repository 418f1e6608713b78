import type { Limits } from "../../interpreter/runtime/limits.ts";
import type { Policy } from "../../policies/index.ts";
import type { McpServers } from "../mcp/config.ts";
import type { ModelChoices } from "../models/choice.ts";
import type { CallLimits, Mode } from "../runs/run.ts";
import type { Pack } from "../tools/pack.ts";
import type { Tool } from "../tools/tool.ts";
import type { OAuthClient } from "../util/oauth-client.ts";

export interface Budgets {
  /** On each replica. Default: 60,000. */
  readonly requestsPerMinute: number;
  /** Running or queued, over all replicas. Past it, a new run or an approval gets a 429. Default: 128. */
  readonly concurrentRuns: number;
  /** Waiting, as for a mail, over all replicas. Past it, a run fails with `limit-waiting`. Default: 1,000. */
  readonly waitingRuns: number;
  /** Of both models, in and out, for each UTC day. Requests in flight can pass it. Default: no limit. */
  readonly tokensPerDay?: number;
}

export const WEBHOOK_EVENTS = [
  /** A run waits for a decision. The data adds `approval_id` and `approver_roles`. */
  "approval.requested",
  /** Someone has decided, and others still must. The data adds `approval_id` and `waiting_for`. */
  "approval.waiting",
  /** A run has ended or parked with blocked calls. The data adds `status` and the first 100 `log_ids`. */
  "run.blocked",
  /** A run has ended in any way. The data adds `status` and `error_code`. */
  "run.finished",
  /** Others' mail has arrived, gathered for up to a minute. The data adds `count` and the first 100 `email_ids`. */
  "mail.received",
] as const;
export type WebhookEvent = (typeof WEBHOOK_EVENTS)[number];

export interface WebhookConfig {
  /** `https`, unless it is loopback. */
  readonly url: string;
  /** `whsec_` and base64. To rotate it, give both for a while: each signs every request. */
  readonly secret: string | readonly string[];
  /** Default: all. */
  readonly events?: readonly WebhookEvent[];
}

interface MailPreset {
  /** What users see. */
  readonly label?: string;
  readonly clientId: string;
  readonly clientSecret: string;
  readonly redirectUri?: OAuthClient["redirectUri"];
}

export type MailProviderConfig =
  | (MailPreset & { readonly preset: "google" })
  | (MailPreset & {
      readonly preset: "microsoft";
      /** The id of your Entra directory. */
      readonly directory: string;
    })
  | {
      readonly preset?: undefined;
      readonly label?: string;
      /** Such as `imaps://mail.example.com`. */
      readonly imap: string;
      readonly smtp: string;
      readonly caldav?: string;
      /** Whose `Authentication-Results` to believe. Default: `CAMEL_AUTHSERV_ID`. */
      readonly authservId?: string;
      /** Without it, users give a password. */
      readonly oauth?: OAuthClient;
      /** The login name of a user's own mailbox. Default: their address. */
      readonly username?: (address: string) => string;
    };

export interface TenantConfig {
  /** Default: STRICT. */
  readonly mode?: Mode;
  /** A policy, or the name of one: `default`, `sealed`, or a key of `policies`. */
  readonly policy?: string | Policy;
  /** Whether users may approve blocked calls and large jobs. Default: true. */
  readonly approvals?: boolean;
  /** The domains that count as inside. Default: that of the user's address. */
  readonly domains?: readonly string[];
  /**
   * Domains where strangers have addresses, beside the built-in ones such as `gmail.com` and those of `defaults`.
   * Nobody there counts as a colleague.
   */
  readonly sharedProviders?: readonly string[];
  /**
   * The tools that it has beside the built-in ones: a name from the file's `tools` or `mcpServers`, all of a group as
   * `files.*`, or a tool or pack of its own. Default: all of the file's.
   */
  readonly tools?: readonly (string | Tool | Pack)[];
  /** A role that is left out keeps the file's model. */
  readonly models?: ModelChoices;
  /** An IANA name. Default: UTC. */
  readonly timeZone?: string;
  /** By address: `name`, `timeZone`, and the `aliases` that the user may send as. */
  readonly users?: Readonly<
    Record<string, { readonly name?: string; readonly timeZone?: string; readonly aliases?: readonly string[] }>
  >;
  /** How many plans may follow an error in one run, from 0 to 10. Default: 3. */
  readonly maxRepairs?: number;
  /**
   * How many `map` callbacks of one run may wait for the extractor or a read at once. With 1, nothing starts ahead of
   * its turn. Default: 32.
   */
  readonly concurrency?: number;
  /** How much one run may do. A limit on calls that is set here fails the run, and does not ask. */
  readonly limits?: Partial<Limits>;
  /** How far a user's approval may raise each limit on calls that `limits` leaves unset. Default: ten times the limit. */
  readonly ceilings?: Partial<CallLimits>;
  readonly budgets?: Partial<Budgets>;
  /** Where users may connect their mail accounts, by a name of your choice. */
  readonly mailProviders?: Readonly<Record<string, MailProviderConfig>>;
  /** Where the service tells of its approvals, runs and mail. */
  readonly webhooks?: readonly WebhookConfig[];
}

/** One organisation at the identity provider. A role is `user`, `ciso`, `researcher`, `genie`, or an approver's. */
export interface OrganisationConfig {
  /** The UUID of its people's tenant. */
  readonly tenant: string;
  /** By the provider's name for a role or a group. Default: the names in the token are the roles. */
  readonly roles?: Readonly<Record<string, string | readonly string[]>>;
  /** More roles, by address, or by domain as `@acme.example`. */
  readonly people?: Readonly<Record<string, string | readonly string[]>>;
}

export interface CamelConfig {
  /** Beside the built-in ones. */
  readonly tools?: readonly Tool[];
  /** Their tools count as the file's `tools`. */
  readonly packs?: readonly Pack[];
  /** By the name that plans put before each server's tools. */
  readonly mcpServers?: McpServers;
  /** Each is a `Model` or an AI SDK language model. Default: as the environment says. */
  readonly models?: ModelChoices;
  /** By the names that a tenant's `policy` may use. */
  readonly policies?: Readonly<Record<string, Policy>>;
  /** What holds for every tenant, unless its own entry says otherwise. */
  readonly defaults?: Omit<TenantConfig, "webhooks">;
  /** By the value of `CAMEL_OIDC_TENANT_CLAIM`. With this, the provider's tokens for any other are refused. */
  readonly organisations?: Readonly<Record<string, OrganisationConfig>>;
  /** By UUID. Once there is an entry, a tenant that has none gets only the built-in tools. */
  readonly tenants?: Readonly<Record<string, TenantConfig>>;
}

/**
 * Types the default export of `camel.config.ts`.
 *
 * @example
 * export default defineConfig({ tools: [balance], defaults: { policy: "sealed", timeZone: "Europe/Paris" } });
 */
export const defineConfig = (config: CamelConfig): CamelConfig => config;
