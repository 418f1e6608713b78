/**
 * The load's clients and its stand-in models, on plain sockets. They share the processors with what is measured, and
 * on Node's HTTP client and server they would take as much for each run as two bare inserts do.
 */
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { STREAMS } from "../support/model-streams.ts";

/** Calls `hear` with each HTTP/1.1 message that arrives, as Latin-1. Each must state its length. */
function readMessages(socket: Socket, hear: (message: string) => void): void {
  let pending = "";
  socket.on("data", (chunk) => {
    pending += chunk.toString("latin1");
    const headEnd = pending.indexOf("\r\n\r\n");
    if (headEnd < 0) return;
    const length = /^content-length: *(\d+)/im.exec(pending.slice(0, headEnd))?.[1];
    if (length === undefined) return void socket.destroy(new Error("A message has no Content-Length."));
    if (pending.length < headEnd + 4 + Number(length)) return;
    const message = pending;
    pending = "";
    hear(message);
  });
}

function httpMessage(head: readonly string[], type: string, body: string): Buffer {
  const framing = [`content-type: ${type}`, `content-length: ${Buffer.byteLength(body)}`];
  return Buffer.from([...head, ...framing, "", body].join("\r\n"));
}

/** Gives a function that posts `body`, on a connection that it keeps for the next time, and resolves to the status. */
export function poster(url: string, token: string, body: unknown): () => Promise<number> {
  const { hostname, host, port, pathname } = new URL(url);
  const request = httpMessage(
    [`POST ${pathname} HTTP/1.1`, `host: ${host}`, `authorization: Bearer ${token}`],
    "application/json",
    JSON.stringify(body),
  );
  type Connection = { socket: Socket; resolve?(status: number): void; reject?(error: Error): void };
  const idle: Connection[] = [];

  function open(): Connection {
    const socket = connect({ host: hostname, port: Number(port), noDelay: true });
    const connection: Connection = { socket };
    socket.on("error", (error) => connection.reject?.(error));
    socket.on("close", () => connection.reject?.(new Error("The replica closed the connection.")));
    readMessages(socket, (message) => {
      idle.push(connection);
      connection.resolve?.(Number(message.split(" ", 2)[1]));
    });
    return connection;
  }

  return () =>
    new Promise((resolve, reject) => {
      const kept = idle.pop();
      const connection = kept?.socket.writable ? kept : open();
      Object.assign(connection, { resolve, reject }).socket.write(request);
    });
}

/** A Messages API that gives each model's one reply at once. The extractor is the model with "haiku" in its id. */
export async function startInstantModels(texts: { planner: string; extractor: string }) {
  const [planner, extractor] = [texts.planner, texts.extractor].map((text) => {
    const stream = STREAMS.anthropic;
    const events = stream.start(100) + stream.text(text) + stream.end("end_turn", { input: 100, output: 20 });
    return httpMessage(["HTTP/1.1 200 OK"], "text/event-stream", events);
  });
  const server = createServer({ noDelay: true }, (socket) => {
    // A replica that is killed resets its connections.
    socket.on("error", () => {});
    readMessages(socket, (message) => socket.write(/"model":"[^"]*haiku/.test(message) ? extractor : planner));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { env: { ANTHROPIC_API_KEY: "instant-key", ANTHROPIC_BASE_URL: url }, close: () => server.close() };
}
