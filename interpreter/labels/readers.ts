/** Sets of readers. A list here is sorted, has no repeats and leaves out the user, who may read everything. */
import type { Readers } from "./facts.ts";

export const USER_ALONE: readonly string[] = Object.freeze([]);

export const isPublic = (readers: Readers | undefined): readers is "public" => readers === "public";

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
  if (covers(b, a)) return a;
  const both: string[] = [];
  let next = 0;
  for (const reader of a) {
    while (next < b.length && (b[next] as string) < reader) next++;
    if (b[next] === reader) both.push(reader);
  }
  return both.length === 0 ? USER_ALONE : both;
}

export function withReader(readers: readonly string[], added: string): readonly string[] {
  let at = 0;
  while (at < readers.length && (readers[at] as string) < added) at++;
  return readers[at] === added ? readers : readers.toSpliced(at, 0, added);
}
