/** Timing and printing that the benchmarks share. */

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const rounded = (value) => Number(value.toPrecision(3));

export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const ROUNDS = 9;
const ROUND_MILLISECONDS = 25;

/** The median time of one call of each contender, warm. They take turns, so a busy moment costs them all alike. */
export async function race(contenders) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = -3; round < ROUNDS; round++) {
    for (const [name, work] of Object.entries(contenders)) {
      const start = performance.now();
      let calls = 0;
      for (; calls === 0 || performance.now() - start < ROUND_MILLISECONDS; calls++) await work();
      if (round >= 0) times[name].push((performance.now() - start) / calls);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, each]) => [name, median(each)]));
}

const ALONE_MILLISECONDS = 600;

/** The mean time of one call, warm, with nothing else between the calls. So it pays for collecting its own garbage. */
export async function alone(work) {
  const meanOver = async (span) => {
    const start = performance.now();
    let calls = 0;
    for (; calls < 3 || performance.now() - start < span; calls++) await work();
    return (performance.now() - start) / calls;
  };
  globalThis.gc();
  await meanOver(ALONE_MILLISECONDS / 2);
  return meanOver(ALONE_MILLISECONDS);
}

/** Stops the benchmark when a run did not do its work, since its time would then mean nothing. */
export function completed(result) {
  if (result.status !== "completed") throw new Error(`A run ended as ${result.status}: ${result.error?.message ?? ""}`);
  return result;
}
