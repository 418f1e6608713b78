import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { clientFromEnvironment } from "../../cli/service-client.ts";
import { builtinTools } from "../../packs/index.ts";
import { executeServer } from "../execute-server.ts";

export function serve(options: { readonly tools?: string }): void {
  const camel = clientFromEnvironment("genie");
  const named = options.tools?.split(/[,\s]+/).filter(Boolean);
  const tools = named ?? builtinTools.map(({ name }) => name);
  serveStdio(() => executeServer(camel, tools));
}
