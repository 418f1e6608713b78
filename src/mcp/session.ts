/**
 * One session with a server, and what it offers. The list of tools is kept only while a change would be heard of: the
 * server has promised to announce changes, and the channel that they come by has been open since before it was listed.
 */
import { resolve } from "node:path";
import {
  type CallToolResult,
  Client,
  ProtocolError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { JsonObject } from "../../interpreter/json.ts";
import type { McpServer } from "./config.ts";
import { IMPLEMENTATION } from "./implementation.ts";
import { type Definition, definitionOf } from "./pins.ts";

/** Behind a load balancer, the replica that changed may not be the one that we listen to. */
const LONGEST_KEPT_MS = 60_000;

export interface Invocation {
  readonly definition: Definition;
  readonly args: JsonObject;
  readonly signal: AbortSignal;
  readonly meta?: JsonObject;
}

export class Session {
  /** Requests that await their answer. */
  pending = 0;
  isClosed = false;
  readonly #server: McpServer;
  readonly #folder: string;
  readonly #timeout: number;
  readonly #client: Client;
  #channelIsOpen = false;
  #listing?: { readonly tools: Promise<Definition[]>; readonly at: number };

  private constructor(server: McpServer, folder: string, mode: "auto" | "legacy") {
    this.#server = server;
    this.#folder = folder;
    this.#timeout = server.timeoutMs ?? 60_000;
    // It declares no capabilities, so a server cannot ask for a model's reply, the user's input or our folders.
    this.#client = new Client(IMPLEMENTATION, { logger: {}, versionNegotiation: { mode } });
    this.#client.setNotificationHandler("notifications/tools/list_changed", () => this.forgetTools());
  }

  static async open(server: McpServer, folder: string): Promise<Session> {
    const opened = (mode: "auto" | "legacy"): Promise<Session> => new Session(server, folder, mode).#connect();
    if ("url" in server) return opened("auto");
    // Asking a program for its revision starts it twice, so only one that refuses the older handshake is asked.
    return opened("legacy").catch((error) => (error instanceof ProtocolError ? opened("auto") : Promise.reject(error)));
  }

  /** What the server offers at this moment. Calls that come together share one request. */
  definitions(): Promise<Definition[]> {
    if (this.#listing && performance.now() - this.#listing.at < LONGEST_KEPT_MS) return this.#listing.tools;
    const listing = { tools: this.#list(), at: performance.now() };
    this.#listing = listing;
    const forget = (): void => {
      if (this.#listing === listing) this.forgetTools();
    };
    listing.tools.then(() => this.#hearsChanges || forget(), forget);
    return listing.tools;
  }

  forgetTools(): void {
    this.#listing = undefined;
  }

  /** The result is validated against the accepted definition. */
  call({ definition, args, signal, meta }: Invocation): Promise<CallToolResult> {
    const options = { toolDefinition: definition as Tool, timeout: this.#timeout, signal };
    return this.#client.callTool({ name: definition.name, arguments: args, ...(meta && { _meta: meta }) }, options);
  }

  close(): Promise<void> {
    return this.#client.close().catch(() => undefined);
  }

  get #announcesChanges(): boolean {
    return this.#client.getServerCapabilities()?.tools?.listChanged === true;
  }

  get #hearsChanges(): boolean {
    return this.#announcesChanges && this.#channelIsOpen;
  }

  async #connect(): Promise<Session> {
    try {
      await this.#client.connect(this.#transport(), { timeout: this.#timeout });
    } catch (error) {
      await this.close();
      throw error;
    }
    this.#client.onclose = () => {
      this.isClosed = true;
    };
    // Before the revision of 2026-07-28, a program's announcements come unasked, among its answers.
    if ("command" in this.#server && this.#client.getProtocolEra() === "legacy") this.#channelIsOpen = true;
    return this;
  }

  #transport(): Transport {
    if ("url" in this.#server) {
      const { url, headers } = this.#server;
      const watched: typeof fetch = async (address, init) => this.#watchChannel(await fetch(address, init), init);
      return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers }, fetch: watched });
    }
    const { command, args, env, cwd = "." } = this.#server;
    // A server may echo its arguments, and no value belongs in our log.
    return new StdioClientTransport({ command, args, env, cwd: resolve(this.#folder, cwd), stderr: "ignore" });
  }

  /** Before 2026-07-28, announcements come over HTTP in the answer to a GET, whose start and end the SDK does not report. */
  #watchChannel(response: Response, init: RequestInit | undefined): Response {
    const isChannel = init?.method === "GET" && !new Headers(init.headers).has("last-event-id");
    if (!isChannel || !response.ok || !response.body) return response;
    const { readable, writable } = new TransformStream();
    this.forgetTools();
    this.#keepWhileOpen(response.body.pipeTo(writable));
    return new Response(readable, response);
  }

  #keepWhileOpen(channel: Promise<unknown>): void {
    this.#channelIsOpen = true;
    const onEnd = (): void => {
      this.#channelIsOpen = false;
      this.forgetTools();
    };
    channel.then(onEnd, onEnd);
  }

  /** A server that refuses is still used, and is asked for its tools before each call. */
  async #subscribe(): Promise<void> {
    const asked = this.#client.listen({ toolsListChanged: true }, { timeout: Math.min(this.#timeout, 2000) });
    const subscription = await asked.catch(() => undefined);
    if (subscription?.honoredFilter.toolsListChanged) this.#keepWhileOpen(subscription.closed);
    else await subscription?.close();
  }

  async #list(): Promise<Definition[]> {
    if (this.#client.getProtocolEra() === "modern" && this.#announcesChanges && !this.#channelIsOpen)
      await this.#subscribe();
    const { tools } = await this.#client.listTools(undefined, { cacheMode: "bypass", timeout: this.#timeout });
    return tools.map(definitionOf);
  }
}
