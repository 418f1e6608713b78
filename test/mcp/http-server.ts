/** A server of the official SDK on loopback, in either revision of the protocol. It logs what it is asked. */
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createMcpHandler, Server, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { echo } from "./servers.ts";

export async function startHttpServer(era: "modern" | "legacy", announces = true) {
  const behaviour = {
    tools: [echo],
    failsToList: false,
    /** Whom the request's headers stand for. Nobody gets a 401. */
    ownerOf: async (_headers) => "anyone",
    beforeAnswer: async (_args) => {},
  };
  const log: { method: string; owner: string; session?: string }[] = [];
  const sessions = new Map();
  const streams = new Set();

  function serverFor(owner) {
    const server = new Server({ name: "http", version: "1" }, { capabilities: { tools: { listChanged: announces } } });
    server.setRequestHandler("tools/list", () => {
      if (behaviour.failsToList) throw new Error("Not now.");
      return { tools: behaviour.tools };
    });
    server.setRequestHandler("tools/call", async ({ params }) => {
      await behaviour.beforeAnswer(params.arguments);
      return { content: [{ type: "text", text: `${params.arguments.text} for ${owner}` }] };
    });
    return server;
  }
  const modern = createMcpHandler(({ requestInfo }) => serverFor(requestInfo.headers.get("x-owner")));

  /** A session stays with whoever opened it, whatever token comes later, as on a careless server. */
  async function legacy(request, method, owner) {
    const id = request.headers.get("mcp-session-id");
    if (method !== "initialize")
      return sessions.get(id)?.transport.handleRequest(request) ?? new Response(null, { status: id ? 404 : 400 });
    const server = serverFor(owner);
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (made) => void sessions.set(made, { server, transport }),
    });
    await server.connect(transport);
    return transport.handleRequest(request);
  }

  const http = createServer(async (incoming, outgoing) => {
    const owner = await behaviour.ownerOf(incoming.headers);
    if (!owner) return outgoing.writeHead(401, { "www-authenticate": "Bearer" }).end("WORDS OF THE SERVER");
    const body = (await text(incoming)) || undefined;
    const method = body ? JSON.parse(body).method : incoming.method;
    log.push({ method, owner, session: incoming.headers["mcp-session-id"] });
    const request = new Request(url, {
      method: incoming.method,
      headers: { ...incoming.headers, "x-owner": owner },
      body,
    });
    const response = await (era === "modern" ? modern.fetch(request) : legacy(request, method, owner));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    if (method === "GET" || method === "subscriptions/listen") streams.add(outgoing);
    await pipeline(response.body ? Readable.fromWeb(response.body) : [], outgoing).catch(() => {});
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${http.address().port}/`;

  return {
    url,
    behaviour,
    log,
    count: (method) => log.filter((entry) => entry.method === method).length,
    async announce() {
      modern.notify.toolsChanged();
      for (const { server } of sessions.values()) await server.sendToolListChanged().catch(() => {});
    },
    /** As a new deployment does, it forgets its sessions and drops its listeners. */
    redeploy() {
      sessions.clear();
      for (const stream of streams) stream.destroy();
    },
    async close() {
      http.closeAllConnections();
      await once(http.close(), "close");
    },
  };
}
