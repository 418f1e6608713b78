/** Reads a conversation from the service. The page keeps no account of its own, so a reload shows the same. */
import type { Approval, CamelClient, Page, PageQuery, Run, RunSummary } from "../../../client/index.ts";
import { isUnderWay } from "../../../tools/delivery.ts";

export interface Turn {
  readonly run: Run;
  /** What the run is parked on. */
  readonly approval?: Approval;
}

export interface Newest<Item> {
  readonly items: readonly Item[];
  readonly hasMore: boolean;
}

const LARGEST_PAGE = 1000;

export const isOpen = ({ status }: Pick<Run, "status">): boolean =>
  status === "running" || status === "awaiting_approval";

export const mayChange = ({ run }: Turn): boolean =>
  isOpen(run) || run.calls.some(({ delivery }) => delivery && isUnderWay(delivery.state));

export async function readNewest<Item>(
  wanted: number,
  pageAt: (query: PageQuery) => Promise<Page<Item>>,
): Promise<Newest<Item>> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await pageAt({ limit: Math.min(wanted - items.length, LARGEST_PAGE), cursor });
    items.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor && items.length < wanted);
  return { items, hasMore: cursor !== undefined };
}

async function readTurn(client: CamelClient, planId: string): Promise<Turn> {
  const run = await client.run(planId);
  if (run.status !== "awaiting_approval") return { run };
  const { items } = await readNewest(Number.POSITIVE_INFINITY, (page) => client.approvals(page));
  return { run, approval: items.find(({ approval_id }) => approval_id === run.approval_id) };
}

/** The latest turns, oldest first. One of `known` that can no longer change is not read again. */
export async function readTurns(
  client: CamelClient,
  conversation_id: string,
  wanted: number,
  known: readonly Turn[],
): Promise<Newest<Turn>> {
  const { items, hasMore } = await readNewest(wanted, (page) => client.runs({ ...page, conversation_id }));
  function turnOf({ plan_id, expired }: RunSummary): Turn | Promise<Turn> {
    const turn = known.find(({ run }) => run.plan_id === plan_id && run.expired === expired);
    return turn && !mayChange(turn) ? turn : readTurn(client, plan_id);
  }
  return { items: await Promise.all(items.map(turnOf).reverse()), hasMore };
}
