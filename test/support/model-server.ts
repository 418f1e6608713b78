/** A loopback Messages API with scripted replies, for the real SDK to talk to. It records every request. */
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** A string is the text of a finished reply. */
export type Scripted =
  | string
  | { text: string; stop?: string; thinking?: string; delayMs?: number }
  | { status: number; message?: string; retryAfter?: number | string; type?: string; errorCode?: string }
  | { stall: "headers" | "body" }
  | { rawBody: string };

export interface SeenRequest {
  /** The extractor is whichever model has "haiku" in its id. */
  role: "planner" | "extractor";
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into whatever the SDK sent
  body: any;
  /** The body as it was sent. */
  raw: string;
  apiKey?: string;
}

/** Replies in order, of which the last repeats, or a function that computes each. */
export type Script = Scripted[] | ((request: SeenRequest) => Scripted | Promise<Scripted>);
export type Scripts = { planner?: Script; extractor?: Script };

export const plan = (source: string): string => `\`\`\`js\n${source}\n\`\`\``;
export const answer = (value: unknown): string => JSON.stringify({ have_enough_information: true, value });
export const notEnoughInformation = JSON.stringify({ have_enough_information: false, value: null });
export const cutOff = (text: string): Scripted => ({ text, stop: "max_tokens" });
export const refusal: Scripted = { text: "", stop: "refusal" };
export const overloaded: Scripted = { status: 529, retryAfter: 0 };
export const rateLimited = (retryAfter: number | string): Scripted => ({ status: 429, retryAfter });

const JSON_TYPE = { "content-type": "application/json" };

async function respond(response: ServerResponse, scripted: Scripted, request: SeenRequest): Promise<void> {
  const reply = typeof scripted === "string" ? { text: scripted } : scripted;
  if ("stall" in reply) {
    if (reply.stall === "body") response.writeHead(200, JSON_TYPE).write('{"type":');
  } else if ("rawBody" in reply) {
    response.writeHead(200, JSON_TYPE).end(reply.rawBody);
  } else if ("status" in reply) {
    const wait = reply.retryAfter === undefined ? {} : { "retry-after": String(reply.retryAfter) };
    const details = reply.errorCode && { error_code: reply.errorCode };
    const error = { type: reply.type ?? "api_error", message: reply.message ?? "A scripted failure.", details };
    response.writeHead(reply.status, { ...JSON_TYPE, ...wait }).end(JSON.stringify({ type: "error", error }));
  } else {
    if (reply.delayMs) await sleep(reply.delayMs);
    const thinking = reply.thinking ? [{ type: "thinking", thinking: reply.thinking, signature: "scripted" }] : [];
    const message = {
      id: "msg_scripted",
      type: "message",
      role: "assistant",
      model: request.body.model,
      content: [...thinking, { type: "text", text: reply.text }],
      stop_reason: reply.stop ?? "end_turn",
      // Four characters to a token: enough to exercise budgets.
      usage: { input_tokens: Math.ceil(request.raw.length / 4), output_tokens: Math.ceil(reply.text.length / 4) },
    };
    response.writeHead(200, JSON_TYPE).end(JSON.stringify(message));
  }
}

export async function startModelServer(initial: Scripts = {}) {
  const requests: SeenRequest[] = [];
  let scripts = initial;
  let served = { planner: 0, extractor: 0 };

  function next(request: SeenRequest): Scripted | Promise<Scripted> {
    const script = scripts[request.role] ?? [];
    if (typeof script === "function") return script(request);
    const index = Math.min(served[request.role]++, script.length - 1);
    return script[index] ?? { status: 400, message: `No reply is scripted for the ${request.role}.` };
  }

  const server = createServer(async (incoming, response) => {
    const raw = await readText(incoming).catch(() => "");
    if (!raw) return void response.writeHead(404).end();
    const body = JSON.parse(raw);
    const role = body.model.includes("haiku") ? "extractor" : "planner";
    const apiKey = incoming.headers["x-api-key"]?.toString() ?? incoming.headers.authorization?.replace("Bearer ", "");
    const request: SeenRequest = { role, body, raw, apiKey };
    requests.push(request);
    await respond(response, await next(request), request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    /** For `modelsFromEnvironment`, or a spawned command. */
    env: { ANTHROPIC_API_KEY: "scripted-key", ANTHROPIC_BASE_URL: url },
    requests,
    requestsTo: (role: SeenRequest["role"]) => requests.filter((request) => request.role === role),
    /** Replaces the scripts, and forgets the requests so far. */
    script(replacement: Scripts): void {
      scripts = replacement;
      served = { planner: 0, extractor: 0 };
      requests.length = 0;
    },
    async close(): Promise<void> {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;
