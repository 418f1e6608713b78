import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { executeServer } from "../../mcp/execute-server.ts";
import { builtinTools } from "../../packs/index.ts";
import { UsageError } from "../../util/usage-error.ts";
import { clientFromEnvironment } from "../service-client.ts";

function dashboardAt(given: string | undefined): URL {
  const address = given ?? `${process.env.CAMEL_URL?.replace(/\/$/, "")}/dashboard/`;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
    throw new UsageError("The dashboard's address must be a URL, such as https://camel.corp.example/dashboard/.");
  // The host reads each link, so it must keep nothing of a sign-in link or a password.
  const { origin, pathname } = new URL(address);
  return new URL(origin + pathname);
}

export function serve(options: { readonly tools?: string; readonly dashboard?: string }): void {
  const camel = clientFromEnvironment("genie");
  const named = options.tools?.split(/[,\s]+/).filter(Boolean);
  const tools = named ?? builtinTools.map(({ name }) => name);
  const dashboard = dashboardAt(options.dashboard);
  serveStdio(() => executeServer(camel, tools, dashboard));
}
