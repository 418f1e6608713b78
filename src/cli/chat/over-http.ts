/** A conversation that a running service holds. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { CamelApiError, type CamelClient, type Page, type ProgressEvent, type Run } from "../../client/index.ts";
import type { Chat, Question, Turn, Watching } from "./turn.ts";

export interface ServiceChatOptions {
  /** Of a conversation to take up again. */
  readonly conversationId?: string;
  /** Default: all of the user's. */
  readonly tools?: readonly string[];
  readonly propose?: boolean;
  readonly mode?: "STRICT" | "NORMAL";
}

const LONGEST_POLL_MS = 1000;
/** A replica can restart in this time, and a run outlives that. */
const LONGEST_OUTAGE_MS = 60_000;

async function findIn<Item>(
  pageAt: (cursor?: string) => Promise<Page<Item>>,
  fits: (item: Item) => boolean,
): Promise<Item | undefined> {
  for (let cursor: string | undefined; ; ) {
    const { items, next_cursor } = await pageAt(cursor);
    const found = items.find(fits);
    if (found || !next_cursor) return found;
    cursor = next_cursor;
  }
}

const mayPass = (error: unknown): boolean =>
  !(error instanceof CamelApiError) || error.status === 429 || error.status >= 500;

function stepOf(event: ProgressEvent): string | undefined {
  if (event.type !== "step") return undefined;
  return event.kind === "extraction" ? "extract" : event.kind === "verdict" ? event.tool : undefined;
}

/** Hands each event to `hear`, across breaks, until the signal. A turn's result does not depend on it. */
async function follow(camel: CamelClient, signal: AbortSignal, hear: (event: ProgressEvent) => void): Promise<void> {
  for (let lastEventId: string | undefined; !signal.aborted; await sleep(1000, undefined, { signal }).catch(() => {})) {
    try {
      for await (const event of camel.events({ lastEventId, signal })) {
        lastEventId = event.id;
        hear(event);
      }
    } catch (error) {
      if (!mayPass(error)) return;
    }
  }
}

export async function chatWithService(camel: CamelClient, options: ServiceChatOptions): Promise<Chat> {
  const me = await camel.me();
  const { conversationId: conversation_id = randomUUID(), tools = me.tools, propose, mode } = options;
  const closing = new AbortController();
  let watched: (Watching & { readonly planId: string }) | undefined;

  async function waitFor(planId: string, watching: Watching): Promise<Turn> {
    watched = { ...watching, planId };
    try {
      for (let waitMs = 50, heardAt = Date.now(); ; waitMs = Math.min(1.5 * waitMs, LONGEST_POLL_MS)) {
        await sleep(waitMs);
        // A run that has just ended can no longer be cancelled, and the next line reads how it ended.
        if (watching.signal.aborted) await camel.cancel(planId).catch(() => {});
        const run = await camel.run(planId).catch((error) => {
          if (!mayPass(error) || watching.signal.aborted || Date.now() - heardAt > LONGEST_OUTAGE_MS)
            throw new Error(`The run may still go on, as ${planId}. It cannot be followed: ${error.message}`);
        });
        if (run) heardAt = Date.now();
        if (run && run.status !== "running") return await turnOf(run);
      }
    } finally {
      watched = undefined;
    }
  }

  async function questionOf({ plan_id, approval_id }: Run): Promise<Question | undefined> {
    const approval = await findIn(
      (cursor) => camel.approvals({ cursor }),
      (each) => each.approval_id === approval_id,
    );
    if (approval?.waiting_for?.user === false) return undefined;
    return (
      approval && {
        calls: approval.calls,
        limit: approval.limit?.message,
        async decide(decision, watching) {
          await camel.decide(approval.approval_id, decision, { respondAsync: true });
          return waitFor(plan_id, watching);
        },
      }
    );
  }

  async function turnOf(run: Run): Promise<Turn> {
    const isParked = run.status === "awaiting_approval";
    return {
      ...run,
      isParked,
      question: isParked && me.built_in_roles.includes("user") ? await questionOf(run) : undefined,
    };
  }

  const waiting =
    options.conversationId &&
    (await findIn(
      (cursor) => camel.runs({ status: "awaiting_approval", cursor }),
      (run) => run.conversation_id === conversation_id && !run.expired,
    ));
  const parked = waiting ? await turnOf(await camel.run(waiting.plan_id)) : undefined;
  follow(camel, closing.signal, (event) => {
    const step = stepOf(event);
    if (step && "plan_id" in event && event.plan_id === watched?.planId) watched.progress(step);
  });

  return {
    greeting: `This is the mailbox of ${me.user.address}.`,
    farewell: `To go on within 24 hours: camel chat --conversation ${conversation_id}`,
    parked,
    async send(user_intent, watching) {
      const request = { user_intent, conversation_id, tools_available: [...tools], propose, mode };
      return waitFor((await camel.execute(request, { respondAsync: true })).plan_id, watching);
    },
    close: () => closing.abort(),
  };
}
