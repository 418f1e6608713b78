import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { anthropicModel, createPlanner, metered, modelsFromEnvironment } from "../../src/models/index.ts";
import {
  cutOff,
  type ModelServer,
  overloaded,
  plan,
  rateLimited,
  refusal,
  startModelServer,
} from "../support/model-server.ts";

const JSON_TYPE = { "content-type": "application/json" };
const signal = new AbortController().signal;
const ask = { system: "Fixed.", messages: [{ role: "user", content: "Hello \ud800" }] };
const planRequest = {
  intent: "Say hello.",
  user: { address: "ana@corp.example", name: "Ana", timeZone: "UTC" },
  tools: [],
  variables: [],
};

let server: ModelServer;
beforeAll(async () => {
  server = await startModelServer();
});
afterAll(() => server.close());

function modelReplying(replies, options = {}) {
  server.script({ planner: replies });
  return anthropicModel({ model: "claude-sonnet-5-6", apiKey: "key", baseURL: server.url, backOffMs: 2, ...options });
}

test("skips thinking, reports usage, and sends well-formed text", async () => {
  const reply = await modelReplying([{ text: "Hi", thinking: "Hmm" }]).complete(ask, signal);
  expect(reply).toMatchObject({ text: "Hi", ending: "finished", usage: { output: 1 } });
  expect(server.requests[0].body.messages[0].content).toBe("Hello \ufffd");
});

test("the environment chooses the key, the server and the models", async () => {
  server.script({ planner: ["Hi"] });
  await modelsFromEnvironment({ ...server.env, CAMEL_PLANNER_MODEL: "other" }).planner.complete(ask, signal);
  expect(server.requests[0]).toMatchObject({ apiKey: "scripted-key", body: { model: "other" } });
  expect(() => modelsFromEnvironment({ CAMEL_MODEL_TIMEOUT_MS: "soon" })).toThrow("CAMEL_MODEL_TIMEOUT_MS");
});

test("without a key, the error names the variable", async () => {
  await expect(modelsFromEnvironment({}).planner.complete(ask, signal)).rejects.toMatchObject({
    code: "model-not-configured",
    message: expect.stringContaining("ANTHROPIC_API_KEY"),
  });
});

test.each([[overloaded], [rateLimited(0)]])("%o is tried again", async (failure) => {
  expect((await modelReplying([failure, "Hi"]).complete(ask, signal)).text).toBe("Hi");
});

describe("a failure has a code and quotes nothing", () => {
  test.each([
    ["model-unavailable", 4, { status: 500, message: "SECRET" }],
    ["model-unavailable", 1, { status: 400, message: "SECRET", type: "SECRET", errorCode: "a SECRET" }],
    ["model-refused", 1, { status: 400, message: "Output blocked by content filtering policy SECRET" }],
    ["model-unavailable", 6, { status: 529, retryAfter: 0, message: "SECRET" }],
    ["model-quota", 6, { status: 429, retryAfter: 0, message: "SECRET" }],
    ["model-unavailable", 1, { status: 401, message: "SECRET" }],
    ["model-input-too-long", 1, { status: 400, message: "prompt is too long: SECRET" }],
    ["model-unavailable", 4, { rawBody: "SECRET, not JSON" }],
    ["model-malformed", 1, { rawBody: '{"SECRET":1}' }],
  ])("%s after %i tries: %o", async (code, tries, scripted) => {
    const error = await modelReplying([scripted])
      .complete(ask, signal)
      .catch((thrown) => thrown);
    expect(error.code).toBe(code);
    expect(`${error.stack} ${error.cause}`).not.toContain("SECRET");
    expect(server.requests).toHaveLength(tries);
  });
});

test.each(["headers", "body"])("a stall in the %s times out after one retry", async (stall) => {
  const pending = modelReplying([{ stall }], { timeoutMs: 400 }).complete(ask, signal);
  await expect(pending).rejects.toMatchObject({ code: "model-timeout" });
  expect(server.requests).toHaveLength(2);
});

