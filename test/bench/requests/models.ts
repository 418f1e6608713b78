/**
 * One loopback server for both sides, which waits as long as a model would take. The speeds are assumptions, and reading
 * a prompt takes no time, however long it is. A model's id is "ROLE TENANT", and the role's script gives each reply.
 */
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { PRICES } from "../../../dist/corpus/mail/cost.js";
import { countTokens } from "../../../dist/corpus/tokens/count.js";
import { STREAMS } from "../../support/model-streams.ts";

const LARGE = { firstTokenMs: 1000, tokensPerSecond: 60, price: PRICES.planner };
const SMALL = { firstTokenMs: 500, tokensPerSecond: 120, price: PRICES.extractor };
export const MODELS = { planner: LARGE, baseline: LARGE, extractor: SMALL };

export const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map(({ text }) => text).join("");

const counts = new Map<string, number>();
function tokensIn(text) {
  if (!counts.has(text)) counts.set(text, countTokens(text));
  return counts.get(text);
}

/** The baseline's `tools` are left out, since its system text has the planner's declarations in their place. */
function inputTokens({ system, messages, output_config }) {
  const calls = messages.flatMap(({ tool_calls = [] }) =>
    tool_calls.map((call) => call.function.name + call.function.arguments),
  );
  const schema = output_config ? JSON.stringify(output_config.format.schema) : "";
  const texts = [textOf(system), schema, ...messages.map(({ content }) => textOf(content)), ...calls];
  return texts.reduce((sum, text) => sum + tokensIn(text), 0);
}

/** With nothing read from the provider's cache. */
export const dollarsOf = (exchanges) =>
  exchanges.reduce((sum, { role, body, output }) => {
    const { price } = MODELS[role];
    return sum + (inputTokens(body) * price.input + output * price.output) / 1e6;
  }, 0);

/** How long at least one of these was under way. */
export function busyMs(exchanges) {
  let [total, reached] = [0, 0];
  for (const { start, end } of exchanges.toSorted((a, b) => a.start - b.start)) {
    total += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return total;
}

export async function startDelayedModels() {
  tokensIn("Loading the tokenizer takes a while.");
  const scripts = new Map();
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const start = performance.now();
    const [role] = body.model.split(" ");
    const { replyTo, exchanges } = scripts.get(body.model);
    const reply = replyTo(body);
    if (reply === undefined) return void response.writeHead(400).end();
    const isText = typeof reply === "string";
    const output = tokensIn(isText ? reply : JSON.stringify(reply));
    const { firstTokenMs, tokensPerSecond } = MODELS[role];
    const until = (ms) => sleep(Math.max(0, start + ms - performance.now()));
    const stream = role === "baseline" ? STREAMS.openai : STREAMS.anthropic;
    await until(firstTokenMs);
    response.writeHead(200, { "content-type": "text/event-stream" }).write(stream.start(0));
    const untilWritten = (tokens) => until(firstTokenMs + (1000 * tokens) / tokensPerSecond);
    let written = "";
    for (const line of isText ? reply.split(/(?<=\n)/) : []) {
      written += line;
      await untilWritten(countTokens(written));
      response.write(stream.text(line));
    }
    await untilWritten(output);
    exchanges.push({ role, body, output, start, end: performance.now() });
    const content = isText ? "" : stream.toolCalls(reply);
    response.end(content + stream.end(isText ? "end_turn" : "tool_use", { input: 0, output }));
  });
  server.keepAliveTimeout = 60_000;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** `replyTo` gives a text or tool calls. Each request that it answers is added to `exchanges`. */
    script: (model, replyTo, exchanges) => void scripts.set(model, { replyTo, exchanges }),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
