/** The way to one server under one credential. It connects when first used, and again after the server has gone away. */
import { type CallToolResult, SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import type { McpServer } from "./config.ts";
import { isRefusedCredential, NotCalled, statusOf, ToolChanged } from "./failures.ts";
import { OriginProxy } from "./origin-proxy.ts";
import { type Definition, standingOf } from "./pins.ts";
import { type Invocation, Session } from "./session.ts";

export interface Call extends Invocation {
  /** The URL that the policy judged, if the tool's audience is an origin. */
  readonly url?: string;
}

const isTimeout = (error: unknown): boolean => error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;

/** The protocol says 404 for a session that has ended, and many servers say 400. */
const hasForgottenUs = (error: unknown): boolean => statusOf(error) === 404 || statusOf(error) === 400;

export class Connection {
  readonly #server: McpServer;
  readonly #folder: string;
  readonly #proxy?: OriginProxy;
  /** Those that are open: the current one, and any that has been replaced but still owes an answer. */
  readonly #sessions = new Set<Session>();
  #current?: Session;
  #opening?: Promise<Session>;
  #lastInLine: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(server: McpServer, folder: string) {
    this.#server = server;
    this.#folder = folder;
    if ("command" in server && server.proxy) this.#proxy = new OriginProxy(server.proxy.allowPrivate ?? []);
  }

  async definitions(): Promise<Definition[]> {
    return (await this.#listed()).offered;
  }

  /** Never repeated. After a `NotCalled` or a `ToolChanged`, the server has done nothing. */
  call(call: Call): Promise<CallToolResult> {
    const proxy = this.#proxy;
    if (!proxy && !this.#server.oneAtATime) return this.#call(call);
    const send = (): Promise<CallToolResult> => this.#call(call);
    const result = this.#lastInLine.then(() => (proxy ? proxy.allowing(call.url, send) : send()));
    this.#lastInLine = result.catch(() => undefined);
    return result;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#opening?.catch(() => undefined);
    await Promise.all([...this.#sessions].map((session) => session.close()));
    await this.#proxy?.close();
  }

  async #call(call: Call): Promise<CallToolResult> {
    const { session, offered } = await this.#listed();
    if (!offered.some((tool) => standingOf(tool, [call.definition]) === "accepted")) throw new ToolChanged();
    if (call.signal.aborted) throw new NotCalled(call.signal.reason);
    try {
      return await this.#using(session, () => session.call(call));
    } catch (error) {
      // The next call then finds out whether the server is still there, before it sends anything that matters.
      if (!call.signal.aborted) session.forgetTools();
      throw isRefusedCredential(error) ? new NotCalled(error) : error;
    }
  }

  /** Listing changes nothing, so a failure is worth one more try, in a new session if the old one is of no use. */
  async #listed(mayRetry = true): Promise<{ session: Session; offered: Definition[] }> {
    const session = await this.#open().catch((error) => Promise.reject(new NotCalled(error)));
    try {
      return { session, offered: await this.#using(session, () => session.definitions()) };
    } catch (error) {
      // A server that is slow while it has other work is busy. With none, it is stuck.
      if (hasForgottenUs(error) || (isTimeout(error) && session.pending === 0)) this.#replace(session);
      if (mayRetry && !isRefusedCredential(error)) return this.#listed(false);
      throw new NotCalled(error);
    }
  }

  async #using<Answer>(session: Session, request: () => Promise<Answer>): Promise<Answer> {
    session.pending++;
    try {
      return await request();
    } finally {
      session.pending--;
      this.#closeIfSpent(session);
    }
  }

  #replace(session: Session): void {
    if (this.#current === session) this.#current = undefined;
    this.#closeIfSpent(session);
  }

  #closeIfSpent(session: Session): void {
    if (session !== this.#current && session.pending === 0)
      void session.close().then(() => this.#sessions.delete(session));
  }

  async #open(): Promise<Session> {
    if (this.#closed) throw new Error("The connection is closed.");
    if (this.#current?.isClosed) this.#replace(this.#current);
    if (this.#current) return this.#current;
    this.#opening ??= this.#connect().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  async #connect(): Promise<Session> {
    let server = this.#server;
    if (this.#proxy && "command" in server && server.proxy)
      server = { ...server, args: [...(server.args ?? []), server.proxy.option, await this.#proxy.url()] };
    this.#current = await Session.open(server, this.#folder);
    this.#sessions.add(this.#current);
    return this.#current;
  }
}
