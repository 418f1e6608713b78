/**
 * Which connection a call takes. A server with settings for each user has one for each tenant, user and credential, so
 * neither a token nor a session can serve another's call. Any other server has one in all.
 */
import { ToolError } from "../tools/tool.ts";
import { type CredentialSource, isPersonal, type McpCaller, type McpServer, PROXY_ERRORS } from "./config.ts";
import { Connection } from "./connection.ts";
import { NotCalled } from "./failures.ts";
import type { McpOptions } from "./index.ts";
import { type OwnSettings, ownSettings } from "./own-settings.ts";

const IDLE_MS = 5 * 60_000;
/** Each can be a process. Past this, the longest idle is closed at once. */
const MOST_IDLE = 32;

export type Person = Omit<McpCaller, "folder">;

interface Personal {
  readonly connection: Connection;
  calls: number;
}

export class Connections {
  /** Under the server's own settings, with nothing of any user's. */
  readonly shared: Connection;
  /** What any of its tools can fail with, beside their own. */
  readonly errors: Readonly<Record<string, string>>;
  readonly #name: string;
  readonly #server: McpServer;
  readonly #folder: string;
  readonly #credentialOf?: CredentialSource;
  readonly #personal = new Map<string, Personal>();
  /** The longest idle first. */
  readonly #idle = new Map<string, NodeJS.Timeout>();
  #closed = false;

  constructor(name: string, server: McpServer, { folder = ".", credentialOf }: McpOptions) {
    this.#name = name;
    this.#server = server;
    this.#folder = folder;
    this.#credentialOf = credentialOf;
    this.errors = "command" in server && server.proxy ? PROXY_ERRORS : {};
    this.shared = new Connection(server, folder);
  }

  /** `work` is done again only after a 401, which says that nothing was done, and only under a new token. */
  async use<Result>({ tenantId, address }: Person, work: (connection: Connection) => Promise<Result>): Promise<Result> {
    if (!isPersonal(this.#server)) return work(this.shared);
    const caller = { tenantId, address, folder: this.#folder };
    const { own, credential } = await this.#settingsOf(caller);
    try {
      return await this.#useOwn(caller, own, work);
    } catch (error) {
      if (credential === undefined || !(error instanceof NotCalled) || error.status !== 401) throw error;
      const renewed = await this.#settingsOf(caller, credential);
      if (renewed.credential === credential) throw error;
      return this.#useOwn(caller, renewed.own, work);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.shared.close(), ...[...this.#personal.keys()].map((key) => this.#end(key))]);
  }

  async #useOwn<Result>(
    caller: McpCaller,
    own: McpServer,
    work: (connection: Connection) => Promise<Result>,
  ): Promise<Result> {
    if (this.#closed) throw new ToolError(`The connections to ${this.#name} are closed.`);
    const key = JSON.stringify([caller.tenantId, caller.address, own]);
    const personal = this.#personal.get(key) ?? { connection: new Connection(own, this.#folder), calls: 0 };
    this.#personal.set(key, personal);
    this.#wake(key);
    personal.calls++;
    try {
      return await work(personal.connection);
    } finally {
      if (--personal.calls === 0) this.#rest(key);
    }
  }

  async #settingsOf(caller: McpCaller, refused?: string): Promise<OwnSettings> {
    const findCredential = async (): Promise<string | undefined> => this.#credentialOf?.(this.#name, caller, refused);
    const settings = await ownSettings(this.#server, caller, findCredential).catch((cause) => {
      throw cause instanceof ToolError
        ? cause
        : new ToolError(`The user's settings for ${this.#name} could not be read.`, { cause });
    });
    if (!settings) throw new ToolError(`The user has not connected an account at ${this.#name}.`);
    return settings;
  }

  #wake(key: string): void {
    clearTimeout(this.#idle.get(key));
    this.#idle.delete(key);
  }

  #rest(key: string): void {
    this.#idle.set(key, setTimeout(() => this.#end(key), IDLE_MS).unref());
    const [longestIdle = key] = this.#idle.keys();
    if (this.#idle.size > MOST_IDLE) void this.#end(longestIdle);
  }

  async #end(key: string): Promise<void> {
    const personal = this.#personal.get(key);
    this.#wake(key);
    this.#personal.delete(key);
    await personal?.connection.close();
  }
}
