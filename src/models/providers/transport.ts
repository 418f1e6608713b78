/**
 * Carries the SDK's requests on Node's HTTP client and its global agents, which keep connections open. The built-in
 * `fetch` makes two web streams for each request, and that was the largest single cost of a run.
 */
import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import { urlToHttpOptions } from "node:url";

const decoder = new TextDecoder();
/** The SDK also passes on `ANTHROPIC_CUSTOM_HEADERS`, and a second copy of one of these would spoil the request. */
const OWN_HEADERS = new Set(["host", "content-length", "accept-encoding"]);

/** A reply of the most tokens that can be asked for is well under a megabyte. */
const MOST_REPLY_BYTES = 16 * 2 ** 20;

export class TimedOutError extends Error {
  override readonly name = "TimedOutError";
}

/** A response that has been read to its end. The SDK asks only for its JSON or its text. */
function responseOf({ statusCode, headers }: IncomingMessage, body: string): Response {
  return Object.assign(new Response(null, { status: statusCode, headers: headers as Record<string, string> }), {
    text: async () => body,
    json: async () => JSON.parse(body),
  });
}

/** Node writes a list of headers out as it is, where it would file those of an object first. It then adds none itself. */
function headerList(target: URL, auth: string | null | undefined, given: Headers, body: Buffer): string[] {
  const host = given.get("host") ?? target.host;
  const list = ["host", host, "content-length", String(body.length), "accept-encoding", "identity"];
  for (const [name, value] of given) if (!OWN_HEADERS.has(name)) list.push(name, value);
  if (auth && !given.has("authorization")) list.push("authorization", `Basic ${Buffer.from(auth).toString("base64")}`);
  return list;
}

/** Resolves once the body is in, so the time-out covers that too. It follows no redirect: the key would go along. */
export async function fetchWhole(url: string, init: RequestInit, timeoutMs: number): Promise<Response> {
  const { method, signal } = init;
  signal?.throwIfAborted();
  const target = new URL(url);
  const { protocol, hostname, port, path, auth } = urlToHttpOptions(target);
  const body = Buffer.from(String(init.body ?? ""));
  const headers = headerList(target, auth, init.headers as Headers, body);
  const outgoing = (protocol === "https:" ? https : http)({ protocol, hostname, port, path, method, headers });

  const abort = (): void => void outgoing.destroy(signal?.reason);
  const timer = setTimeout(() => outgoing.destroy(new TimedOutError()), timeoutMs);
  signal?.addEventListener("abort", abort);
  try {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
      outgoing.on("error", reject).on("response", (response) => {
        response.on("error", reject).on("end", () => resolve(response));
        response.on("data", (chunk: Buffer) => {
          chunks.push(chunk);
          bytes += chunk.length;
          if (bytes > MOST_REPLY_BYTES) response.destroy(new Error("The reply is too large."));
        });
      });
      // Unheard, a 101 closes the request with no event, and neither the time-out nor an abort could end the wait.
      outgoing.on("upgrade", (_response, socket) => {
        socket.destroy();
        reject(new Error("The server changed protocols."));
      });
      outgoing.end(body);
    });
    return responseOf(incoming, decoder.decode(Buffer.concat(chunks)));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
