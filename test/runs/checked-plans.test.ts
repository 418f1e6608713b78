import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { DEFAULT_LIMITS } from "../../interpreter/index.ts";
import { checkedPlan } from "../../src/runs/plans/checked-plans.ts";

test("a checked plan is kept for 24 hours, and using it does not keep it longer", async () => {
  const clock = vi.spyOn(performance, "now");
  onTestFinished(() => clock.mockRestore());
  async function checkAfter(hours: number) {
    clock.mockReturnValue(1 + hours * 3_600_000);
    // The cache reads the clock at most once a millisecond.
    await sleep(5);
    return checkedPlan('print("The merger is on Friday.");', [], DEFAULT_LIMITS);
  }
  const first = await checkAfter(0);
  expect(await checkAfter(23)).toBe(first);
  expect(await checkAfter(25)).not.toBe(first);
});
