/**
 * A loopback server with scripted replies, for real SDKs to talk to. It speaks the Messages API and OpenAI's Chat
 * Completions, streams as they do, and records every request.
 */
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { STREAMS } from "./model-streams.ts";

/** A string is the text of a finished reply. */
export type Scripted =
  | string
  | { text: string; stop?: string; thinking?: string; delayMs?: number; pings?: { count: number; everyMs: number } }
  /** A stream that begins with this text, and then ends with an error or with nothing. */
  | { brokenText: string; error?: object }
  | { status: number; message?: string; retryAfter?: number | string; type?: string; errorCode?: string }
  /** Only in Chat Completions. */
  | { toolCalls: { name: string; input: unknown }[] }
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
  headers: IncomingHttpHeaders;
  api: keyof typeof STREAMS;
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
const STREAM_TYPE = { "content-type": "text/event-stream" };

async function respond(response: ServerResponse, scripted: Scripted, request: SeenRequest): Promise<void> {
  const reply = typeof scripted === "string" ? { text: scripted } : scripted;
  const stream = STREAMS[request.api];
  if ("stall" in reply) {
    if (reply.stall === "body") response.writeHead(200, STREAM_TYPE).write(stream.start(0));
  } else if ("rawBody" in reply) {
    response.writeHead(200, JSON_TYPE).end(reply.rawBody);
  } else if ("status" in reply) {
    const wait = reply.retryAfter === undefined ? {} : { "retry-after": String(reply.retryAfter) };
    const details = reply.errorCode && { error_code: reply.errorCode };
    const error = {
      type: reply.type ?? "api_error",
      message: reply.message ?? "A scripted failure.",
      details,
      code: reply.errorCode,
    };
    response.writeHead(reply.status, { ...JSON_TYPE, ...wait }).end(JSON.stringify({ type: "error", error }));
  } else if ("toolCalls" in reply) {
    const ending = stream.end("tool_use", { input: 1, output: 1 });
    response.writeHead(200, STREAM_TYPE).end(STREAMS.openai.toolCalls(reply.toolCalls) + ending);
  } else if ("brokenText" in reply) {
    const ending = reply.error ? stream.error(reply.error) : "";
    response.writeHead(200, STREAM_TYPE).end(stream.start(0) + stream.text(reply.brokenText) + ending);
  } else {
    if (reply.delayMs) await sleep(reply.delayMs);
    // Four characters to a token: enough to exercise budgets.
    const usage = { input: Math.ceil(request.raw.length / 4), output: Math.ceil(reply.text.length / 4) };
    response.writeHead(200, STREAM_TYPE).write(stream.start(usage.input));
    for (let ping = 0; reply.pings && ping < reply.pings.count; ping++) {
      await sleep(reply.pings.everyMs);
      response.write(stream.ping);
    }
    const thinking = reply.thinking ? stream.thinking(reply.thinking) : "";
    response.end(thinking + stream.text(reply.text) + stream.end(reply.stop ?? "end_turn", usage));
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
    const api = incoming.url?.endsWith("/chat/completions") ? "openai" : "anthropic";
    const request: SeenRequest = { role, body, raw, apiKey, api, headers: incoming.headers };
    requests.push(request);
    await respond(response, await next(request), request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    /** For `modelsFromEnvironment`, or a spawned command. */
    env: { ANTHROPIC_API_KEY: "scripted-key", ANTHROPIC_BASE_URL: url },
    openaiEnv: { CAMEL_MODEL_PROVIDER: "openai", OPENAI_API_KEY: "scripted-openai-key", OPENAI_BASE_URL: `${url}/v1` },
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
