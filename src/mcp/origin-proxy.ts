/**
 * An HTTP proxy on loopback, for a server that fetches URLs itself. Such a server follows redirects, so the site that a
 * call was judged for could send it on to any other, or into our own network. Through this proxy it reaches only that
 * one origin, only at a public address, and only while the call lasts.
 */
import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect, isIP, type Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { originOf } from "../../policies/origins.ts";
import { isPublicAddress, publicLookup } from "../packs/web/public-network.ts";
import { ToolError } from "../tools/tool.ts";
import type { PROXY_ERRORS } from "./config.ts";

interface Permit {
  readonly origin: string | undefined;
  /** The latest refusal, which explains a failure better than the server can. */
  refusal?: keyof typeof PROXY_ERRORS;
}

const ignore = (): void => undefined;

export class OriginProxy {
  readonly #allowPrivate: readonly (string | undefined)[];
  readonly #http = createServer((incoming, outgoing) => this.#forward(incoming, outgoing));
  #listening?: Promise<unknown>;
  #permit: Permit = { origin: undefined };
  readonly #sockets = new Set<Duplex>();

  constructor(allowPrivate: readonly string[]) {
    this.#allowPrivate = allowPrivate.map(originOf);
    this.#http.on("connection", (socket) => this.#track(socket));
    this.#http.on("connect", (incoming, socket, head) => this.#tunnel(incoming, socket, head));
  }

  async url(): Promise<string> {
    this.#listening ??= once(this.#http.listen(0, "127.0.0.1"), "listening");
    await this.#listening;
    return `http://127.0.0.1:${(this.#http.address() as AddressInfo).port}`;
  }

  /** One call at a time. If it fails after a refusal, that is thrown as a declared error. */
  async allowing<Result extends { isError?: boolean }>(
    url: string | undefined,
    call: () => Promise<Result>,
  ): Promise<Result> {
    const permit: Permit = { origin: originOf(url) };
    this.#permit = permit;
    try {
      const result = await call();
      if (result.isError && permit.refusal) throw new ToolError({ code: permit.refusal });
      return result;
    } finally {
      this.#permit = { origin: undefined };
      // The server may still be at work on a call that timed out, and must not go on under the next one's permit.
      for (const socket of this.#sockets) socket.destroy();
    }
  }

  async close(): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    if (this.#listening) await once(this.#http.close(), "close");
  }

  #track<Tracked extends Duplex>(socket: Tracked): Tracked {
    this.#sockets.add(socket);
    return socket.on("error", ignore).on("close", () => this.#sockets.delete(socket));
  }

  /** The address is checked as the socket connects, as it is for `web.get`. */
  #connectTo(url: URL | null): Socket | undefined {
    const permit = this.#permit;
    if (!url || permit.origin === undefined || originOf(url.href) !== permit.origin) {
      permit.refusal = "other-origin";
      return undefined;
    }
    const host = url.hostname.replace(/^\[|\]$/g, "");
    const port = Number(url.port) || (url.protocol === "https:" ? 443 : 80);
    if (this.#allowPrivate.includes(permit.origin)) return this.#track(connect({ host, port }));
    if (isIP(host) !== 0 && !isPublicAddress(host)) {
      permit.refusal = "private-address";
      return undefined;
    }
    return this.#track(connect({ host, port, lookup: publicLookup })).on("error", (error) => {
      if (error instanceof ToolError && error.code === "private-address") permit.refusal = error.code;
    });
  }

  #forward(incoming: IncomingMessage, outgoing: ServerResponse): void {
    const url = URL.parse(incoming.url ?? "");
    const socket = url?.protocol === "http:" ? this.#connectTo(url) : undefined;
    // Any status would pass for the site's own.
    const hangUp = (): void => void outgoing.destroy();
    if (!url || !socket) {
      hangUp();
      return;
    }
    const headers = { ...incoming.headers, host: url.host, connection: "close" };
    const options = { method: incoming.method, headers, createConnection: () => socket };
    const onward = request(url, options, (answer) => {
      // A site can send a status or a header that Node reads, but refuses to write.
      try {
        pipeline(answer, outgoing.writeHead(answer.statusCode ?? 502, answer.rawHeaders), ignore);
      } catch {
        hangUp();
      }
    });
    incoming.pipe(onward.on("error", hangUp));
  }

  #tunnel(incoming: IncomingMessage, client: Duplex, head: Buffer): void {
    const socket = this.#connectTo(URL.parse(`https://${incoming.url}`));
    if (!socket) {
      client.destroy();
      return;
    }
    socket.on("error", () => client.destroy());
    socket.on("connect", () => {
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      socket.write(head);
      client.pipe(socket).pipe(client);
    });
  }
}
