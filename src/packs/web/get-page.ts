/** One GET, on a connection of its own, with no cookie and no other credential. It follows no redirect. */
import { isUtf8 } from "node:buffer";
import { MIMEType } from "node:util";
import { decodeBuffer } from "encoding-sniffer";
import { Agent, fetch, type Response } from "undici";
import { Redirect, ToolError } from "../../tools/index.ts";
import { webError } from "./errors.ts";
import type { Page } from "./index.ts";
import { publicConnector } from "./public-network.ts";
import { readHtml } from "./read-html.ts";

interface Settings {
  readonly mayBePrivate: boolean;
  readonly maxBytes: number;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

const HEADERS = { "user-agent": "camel-runtime", accept: "text/html, text/*;q=0.8, application/json;q=0.5, */*;q=0.1" };
const REDIRECTS = [301, 302, 303, 307, 308];
const HTML = ["text/html", "application/xhtml+xml"];

function typeOf({ headers }: Response): MIMEType {
  try {
    return new MIMEType(headers.get("content-type") ?? "text/html");
  } catch (error) {
    throw webError("not-text", error);
  }
}

/** A compressed body is counted as it unpacks, and the rest of a long one is never fetched. */
async function bodyOf({ body }: Response, maxBytes: number): Promise<{ bytes: Buffer; isCut: boolean }> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > maxBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(length, maxBytes)), isCut: length > maxBytes };
}

async function pageIn(response: Response, url: string, { maxBytes, signal }: Settings): Promise<Page | Redirect> {
  const { status, ok, headers } = response;
  const location = headers.get("location");
  // A header comes as Latin-1, and a browser reads this one as UTF-8.
  if (REDIRECTS.includes(status) && location !== null) return new Redirect(Buffer.from(location, "latin1").toString());
  if (!ok) throw webError(status === 404 || status === 410 ? "not-found" : "refused");
  const { type, subtype, essence, params } = typeOf(response);
  if (type !== "text" && !/(?:^|\+)(?:json|xml)$/.test(subtype)) throw webError("not-text");

  const isHtml = HTML.includes(essence);
  const { bytes, isCut } = await bodyOf(response, maxBytes);
  const text = decodeBuffer(bytes, {
    transportLayerEncodingLabel: params.get("charset") ?? undefined,
    defaultEncoding: isUtf8(isCut ? bytes.subarray(0, bytes.lastIndexOf(" ") + 1) : bytes) ? "utf-8" : "windows-1252",
    // In what is not HTML, only a byte-order mark counts.
    maxBytes: isHtml ? 1024 : 3,
  });
  const page = isHtml ? await readHtml(text, url, signal) : { title: "", text, links: [], truncated: false };
  return { url, ...page, truncated: page.truncated || isCut };
}

export async function getPage(url: string, settings: Settings): Promise<Page | Redirect> {
  const dispatcher = new Agent(settings.mayBePrivate ? {} : { connect: publicConnector() });
  const timeout = AbortSignal.timeout(settings.timeoutMs);
  const signal = AbortSignal.any([settings.signal, timeout]);
  try {
    const response = await fetch(url, { dispatcher, signal, headers: HEADERS, redirect: "manual" });
    return await pageIn(response, url, { ...settings, signal });
  } catch (error) {
    settings.signal.throwIfAborted();
    const declared = [error, (error as Error).cause].find((each) => each instanceof ToolError);
    throw declared ?? webError(timeout.aborted ? "timed-out" : "unreachable", error);
  } finally {
    await dispatcher.destroy();
  }
}
