/** The `fetch` that a provider's client is given. */
import { EnvHttpProxyAgent } from "undici";
import { ModelError } from "../roles.ts";
import { DEFAULT_MAX_TOKENS, type LiveOptions } from "./live.ts";

/** Each defaults to the process's `HTTPS_PROXY`, `HTTP_PROXY` or `NO_PROXY`, in either case. */
export interface ProxyOptions {
  readonly httpsProxy?: string;
  readonly httpProxy?: string;
  readonly noProxy?: string;
}

/** A stream wraps each token in an event of a few hundred bytes. */
const MOST_BYTES_PER_TOKEN = 1024;
/** A person's next request seldom comes within the usual four seconds, and would pay for a new TLS handshake. */
const KEEP_ALIVE_MS = 50_000;

function dispatcherFor(proxy: ProxyOptions, maxResponseSize: number): RequestInit["dispatcher"] {
  try {
    // The time-out is the caller's.
    const options = { ...proxy, maxResponseSize, keepAliveTimeout: KEEP_ALIVE_MS, headersTimeout: 0, bodyTimeout: 0 };
    return new EnvHttpProxyAgent(options) as unknown as RequestInit["dispatcher"];
  } catch {
    // The error would quote the URL, which can hold a password.
    throw new ModelError("model-not-configured", "HTTPS_PROXY and HTTP_PROXY must be URLs, like http://proxy:3128.");
  }
}

/** It goes through the proxy, caps the reply's size, and follows no redirect, since the key would go along. */
export function providerFetch({
  proxy = {},
  maxTokens = 0,
}: LiveOptions & { readonly proxy?: ProxyOptions }): typeof fetch {
  const dispatcher = dispatcherFor(proxy, Math.max(maxTokens, DEFAULT_MAX_TOKENS) * MOST_BYTES_PER_TOKEN);
  return async (url, init) => {
    const headers = new Headers(init?.headers);
    // The cap counts bytes as they arrive, and a compressed reply could grow to any size after that.
    headers.set("accept-encoding", "identity");
    const response = await fetch(url, { ...init, headers, dispatcher, redirect: "error" });
    if ((response.headers.get("content-encoding") ?? "identity") === "identity") return response;
    await response.body?.cancel();
    throw new Error("The reply is compressed, which was not asked for.");
  };
}
