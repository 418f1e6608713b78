function firstNotBelow(sorted: Float64Array, key: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The items in the order of their keys, equal ones as they came, and last those whose key is NaN. V8 sorts bare
 * numbers several times as fast as it sorts with a comparator, so each item then looks its own place up.
 */
export function sortedBy<Item>(items: readonly Item[], given: Float64Array): Item[] {
  const keys = given.map((key) => (Number.isNaN(key) ? Number.POSITIVE_INFINITY : key));
  const sorted = keys.toSorted();
  const taken = new Uint32Array(items.length);
  const result = new Array<Item>(items.length);
  for (let index = 0; index < items.length; index++) {
    const first = firstNotBelow(sorted, keys[index] as number);
    const earlier = taken[first] as number;
    taken[first] = earlier + 1;
    result[first + earlier] = items[index] as Item;
  }
  return result;
}
