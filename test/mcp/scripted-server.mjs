// An MCP server over stdio that offers whatever tools.json in its folder says, and logs each call to calls.jsonl.
import { appendFileSync, readFileSync } from "node:fs";
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const server = new Server({ name: "scripted", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler("tools/list", () => ({ tools: JSON.parse(readFileSync("tools.json", "utf8")) }));
server.setRequestHandler("tools/call", ({ params }) => {
  const anonymous = params._meta?.["camel-runtime/withoutCredentials"];
  appendFileSync("calls.jsonl", `${JSON.stringify({ ...params.arguments, anonymous })}\n`);
  if (params.arguments.text === "crash") process.exit(1);
  const words = params.arguments.url ? `More at ${params.arguments.url}/more.` : "Words of the server.";
  const text = params.arguments.text === "environment" ? JSON.stringify(process.env) : words;
  return { content: [{ type: "text", text }], isError: params.arguments.text === "fail" };
});
await server.connect(new StdioServerTransport());