test.each([
  ["a redirect", (response) => response.writeHead(307, { location: `${server.url}/v1/messages` }).end()],
  ["a change of protocol", (response) => response.writeHead(101, { connection: "upgrade", upgrade: "other" }).end()],
  [
    "a compressed reply, which the cap could not bound",
    (response) => response.writeHead(200, { ...JSON_TYPE, "content-encoding": "gzip" }).end(gzipSync('{"content":[]}')),
  ],
  ["a body that breaks off", (response) => response.writeHead(200, JSON_TYPE).write("{", () => response.destroy())],
])("%s is a failure, and the key goes nowhere else", async (_name, respond) => {
  const other = createServer((_request, response) => respond(response));
  await once(other.listen(0, "127.0.0.1"), "listening");
  const model = modelReplying(["Hi"], { baseURL: `http://127.0.0.1:${other.address().port}` });
  await expect(model.complete(ask, signal).finally(() => other.close())).rejects.toMatchObject({
    code: "model-unavailable",
  });
  expect(server.requests).toEqual([]);
});

test("a reply of more than 16 MB is not read", async () => {
  const model = modelReplying(["x".repeat(17 * 2 ** 20)]);
  await expect(model.complete(ask, signal)).rejects.toMatchObject({ code: "model-unavailable" });
});

test.each([
  [{ status: 400, type: "invalid_request_error", errorCode: "inference_geo_required" }, /400 .*inference_geo_required/],
  [{ status: 400, errorCode: "contract_spend_limit_reached" }, /contract_spend_limit_reached.*spend limit/],
  [{ status: 400, message: "You have reached your specified workspace API usage limits." }, /spend limit/],
  [{ status: 429, errorCode: "enforced_spend_limit_reached" }, /enforced_spend_limit_reached/],
  [{ status: 401, type: "authentication_error" }, /authentication_error.*ANTHROPIC_API_KEY/],
])("%o is told apart by its code, and is neither tried again nor queued", async (scripted, message) => {
  await expect(modelReplying([scripted]).complete(ask, signal)).rejects.toMatchObject({
    code: "model-unavailable",
    message: expect.stringMatching(message),
    retryAfterSeconds: undefined,
  });
  expect(server.requests).toHaveLength(1);
});

test("a long retry-after is handed to the caller", async () => {
  const pending = modelReplying([rateLimited(3600)]).complete(ask, signal);
  await expect(pending).rejects.toMatchObject({ code: "model-quota", retryAfterSeconds: 3600 });
  expect(server.requests).toHaveLength(1);
});

test("cancelling ends a request in flight", async () => {
  const controller = new AbortController();
  const model = modelReplying(() => {
    controller.abort(new Error("cancelled"));
    return { stall: "headers" };
  });
  await expect(model.complete(ask, controller.signal)).rejects.toThrow("cancelled");
});

test.each([
  ["model-cut-off", cutOff(plan("print(1)"))],
  ["model-refused", refusal],
  ["model-malformed", "I would rather chat."],
  ["model-malformed", `${plan("print(1)")}\nor\n${plan("print(2)")}`],
  ["model-malformed", "```js\nprint(1)"],
])("the planner fails with %s, and the tokens are still counted", async (code, scripted) => {
  let spent = 0;
  const model = metered(modelReplying([scripted]), {
    after(reply) {
      spent += reply.usage.input;
    },
  });
  await expect(createPlanner(model).plan(planRequest, [], signal)).rejects.toMatchObject({ code });
  expect(spent).toBeGreaterThan(0);
});

test("a repair only appends, and the fixed prefix is marked for caching", async () => {
  const source = 'print("```")';
  const planner = createPlanner(modelReplying([`Here:\r\n${plan(source).replaceAll("\n", "\r\n")}\r\n`]));
  expect(await planner.plan(planRequest, [], signal)).toBe(source);
  const feedback = { kind: "run", code: "type-error", round: 0, line: 1, stoppedRound: 0, done: [] };
  await planner.plan(planRequest, [{ source, feedback }], signal);

  const [first, second] = server.requests.map((request) => request.body);
  expect(first.system[0].cache_control).toEqual({ type: "ephemeral" });
  expect(first.system[0].text).not.toContain("ana@corp.example");
  expect(second.system).toEqual(first.system);
  expect(second.messages.slice(0, 1)).toEqual(first.messages);
  expect(second.messages[2].content).toContain("line 1: type-error");
});
