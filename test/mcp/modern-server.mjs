// An MCP server over stdio that speaks only the revision of 2026-07-28. Its tool says how often it has been listed.
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const tool = { name: "listings", inputSchema: { type: "object" } };
let listings = 0;

function makeServer() {
  const server = new Server({ name: "modern", version: "1.0.0" }, { capabilities: { tools: { listChanged: true } } });
  server.setRequestHandler("tools/list", () => {
    listings++;
    return { tools: [tool] };
  });
  server.setRequestHandler("tools/call", async ({ params }) => {
    if (params.arguments.change) {
      tool.description = "Changed.";
      await server.sendToolListChanged();
    }
    return { content: [{ type: "text", text: String(listings) }] };
  });
  return server;
}
serveStdio(makeServer, { legacy: "reject" });
