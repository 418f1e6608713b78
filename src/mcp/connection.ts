import { resolve } from "node:path";
import {
  type CallToolResult,
  Client,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { JsonObject } from "../../interpreter/json.ts";
import type { McpServer } from "./config.ts";
import { IMPLEMENTATION } from "./implementation.ts";
import { type Definition, definitionOf } from "./pins.ts";

function transportTo(server: McpServer, folder: string): Transport {
  if ("url" in server) {
    return new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: server.headers } });
  }
  const { command, args, env, cwd = "." } = server;
  // A server may echo its arguments, and no value belongs in our log.
  return new StdioClientTransport({ command, args, env, cwd: resolve(folder, cwd), stderr: "ignore" });
}

/** One server. It connects when first used, and again after the server has gone away. */
export class Connection {
  readonly #server: McpServer;
  readonly #folder: string;
  readonly #timeout: number;
  #client?: Promise<Client>;
  #closed = false;

  constructor(server: McpServer, folder: string) {
    this.#server = server;
    this.#folder = folder;
    this.#timeout = server.timeoutMs ?? 60_000;
  }

  /** What the server offers at this moment. */
  async definitions(signal?: AbortSignal): Promise<Definition[]> {
    if (this.#client === undefined) return this.#list(signal);
    // The server may have restarted since we last spoke. Listing changes nothing, so it is safe to try afresh.
    return this.#list(signal).catch(() => this.#list(signal));
  }

  /** Never repeated. The result is validated against the accepted definition. */
  async call(
    definition: Definition,
    args: JsonObject,
    signal: AbortSignal,
    meta?: JsonObject,
  ): Promise<CallToolResult> {
    const client = await this.#open();
    const options = { toolDefinition: definition as Tool, timeout: this.#timeout, signal };
    return client.callTool({ name: definition.name, arguments: args, ...(meta && { _meta: meta }) }, options);
  }

  async close(): Promise<void> {
    this.#closed = true;
    if (this.#client) await this.#drop(this.#client);
  }

  async #list(signal?: AbortSignal): Promise<Definition[]> {
    signal?.throwIfAborted();
    const client = this.#open();
    const options = { cacheMode: "bypass", timeout: this.#timeout, signal } as const;
    try {
      const { tools } = await (await client).listTools(undefined, options);
      return tools.map(definitionOf);
    } catch (error) {
      if (!signal?.aborted) await this.#drop(client);
      throw error;
    }
  }

  #open(): Promise<Client> {
    if (this.#closed) throw new Error("The connection is closed.");
    this.#client ??= this.#connect();
    return this.#client;
  }

  /** It declares no capabilities, so a server cannot ask for a model's reply, the user's input or our folders. */
  async #connect(): Promise<Client> {
    // Over stdio, finding out the protocol's revision would start the server twice.
    const mode = "url" in this.#server ? "auto" : "legacy";
    const client = new Client(IMPLEMENTATION, { logger: {}, versionNegotiation: { mode } });
    try {
      await client.connect(transportTo(this.#server, this.#folder), { timeout: this.#timeout });
      return client;
    } catch (error) {
      await client.close();
      throw error;
    }
  }

  async #drop(client: Promise<Client>): Promise<void> {
    if (this.#client === client) this.#client = undefined;
    await client.then((connected) => connected.close()).catch(() => undefined);
  }
}
