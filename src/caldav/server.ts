/** Requests to one CalDAV server. The user's credentials go to the origin that was configured, and to no other. */
import { ToolError } from "../tools/index.ts";
import { type Resource, resourcesIn } from "./multistatus.ts";

export interface Request {
  readonly method: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | undefined;
  readonly signal: AbortSignal;
}

const TIMEOUT_MS = 60_000;
const MOST_REDIRECTS = 3;
const REDIRECTS = [301, 302, 307, 308];

export const NAMESPACES = 'xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"';

/** A read that fails has done nothing. */
export function unavailable(cause: unknown): never {
  throw cause instanceof ToolError ? cause : new ToolError({ code: "unavailable" }, { cause });
}

export const failureOf = ({ status }: Response): ToolError =>
  new ToolError({ code: status >= 400 && status < 500 ? "refused" : "unavailable" }, { cause: `HTTP ${status}` });

export class Server {
  readonly url: URL;
  private readonly authorization: () => string | Promise<string>;

  constructor(url: string, authorization: Server["authorization"]) {
    const parsed = URL.parse(url);
    const isLoopback = ["localhost", "127.0.0.1", "[::1]"].includes(parsed?.hostname ?? "");
    if (!parsed || !(parsed.protocol === "https:" || (parsed.protocol === "http:" && isLoopback)) || parsed.username)
      throw new TypeError("A CalDAV URL must be https, or http on this machine, and hold no login.");
    this.url = parsed;
    this.authorization = authorization;
  }

  /** A URL that the server gave. */
  resolve(href: string, base: URL): URL {
    const url = URL.parse(href, base.href);
    if (url?.origin !== this.url.origin)
      throw new ToolError("The calendar server pointed to another host. Configure that one.");
    return url;
  }

  /** Throws a `ToolError` if the request was never made. The caller reads or cancels the body. */
  async request(url: URL, request: Request, redirects = 0): Promise<Response> {
    const authorization = await (async () => this.authorization())().catch(unavailable);
    const response = await fetch(url, {
      ...request,
      headers: { ...request.headers, authorization },
      redirect: "manual",
      signal: AbortSignal.any([request.signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    if (!REDIRECTS.includes(response.status) || redirects === MOST_REDIRECTS) return response;
    await response.body?.cancel();
    return this.request(this.resolve(response.headers.get("location") ?? "", url), request, redirects + 1);
  }

  /** A PROPFIND or a REPORT. */
  async *query(
    url: URL,
    method: string,
    depth: 0 | 1,
    body: string,
    signal: AbortSignal,
  ): AsyncIterable<Resource & { url: URL }> {
    try {
      const headers = { depth: String(depth), "content-type": "application/xml; charset=utf-8" };
      const response = await this.request(url, {
        method,
        headers,
        body: `<?xml version="1.0" encoding="utf-8"?>${body}`,
        signal,
      });
      if (response.status !== 207 || !response.body) {
        await response.body?.cancel();
        throw failureOf(response);
      }
      for await (const resource of resourcesIn(response.body))
        yield { ...resource, url: this.resolve(resource.href, new URL(response.url)) };
    } catch (error) {
      unavailable(error);
    }
  }

  async properties(url: URL, depth: 0 | 1, wanted: string, signal: AbortSignal): Promise<(Resource & { url: URL })[]> {
    const found = [];
    const body = `<propfind ${NAMESPACES}><prop>${wanted}</prop></propfind>`;
    for await (const resource of this.query(url, "PROPFIND", depth, body, signal)) found.push(resource);
    return found;
  }
}
