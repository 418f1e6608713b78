/** Declarations for @modelcontextprotocol/server-memory, from the source of the version that is named here. */
import { join, resolve } from "node:path";
import type { McpDeclaration, McpServers } from "../config.ts";
import { folderIn, ownFolder, type StoreOptions } from "./store.ts";

const COMMAND = ["npx", "-y", "@modelcontextprotocol/server-memory@2026.8.31"] as const;
const FILE = "memory.jsonl";

const read = (description: string): McpDeclaration => ({ description, effect: "read", audience: "nobody" });

/** It skips what the graph already has, and replaces nothing. Whatever it stores comes back untrusted. */
const adds = (description: string): McpDeclaration => ({
  description,
  audience: "nobody",
  open: "all",
  organises: "adds",
  idempotent: true,
});

/** Nothing is open, so only the user's own words say what is forgotten. */
const deletes = (description: string): McpDeclaration => ({
  description,
  audience: "nobody",
  organises: true,
  idempotent: true,
});

const TOOLS: Record<string, McpDeclaration> = {
  read_graph: read("All that is remembered."),
  search_nodes: read("The entities whose name, type or observations contain the query."),
  open_nodes: read("The entities of these names."),
  create_entities: adds("Remembers entities. One whose name is taken is skipped."),
  create_relations: adds("Remembers relations between entities."),
  add_observations: {
    ...adds("Adds facts to existing entities."),
    errors: { "not-found": { pattern: /^Entity with name /, text: "No such entity." } },
  },
  delete_entities: deletes("Forgets entities and their relations."),
  delete_observations: deletes("Forgets facts."),
  delete_relations: deletes("Forgets relations."),
};

/**
 * @example
 * export default defineConfig({ mcpServers: { memory: memoryServer({ perUser: "/srv/memory" }) } });
 */
export function memoryServer(options: StoreOptions): McpServers[string] {
  const folder = folderIn(options, "memoryServer");
  const [command, ...args] = options.command ?? COMMAND;
  // Each write loads the whole graph and saves it again, with no lock, so two at once would lose one.
  const server = { command, args, tools: TOOLS, oneAtATime: true };
  // The server takes a relative path to be inside its own package.
  if (options.shared) return { ...server, env: { MEMORY_FILE_PATH: resolve(folder, FILE) } };
  return {
    ...server,
    perUser: async (caller) => ({ env: { MEMORY_FILE_PATH: join(await ownFolder(folder, caller), FILE) } }),
  };
}
