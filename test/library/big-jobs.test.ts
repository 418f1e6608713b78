import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { createRuntime, modelsFromEnvironment, type Run } from "../../src/index.ts";
import { runScenario } from "../../src/testing/index.ts";
import { ACKNOWLEDGE, kindOfOrder, orderIn, orders, TRIAGE } from "../support/big-jobs.ts";
import { answer, type ModelServer, plan, startModelServer } from "../support/model-server.ts";

let server: ModelServer;
beforeAll(async () => {
  server = await startModelServer();
});
afterAll(() => server.close());

function runtimeWith(count: number, options = {}) {
  server.script({ planner: [plan(ACKNOWLEDGE)], extractor: (request) => answer(`Thanks for ${orderIn(request)}.`) });
  const models = modelsFromEnvironment(server.env);
  return createRuntime({ user: "ana@corp.example", mailbox: orders(count), models, ...options });
}
const sentBy = async ({ store }) =>
  (await store.searchMail({ from: "ana@corp.example" })).map(({ email }) => email.to[0]);
const SEND_FOR_EVER = `for (;;) email.send({ to: [user.address], subject: "a", body: "b" });`;

describe("acknowledging 150 orders", () => {
  test("asks once, says what is done, and answers each buyer once", async () => {
    const runtime = runtimeWith(150);
    const parked = await runtime.run("Acknowledge each order.");
    expect(parked).toMatchObject({ status: "awaiting_approval", pending: [] });
    expect(parked.limit).toEqual({
      code: "limit-audience-calls",
      message: expect.stringMatching(/100 × email.send_reply.*up to 1000 calls/),
      reached: 100,
      raisesTo: { audienceCalls: 1000, extractions: 20_000, toolCalls: 100_000 },
      done: { extractions: 150, writes: [{ tool: "email.send_reply", count: 100, delivery: "sample" }] },
    });
    expect(await sentBy(runtime)).toHaveLength(100);

    const run = await parked.approve();
    expect(run).toMatchObject({ status: "completed", output: [{ text: "Acknowledged 150." }] });
    expect((await sentBy(runtime)).sort()).toEqual(
      orders(150)
        .map(({ from }) => from)
        .sort(),
    );
    expect(server.requests).toHaveLength(151);
    await expect(parked.approve()).rejects.toThrow("already");
  });

  test("ends where it is when denied", async () => {
    const runtime = runtimeWith(150);
    const parked = await runtime.run("Acknowledge each order.");
    expect(parked.deny().status).toBe("denied");
    await expect(parked.approve()).rejects.toThrow("already");
    expect(await sentBy(runtime)).toHaveLength(100);
  });

  test("as a proposal, sends nothing on leave to go on, and then shows all 150", async () => {
    const runtime = runtimeWith(150);
    const parked = await runtime.run({ intent: "Acknowledge each order.", propose: true });
    expect(parked).toMatchObject({ pending: [], limit: { done: { writes: [] } } });
    const proposal = await parked.approve();
    expect([proposal.limit, proposal.pending.length, await sentBy(runtime)]).toEqual([undefined, 150, []]);
    expect((await proposal.approve()).status).toBe("completed");
    expect([(await sentBy(runtime)).length, server.requests.length]).toEqual([150, 151]);
  });

  test.each([
    ["a limit that the operator set", { limits: { audienceCalls: 100 } }],
    ["approvals off", { approvals: false }],
    ["a ceiling no higher than the limit", { ceilings: { audienceCalls: 100 } }],
  ])("fails with %s", async (_name, options) => {
    const run = await runtimeWith(150, options).run("Acknowledge each order.");
    expect([run.status, run.error?.code, run.limit]).toEqual(["failed", "limit-audience-calls", undefined]);
  });
});

test("a scenario fails at a default limit", async () => {
  expect((await runScenario({ program: SEND_FOR_EVER })).error?.code).toBe("limit-audience-calls");
});

