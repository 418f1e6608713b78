/** What holds for every provider, with the real clients against a scripted loopback server. */
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { simulateReadableStream } from "ai";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { aiSdkModel, anthropicModel, createExtractor, createRuntime, openaiModel, z } from "../../src/index.ts";
import { checkModel } from "../../src/models/check.ts";
import { modelsFromEnvironment } from "../../src/models/choice.ts";
import { answer, cutOff, type ModelServer, plan, refusal, startModelServer } from "../support/model-server.ts";

const signal = new AbortController().signal;
const ask = { system: "Fixed.", messages: [{ role: "user", content: "Hello" }] };

let server: ModelServer;
beforeAll(async () => {
  server = await startModelServer();
});
afterAll(() => server.close());

const compatible = (model = "m") => createOpenAICompatible({ name: "own", baseURL: `${server.url}/v1` })(model);
const PROVIDERS = {
  anthropic: (options) => anthropicModel({ model: "m", apiKey: "key", baseURL: server.url, ...options }),
  openai: (options) => openaiModel({ model: "m", baseURL: `${server.url}/v1`, ...options }),
  "AI SDK": (options) => aiSdkModel(compatible(), options),
};
function replying(provider, replies, options = {}) {
  server.script({ planner: replies });
  return PROVIDERS[provider]({ backOffMs: 2, ...options });
}

describe.each(Object.keys(PROVIDERS))("%s", (provider) => {
  test.each([
    ["finished", { text: "Hello there", thinking: "Hmm" }],
    ["cut-off", cutOff("Hello there")],
    ["refused", refusal],
  ])("a streamed reply that is %s says so, without its thinking, and is counted", async (ending, scripted) => {
    const reply = await replying(provider, [scripted]).complete(ask, signal);
    expect(reply).toMatchObject({ ending, text: scripted.text });
    expect(reply.usage.input).toBe(Math.ceil(server.requests[0].raw.length / 4));
    expect(server.requests[0].body.stream).toBe(true);
  });

  test("a reply may take longer than the time-out, so long as it is never silent for that long", async () => {
    const model = replying(provider, [{ text: "Hi", pings: { count: 40, everyMs: 30 } }], { timeoutMs: 1000 });
    expect((await model.complete(ask, signal)).text).toBe("Hi");
  });

  test("silence within a reply is a time-out", async () => {
    const pending = replying(provider, [{ stall: "body" }], { timeoutMs: 100 }).complete(ask, signal);
    await expect(pending).rejects.toMatchObject({ code: "model-timeout" });
  });

  test.each([
    [4, { brokenText: "SECRET" }],
    [6, { brokenText: "SECRET", error: { type: "overloaded_error", message: "SECRET" } }],
    [4, { brokenText: "SECRET", error: { type: "a SECRET", message: "SECRET" } }],
    [4, { rawBody: "SECRET" }],
    [6, { status: 503, message: "SECRET" }],
    [1, { status: 401, message: "SECRET", errorCode: "a SECRET" }],
  ])("after %i tries, %o is a failure that quotes nothing", async (tries, scripted) => {
    const error = await replying(provider, [scripted])
      .complete(ask, signal)
      .catch((thrown) => thrown);
    expect([error.code, server.requests.length]).toEqual(["model-unavailable", tries]);
    expect(`${error.stack} ${error.cause} ${JSON.stringify(error)}`).not.toContain("SECRET");
  });

  test("a schema that is refused goes in the prompt", async () => {
    await checkModel(replying(provider, [{ status: 400 }, answer(3)]), "extractor", signal);
    const { raw, body } = server.requests[1];
    expect([raw.includes("fitting this schema"), body.response_format, body.output_config]).toEqual([
      true,
      undefined,
      undefined,
    ]);
  });
});

test.each([
  ["model-input-too-long", { status: 400, errorCode: "context_length_exceeded" }],
  ["model-input-too-long", { status: 400, type: "exceed_context_size_error" }],
  ["model-refused", { status: 400, errorCode: "content_filter" }],
  ["model-unavailable", { status: 429, errorCode: "insufficient_quota" }],
  ["model-quota", { status: 429, retryAfter: 3600 }],
])("an OpenAI-compatible server's %s is not tried again: %o", async (code, scripted) => {
  await expect(replying("openai", [scripted]).complete(ask, signal)).rejects.toMatchObject({ code });
  expect(server.requests).toHaveLength(1);
});

