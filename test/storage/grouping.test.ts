import { setImmediate as nextRound } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { grouping } from "../../src/storage/grouping.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["performance", "setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

/** A database that answers each request with itself, a round later. */
function echoing() {
  const groups: number[][] = [];
  const send = grouping((requests: readonly number[]) => {
    groups.push([...requests]);
    return requests.map((request) => nextRound(request));
  });
  async function ask(kind: string, requests: number[]) {
    expect(await Promise.all(requests.map((request) => send(kind, request)))).toEqual(requests);
    await nextRound();
  }
  return { groups, ask };
}

test("requests that come one after another each go at once", async () => {
  const { groups, ask } = echoing();
  for (const request of [1, 2, 3]) {
    const asked = ask("kind", [request]);
    expect(groups.at(-1)).toEqual([request]);
    await asked;
  }
});

test("once a kind's requests have met, those of one round stay together, until it has been quiet", async () => {
  const { groups, ask } = echoing();
  await ask("kind", [1, 2, 3]);
  await ask("kind", [4, 5, 6]);
  await ask("another", [7, 8]);
  vi.advanceTimersByTime(1000);
  await ask("kind", [9, 10]);
  expect(groups).toEqual([[1], [2, 3], [4, 5, 6], [7], [8], [9], [10]]);
});

test.each([
  [32, [32]],
  [70, [32, 32, 6]],
])("%i requests of one round go as groups of %j", async (length, sizes) => {
  const { groups, ask } = echoing();
  await ask("kind", [1, 2]);
  await ask("kind", [...Array(length).keys()]);
  expect(groups.slice(2).map((group) => group.length)).toEqual(sizes);
});
