/** MCP servers as tools. `execute-server.ts` goes the other way, and offers the service as one. */
import type { Tool } from "../tools/tool.ts";
import { type CredentialSource, type McpServers, mcpServersSchema } from "./config.ts";
import { readPins } from "./pins.ts";

export { type McpCaller, type McpDeclaration, type McpServers, mcpServersSchema } from "./config.ts";
export { fetchServer } from "./official/fetch.ts";
export { filesystemServer } from "./official/filesystem.ts";
export { memoryServer } from "./official/memory.ts";

export interface Refusal {
  /** Of a tool as a plan would call it, or of a whole server. */
  readonly name: string;
  readonly reason: string;
}

export interface McpTools {
  readonly tools: readonly Tool[];
  /** What cannot be used, and why. Show these to the operator. */
  readonly refused: readonly Refusal[];
  /** Ends the connections, and the servers that were started for them. */
  close(): Promise<void>;
}

export interface McpOptions {
  /** Holds `camel.mcp.json`, and is where servers start. Default: the working folder. */
  readonly folder?: string;
  /** For servers with an `account`. The service gives what its users have connected. */
  readonly credentialOf?: CredentialSource;
}

/** Connects to MCP servers and returns their accepted tools. With no server, no MCP code is loaded. */
export async function connectMcpServers(servers: McpServers = {}, options: McpOptions = {}): Promise<McpTools> {
  const configured = Object.entries(mcpServersSchema.parse(servers));
  const pins = readPins(options.folder ?? ".");
  const connected = await Promise.all(
    configured.map(async ([name, server]) => {
      const { serverTools } = await import("./server-tools.ts");
      return serverTools(name, server, pins.get(name) ?? [], options);
    }),
  );
  return {
    tools: connected.flatMap(({ tools }) => tools),
    refused: connected.flatMap(({ refused }) => refused),
    async close() {
      await Promise.all(connected.map((server) => server.close()));
    },
  };
}

export interface McpCheck {
  readonly name: string;
  readonly ok: boolean;
  /** What was found, and what to change. */
  readonly message: string;
}

/** Asks each server for its tools, and calls none. */
export function checkMcpServers(servers: McpServers = {}, { folder = "." }: McpOptions = {}): Promise<McpCheck[]> {
  const configured = Object.entries(mcpServersSchema.parse(servers));
  return Promise.all(
    configured.map(async ([name, server]) => (await import("./check.ts")).checkServer(name, server, folder)),
  );
}
