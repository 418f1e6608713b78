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
import { hiddenAfterSilence, summaryOfPlans } from "./end-turn.ts";

/** The journal's plans, as far as they pass the check with these tools. */
export function recheckedPlans(request: RunRequest, past: Past, tools: readonly Tool[]): Plan[] {
  const { conversation = NEW_CONVERSATION, limits } = request;
  const plans: Plan[] = [];
  for (const { source } of past.plans.values()) {
    const { plan } = checkedPlan(source, tools, { ...DEFAULT_LIMITS, ...limits }, earlierThan(plans, conversation));
    if (!plan) break;
    plans.push(plan);
  }
  return plans;
}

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
  const plans = recheckedPlans(request, past, tools);
  const writes = [...past.calls.values()].flatMap(({ verdict, result }) =>
    verdict?.effect === "write" && isAllowed(verdict) && !verdict.held && result?.answer.kind !== "error"
      ? doneWriteOf(verdict)
      : [],
  );
  const { sources, ...ofPlans } = summaryOfPlans(plans, 1);
  const shown = { intent: request.intent ?? "", plans: sources };
  // The user saw its output when it parked. If that held a list, an older one must not stand in for it.
  const wasListed = journal.some(({ type }) => type === "approval") && plans.some(({ mayPrintList }) => mayPrintList);
  const list = wasListed ? "printed" : "none";
  const hiddenNames = hiddenAfterSilence(before, plans, ofPlans.hiddenNames);
  return withTurn(before, { ...ofPlans, hiddenNames, at: Date.parse(request.now), shown, writes, list });
}
