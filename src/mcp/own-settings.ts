/** A server's settings as they are for one user. */
import type { McpCaller, McpServer } from "./config.ts";

export interface OwnSettings {
  readonly own: McpServer;
  /** That of their account, which is among the headers. */
  readonly credential?: string;
}

/** A header's name has no case, and two that differ only in it would be sent joined. */
function mergedHeaders(...layers: readonly (Record<string, string> | undefined)[]): Record<string, string> {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value]));
}

/** Nothing for a user who has none: they never fall back on the shared ones. */
export async function ownSettings(
  server: McpServer,
  caller: McpCaller,
  findCredential: () => Promise<string | undefined>,
): Promise<OwnSettings | undefined> {
  if ("command" in server) {
    const given = await server.perUser?.(caller);
    return given && { own: { ...server, args: given.args ?? server.args, env: { ...server.env, ...given.env } } };
  }
  const given = server.perUser ? await server.perUser(caller) : {};
  if (!given) return undefined;
  const headers = mergedHeaders(server.headers, given.headers);
  if (!server.account) return { own: { ...server, headers } };
  const credential = await findCredential();
  if (credential === undefined) return undefined;
  const { header } = server.account;
  const login = header ? { [header]: credential } : { authorization: `Bearer ${credential}` };
  return { own: { ...server, headers: mergedHeaders(headers, login) }, credential };
}
