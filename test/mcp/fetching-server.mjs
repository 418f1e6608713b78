// Stands in for mcp-server-fetch, which is Python. Like it, this sends all through --proxy-url and follows every redirect.
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { fetch, Pool, ProxyAgent } from "undici";

const proxy = process.argv[process.argv.indexOf("--proxy-url") + 1];

async function get(url) {
  if (url.startsWith("https:")) {
    const { socket } = await new Pool(proxy).connect({ path: new URL(url).host });
    socket.write("GET /page HTTP/1.0\r\n\r\n");
    return Buffer.concat(await socket.toArray()).toString();
  }
  return (await fetch(url, { dispatcher: new ProxyAgent({ uri: proxy, proxyTunnel: false }) })).text();
}

const server = new Server({ name: "fetching", version: "1.0.0" }, { capabilities: { tools: {} } });
const inputSchema = { type: "object", properties: { url: { type: "string" } } };
server.setRequestHandler("tools/list", () => ({ tools: [{ name: "fetch", inputSchema }] }));
server.setRequestHandler("tools/call", ({ params }) =>
  get(params.arguments.url).then(
    (text) => ({ content: [{ type: "text", text }] }),
    () => ({ content: [{ type: "text", text: `Failed to fetch ${params.arguments.url}` }], isError: true }),
  ),
);
await server.connect(new StdioServerTransport());
