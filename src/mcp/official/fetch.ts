/**
 * Declarations for mcp-server-fetch, from its source. It follows every redirect, for a page and for robots.txt, and
 * connects to any address. It sends all of that through `--proxy-url`, so an origin is its audience only behind our proxy.
 */
import type { McpDeclaration, McpServers } from "../config.ts";
import type { Launch } from "./store.ts";

const COMMAND = ["uvx", "mcp-server-fetch"] as const;

const FETCH: McpDeclaration = {
  description:
    "Reads a web page as Markdown. Give a whole URL from the request, or a link taken unchanged from one record.",
  effect: "read",
  audience: { origin: "url" },
  errors: {
    robots: { pattern: /^(The sites|When fetching) robots\.txt /, text: "The site does not allow robots there." },
    "not-found": { pattern: /^Failed to fetch \S+ - status code (404|410)$/, text: "The site has no such page." },
    unreachable: { pattern: /^Failed to fetch /, text: "The site could not be reached, or answered with an error." },
  },
};

export interface FetchServerOptions extends Launch {
  /** Origins that may be at a private or loopback address. Default: none. */
  readonly allowPrivate?: readonly string[];
}

/**
 * @example
 * export default defineConfig({ mcpServers: { pages: fetchServer() } });
 */
export function fetchServer({
  command: [command, ...args] = COMMAND,
  allowPrivate = [],
}: FetchServerOptions = {}): McpServers[string] {
  const proxy = { option: "--proxy-url", allowPrivate: [...allowPrivate] };
  // Behind the proxy, calls take turns. With a process each, one user's slow site keeps no other waiting.
  return { command, args, proxy, perUser: () => ({}), tools: { fetch: FETCH } };
}
