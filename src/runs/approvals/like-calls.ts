import type { DecidedCall } from "../journal/entries.ts";

/** A call as the plan made it, before any edit. */
export type PlannedCall = Pick<DecidedCall, "tool" | "args">;

const withSortedKeys = (_key: string, value: unknown): unknown =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** The same for two calls of one tool with equal arguments. */
export const plannedKey = ({ tool, args }: PlannedCall): string => JSON.stringify([tool, args], withSortedKeys);

/** The calls by that key, each group in its order. */
export function groupLikeCalls<Call extends PlannedCall>(calls: readonly Call[]): Map<string, Call[]> {
  const groups = new Map<string, Call[]>();
  for (const call of calls) {
    const key = plannedKey(call);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(call);
  }
  return groups;
}
