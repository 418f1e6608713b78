import { setImmediate as nextRound } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Scheduler } from "../../src/service/sharing/scheduler.ts";

const MB = 2 ** 20;
const HEAP = 900 * MB;
const [MOST_STEPS, LARGEST_STEP] = [8, 30 * MB];

const runs = fc.array(
  fc.record({
    tenant: fc.constantFrom("a", "b", "c"),
    steps: fc.array(fc.record({ bytes: fc.nat(LARGEST_STEP), waits: fc.nat(3) }), { maxLength: MOST_STEPS }),
  }),
  { minLength: 20, maxLength: 80 },
);

test("runs that grow by unknown amounts all end, and hold no more than a quarter of the heap, one run and a step for each tenant", () =>
  fc.assert(
    fc.asyncProperty(runs, async (all) => {
      const scheduler = new Scheduler(HEAP);
      let [held, most] = [0, 0];
      const ended = all.map(async ({ tenant, steps }) => {
        const run = scheduler.add(tenant);
        for (const { bytes, waits } of steps) {
          await scheduler.turn(run, "grow");
          scheduler.memory.charge(run, bytes);
          held += bytes;
          most = Math.max(most, held);
          for (let wait = 0; wait < waits; wait++) await nextRound();
        }
        for (const { bytes } of steps) held -= bytes;
        scheduler.remove(run);
      });
      await Promise.all(ended);
      expect(most).toBeLessThanOrEqual(HEAP / 4 + (MOST_STEPS + 3) * LARGEST_STEP);
      expect(scheduler.memory.bytes).toBe(0);
    }),
    { seed: 1, numRuns: 40 },
  ));

test("a tenant with one run waits for one slice of a tenant with a hundred", async () => {
  const scheduler = new Scheduler(HEAP);
  const order: string[] = [];
  async function work(tenant: string) {
    const run = scheduler.add(tenant);
    await scheduler.turn(run, "grow");
    order.push(tenant);
    for (const end = performance.now() + 6; performance.now() < end; );
    scheduler.remove(run);
  }
  await Promise.all([...Array(100).fill("busy"), "quiet"].map(work));
  expect(order.indexOf("quiet")).toBe(1);
});

test("a tenant that took the thread outside its turns rests, unless the replica is its own", async () => {
  const scheduler = new Scheduler(HEAP);
  const busy = scheduler.add("busy");
  scheduler.rest(busy, 3_600_000);
  await scheduler.turn(busy, "work");

  // The other tenant is between two runs.
  scheduler.remove(scheduler.add("quiet"));
  scheduler.rest(busy, 200);
  const turns = [busy, scheduler.add("quiet")].map((run) => scheduler.turn(run, "work").then(() => run.tenantId));
  expect(await Promise.race(turns)).toBe("quiet");
  await Promise.all(turns);
});

test("a request makes its tenant present before it has a run, and for five seconds", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const scheduler = new Scheduler(HEAP);
  const busy = scheduler.add("busy");
  scheduler.notice("quiet");
  scheduler.notice("busy");
  vi.advanceTimersByTime(4999);
  expect(scheduler.extendTurn(busy)).toBeDefined();
  vi.advanceTimersByTime(1);
  expect(scheduler.extendTurn(busy)).toBeUndefined();
});

test("a tenant has four reads under way at most, and another's is not behind them", async () => {
  const scheduler = new Scheduler(HEAP);
  const started: (() => void)[] = [];
  for (let count = 0; count < 6; count++) {
    void scheduler.turnToRead(scheduler.add("busy")).then((arrived) => started.push(arrived));
  }
  await scheduler.turnToRead(scheduler.add("quiet"));
  await expect.poll(() => started).toHaveLength(4);
  started[0]();
  await expect.poll(() => started).toHaveLength(5);
});