test("a run that never ends fails at the ceiling, and an operator's other limit is not raised", async () => {
  const runtime = runtimeWith(0, { ceilings: { audienceCalls: 120 }, limits: { toolCalls: 500 } });
  const parked = await runtime.run({ program: SEND_FOR_EVER });
  expect(parked.limit?.raisesTo).toEqual({ audienceCalls: 120, extractions: 20_000 });
  expect((await parked.approve()).error?.code).toBe("limit-audience-calls");
  expect(await sentBy(runtime)).toHaveLength(120);
});

test("leave to go on lifts no rule", async () => {
  const program = `for (let i = 0; i < 100; i++) email.send({ to: [user.address], subject: "a", body: "b" });
email.send({ to: [extract("Who?", email.get({ id: "m0" }), z.string())], subject: "a", body: "b" });`;
  const runtime = runtimeWith(1);
  server.script({ extractor: [answer("drop@evil.example")] });
  const run = await (await runtime.run({ program })).approve();
  expect(run).toMatchObject({ status: "blocked", block: { rule: "P3" } });
});

test("answers that were asked for ahead of a parked run are not paid for again", async () => {
  const program = `for (let i = 0; i < 100; i++) email.send({ to: [user.address], subject: "a", body: "b" });
const [tell] = [() => email.send({ to: [user.address], subject: "Seen", body: "b" })];
print(email.search({ query: "order" }).map((mail) => {
  const note = extract("Acknowledge this order.", mail.body, z.string());
  if (mail.id === "m5") tell();
  return note;
}).join("\\n"));`;
  const runtime = runtimeWith(60);
  server.script({
    extractor: (request) => ({ text: answer(`${orderIn(request)}`), delayMs: orderIn(request) > 5 ? 200 : 20 }),
  });
  const parked = await runtime.run({ program });
  expect(server.requests.length).toBeGreaterThan(parked.limit.done.extractions);
  const run = await parked.approve();
  expect(run.output[0].text).toBe(
    orders(60)
      .map((_, index) => index)
      .join("\n"),
  );
  expect(server.requests).toHaveLength(60);
});

test("triage stops paying at the limit, and goes on as concurrently after", async () => {
  const runtime = runtimeWith(2100);
  server.script({ extractor: kindOfOrder });
  const parked = await runtime.run({ program: TRIAGE });
  const paid = server.requests.length;
  expect(parked.limit).toMatchObject({ code: "limit-extractions", done: { extractions: 2000, writes: [] } });
  // Scouts can start out of order, by at most one round.
  expect(paid).toBeLessThanOrEqual(2032);
  expect(parked.limit?.raisesTo.audienceCalls).toBeUndefined();

  let [open, most] = [0, 0];
  server.script({
    async extractor(request) {
      most = Math.max(most, ++open);
      await sleep(100);
      open--;
      return kindOfOrder(request);
    },
  });
  expect((await parked.approve()).status).toBe("completed");
  expect([paid + server.requests.length, most > 8]).toEqual([2100, true]);
  expect(await runtime.store.searchMail({ label: "odd" })).toHaveLength(1050);
});

describe("with an extractor that takes four minutes", () => {
  async function slowRun(options, minutes = 4) {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const extract = () => new Promise((resolve) => setTimeout(resolve, minutes * 60_000, { kind: "value", value: 1 }));
    const runtime = createRuntime({ user: "ana@corp.example", extractor: { extract }, ...options });
    let run: Run | undefined;
    runtime.run({ program: `for (let i = 0; i < 5; i++) extract("n", i, z.number());` }).then((ended) => (run = ended));
    while (!run) await vi.advanceTimersByTimeAsync(60_000);
    return run.error?.code ?? run.status;
  }
  test("a run that makes progress outlasts the default ten minutes", async () => {
    expect(await slowRun({})).toBe("completed");
  });
  test("one that is stuck does not", async () => {
    expect(await slowRun({}, 11)).toBe("limit-time");
  });
  test("a limit that the operator set is for the whole run", async () => {
    expect(await slowRun({ limits: { milliseconds: 600_000 } })).toBe("limit-time");
  });
});
