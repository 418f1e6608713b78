/** The POST of RFC 8058. It has no cookie or other credential, follows no redirect, and its answer is not read. */
import { Agent, type buildConnector, fetch } from "undici";
import { publicConnector } from "../packs/web/public-network.ts";
import { ToolError } from "../tools/tool.ts";

const TIMEOUT_MS = 15_000;
const HEADERS = { "user-agent": "camel-runtime", "content-type": "application/x-www-form-urlencoded" };

/** To unsubscribe twice is harmless, so any failure is one that a plan may catch. */
export async function postOneClick(
  url: string,
  signal: AbortSignal,
  connect: buildConnector.connector = publicConnector(),
): Promise<void> {
  const dispatcher = new Agent({ connect });
  const request = { method: "POST", headers: HEADERS, body: "List-Unsubscribe=One-Click", redirect: "manual" } as const;
  try {
    const limited = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
    const { ok } = await fetch(url, { ...request, dispatcher, signal: limited });
    if (!ok) throw new ToolError("The list's site did not confirm that the user is unsubscribed.");
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ToolError) throw error;
    throw new ToolError("The list's site cannot be reached, or is at a private address.", { cause: error });
  } finally {
    await dispatcher.destroy();
  }
}