test("a server is held to a schema's shape alone, and its model reads the rest", async () => {
  const schema = z.toJSONSchema(z.object({ pattern: z.string().regex(/^\d+x$/), to: z.email().optional() }));
  const extractor = createExtractor(replying("openai", [answer({ pattern: "1x", to: null })]));
  expect((await extractor.extract({ instruction: "Read.", data: "", schema }, 0, signal)).value).toEqual({
    pattern: "1x",
  });
  const { response_format, messages } = server.requests[0].body;
  expect(response_format.json_schema.schema.properties.value).toEqual({
    type: "object",
    properties: { pattern: { type: "string" }, to: { anyOf: [{ type: "string" }, { type: "null" }] } },
    required: ["pattern", "to"],
    additionalProperties: false,
  });
  expect(messages[0].content).toContain("d+x$");
});

test.each([
  [z.tuple([z.boolean()]), { type: "array", prefixItems: [{ type: "boolean" }], minItems: 1, maxItems: 1 }],
  [
    z.tuple([z.boolean()], z.string()),
    { type: "array", items: { anyOf: [{ type: "boolean" }, { type: "string" }] }, minItems: 1 },
  ],
  [z.record(z.email(), z.boolean()), { type: "object", additionalProperties: { type: "boolean" } }],
  [
    z.record(z.enum(["a"]), z.boolean()),
    { type: "object", properties: { a: { type: "boolean" } }, required: ["a"], additionalProperties: false },
  ],
])("a tuple or record is sent in a form that llama.cpp holds a reply to: %#", async (schema, sent) => {
  await replying("openai", ["[]"]).complete({ ...ask, outputSchema: z.toJSONSchema(schema) }, signal);
  expect(server.requests[0].body.response_format.json_schema).toEqual({
    name: "response",
    strict: false,
    schema: sent,
  });
});

test("a reply that outruns its limit is cut off, and tokens that a server does not count are estimated", async () => {
  const reply = await replying("openai", ["x".repeat(400)], { maxTokens: 10 }).complete(ask, signal);
  expect(reply).toMatchObject({ ending: "cut-off", usage: { input: 3, output: 50 } });
});

test("a model for ai 5 is read too", async () => {
  const chunks = [
    { type: "text-delta", delta: "Hi" },
    { type: "finish", finishReason: "stop", usage: { inputTokens: 10, cachedInputTokens: 4, outputTokens: 2 } },
  ];
  const doStream = async () => ({ stream: simulateReadableStream({ chunks }) });
  const reply = await aiSdkModel({ specificationVersion: "v2", provider: "p", modelId: "m", doStream }).complete(
    ask,
    signal,
  );
  expect(reply).toEqual({
    text: "Hi",
    ending: "finished",
    usage: { input: 6, cacheRead: 4, cacheWrite: 0, output: 2 },
  });
});

test("a runtime takes AI SDK models as they are, and refuses a bare name", async () => {
  server.script({ planner: [plan('print(extract("Count.", "a b", z.number()))')], extractor: [answer(2)] });
  const user = "ana@corp.example";
  const run = await createRuntime({ user, models: { planner: compatible(), extractor: compatible("haiku") } }).run(
    "Count.",
  );
  expect(run.output.map(({ text }) => text)).toEqual(["2"]);
  expect(() => createRuntime({ user, models: { extractor: "llama" } })).toThrow("models.extractor");
});

test("the environment gives each role its provider and effort, and each provider only its own key", async () => {
  server.script({ planner: ["Hi"], extractor: ["Hi"] });
  const { planner, extractor } = modelsFromEnvironment({
    ...server.env,
    ...server.openaiEnv,
    CAMEL_PLANNER_PROVIDER: "anthropic",
    CAMEL_PLANNER_EFFORT: "high",
    CAMEL_EXTRACTOR_EFFORT: "low",
    ANTHROPIC_WORKSPACE_ID: "wrkspc_1",
  });
  for (const model of [planner, extractor]) await model.complete(ask, signal);
  expect(server.requests).toMatchObject([
    {
      api: "anthropic",
      apiKey: "scripted-key",
      headers: { "anthropic-workspace-id": "wrkspc_1" },
      body: { output_config: { effort: "high" } },
    },
    { api: "openai", apiKey: "scripted-openai-key", body: { reasoning_effort: "low" } },
  ]);
});

test.each([
  ["CAMEL_EXTRACTOR_PROVIDER", { CAMEL_EXTRACTOR_PROVIDER: "opnai" }],
  ["CAMEL_PLANNER_EFFORT", { CAMEL_PLANNER_EFFORT: "some" }],
  ["OPENAI_BASE_URL", { CAMEL_MODEL_PROVIDER: "openai", OPENAI_API_KEY: "key" }],
])("a bad %s is named, and no other model stands in", (name, env) => {
  expect(() => modelsFromEnvironment(env)).toThrow(name);
});

test("a gateway may answer with the whole message", async () => {
  const rawBody = JSON.stringify({ content: [{ type: "text", text: "Hi" }], stop_reason: "end_turn" });
  expect(await replying("anthropic", [{ rawBody }]).complete(ask, signal)).toMatchObject({
    text: "Hi",
    ending: "finished",
  });
});
