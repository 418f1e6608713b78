import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { anthropicModel, createRuntime, modelsFromEnvironment } from "../../src/index.ts";
import { NO_TOKENS, TransientModelError, withRetries } from "../../src/models/index.ts";
import { Throttle } from "../../src/models/throttle.ts";
import { answer, type ModelServer, overloaded, rateLimited, startModelServer } from "../support/model-server.ts";

let server: ModelServer;
beforeAll(async () => {
  server = await startModelServer();
});
afterAll(() => server.close());
afterEach(() => void vi.useRealTimers());

const ask = { system: "", messages: [] };
const mailbox = Array.from({ length: 50 }, (_, index) => ({ from: "ann@customer.example", body: `Order ${index}` }));
const program = `email.search({}).map((m) => extract("Summarise.", m.body, z.string())).forEach((line) => print(line));`;
const quick = () => anthropicModel({ model: "haiku", apiKey: "key", baseURL: server.url, backOffMs: 20 });
const digest = (extractor) =>
  createRuntime({ user: "ana@corp.example", mailbox, models: { extractor } }).run({ program });

test("a 50-mail run outlasts a second of overload, on default settings", async () => {
  let until: number | undefined;
  server.script({
    extractor() {
      until ??= Date.now() + 1000;
      return Date.now() < until ? overloaded : answer("Fine.");
    },
  });
  const run = await digest(modelsFromEnvironment(server.env).extractor);
  expect([run.status, run.output.length]).toEqual(["completed", 50]);
  expect(server.requests.length).toBeGreaterThan(50);
});

test.each([1, 4])("a run finishes where the provider takes %i requests at once", async (room) => {
  let open = 0;
  server.script({
    async extractor() {
      if (open >= room) return rateLimited(0);
      open++;
      await sleep(20);
      open--;
      return answer("Fine.");
    },
  });
  const run = await digest(quick());
  expect([run.status, run.output.length]).toEqual(["completed", 50]);
});

test("an overload that lasts says how long to wait, and retry() pays for no answer twice", async () => {
  const paid = [];
  let down = true;
  server.script({
    extractor({ raw }) {
      if (down && raw.includes("Order 20")) return { status: 529 };
      paid.push(raw);
      return answer("Fine.");
    },
  });
  const failed = await digest(quick());
  expect(failed.error).toMatchObject({ code: "model-unavailable", retryAfterSeconds: 5 });
  down = false;
  const run = await failed.retry();
  expect([run.status, run.output.length, paid.length]).toEqual(["completed", 50, 50]);
  await expect(failed.retry()).rejects.toThrow("already");
  await expect(run.retry()).rejects.toThrow("no reply from a model");
});

test("any model can be given retries, which never come before retry-after", async () => {
  const times = [];
  const model = withRetries({
    async complete() {
      if (times.push(performance.now()) === 1) throw new TransientModelError("rate-limit", "Busy.", 1);
      return { text: "Hi", ending: "finished", usage: NO_TOKENS };
    },
  });
  expect((await model.complete(ask, new AbortController().signal)).text).toBe("Hi");
  expect(times[1] - times[0]).toBeGreaterThan(990);
});

test("cancelling ends a back-off with the signal's reason", async () => {
  const controller = new AbortController();
  const model = withRetries({
    async complete() {
      setImmediate(() => controller.abort(new Error("cancelled")));
      throw new TransientModelError("overload", "Busy.", 10);
    },
  });
  await expect(model.complete(ask, controller.signal)).rejects.toThrow("cancelled");
});

test("a rate limit halves the requests under way, runs take turns, and a quiet spell widens it", async () => {
  vi.useFakeTimers();
  const throttle = new Throttle();
  const [large, small, cancelled] = [new AbortController(), new AbortController(), new AbortController()];
  const limited = () => Promise.reject(new TransientModelError("rate-limit", "Busy."));
  await Promise.allSettled([1, 2, 3, 4].map(() => throttle.run(limited, large.signal)));

  const started = [];
  const finishers = [];
  const start = (name, { signal }) =>
    throttle.run(() => new Promise((finish) => [started.push(name), finishers.push(finish)]), signal);
  for (let count = 0; count < 8; count++) start("large", large);
  const dropped = start("cancelled", cancelled);
  start("small", small);
  cancelled.abort(new Error("cancelled"));
  await expect(dropped).rejects.toThrow("cancelled");
  expect(started).toEqual(["large", "large"]);

  for (const finish of finishers.splice(0)) finish();
  await vi.advanceTimersByTimeAsync(0);
  expect(started).toEqual(["large", "large", "large", "small"]);
  await vi.advanceTimersByTimeAsync(5000);
  expect(finishers).toHaveLength(4);
});
