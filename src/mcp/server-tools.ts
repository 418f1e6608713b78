import type { Tool } from "../tools/tool.ts";
import { messageOf } from "../util/message-of.ts";
import type { McpServer } from "./config.ts";
import { Connection } from "./connection.ts";
import type { McpTools, Refusal } from "./index.ts";
import { type Definition, standingOf } from "./pins.ts";
import { mcpTool, toolName } from "./tool.ts";

const REASONS = {
  new: "It has not been accepted. Review it with `camel mcp accept`.",
  changed: "It has changed since it was accepted. Review it with `camel mcp accept`.",
};

/** The tools of one server that are exactly as the operator accepted them. */
export async function serverTools(
  serverName: string,
  server: McpServer,
  accepted: readonly Definition[],
  folder: string,
): Promise<McpTools> {
  const connection = new Connection(server, folder);
  const declarations = new Map(Object.entries(server.tools ?? {}));
  const tools = new Map<string, Tool>();
  const refused: Refusal[] = [];

  // Each call checks its tool again, so a server that is down now need not cost a restart when it is back.
  const offered = await connection.definitions().catch((error) => {
    refused.push({ name: serverName, reason: `Its tools will fail until it can be reached: ${messageOf(error)}` });
    return accepted;
  });

  for (const definition of offered) {
    const name = toolName(serverName, definition.name);
    const standing = standingOf(definition, accepted);
    try {
      if (standing !== "accepted") throw new Error(REASONS[standing]);
      if (tools.has(name)) throw new Error("Another tool of the server has the same name in a plan.");
      tools.set(name, mcpTool(name, definition, declarations.get(definition.name) ?? {}, connection));
    } catch (error) {
      refused.push({ name, reason: messageOf(error) });
    }
  }
  for (const declared of declarations.keys()) {
    if (offered.some(({ name }) => name === declared)) continue;
    refused.push({ name: toolName(serverName, declared), reason: "It is declared, but the server does not offer it." });
  }
  return { tools: [...tools.values()], refused, close: () => connection.close() };
}
