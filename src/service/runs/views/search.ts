/**
 * Intents are encrypted, and an index of their words would give away what that hides. So a search opens the user's
 * unexpired runs, newest first, until it has a page. A request opens only so many, and its cursor goes on from there.
 */
import type { Page, RunSummary } from "../../../client/schemas/index.ts";
import type { Conditions, PageRequest } from "../../paging.ts";
import { UNEXPIRED } from "../persistence/records.ts";

const RUNS_PER_READ = 250;
const MOST_READS = 20;

const folded = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Gives a page of runs, with nothing in the place of each that does not match. */
type Read = (
  conditions: Conditions,
  page: PageRequest,
  matches: (run: RunSummary) => boolean,
) => Promise<Page<RunSummary | undefined>>;

export async function searchRuns(text: string, { limit, cursor }: PageRequest, read: Read): Promise<Page<RunSummary>> {
  const words = folded(text).split(/\s+/);
  const idStart = /^[0-9a-f]{8}[0-9a-f-]*$/i.test(text) ? text.toLowerCase() : undefined;
  function matches({ plan_id, user_intent }: RunSummary): boolean {
    if (idStart && plan_id.startsWith(idStart)) return true;
    const intent = user_intent && folded(user_intent);
    return !!intent && words.every((word) => intent.includes(word));
  }

  const mayMatch = { [`(${UNEXPIRED} OR plan_id::text LIKE $?)`]: idStart ? `${idStart}%` : "" };
  const items: RunSummary[] = [];
  for (let reads = 1; ; reads++) {
    const page = await read(mayMatch, { limit: RUNS_PER_READ, cursor }, matches);
    items.push(...page.items.filter((run) => run !== undefined));
    if (items.length > limit) return { items: items.slice(0, limit), next_cursor: items[limit - 1]?.plan_id ?? null };
    if (page.next_cursor === null || reads === MOST_READS) return { items, next_cursor: page.next_cursor };
    cursor = page.next_cursor;
  }
}
