/** Sets of readers. A list here is sorted, has no repeats and leaves out the user, who may read everything. */
import type { Readers } from "./facts.ts";

export const USER_ALONE: readonly string[] = Object.freeze([]);

/** V8 tests a type far more quickly than it compares a list with a string. */
export const isPublic = (readers: Readers | undefined): readers is "public" =>
  typeof readers === "string" && readers === "public";

/** Whether everyone in `others` is among `readers`. */
export function covers(readers: Readers, others: Readers): boolean {
  if (isPublic(readers)) return true;
  if (isPublic(others)) return false;
  return readers === others || others.length === 0 || (others.length <= readers.length && holdsAll(readers, others));
}

function holdsAll(readers: readonly string[], others: readonly string[]): boolean {
  let next = 0;
  for (let index = 0; index < readers.length && next < others.length; index++) {
    if (readers[index] === others[next]) next++;
  }
  return next === others.length;
}

/** Returns one of its operands where it can, so that a long run of joins allocates nothing. */
export function intersect(a: Readers, b: Readers): Readers {
  if (a.length === 0 || b.length === 0) return USER_ALONE;
  if (covers(a, b)) return b;
  return covers(b, a) ? a : common(a as readonly string[], b as readonly string[]);
}

function common(a: readonly string[], b: readonly string[]): Readers {
  let both: string[] | undefined;
  for (let inA = 0, inB = 0; inA < a.length && inB < b.length; ) {
    const reader = a[inA] as string;
    if (reader === b[inB]) {
      both ??= [];
      both.push(reader);
    }
    if (reader < (b[inB] as string)) inA++;
    else inB++;
  }
  return both ?? USER_ALONE;
}
