import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { executeServer } from "../../mcp/execute-server.ts";
import { builtinTools } from "../../packs/index.ts";
import { clientFromEnvironment } from "../service-client.ts";

export function serve(options: { readonly tools?: string }): void {
  const camel = clientFromEnvironment("genie");
  const named = options.tools?.split(/[,\s]+/).filter(Boolean);
  const tools = named ?? builtinTools.map(({ name }) => name);
  serveStdio(() => executeServer(camel, tools));
}
