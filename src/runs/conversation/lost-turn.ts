/** A turn can end with no run to say what it leaves: it is cancelled in a queue, or set aside for killing replicas. */
import { DEFAULT_LIMITS, type Plan } from "../../../interpreter/index.ts";
import { isAllowed } from "../../../policies/verdict.ts";
import type { Tool } from "../../tools/tool.ts";
import { doneWriteOf } from "../call-log.ts";
import type { JournalEntry } from "../journal/entries.ts";
import { Past } from "../journal/past.ts";
import { checkedPlan } from "../plans/checked-plans.ts";
import { earlierThan } from "../plans/stages.ts";
import type { RunRequest } from "../run.ts";
import { type Conversation, NEW_CONVERSATION, withTurn } from "./conversation.ts";
import { summaryOfPlans } from "./end-turn.ts";

/**
 * The conversation after such a turn, from its journal alone. Its history is not known, so the planner sees as little as
 * of a steered turn. Its names have no values, and each write that may have happened counts as done.
 */
export function afterLostTurn(
  request: RunRequest,
  journal: readonly JournalEntry[],
  tools: readonly Tool[],
): Conversation {
  const before = request.conversation ?? NEW_CONVERSATION;
  const past = new Past(journal);
  const plans: Plan[] = [];
  for (const { source } of past.plans.values()) {
    const { plan } = checkedPlan(source, tools, { ...DEFAULT_LIMITS, ...request.limits }, earlierThan(plans, before));
    if (!plan) break;
    plans.push(plan);
  }
  const writes = [...past.calls.values()].flatMap(({ verdict, result }) =>
    verdict?.effect === "write" && isAllowed(verdict) && !verdict.held && result?.answer.kind !== "error"
      ? doneWriteOf(verdict)
      : [],
  );
  const { sources, ...ofPlans } = summaryOfPlans(plans, 1);
  const shown = { intent: request.intent ?? "", plans: sources };
  return withTurn(before, { ...ofPlans, at: Date.parse(request.now), shown, writes, list: "none" });
}
