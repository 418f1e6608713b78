import type { Tool } from "../tools/tool.ts";
import { messageOf } from "../util/message-of.ts";
import { isPersonal, type McpServer } from "./config.ts";
import { Connections } from "./connections.ts";
import type { McpOptions, McpTools, Refusal } from "./index.ts";
import { type Definition, standingOf } from "./pins.ts";
import { explain } from "./review.ts";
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
  options: McpOptions,
): Promise<McpTools> {
  const connections = new Connections(serverName, server, options);
  const declarations = new Map(Object.entries(server.tools ?? {}));
  const tools = new Map<string, Tool>();
  const refused: Refusal[] = [];

  // Each call checks its tool, so a server that is down now need not cost a restart when it is back.
  const listShared = (): Promise<readonly Definition[]> =>
    connections.shared.definitions().catch((error) => {
      refused.push({ name: serverName, reason: `Its tools will fail for now. It ${explain(error, server)}` });
      return accepted;
    });
  // Only a user's own connection can say what the server offers them.
  const offered = isPersonal(server) ? accepted : await listShared();
  if (isPersonal(server) && accepted.length === 0) refused.push({ name: serverName, reason: REASONS.new });

  for (const definition of offered) {
    const name = toolName(serverName, definition.name);
    const standing = standingOf(definition, accepted);
    try {
      if (standing !== "accepted") throw new Error(REASONS[standing]);
      if (tools.has(name)) throw new Error("Another tool of the server has the same name in a plan.");
      tools.set(name, mcpTool(name, definition, declarations.get(definition.name) ?? {}, connections));
    } catch (error) {
      refused.push({ name, reason: messageOf(error) });
    }
  }
  for (const declared of declarations.keys()) {
    if (isPersonal(server) || offered.some(({ name }) => name === declared)) continue;
    refused.push({ name: toolName(serverName, declared), reason: "It is declared, but the server does not offer it." });
  }
  return { tools: [...tools.values()], refused, close: () => connections.close() };
}
