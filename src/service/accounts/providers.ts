/** All that a tenant's users can connect to. A request chooses among these by name, and never gives a host. */
import type { MailProvider } from "../../config/accounts.ts";
import type { Config } from "../../config/index.ts";
import type { OAuthClient } from "../../util/oauth-client.ts";

/** The name of the account that has a user's mail and calendar. */
export const MAIL = "mail";

export interface Provider {
  /** Unique in its tenant. */
  readonly id: string;
  /** That of the account that it makes. A user has one of each name, so providers that share one are alternatives. */
  readonly name: string;
  readonly label: string;
  /** Without it, the user gives a password or a key. */
  readonly oauth?: OAuthClient;
  readonly mail?: MailProvider;
}

export const mcpAccountName = (server: string): string => `mcp.${server}`;

/** The MCP servers that want an account, and of which the tenant has any tool. */
function mcpProviders(config: Config, tenantId: string): Provider[] {
  const { tools } = config.tenant(tenantId);
  return Object.entries(config.mcpServers).flatMap(([server, settings]) => {
    const isOffered = tools?.some((entry) => typeof entry === "string" && entry.startsWith(`${server}.`)) ?? true;
    if (!isOffered || !("url" in settings) || !settings.account) return [];
    const id = mcpAccountName(server);
    return { id, name: id, label: settings.account.label ?? server, oauth: settings.account.oauth };
  });
}

export function providersOf(config: Config, tenantId: string): Provider[] {
  const { mailProviders } = config.tenant(tenantId);
  const forMail = [...mailProviders].map(([id, mail]) => ({
    id,
    name: MAIL,
    label: mail.label,
    oauth: mail.oauth,
    mail,
  }));
  return [...forMail, ...mcpProviders(config, tenantId)];
}

export const findProvider = (config: Config, tenantId: string, id: string): Provider | undefined =>
  providersOf(config, tenantId).find((provider) => provider.id === id);
